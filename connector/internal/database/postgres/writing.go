package postgres

import (
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

var writing = engine.Writing{
	Comparable: "$1",
	Starts: map[protocol.Grain]engine.Template{
		protocol.GrainDay:     "$1::date",
		protocol.GrainWeek:    "date_trunc('week', $1)::date",
		protocol.GrainMonth:   "date_trunc('month', $1)::date",
		protocol.GrainQuarter: "date_trunc('quarter', $1)::date",
		protocol.GrainYear:    "date_trunc('year', $1)::date",
	},
	Later:              "($1 + interval '$2 $3')::date",
	One:                "1.0",
	NoNumber:           "NULL::integer",
	DropsFractions:     true,
	WideSumsAreDecimal: true,
	Descending:         "DESC NULLS LAST",
	Inlined:            "NOT MATERIALIZED ",
}
