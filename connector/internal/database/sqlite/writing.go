package sqlite

import (
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

var writing = engine.Writing{
	// Text that ends in Z or an offset is a moment. Any other is on the business's clock already.
	Comparable: "date($1, iif(substr($1, 11) GLOB '*[Z+-]*', 'localtime', '+0 days'))",
	NoTime:     "$1 IS NOT NULL AND ($1 NOT GLOB '[0-9][0-9][0-9][0-9]-*' OR julianday($1) IS NULL)",
	Starts: map[protocol.Grain]engine.Template{
		protocol.GrainDay:     "$1",
		protocol.GrainWeek:    "date($1, '-6 days', 'weekday 1')",
		protocol.GrainMonth:   "date($1, 'start of month')",
		protocol.GrainQuarter: "date($1, 'start of month', -((strftime('%m', $1) - 1) % 3) || ' months')",
		protocol.GrainYear:    "date($1, 'start of year')",
	},
	Later:          "date($1, '$2 $3')",
	One:            "1.0",
	NoNumber:       "NULL",
	DropsFractions: true,
	Descending:     "DESC",
	Inlined:        "NOT MATERIALIZED ",
}
