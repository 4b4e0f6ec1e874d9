// Package engine is what the engines share: the guard, the limits on
// time, cancellation, and looking tables up.
package engine

import (
	"cmp"
	"context"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/protocol"
)

const (
	connectTimeout = 10 * time.Second
	// defaultTimeout is for reading the schema, and for a query that names none.
	defaultTimeout = 30 * time.Second
	// serverGrace lets our own clock run out first. The server's is for when the connector has died.
	serverGrace = time.Second
	// AbortTimeout bounds the attempt to tell a server to stop.
	AbortTimeout = 3 * time.Second
)

// Backend is a fresh, read-only connection that does one job, so that no state outlives a query.
// Its errors are a *database.Error, or the sink's.
type Backend interface {
	// Begin opens the transaction, in one round trip. Until then the session holds no snapshot or lock, and may wait as a spare.
	Begin(ctx context.Context) error
	Stream(statement guard.Statement, encoder *values.Encoder) error
	Tables() ([]ListedTable, error)
	// Columns lists at most limit columns of those tables, a table at a time and in order.
	Columns(limit int) ([]ListedColumn, error)
	// Describe returns all of a Table but its TableName.
	Describe(table ListedTable) (*database.Table, error)
	// Estimate is a rough count of a table's rows that costs no scan of a large one. It is 0 if there is none.
	Estimate(table ListedTable) (int64, error)
	// SchemaVersion is any text that changes when a column or a key does.
	SchemaVersion() (string, error)
	WritePrivileges() ([]string, error)
	Survey() (*database.Survey, error)
	// Abort stops the work on the server and makes the running method return. Any goroutine may call it.
	Abort()
	Close()
}

// OwnDialect is a Backend on a server that can be set to read quotes in other ways.
type OwnDialect interface {
	// Dialect is how this server reads SQL.
	Dialect() *guard.Dialect
}

// opened is a Database made of an engine's sessions.
type opened struct {
	engine *Descriptor
	target dsn.Target
	Options
}

// Options are a database's surroundings. With none it stands alone.
type Options struct {
	// Fence keeps it to one tenant.
	Fence  *fence.Fence
	Spares *Spares
}

// Open makes no connection until the database is used.
func (d *Descriptor) Open(target dsn.Target, options Options) database.Database {
	return &opened{d, target, options}
}

func (db *opened) Engine() string { return db.engine.Name }

func (db *opened) Hints() string { return db.engine.Hints }

func (db *opened) Tokens(sql string) ([]guard.Token, error) { return db.engine.Dialect.Tokens(sql) }

func (db *opened) QuoteName(name string) string { return db.engine.Dialect.QuoteName(name) }

func (db *opened) Query(ctx context.Context, query database.Query, sink database.Sink) (*database.Result, error) {
	statement, err := check(db.engine.Dialect, query)
	if err != nil {
		return nil, err
	}
	encoder := values.NewEncoder(sink, cmp.Or(query.MaxBytes, protocol.MaxDatasetBytes))
	encoder.Kinds = query.Kinds
	_, err = inBackend(ctx, db, cmp.Or(query.Timeout, defaultTimeout), func(s Backend) (struct{}, error) {
		if own, ok := s.(OwnDialect); ok && own.Dialect() != db.engine.Dialect {
			if statement, err = check(own.Dialect(), query); err != nil {
				return struct{}{}, err
			}
		}
		if err := db.checkFence(s, statement); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, s.Stream(statement, encoder)
	})
	if err != nil {
		return nil, err
	}
	result, err := encoder.Finish()
	if err != nil {
		return nil, err
	}
	result.Plan = statement.Plan
	if fault := zoneOverridden(db.target); fault != "" {
		result.Notes = append(result.Notes, database.Note{Text: fault})
	}
	return result, nil
}

func check(dialect *guard.Dialect, query database.Query) (guard.Statement, error) {
	statement, err := dialect.Check(query.SQL, query.Params)
	if err != nil {
		return statement, &database.Error{Fault: database.FaultRefused, Message: err.Error()}
	}
	return statement, nil
}

func (db *opened) FindTables(ctx context.Context, search string) (*database.Tables, error) {
	return readCatalog(ctx, db, func(s Backend) (*database.Tables, error) { return findTables(s, search) })
}

func (db *opened) DescribeTables(ctx context.Context, names []string) (*database.Described, error) {
	return readCatalog(ctx, db, func(s Backend) (*database.Described, error) { return describeTables(s, names) })
}

func (db *opened) Schema(ctx context.Context, known *database.Schema) (*database.Schema, error) {
	return readCatalog(ctx, db, func(s Backend) (*database.Schema, error) { return readSchema(s, known) })
}

func (db *opened) WritePrivileges(ctx context.Context) ([]string, error) {
	return inBackend(ctx, db, defaultTimeout, Backend.WritePrivileges)
}

// inBackend does one job in a session of its own. It returns only once
// the server has been told to stop any work that was cut short.
func inBackend[T any](ctx context.Context, db *opened, timeout time.Duration, job func(Backend) (T, error)) (T, error) {
	var none T
	timeout = shorter(timeout, db.target.QueryTimeout)
	to := login{db.target, timeout + serverGrace}
	session, err := db.connect(ctx, to)
	if err != nil {
		return none, cmp.Or(ctx.Err(), err)
	}
	defer db.Spares.replenish(db.engine, to)
	defer session.Close()

	running, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	aborted := make(chan struct{})
	disarm := context.AfterFunc(running, func() {
		defer close(aborted)
		session.Abort()
	})
	result, err := job(session)
	if !disarm() {
		// Even a result counts for nothing now: an interrupted MySQL function returns a value, not an error.
		<-aborted
		return none, cmp.Or(ctx.Err(), timedOut(timeout))
	}
	return result, err
}

// shorter lets a connection string lower one of Reckon's limits, and never raise it.
func shorter(limit, asked time.Duration) time.Duration { return min(limit, cmp.Or(asked, limit)) }
