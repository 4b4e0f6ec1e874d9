package protocol

import "encoding/json"

// RowsRequest is the body of POST /v1/investigations/{id}/steps/{step}/rows.
// The answer is a RowsHeader line, lines that each hold an array of about
// 1,000 row arrays, and a RowsTrailer line. A query that fails before it has
// columns sends only the trailer. Whatever happens, a StepResult follows.
//
// Cells are tagged JSON. What JSON cannot hold exactly is an object with one key:
//
//	{"$bigint": "9007199254740993"}      an integer past ±(2^53 − 1)
//	{"$decimal": "0.12345678901234567891"} a decimal that a double would change
//	{"$number": "NaN"}                   also "Infinity", "-Infinity" and "-0"
//	{"$object": {"$x": 1}}               an ordinary object whose only key starts with $
//
// A snippet's value may also use $undefined, $date, $map, $set, $cycle and $other.
type RowsRequest struct {
	Driver Driver `json:"driver"`
	// Groups repeat those of the Behind that made the run, which are bound and never stored.
	Groups []map[string]json.RawMessage `json:"groups,omitempty"`
}

// RowsWait lines come before all others, for a driver with AbilityWaiting: when the query has to wait for its turn on the database, and when it starts.
type RowsWait struct {
	Waiting bool `json:"waiting"`
	// Tenants is set while a query goes through them. Its rows follow when all have answered.
	Tenants *TenantProgress `json:"tenants,omitempty"`
}

// RowsHeader opens a row stream. The names are distinct.
type RowsHeader struct {
	Columns []string `json:"columns"`
	// Kinds has one entry for each of Columns.
	Kinds []ColumnKind `json:"kinds,omitempty"`
}

// ColumnKind is what the database declared a column to be. SQLite does not hold its cells to that.
type ColumnKind struct {
	Type ColumnType `json:"type"`
	// Scale is a decimal's declared places, if it has any: 2 for numeric(8,2).
	Scale *int `json:"scale,omitempty"`
	// Format is set on a measure's columns, and applies wherever no other is asked for.
	Format Format `json:"format,omitempty"`
}

// ColumnType is a family of the engines' own types.
type ColumnType string

// The families. Money and intervals arrive as the text that the database prints.
const (
	ColumnInteger  ColumnType = "integer"
	ColumnDecimal  ColumnType = "decimal"
	ColumnFloat    ColumnType = "float"
	ColumnMoney    ColumnType = "money"
	ColumnInterval ColumnType = "interval"
	ColumnDate     ColumnType = "date"
	ColumnTime     ColumnType = "time"
	// ColumnTimestamp is a date and time with no zone, and ColumnInstant a moment, which arrives in UTC.
	ColumnTimestamp ColumnType = "timestamp"
	ColumnInstant   ColumnType = "instant"
	ColumnBoolean   ColumnType = "boolean"
	ColumnText      ColumnType = "text"
	ColumnOther     ColumnType = "other"
)

// Revival says what a column needs after parsing to be in one form.
type Revival string

// The revivals. Nulls always stay null.
const (
	// RevivePlain has no tagged cell.
	RevivePlain Revival = "plain"
	// ReviveBigInt makes every cell a BigInt.
	ReviveBigInt Revival = "bigint"
	// ReviveDecimal makes every cell an exact decimal.
	ReviveDecimal Revival = "decimal"
	// ReviveTagged replaces tags, at any depth, and leaves the rest.
	ReviveTagged Revival = "tagged"
)

// RowsTrailer closes a row stream. Rows count only if it arrives, with Complete set.
type RowsTrailer struct {
	Complete bool      `json:"complete"`
	Rows     int64     `json:"rows"`
	Revive   []Revival `json:"revive,omitempty"`
	Local    *Local    `json:"local,omitempty"`
}
