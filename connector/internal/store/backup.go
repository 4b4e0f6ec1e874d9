package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"reckon/connector/internal/config"
)

// Backup writes the store as it is at one moment to a new file, while it goes on
// serving. For either engine that is a SQLite store, so it restores into either.
func (s *Store) Backup(ctx context.Context, path string) (Contents, error) {
	if _, err := os.Lstat(path); err == nil {
		return Contents{}, fmt.Errorf("%s exists already; choose another name", path)
	}
	// The name is taken only by a whole file.
	folder, err := os.MkdirTemp(filepath.Dir(path), ".reckon-backup-")
	if err != nil {
		return Contents{}, err
	}
	defer os.RemoveAll(folder)
	if s.path != "" {
		if err := s.snapshot(ctx, filepath.Join(folder, FileName)); err != nil {
			return Contents{}, err
		}
	}
	copied, err := Open(ctx, &config.Config{DataDir: folder})
	if err != nil {
		return Contents{}, err
	}
	var contents Contents
	err = copied.write(ctx, func(to statements) (err error) {
		if s.path == "" {
			if err := s.copyInto(to); err != nil {
				return err
			}
		}
		contents, err = to.contents()
		return err
	})
	// Closing moves the write-ahead log into the file.
	if err := errors.Join(err, copied.Close()); err != nil {
		return Contents{}, err
	}
	return contents, os.Rename(copied.path, path)
}

func (s *Store) snapshot(ctx context.Context, path string) error {
	// VACUUM INTO accepts an empty file, which lets the copy be private from its first byte.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}

func (s *Store) copyInto(to statements) error {
	// SQLite reads from one snapshot anyway, and takes no level.
	options := &sql.TxOptions{ReadOnly: true}
	if s.path == "" {
		options.Isolation = sql.LevelRepeatableRead
	}
	from, err := s.db.BeginTxx(to.ctx, options)
	if err != nil {
		return asFault(err)
	}
	defer func() { _ = from.Rollback() }()
	for _, table := range recordTables {
		if err := table.copy(statements{to.ctx, from}, to); err != nil {
			return err
		}
	}
	return nil
}

// Restored says what a restore brought back.
type Restored struct {
	Contents
	// Browsers were paired when the backup was made. Any of them may have been revoked since.
	Browsers []Browser `json:"browsers"`
	// People could then sign in, or had runs from the command line. They too may have been revoked since.
	People []Person `json:"people"`
}

// Restore fills an empty store from a backup in any format, whole or not at all.
// Browsers stay unpaired unless withPairings is set.
func (s *Store) Restore(ctx context.Context, backup io.Reader, by string, withPairings bool) (restored Restored, _ error) {
	folder, err := os.MkdirTemp("", "reckon-restore-")
	if err != nil {
		return restored, err
	}
	defer os.RemoveAll(folder)
	source, err := openBackup(ctx, backup, folder)
	if err != nil {
		return restored, err
	}
	defer source.Close()
	if restored.Browsers, err = source.Browsers(ctx); err != nil {
		return restored, err
	}
	record := AuditRecord{Event: AuditRestored, User: by, Subject: "with its pairings"}
	if !withPairings {
		record.Subject = "without its pairings"
		// Groups go too, or a schedule would run with those of a sign-in that was revoked.
		if _, err := source.writer.ExecContext(ctx, `DELETE FROM browsers; UPDATE people SET body = json_remove(body, '$.groups', '$.signed_in_at')`); err != nil {
			return restored, err
		}
	}
	if restored.People, err = source.People(ctx); err != nil {
		return restored, err
	}
	restored.People = slices.DeleteFunc(restored.People, func(p Person) bool { return p.Operator == nil && (p.Barred || p.Subject == "") })
	err = s.write(ctx, func(to statements) (err error) {
		if held, err := to.contents(); err != nil {
			return err
		} else if held != (Contents{}) {
			return ErrNotEmpty
		}
		if err := source.copyInto(to); err != nil {
			return err
		}
		if restored.Contents, err = to.contents(); err != nil {
			return err
		}
		return to.audit(record)
	})
	return restored, err
}

// ErrNotEmpty refuses a restore that would erase or mix with later records.
var ErrNotEmpty = errors.New("the store has records of its own")

// openBackup works on a copy, since opening one in an older format migrates it.
func openBackup(ctx context.Context, backup io.Reader, folder string) (*Store, error) {
	file, err := os.Create(filepath.Join(folder, FileName))
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, backup)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("the backup could not be copied to %s: %w", folder, err)
	}
	// Open would turn any other SQLite file, or an empty one, into a store with nothing in it.
	var verdict string
	err = askFile(ctx, file.Name(), &verdict, `SELECT quick_check FROM pragma_quick_check, write_check`)
	if err != nil || verdict != "ok" {
		return nil, errors.New("that file is no backup of Reckon's store, or is damaged; use one that `reckon backup` wrote")
	}
	return Open(ctx, &config.Config{DataDir: folder})
}
