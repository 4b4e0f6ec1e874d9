package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"
)

// ErrNotFound is returned when no record matches.
var ErrNotFound = errors.New("not found")

// statements are written with ? on either engine, in or out of a transaction.
// Its errors are ErrNotFound or a *Fault.
type statements struct {
	ctx context.Context
	db  sqlx.ExtContext
}

func (s *Store) read(ctx context.Context) statements { return statements{ctx, s.db} }

// write runs change in a transaction, which commits if change returns nil.
func (s *Store) write(ctx context.Context, change func(statements) error) error {
	tx, err := s.writer.BeginTxx(ctx, nil)
	if err != nil {
		return asFault(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(statements{ctx, tx}); err != nil {
		return err
	}
	if err := s.checkFiles(); err != nil {
		return err
	}
	return asFault(tx.Commit())
}

// exec returns the number of rows that the statement changed.
func (s statements) exec(query string, args ...any) (int64, error) {
	result, err := s.db.ExecContext(s.ctx, s.db.Rebind(query), args...)
	if err != nil {
		return 0, asFault(err)
	}
	return result.RowsAffected()
}

func (s statements) get(into any, query string, args ...any) error {
	err := sqlx.GetContext(s.ctx, s.db, into, s.db.Rebind(query), args...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return asFault(err)
}

func (s statements) list(into any, query string, args ...any) error {
	return asFault(sqlx.SelectContext(s.ctx, s.db, into, s.db.Rebind(query), args...))
}
