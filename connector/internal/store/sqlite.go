package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the embedded store's driver
)

// A commit is synced before it is acknowledged, and deleted text is overwritten.
const sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(%s)" +
	"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"

// A store's file is whole before it has its name, so one with no tables is what is left of a failed copy.
var errHollow = &Fault{Damaged, errors.New("its file is empty, or is not Reckon's; " +
	"move it away, and then restore a backup or start with a new store")}

// openLogged opens a file that must survive a crash.
func openLogged(path string) (*Store, error) {
	opened, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// SQLite would write to it, and delete any log beside it.
	if opened.Size() == 0 {
		return nil, errHollow
	}
	s, err := openFile(path, "WAL")
	if err == nil {
		s.file = opened
	}
	return s, err
}

// inScratch works on a file that is thrown away if anything fails. It has no log, so what is committed is in the file itself.
func inScratch(path string, work func(*Store) error) error {
	s, err := openFile(path, "MEMORY")
	if err != nil {
		return err
	}
	return errors.Join(work(s), s.Close())
}

func openFile(path, journal string) (*Store, error) {
	source := fileURL(path) + "?mode=rw&" + fmt.Sprintf(sqliteOptions, journal)
	db, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	writer, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	return &Store{db: pooled(db, maxConnections), writer: pooled(writer, 1), path: path}, nil
}

// createFile makes a new store in a folder, unless another process has just done so.
func createFile(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	unlock, err := lockFolder(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	path := filepath.Join(folder, FileName)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := os.Lstat(path + "-wal"); err == nil {
		return fmt.Errorf("its file is gone, and its log is not; put the file back, or move %s-wal away to start with a new store", FileName)
	}
	return writeWhole(path, func(scratch string) error {
		return inScratch(scratch, func(s *Store) error { return s.migrateTo(ctx, math.MaxInt64) })
	})
}

// lockFolder waits until no other process is creating or upgrading the store in it.
func lockFolder(ctx context.Context, folder string) (unlock func(), _ error) {
	lock := flock.New(filepath.Join(folder, "upgrade.lock"))
	_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// checkFiles is for a transaction that is about to commit. SQLite would go on
// writing to files that have been deleted, and the audit log would go nowhere.
func (s *Store) checkFiles() error {
	if s.file == nil {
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
