package gate

import (
	"fmt"
	"strings"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// maxNamedColumns keeps a note short on a very wide result.
const maxNamedColumns = 8

func javaScriptType(column database.Column) string {
	switch column.Revive {
	case protocol.ReviveBigInt:
		return "bigint"
	case protocol.ReviveDecimal:
		return "exact decimal"
	}
	switch column.Kind {
	case database.KindInteger, database.KindDecimal, database.KindFloat:
		return "number"
	case database.KindTimestamp, database.KindDate:
		return string(column.Kind) + " string"
	case database.KindBinary:
		return "base64 string"
	case database.KindJSON:
		return "parsed JSON"
	case database.KindText:
		return "string"
	default:
		return string(column.Kind)
	}
}

// traps warns of the ways in which plain JavaScript would misread this dataset, other than those that the instructions give for all.
func traps(columns []database.Column) []string {
	var bigInts, decimals, dates, timestamps []string
	for _, column := range columns {
		column.Name = shorten(column.Name, maxShapeBytes)
		switch {
		case column.Revive == protocol.ReviveBigInt:
			bigInts = append(bigInts, column.Name)
		case column.Revive == protocol.ReviveDecimal:
			decimals = append(decimals, column.Name)
		case column.Kind == database.KindDate:
			dates = append(dates, column.Name)
		case column.Kind == database.KindTimestamp:
			timestamps = append(timestamps, column.Name)
		}
	}

	var notes []string
	note := func(names []string, warning string) {
		if len(names) > maxNamedColumns {
			names = append(names[:maxNamedColumns:maxNamedColumns], fmt.Sprintf("and %d more", len(names)-maxNamedColumns))
		}
		if len(names) > 0 {
			notes = append(notes, strings.Join(names, ", ")+": "+warning)
		}
	}
	note(bigInts, "BigInt. 1n !== 1, and arithmetic with a Number throws; write 1n, and total with exact.sum.")
	note(decimals, "exact decimal objects. + and > throw; use .plus, .minus, .gt, .cmp or exact.sum.")
	if len(timestamps) > 0 {
		note(dates, `a date sorts before every timestamp of the same day; compare it with exact.bucket(timestamp, "day").`)
	}
	return notes
}
