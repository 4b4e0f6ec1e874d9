// Package sqlite is the SQLite engine.
//
// The user's SQL goes through SQLite's C API, as modernc.org/sqlite translates it, because
// the driver above it rewrites text in date columns and runs every statement it is given.
package sqlite

import (
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// Engine describes SQLite.
var Engine = &engine.Descriptor{
	Syntax:  dsn.Syntax{Name: "sqlite", Product: "SQLite", Schemes: []string{"sqlite", "sqlite3"}, File: true},
	Dialect: dialect,
	Writing: writing,
	Connect: connect,
	Hints: "The database is SQLite. Integer division truncates. Any column may hold any type, and dates are text or " +
		"numbers as stored, so check their form. 'now' and current_date are UTC. The modifier 'localtime' moves a UTC time into the business's zone. " +
		"Text goes in single quotes.",
}
