package caveat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

const (
	maxSpans = 12
	// freshDays is how long ago data may end, and still be said to end because its period is not over.
	freshDays = 7
)

// span is a time column's earliest and latest value.
type span struct {
	name        string
	first, last moment
	// period is "month" or "week" if every value that is known starts one, as after grouping by it.
	period string
}

// Asked is what a result was asked for with.
type Asked struct {
	SQL    []guard.Token
	Period *protocol.Period
	// Kept says that the rows went to a dataset, where a snippet may group them.
	Kept     bool
	Calendar protocol.Calendar
}

// Spans give each time column's first and last value, and say when its last month or week is incomplete.
// now is in the business's zone.
func Spans(asked Asked, result *database.Result, now time.Time) (notes []database.Note) {
	var spans []span
	for at := range result.Columns {
		if s, ok := spanOf(result, at, now.Location(), asked.Calendar.FirstDay()); ok && !result.Plan {
			spans = append(spans, s)
		}
	}
	// A column of days says how far the data goes, which one of periods cannot.
	telling := slices.IndexFunc(spans, func(s span) bool { return s.period == "" })
	for at, s := range spans[:min(len(spans), maxSpans)] {
		note := database.Note{FromData: true, Aside: true, Column: s.name}
		note.Text = fmt.Sprintf("%.100s runs from %s to %s.", s.name, s.first.text, s.last.text)
		latest := s.last
		if telling >= 0 {
			latest = spans[telling].last
		}
		// The rows of a whole month seldom end on a Sunday, and may stop a weekend short of its last day.
		isNearlyWhole := s.last.local.AddDate(0, 0, 3).Month() != s.last.local.Month()
		switch month, week := s.incompleteMonth(), s.incompleteWeek(asked.Calendar.FirstDay()); {
		case s.isUnderWay(now) && daysBetween(latest.local, now) <= freshDays:
			note.Text, note.Aside = fmt.Sprintf("%s Its last %s is incomplete: it is not over yet.", note.Text, s.period), false
		case s.isUnderWay(now) && telling < 0:
			note.Text, note.Aside = note.Text+" Its last month is incomplete, and the result does not show on which day its data ends.", false
		case asked.isList(), s.endsInPastMonth(now) && asked.coversMonthOf(s.last.local):
		case s.period != "" && telling < 0:
			note.Text += " The result does not show whether the data covers all of the last period."
		// Days that are still to come, such as those on which payments fall due, are not where data stops.
		case s.period != "", daysBetween(now, s.last.local) > 1:
		case s.endsInPastMonth(now) && (month == "" || isNearlyWhole):
		case month != "":
			note.Text += fmt.Sprintf(" Its last month is incomplete (%s)", month)
			if week != "" {
				note.Text += fmt.Sprintf(", as is its last week (%s)", week)
			}
			// Nearly every column ends within some month. It is a warning only for the likeliest axis of a trend.
			note.Text, note.Aside = note.Text+".", at != telling || isNearlyWhole
		case week != "":
			note.Text += fmt.Sprintf(" Its last week is incomplete (%s).", week)
		}
		notes = append(notes, note)
	}
	if more := len(spans) - len(notes); more > 0 {
		notes = append(notes, database.Note{FromData: true, Aside: true, Text: fmt.Sprintf("%d more time columns are not described.", more)})
	}
	return notes
}

// isList says that rows are read one by one, and so make no trend: nothing totals them, or they are the first few in some order.
func (a Asked) isList() bool {
	isRanked := false
	for _, token := range outermost(a.SQL) {
		isRanked = isRanked || token.Is("limit", "fetch", "desc")
	}
	return !hasAggregate(withoutConditions(a.SQL)) && (!a.Kept || isRanked)
}

// coversMonthOf says that the period, or a date in the SQL, ends where this day's month does.
func (a Asked) coversMonthOf(day time.Time) bool {
	next := time.Date(day.Year(), day.Month()+1, 1, 0, 0, 0, 0, time.UTC)
	last := next.AddDate(0, 0, -1).Format(time.DateOnly)
	if a.Period != nil {
		return a.Period.To == last
	}
	return slices.ContainsFunc(a.SQL, func(token guard.Token) bool {
		return strings.Contains(token.Text, last) || strings.Contains(token.Text, next.Format(time.DateOnly))
	})
}

