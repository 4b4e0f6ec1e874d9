package engine

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// Writing is how an engine spells what a measure needs beyond standard SQL.
type Writing struct {
	// Comparable makes a time fit to be compared with a date, which stands for the start of that day in the business's zone.
	Comparable Template
	// Dated comes before a date in quotes, where text cannot be compared with a time.
	Dated string
	// NoTime holds for a value that is neither null nor a time. It is needed only where a column can hold anything.
	NoTime Template
	// Starts give the date on which the day, week, month, quarter or year of a Comparable begins. A week begins on Monday.
	Starts map[protocol.Grain]Template
	// Later moves a date by $2 of the unit $3, which is day or month. $2 may be negative.
	Later Template
	// One is a factor that makes a quotient keep its fraction, and NoNumber a null that a UNION can set beside any number.
	One, NoNumber string
	// DropsFractions is set where a whole number divided by another is whole. WideSumsAreDecimal is where a sum of bigints is not whole.
	DropsFractions, WideSumsAreDecimal bool
	// RoundsQuotients is set where a quotient has only the decimal places of its operands, so that 199 / 100.0 is 2.0.
	RoundsQuotients bool
	// Descending sorts the largest first, and nulls last.
	Descending string
	// Inlined follows a common table's AS, so that a query's conditions reach the indexes beneath it.
	Inlined string
	// RecursiveListsColumns is set where every table of a WITH RECURSIVE must list its columns.
	RecursiveListsColumns bool
}

// Day is the start of a day, to be compared with a Comparable or a date.
func (w Writing) Day(day time.Time) string { return w.Dated + "'" + day.Format(time.DateOnly) + "'" }

var onePlace = regexp.MustCompile(`^\d+\.0?$`)

// LosesPlaces says that a number such as 100.0, which is written so to keep a quotient's fraction, does not do that here.
func (w Writing) LosesPlaces(number guard.Token) bool {
	return w.RoundsQuotients && number.Kind == guard.Number && onePlace.MatchString(number.Text)
}

// Start gives the date on which the grain of a Comparable begins, in a business's own calendar.
// A week or year that starts elsewhere is moved onto the engine's own, and back.
func (w Writing) Start(at string, grain protocol.Grain, calendar protocol.Calendar) string {
	unit, ahead := protocol.GrainMonth, int(time.January-calendar.FirstMonth()+12)%12
	switch grain {
	case protocol.GrainWeek:
		unit, ahead = protocol.GrainDay, int(time.Monday-calendar.FirstDay()+7)%7
	case protocol.GrainFiscalQuarter:
		grain, ahead = protocol.GrainQuarter, ahead%3
	case protocol.GrainFiscalYear:
		grain = protocol.GrainYear
	default:
		ahead = 0
	}
	if ahead == 0 {
		return w.Starts[grain].Of(at)
	}
	moved := w.Later.Of(w.Starts[unit].Of(at), strconv.Itoa(ahead), string(unit))
	return w.Later.Of(w.Starts[grain].Of(moved), strconv.Itoa(-ahead), string(unit))
}

// Template is SQL with $1, $2 and $3 for other SQL.
type Template string

// Of fills it.
func (t Template) Of(parts ...string) string {
	var pairs []string
	for i, part := range parts {
		pairs = append(pairs, "$"+string(rune('1'+i)), part)
	}
	return strings.NewReplacer(pairs...).Replace(string(t))
}
