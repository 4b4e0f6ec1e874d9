// Package sqlite is the SQLite engine.
//
// The user's SQL goes through SQLite's C API, as modernc.org/sqlite translates it, because
// the driver above it rewrites text in date columns and runs every statement it is given.
package sqlite

import (
	"context"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// Open does not touch the file until the database is used.
func Open(target dsn.Target, options database.Options) database.Database {
	connect := func(context.Context, time.Duration) (engine.Session, error) {
		conn, err := open(target.Path)
		if err != nil {
			return nil, err
		}
		return &session{conn}, nil
	}
	return engine.New(dsn.SQLite, connect, options)
}

type session struct{ *conn }

// WritePrivileges is empty: SQLite has no accounts, and the file is opened read-only.
func (*session) WritePrivileges() ([]string, error) { return nil, nil }
