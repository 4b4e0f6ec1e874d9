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
	file fs.FileInfo
	// forUpdate locks a row. SQLite needs none: its transactions lock the file.
	forUpdate string
	refusals  refusalQuota
}

// Open opens the configured store, and creates or migrates it if need be.
func Open(ctx context.Context, cfg *config.Config) (*Store, error) {
	open, name := openSQLite, filepath.Join(cfg.DataDir, FileName)
	if cfg.Store != "" {
		open, name = openPostgres, "in PostgreSQL"
	}
	s, err := open(cfg)
	if err == nil {
		if err = s.migrate(ctx, embedded); err != nil {
			_ = s.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", name, err)
	}
	return s, nil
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