func spanOf(result *database.Result, at int, zone *time.Location, firstDay time.Weekday) (span, bool) {
	column := result.Columns[at]
	first, firstOK := read(column.First, column, zone)
	last, lastOK := read(column.Last, column, zone)
	if !firstOK || !lastOK || column.First == column.Last {
		return span{}, false
	}
	known := []moment{first, last}
	for _, row := range result.Head {
		if value, ok := read(strings.Trim(string(row[at]), `"`), column, zone); ok {
			known = append(known, value)
		}
	}
	all := func(holds func(time.Time) bool) bool {
		// A query may have cut its periods in UTC.
		return !slices.ContainsFunc(known, func(m moment) bool { return !holds(m.local) }) ||
			!slices.ContainsFunc(known, func(m moment) bool { return !holds(m.written) })
	}
	s := span{name: column.Name, first: first, last: last}
	switch {
	case all(func(t time.Time) bool { return isMidnight(t) && t.Day() == 1 }):
		s.period = "month"
	// SQL has weeks of its own.
	case slices.ContainsFunc([]time.Weekday{firstDay, time.Monday, time.Sunday}, func(day time.Weekday) bool {
		return all(func(t time.Time) bool { return isMidnight(t) && t.Weekday() == day })
	}):
		s.period = "week"
	}
	return s, true
}

// incompleteMonth is empty for a span within one month, which has no other to be compared with.
func (s span) incompleteMonth() string {
	last := s.last.local
	days := time.Date(last.Year(), last.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	if last.Day() == days || daysBetween(s.first.local, last) < last.Day() {
		return ""
	}
	return fmt.Sprintf("%d of %d days", last.Day(), days)
}

func (s span) incompleteWeek(firstDay time.Weekday) string {
	day := int(s.last.local.Weekday()-firstDay+7)%7 + 1
	if day == 7 || daysBetween(s.first.local, s.last.local) < day {
		return ""
	}
	return fmt.Sprintf("%d of 7 days", day)
}

func (s span) endsInPastMonth(now time.Time) bool {
	return daysBetween(s.last.local, now) >= now.Day()
}

// isUnderWay holds only for a column of periods.
func (s span) isUnderWay(now time.Time) bool {
	start := s.last.local
	if !isMidnight(start) {
		start = s.last.written
	}
	if s.period == "month" {
		return start.Year() == now.Year() && start.Month() == now.Month()
	}
	return s.period == "week" && 0 <= daysBetween(start, now) && daysBetween(start, now) < 7
}

// moment is a cell's time as it was written, and on the business's clock.
type moment struct {
	written, local time.Time
	text           string
}

// The commonest is first, since each that fails makes an error.
var layouts = []string{time.DateTime, time.DateOnly, "2006-01-02 15:04", "2006-01"}

// read moves an instant into the zone. A server's timestamp that has no zone also ends in Z, and keeps its wall clock.
func read(cell string, column database.Column, zone *time.Location) (moment, bool) {
	text, hasZ := strings.CutSuffix(strings.Replace(cell, "T", " ", 1), "Z")
	for _, layout := range layouts {
		written, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if hasZ && (column.Declared.Type == protocol.ColumnInstant || column.Kind == database.KindText) {
			return moment{written, written.In(zone), written.In(zone).Format(layout + " MST")}, true
		}
		return moment{written, written, written.Format(layout)}, true
	}
	return moment{}, false
}

func isMidnight(t time.Time) bool { return t.Hour()+t.Minute()+t.Second()+t.Nanosecond() == 0 }

// daysBetween counts days of the calendar, each time by its own clock.
func daysBetween(from, to time.Time) int {
	day := func(t time.Time) int64 {
		return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / 86_400
	}
	return int(day(to) - day(from))
}
