package engine

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/jmoiron/sqlx"
)

// Conn is exactly one connection, with no pool behind it to reconnect and lose the session's settings.
// Its methods take no context, because a Backend is stopped by Abort.
type Conn struct {
	pool *sqlx.DB
	conn *sqlx.Conn
}

// NewConn connects.
func NewConn(ctx context.Context, connector driver.Connector, driverName string) (*Conn, error) {
	pool := sqlx.NewDb(sql.OpenDB(connector), driverName)
	conn, err := pool.Connx(ctx)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &Conn{pool, conn}, nil
}

// Exec runs Reckon's own SQL.
func (c *Conn) Exec(query string, args ...any) error {
	_, err := c.conn.ExecContext(context.Background(), query, args...)
	return err
}

// Select scans the rows of Reckon's own SQL into a slice.
func (c *Conn) Select(slice any, query string, args ...any) error {
	return c.conn.SelectContext(context.Background(), slice, query, args...)
}

// Get scans the one row of Reckon's own SQL.
func (c *Conn) Get(row any, query string, args ...any) error {
	return c.conn.GetContext(context.Background(), row, query, args...)
}

// Prepare is for the user's SQL: a server prepares one statement, never two.
func (c *Conn) Prepare(query string) (*sql.Stmt, error) {
	return c.conn.PrepareContext(context.Background(), query)
}

// Raw lends out the driver's own connection.
func (c *Conn) Raw(use func(driver.Conn) error) error {
	return c.conn.Raw(func(conn any) error { return use(conn.(driver.Conn)) })
}

// Close disconnects, which rolls back the session's transaction.
func (c *Conn) Close() {
	c.conn.Close()
	c.pool.Close()
}
