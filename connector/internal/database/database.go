// Package database runs read-only queries and streams their rows with no digit lost.
package database

import (
	"context"
	"encoding/json"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// Language is how an engine's SQL is written. None of it needs a connection.
type Language interface {
	// Engine is its name in package engines.
	Engine() string
	// Hints tell the agent which database this is, and its traps.
	Hints() string
	// Tokens splits SQL as this database would.
	Tokens(sql string) ([]guard.Token, error)
	// QuoteName makes any text the name of a table or column.
	QuoteName(name string) string
}

// Database is one customer database. It is safe for concurrent use, uses
// no connection twice, and its errors are an *Error or the context's.
type Database interface {
	Language
	// Query runs one guarded statement. The sink may be nil; its errors end the query and are returned as they are.
	Query(ctx context.Context, query Query, sink Sink) (*Result, error)
	FindTables(ctx context.Context, search string) (*Tables, error)
	// DescribeTables fails only if it finds none of them.
	DescribeTables(ctx context.Context, names []string) (*Described, error)
	// Schema returns known, which may be nil, if nothing has changed since that was read.
	Schema(ctx context.Context, known *Schema) (*Schema, error)
	// Outline names every table and column, in two queries however many there are.
	Outline(ctx context.Context) (*protocol.Outline, error)
	// WritePrivileges lists what the account may do beyond reading. It is empty for a SELECT-only account.
	WritePrivileges(ctx context.Context) ([]string, error)
	Survey(ctx context.Context) (*Survey, error)
	Reach(ctx context.Context) (*Reach, error)
	// SchemasOf says where each table's bare name leads, or "" if nowhere.
	SchemasOf(ctx context.Context, tables []string) ([]string, error)
}

// Query is a statement and its limits.
type Query struct {
	SQL string
	// Params are bound to the :names in SQL. Each is a string or a guard.Numeral. With none, SQL is sent untouched.
	Params map[string]any
	// Kinds add to what the database declares of the result's columns, by name.
	Kinds map[string]protocol.ColumnKind
	// Timeout bounds the query from when it has a slot.
	Timeout time.Duration
	// MaxBytes bounds the row lines, newlines included.
	MaxBytes int64
	// Order ranks the rows of several tenants together. If it is nil, they follow as much of the SQL's own as they can.
	Order []SortKey
}

// SortKey is a column of a statement's own, counted from 0. Nulls come last, unless NullsFirst is set.
type SortKey struct {
	Column     int  `json:"column"`
	Descending bool `json:"descending,omitempty"`
	NullsFirst bool `json:"nulls_first,omitempty"`
}

// Sink receives a result as it is read. While it blocks, the query waits.
type Sink interface {
	Columns(header protocol.RowsHeader) error
	// Line is a JSON array of row arrays and a newline, valid until the call returns.
	Line(line []byte, rows int) error
}

// Result is what remains of a query once its rows have gone by.
type Result struct {
	Columns []Column
	Rows    int64
	Bytes   int64
	// Head holds the first rows as tagged JSON: always MaxSampleRows, if there are
	// as many, and then more up to MaxDirectRows while it stays within MaxDirectBytes.
	Head [][]json.RawMessage
	// Plan is set when the statement was an EXPLAIN.
	Plan  bool
	Notes []Note
	// Tenants is set if it is made of theirs. Its first column then has their keys.
	Tenants *Tenants
}

// Tenants are those that gave a Result.
type Tenants struct {
	// Twins is set if two keys lead to one database, and SeveralZones if their sessions' days differ.
	Twins, SeveralZones bool
}

// Header names its columns, with what was declared of them.
func (r *Result) Header() (header protocol.RowsHeader) {
	for _, column := range r.Columns {
		header.Columns, header.Kinds = append(header.Columns, column.Name), append(header.Kinds, column.Declared)
	}
	return header
}

// Note tells the user and the agent why a result may not be what it seems.
type Note struct {
	// Text is whole sentences, which both will read.
	Text string
	// FromData is set if the rows decided the text, or that there is a note at all. Under sealed privacy only the user sees it.
	FromData bool
	// Column is set if the text tells of no other's cells.
	Column string
	// Aside is set if it is worth knowing, but no warning. A report leaves it out.
	Aside bool
}

// Kind is the family of a column's values, in the terms that matter to a snippet.
type Kind string

// The kinds. SQLite columns take theirs from the values, and may be mixed.
const (
	KindInteger   Kind = "integer"
	KindDecimal   Kind = "decimal"
	KindFloat     Kind = "float"
	KindBoolean   Kind = "boolean"
	KindTimestamp Kind = "timestamp"
	KindDate      Kind = "date"
	KindJSON      Kind = "json"
	KindBinary    Kind = "binary"
	KindText      Kind = "text"
	KindMixed     Kind = "mixed"
)

// Column describes one column of a Result.
type Column struct {
	// Name is distinct within the result: id, id_2.
	Name string
	// Type is the engine's own name for it, in lower case, if it has one.
	Type string
	// Declared is known before the first row, and says how to show and sort the cells.
	Declared protocol.ColumnKind
	Kind     Kind
	Revive   protocol.Revival
	Nulls    int64
	// First and Last are the earliest and latest cell, if every cell looks like an ISO time.
	First, Last string
	// Currency is the code in all of its filled cells, or SeveralCurrencies, if it NamesCurrency.
	Currency string
}
