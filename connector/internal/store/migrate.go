package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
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

var errOlder = errors.New("only the service upgrades a store: restart it, or run `reckon serve` once, and then try again")

// migrate creates the tables of a store that has none, and upgrades an older one if it may.
func (s *Store) migrate(ctx context.Context, files fs.FS, mayUpgrade bool) error {
	migrations, err := s.migrations(files)
	if err != nil {
		return err
	}
	latest := latestOf(migrations)
	format, err := s.readableFormat(ctx, latest)
	if err != nil || format == latest {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have done it meanwhile.
	switch format, err = s.readableFormat(ctx, latest); {
	case err != nil || format == latest:
		return err
	case format == 0:
		_, err = migrations.Up(ctx)
		return err
	case !mayUpgrade:
		return fmt.Errorf("it has format %d, and this Reckon needs %d; %w", format, latest, errOlder)
	}
	copied, err := s.copyForUpgrade(ctx, format)
	if err != nil {
		return fmt.Errorf("it must be copied before its upgrade, and is unchanged because that failed (%w); "+
			"make sure that %s can be written and has room for the copy, and start again", err, s.dataDir)
	}
	if _, err = migrations.Up(ctx); err == nil {
		return nil
	}
	// A supervisor starts the service again and again, and a copy for each start would fill the disk.
	if reached, unknown := s.format(context.WithoutCancel(ctx)); unknown == nil && reached == format {
		return errors.Join(fmt.Errorf("its upgrade failed, and left it in format %d: %w", format, err), os.Remove(copied))
	}
	return fmt.Errorf("its upgrade stopped part of the way, and goes on at the next start; %s has it as it was: %w", copied, err)
}

// migrateTo is for a scratch file, which needs neither a lock nor a copy.
func (s *Store) migrateTo(ctx context.Context, format int64) error {
	migrations, err := s.migrations(embedded)
	if err == nil {
		_, err = migrations.UpTo(ctx, format)
	}
	return err
}

func latestOf(migrations *goose.Provider) int64 {
	sources := migrations.ListSources()
	return sources[len(sources)-1].Version
}

// knownFormat refuses a store that is newer than this Reckon.
func (s *Store) knownFormat(ctx context.Context) (int64, error) {
	migrations, err := s.migrations(embedded)
	if err != nil {
		return 0, err
	}
	return s.readableFormat(ctx, latestOf(migrations))
}

func (s *Store) readableFormat(ctx context.Context, latest int64) (int64, error) {
	format, err := s.format(ctx)
	if err == nil && format > latest {
		err = fmt.Errorf("a newer Reckon wrote it (format %d; this one reads up to %d): "+
			"upgrade Reckon, or restore the backup that the upgrade made", format, latest)
	}
	return format, err
}

// format is 0 for a PostgreSQL database that has no store yet. Asking goose would create its table.
func (s *Store) format(ctx context.Context) (format int64, _ error) {
	if err := s.connect(ctx); err != nil {
		return 0, err
	}
	var marked, ours bool
	query := `SELECT to_regclass('goose_db_version') IS NOT NULL, to_regclass('write_check') IS NOT NULL`
	if s.path != "" {
		query = `SELECT 'goose_db_version' IN (SELECT name FROM sqlite_schema), 'write_check' IN (SELECT name FROM sqlite_schema)`
	}
	err := s.db.QueryRowContext(ctx, query).Scan(&marked, &ours)
	if err == nil && marked {
		err = s.db.GetContext(ctx, &format, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	}
	if err == nil && format > 0 && !ours {
		// Another process may have begun to create it since the first look.
		err = s.db.QueryRowContext(ctx, query).Scan(&marked, &ours)
	}
	switch {
	case err != nil:
		return 0, asFault(err)
	case s.path != "" && (format == 0 || !ours):
		return 0, errHollow
	case format > 0 && !ours:
		return 0, errors.New("that database has another program's migrations; point store at a database of Reckon's own")
	}
	return format, nil
}

// lock lets one process at a time create or upgrade the store, since replicas start together.
func (s *Store) lock(ctx context.Context) (unlock func(), _ error) {
	if s.path != "" {
		return lockFolder(ctx, s.dataDir)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 3600))
	if err != nil {
		return nil, err
	}
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := locker.SessionLock(ctx, conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() { _, _ = locker.SessionUnlock(context.WithoutCancel(ctx), conn), conn.Close() }, nil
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

func (s *Store) migrations(files fs.FS) (*goose.Provider, error) {
	folder, err := fs.Sub(files, "migrations")
	if err != nil {
		return nil, err
	}
	dialect, others := goose.DialectSQLite3, "*.postgres.sql"
	options := []goose.ProviderOption{goose.WithGoMigrations(migration10())}
	if s.path == "" {
		dialect, others = goose.DialectPostgres, "*.sqlite.sql"
	}
	excluded, err := fs.Glob(folder, others)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, s.db.DB, folder, append(options, goose.WithExcludeNames(excluded))...)
}
