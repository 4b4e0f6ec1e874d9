package store

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the embedded store's driver

	"reckon/connector/internal/config"
)

// A commit is synced before it is acknowledged, and deleted text is overwritten.
const sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)" +
	"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"

func openSQLite(cfg *config.Config) (*Store, error) {
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(cfg.DataDir, FileName)
	// SQLite would create it readable by all. An existing file is left unopened,
	// since closing it would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	opened, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	source := fileURL(path) + "?" + sqliteOptions
	db, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	writer, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	return &Store{db: pooled(db, maxConnections), writer: pooled(writer, 1), path: path, file: opened}, nil
}

// checkFiles is for a transaction that is about to commit. SQLite would go on
// writing to files that have been deleted, and the audit log would go nowhere.
func (s *Store) checkFiles() error {
	if s.path == "" {
		return nil
	}
	_, err := os.Stat(s.path + "-wal")
	if now, statErr := os.Stat(s.path); statErr != nil || !os.SameFile(now, s.file) {
		err = cmp.Or(statErr, errors.New("another file has taken its name"))
	}
	if err != nil {
		return &Fault{Missing, err}
	}
	return nil
}

func fileURL(path string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
}
