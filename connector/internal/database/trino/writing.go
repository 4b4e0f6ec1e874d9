package trino

import (
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

// local is a time on the business's clock. A date first becomes a timestamp, for the reason that misplacesMidnight gives.
const local = "at_timezone(coalesce($1, CAST(NULL AS timestamp(0))), current_timezone())"

var writing = engine.Writing{
	Comparable: "$1",
	Dated:      "TIMESTAMP ",
	Starts: map[protocol.Grain]engine.Template{
		protocol.GrainDay:     "date(" + local + ")",
		protocol.GrainWeek:    "date_trunc('week', date(" + local + "))",
		protocol.GrainMonth:   "date_trunc('month', date(" + local + "))",
		protocol.GrainQuarter: "date_trunc('quarter', date(" + local + "))",
		protocol.GrainYear:    "date_trunc('year', date(" + local + "))",
	},
	Later:           "date_add('$3', $2, $1)",
	One:             "1.000000000000",
	NoNumber:        "NULL",
	DropsFractions:  true,
	RoundsQuotients: true,
	Descending:      "DESC NULLS LAST",

	RecursiveListsColumns: true,
}
