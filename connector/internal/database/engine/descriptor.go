package engine

import (
	"context"
	"time"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/guard"
)

// Descriptor is all that Reckon knows of an engine. Each engine's folder has one, listed in package engines.
type Descriptor struct {
	// Syntax names the engine, and says how its connection strings are written.
	dsn.Syntax
	Dialect *guard.Dialect
	Writing Writing
	// Connect opens a Backend whose statements the server itself ends after limit. The context covers
	// only the connecting. Its errors are those of faults.go, whose last sentence is health's advice.
	Connect func(ctx context.Context, target dsn.Target, limit time.Duration) (Backend, error)
	// DatabaseIsSchema is set where a query can name any database on its server, as it would a schema.
	DatabaseIsSchema bool
	// AccountSQL creates reckon_reader, which may only SELECT. It is nil for an engine with no accounts.
	AccountSQL func(database, password string) string
	// Hints are a short paragraph of the agent's instructions: which database this is, and its traps.
	Hints string
}
