// Package engines is the one list of the databases that Reckon reads.
package engines

import (
	"slices"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/mysql"
	"reckon/connector/internal/database/postgres"
	"reckon/connector/internal/database/sqlite"
	"reckon/connector/internal/database/trino"
)

// All is in order of precedence: a connection string that could be for two engines is for the earlier.
var All = []*engine.Descriptor{
	postgres.Engine,
	mysql.Engine,
	trino.Engine,
	sqlite.Engine,
}

// Named takes a name that came from this list, such as a Target's Engine, and panics at any other.
func Named(name string) *engine.Descriptor {
	return All[slices.IndexFunc(All, func(e *engine.Descriptor) bool { return e.Name == name })]
}

// Parse reads a connection string for any engine. Its errors are safe to show and to log.
func Parse(text string, options dsn.Options) (dsn.Target, error) {
	parser := make(dsn.Parser, len(All))
	for i, e := range All {
		parser[i] = e.Syntax
	}
	return parser.Parse(text, options)
}

// Open is a database that waits for no slot, for a check or a one-off query. It connects only when used.
func Open(target dsn.Target) database.Database { return OpenWith(target, engine.Options{}) }

// OpenWith is Open for a database that has surroundings.
func OpenWith(target dsn.Target, options engine.Options) database.Database {
	return Named(target.Engine).Open(target, options)
}
