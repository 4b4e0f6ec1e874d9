package metric

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/locale"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// stride is a distance on the calendar, in days or in months.
type stride struct{ days, months int }

var strides = map[protocol.Grain]stride{
	protocol.GrainDay: {days: 1}, protocol.GrainWeek: {days: 7},
	protocol.GrainMonth: {months: 1}, protocol.GrainQuarter: {months: 3}, protocol.GrainYear: {months: 12},
	protocol.GrainFiscalQuarter: {months: 3}, protocol.GrainFiscalYear: {months: 12},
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
	return period.StartOf(day, m.Every, m.calendar).Equal(day)
}

// hasWholeRows says that the period is over, and cuts no row short.
func (m *measure) hasWholeRows() bool {
	days := period.SpanOf(*m.Period)
	return m.Period.AsOf == "" && m.startsRow(days.From) && m.startsRow(days.Until)
}

// notes say what it is compared with. That follows from the calendar alone, so the agent may read it at any level of privacy.
func (m *measure) notes() []database.Note {
	var text string
	switch row := spoken(m.Every); {
	case m.Compare == "":
		return nil
	case m.Every == "":
		text = fmt.Sprintf("It is compared with %s.", m.before("").WordsAs(m.Period.Name, ""))
	case m.Compare == protocol.ComparePrevious:
		text = fmt.Sprintf("Each %s is compared with the same stretch of the %[1]s before.", row)
	case m.back().days > 0:
		text = fmt.Sprintf("Each %s is compared with the one 52 weeks before.", row)
	default:
		text = fmt.Sprintf("Each %s is compared with the same stretch a year before.", row)
	}
	return []database.Note{{Aside: true, Text: text}}
}

// CutShort warns of the rows of a measure that its period, or the present, covers only in part. It speaks of no row that
// the result lacks, and gives no cause for a low figure, since the data may have stopped for another.
func CutShort(args protocol.MeasureArgs, in protocol.Conventions, result *database.Result, today time.Time) (notes []database.Note) {
	if args.Every == "" {
		return nil
	}
	days, row := period.SpanOf(*args.Period), spoken(args.Every)
	starts := result.Columns[slices.Index(result.Header().Columns, periodColumn)]
	startOf := func(day time.Time) time.Time { return period.StartOf(day, args.Every, in.Calendar) }
	date := func(day time.Time) string { return locale.Named(in.Locale).Date(day, locale.Date) }
	add := func(day time.Time, format string, args ...any) {
		// A date may be written with a time of day.
		if start := startOf(day).Format(time.DateOnly); starts.First < start+"~" && start <= starts.Last {
			notes = append(notes, database.Note{FromData: true, Column: periodColumn, Text: fmt.Sprintf(format, args...)})
		}
	}
	if startOf(days.From).Before(days.From) {
		add(days.From, "The first %s is counted only from %s.", row, date(days.From))
	}
	if !today.Before(days.From) && today.Before(days.Until) {
		add(today, "The current %s is incomplete.", row)
	} else if startOf(days.Until).Before(days.Until) {
		add(days.Until, "The last %s is counted only to %s.", row, date(days.Until.AddDate(0, 0, -1)))
	}
	return notes
}

func spoken(grain protocol.Grain) string { return strings.ReplaceAll(string(grain), "_", " ") }
