package metric

import (
	"fmt"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// stride is a distance on the calendar, in days or in months.
type stride struct{ days, months int }

var strides = map[protocol.Grain]stride{
	protocol.GrainDay: {days: 1}, protocol.GrainWeek: {days: 7},
	protocol.GrainMonth: {months: 1}, protocol.GrainQuarter: {months: 3}, protocol.GrainYear: {months: 12},
}

// back is how far a row is from the one that it is compared with. A year of days or weeks is 52 weeks, so that weekdays match.
func (m *measure) back() stride {
	switch row := strides[m.Every]; {
	case m.Compare == protocol.ComparePrevious:
		return row
	case row.days > 0:
		return stride{days: 364}
	}
	return stride{months: 12}
}

// before are the days that a measure's own are compared with. For a period that is still running, they are the same stretch.
func (m *measure) before(every protocol.Grain) period.Span {
	switch {
	case every == "" && m.Compare == protocol.ComparePrevious:
		return period.Previous(*m.Period)
	case every == "":
		return period.SoFar(*m.Period).Back(12, 0)
	}
	return period.SoFar(*m.Period).Back(m.back().months, m.back().days)
}

// startsRow says whether a day is the first of a row.
func (m *measure) startsRow(day time.Time) bool {
	if months := strides[m.Every].months; months > 0 {
		return day.Day() == 1 && (int(day.Month())-1)%months == 0
	}
	return m.Every == protocol.GrainDay || day.Weekday() == time.Monday
}

// hasWholeRows says that the period is over, and cuts no row short.
func (m *measure) hasWholeRows() bool {
	days := period.SpanOf(*m.Period)
	return m.Period.AsOf == "" && m.startsRow(days.From) && m.startsRow(days.Until)
}

// notes follow from the calendar alone, so the agent may read them at any level of privacy.
func (m *measure) notes() (notes []database.Note) {
	if m.Period == nil {
		return nil
	}
	add := func(aside bool, format string, args ...any) {
		notes = append(notes, database.Note{Aside: aside, Text: fmt.Sprintf(format, args...)})
	}
	days := period.SpanOf(*m.Period)
	if m.Every != "" && !m.startsRow(days.From) {
		add(false, "The first %s is counted only from %s.", m.Every, m.Period.From)
	}
	switch {
	case m.Every == "":
	case m.Period.AsOf != "":
		add(false, "The latest %s is not over yet.", m.Every)
	case !m.startsRow(days.Until):
		add(false, "The last %s is counted only to %s.", m.Every, m.Period.To)
	}
	switch back := m.back(); {
	case m.Compare == "":
	case m.Every == "":
		add(true, "It is compared with %s.", m.before("").Words())
	case m.Compare == protocol.ComparePrevious:
		add(true, "Each %s is compared with the same stretch of the %[1]s before.", m.Every)
	case back.days > 0:
		add(true, "Each %s is compared with the one 52 weeks before.", m.Every)
	default:
		add(true, "Each %s is compared with the same stretch a year before.", m.Every)
	}
	return notes
}
