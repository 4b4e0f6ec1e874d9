package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	"reckon/connector/internal/config"
)

var errNoStore = errors.New("there is no store to back up; check --config, and data_dir or store")

// Backup writes the configured store as it is at one moment to a new file, while it goes on serving. For either engine
// that is a SQLite store, so it restores into either. It has the store's own format, so the Reckon that wrote that can restore it.
func Backup(ctx context.Context, cfg *config.Config, path string) (contents Contents, _ error) {
	if _, err := os.Lstat(path); err == nil {
		return contents, fmt.Errorf("%s exists already; choose another name", path)
	}
	s, err := attach(cfg, func() error { return errNoStore })
	if err != nil {
		return contents, cannot("back up", cfg, err)
	}
	defer s.Close()
	format, err := s.knownFormat(ctx)
	if err == nil && format == 0 {
		err = errNoStore
	}
	if err == nil {
		contents, err = s.backUp(ctx, format, path)
	}
	if err != nil {
		return contents, cannot("back up", cfg, cmp.Or(context.Cause(ctx), err))
	}
	return contents, nil
}

func (s *Store) backUp(ctx context.Context, format int64, path string) (contents Contents, _ error) {
	err := writeWhole(path, func(scratch string) error {
		if s.path != "" {
			if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", scratch); err != nil {
				return err
			}
		}
		return inScratch(scratch, func(copied *Store) error {
			if s.path == "" {
				if err := copied.migrateTo(ctx, format); err != nil {
					return err
				}
			}
			return copied.write(ctx, func(to statements) (err error) {
				// An older format has fewer tables.
				var names []string
				if err := to.list(&names, `SELECT name FROM sqlite_schema WHERE type = 'table'`); err != nil {
					return err
				}
				tables := slices.DeleteFunc(slices.Clone(recordTables), func(t table) bool { return !slices.Contains(names, t.name) })
				if s.path == "" {
					if err := s.copyInto(to, tables); err != nil {
						return err
					}
				}
				contents, err = to.contents(tables)
				return err
			})
		})
	})
	return contents, err
}

func (s *Store) copyInto(to statements, tables []table) error {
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
	for _, table := range tables {
		if err := table.copy(statements{to.ctx, from}, to); err != nil {
			return err
		}
	}
	return nil
}
