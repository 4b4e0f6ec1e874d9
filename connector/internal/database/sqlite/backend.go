package sqlite

import (
	"context"
	"errors"
	"os"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

func connect(_ context.Context, target dsn.Target, _ time.Duration) (engine.Backend, error) {
	s := &backend{target: target}
	var err error
	s.conn, err = open(target.Path, 0)
	// A file that is merely locked is busy, and must not be read around its writer.
	if failure, ok := errors.AsType[*database.Error](err); ok && failure.Fault == database.FaultConnect {
		if s.atRest = atRest(target.Path); s.atRest != nil {
			s.conn, err = open(immutable(target.Path), sqlite3.SQLITE_OPEN_URI)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := s.enterZone(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

type backend struct {
	*conn
	target dsn.Target
	clock  clock
	// atRest is set if the file is read without locks; see rest.go.
	atRest os.FileInfo
}

// Begin has nothing to do: a statement is its own transaction.
func (*backend) Begin(context.Context) error { return nil }

// WritePrivileges is empty: SQLite has no accounts, and the file is opened read-only.
func (*backend) WritePrivileges() ([]string, error) { return nil, nil }

// Survey is empty: a file has no zone of its own, and hides no rows.
func (*backend) Survey() (*database.Survey, error) { return &database.Survey{}, nil }
