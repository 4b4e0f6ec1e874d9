package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Migrations are numbered and never edited once released. One that differs by
// engine is written twice, as NAME.sqlite.sql and NAME.postgres.sql.
//
//go:embed migrations/*.sql
var embedded embed.FS

func (s *Store) migrate(ctx context.Context, files fs.FS) error {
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
	_, err = migrations.Up(ctx)
	return err
}

func (s *Store) migrations(files fs.FS) (*goose.Provider, error) {
	folder, err := fs.Sub(files, "migrations")
	if err != nil {
		return nil, err
	}
	dialect, others := goose.DialectSQLite3, "*.postgres.sql"
	var options []goose.ProviderOption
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
	backup := fmt.Sprintf("%s.format-%d.%s.bak", s.path, format, time.Now().UTC().Format("20060102T150405"))
	// VACUUM INTO accepts an empty file, which lets the backup be private from its first byte.
	if err := os.WriteFile(backup, nil, 0o600); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, "VACUUM INTO ?", backup)
	return err
}
