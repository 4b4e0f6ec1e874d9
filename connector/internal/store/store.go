// Package store keeps investigations, reports, pairings and the audit log, in
// SQLite or PostgreSQL. It never holds a dataset.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"reckon/connector/internal/config"
)

// FileName is the SQLite store's name within data_dir.
const FileName = "reckon.db"

const maxConnections = 8

// Store is safe for concurrent use, and for use by several processes at once.
type Store struct {
	// login is nil for SQLite.
	login *login
	db    *sqlx.DB
	// writer is one connection on SQLite, so that writers queue in order
	// rather than poll for the file's lock.
	writer *sqlx.DB
	// path is empty for PostgreSQL.
	path string
	// file is set where a write-ahead log lies beside it.
	file fs.FileInfo
	// dataDir has the copies that upgrades make.
	dataDir string
	// forUpdate locks a row. SQLite needs none: its transactions lock the file.
	forUpdate string
	refusals  refusalQuota
}

// Open opens the configured store, and creates it if there is none. It refuses one in an older format,
// which an older service may still be using.
func Open(ctx context.Context, cfg *config.Config) (*Store, error) {
	s, err := attach(cfg, func() error { return createFile(ctx, cfg.DataDir) })
	if err == nil {
		if err = s.migrate(ctx, embedded, false); err != nil {
			_ = s.Close()
		}
	}
	if err != nil {
		return nil, cannot("open", cfg, err)
	}
	return s, nil
}

// Upgrade brings the configured store to this Reckon's format, after copying it to data_dir. Only the service may call it.
func Upgrade(ctx context.Context, cfg *config.Config) error {
	s, err := attach(cfg, func() error { return createFile(ctx, cfg.DataDir) })
	if err == nil {
		defer s.Close()
		err = s.migrate(ctx, embedded, true)
	}
	if err != nil {
		return cannot("open", cfg, err)
	}
	return nil
}

// attach changes nothing itself. It calls ifAbsent when a SQLite store has no file, and goes on if that succeeds.
func attach(cfg *config.Config, ifAbsent func() error) (s *Store, err error) {
	if path := filepath.Join(cfg.DataDir, FileName); cfg.Store != "" {
		s, err = openPostgres(cfg)
	} else if s, err = openLogged(path); errors.Is(err, fs.ErrNotExist) {
		if err = ifAbsent(); err == nil {
			s, err = openLogged(path)
		}
	}
	if err == nil {
		s.dataDir = cfg.DataDir
	}
	return s, err
}

func cannot(verb string, cfg *config.Config, err error) error {
	name := filepath.Join(cfg.DataDir, FileName)
	if cfg.Store != "" {
		name = "in PostgreSQL"
	}
	return fmt.Errorf("cannot %s the store %s: %w", verb, name, err)
}

func pooled(db *sqlx.DB, connections int) *sqlx.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

// Close releases the store's connections.
func (s *Store) Close() error {
	s.refusals.close()
	s.auditDropped()
	return errors.Join(s.db.Close(), s.writer.Close())
}

// Check proves that the store takes a write.
func (s *Store) Check(ctx context.Context) error {
	return s.write(ctx, func(tx statements) error {
		_, err := tx.exec(`UPDATE write_check SET checked_at = ?`, time.Now().UnixMicro())
		return err
	})
}

// NewID returns a random name for a record.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// now has the precision of the time columns, so that a time reads back equal.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
