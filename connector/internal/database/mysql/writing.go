package mysql

import (
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

var writing = engine.Writing{
	Comparable: "$1",
	Starts: map[protocol.Grain]engine.Template{
		protocol.GrainDay:     "DATE($1)",
		protocol.GrainWeek:    "DATE($1) - INTERVAL WEEKDAY($1) DAY",
		protocol.GrainMonth:   "DATE($1) - INTERVAL (DAYOFMONTH($1) - 1) DAY",
		protocol.GrainQuarter: "MAKEDATE(YEAR($1), 1) + INTERVAL (QUARTER($1) - 1) QUARTER",
		protocol.GrainYear:    "MAKEDATE(YEAR($1), 1)",
	},
	Later: "$1 + INTERVAL $2 $3",
	// A quotient has only four more places than its dividend.
	One:        "1.000000000000",
	NoNumber:   "NULL",
	Descending: "DESC",
}
