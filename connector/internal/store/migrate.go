package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Migrations are numbered and never edited once released. One that differs by
// engine is written twice, as NAME.sqlite.sql and NAME.postgres.sql.
//
//go:embed migrations/*.sql
var embedded embed.FS

func (s *Store) migrate(ctx context.Context, files fs.FS) error {
	if err := s.connect(ctx); err != nil {
		return err
	}
	migrations, err := s.migrations(files)
	if err != nil {
		return err
	}
	current, latest, err := migrations.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current == latest:
		return nil
	case current > latest:
		return fmt.Errorf("a newer Reckon wrote it (format %d; this one reads up to %d): "+
			"upgrade Reckon, or restore the backup that the upgrade made", current, latest)
	case current > 0 && s.path != "":
		if err := s.backUp(ctx, current); err != nil {
			return fmt.Errorf("it could not be backed up before the upgrade: %w", err)
		}
	}
	return s.upgrade(ctx, migrations, current)
}

// connect waits for another process that is switching a new SQLite file to WAL, which busy_timeout does not cover.
func (s *Store) connect(ctx context.Context) error {
	for end := time.Now().Add(5 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		err := s.db.PingContext(ctx)
		if failure, ok := errors.AsType[*sqlite.Error](err); !ok || failure.Code() != sqlite3.SQLITE_BUSY || time.Now().After(end) {
			return err
		}
	}
}

// upgrade allows for another process doing the same, since goose has no lock for SQLite. The
// index rolls back a migration that has just been applied, and the loser goes on from there.
func (s *Store) upgrade(ctx context.Context, migrations *goose.Provider, from int64) error {
	if s.path != "" {
		if _, err := s.writer.ExecContext(ctx, `CREATE UNIQUE INDEX IF NOT EXISTS migrated_once ON goose_db_version (version_id)`); err != nil {
			return err
		}
	}
	for {
		_, failure := migrations.Up(ctx)
		if failure == nil {
			return nil
		}
		reached, err := migrations.GetDBVersion(ctx)
		if err != nil || reached == from {
			return failure
		}
		from = reached
	}
}

func (s *Store) migrations(files fs.FS) (*goose.Provider, error) {
	folder, err := fs.Sub(files, "migrations")
	if err != nil {
		return nil, err
	}
	dialect, others := goose.DialectSQLite3, "*.postgres.sql"
	options := []goose.ProviderOption{goose.WithGoMigrations(migration10())}
	if s.path == "" {
		dialect, others = goose.DialectPostgres, "*.sqlite.sql"
		// Replicas start together, and only one may migrate.
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
		if err != nil {
			return nil, err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	excluded, err := fs.Glob(folder, others)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, s.db.DB, folder, append(options, goose.WithExcludeNames(excluded))...)
}

func (s *Store) backUp(ctx context.Context, format int64) error {
	backup := fmt.Sprintf("%s.format-%d.%s.bak", s.path, format, time.Now().UTC().Format("20060102T150405.000000"))
	return s.snapshot(ctx, backup)
}
