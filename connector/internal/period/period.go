// Package period places a period on the calendar, and gives the values and words by which steps and text read it.
package period

import (
	"slices"
	"time"

	"reckon/protocol"
)

// Span is a run of days that ends before Until. Days are midnights in UTC, where no change of clocks can lengthen one.
type Span struct{ From, Until time.Time }

// DayOf is the calendar day on which a moment falls in a zone.
func DayOf(moment time.Time, zone *time.Location) time.Time {
	year, month, day := moment.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// StartOf is the first day of the week, month or other grain that holds a day.
func StartOf(day time.Time, grain protocol.Grain, calendar protocol.Calendar) time.Time {
	back := func(first time.Month, months int) time.Time {
		return day.AddDate(0, 0, 1-day.Day()).AddDate(0, -int(day.Month()-first+12)%months, 0)
	}
	switch grain {
	case protocol.GrainWeek:
		return day.AddDate(0, 0, -int(day.Weekday()-calendar.FirstDay()+7)%7)
	case protocol.GrainMonth:
		return back(time.January, 1)
	case protocol.GrainQuarter:
		return back(time.January, 3)
	case protocol.GrainYear:
		return back(time.January, 12)
	case protocol.GrainFiscalQuarter:
		return back(calendar.FirstMonth(), 3)
	case protocol.GrainFiscalYear:
		return back(calendar.FirstMonth(), 12)
	}
	return day
}

// relativeSpans places each named period.
func relativeSpans(today time.Time, calendar protocol.Calendar) map[protocol.PeriodName]Span {
	start := func(grain protocol.Grain) time.Time { return StartOf(today, grain, calendar) }
	week, month, quarter, year := start(protocol.GrainWeek), start(protocol.GrainMonth), start(protocol.GrainQuarter), start(protocol.GrainYear)
	fiscalQuarter, fiscalYear := start(protocol.GrainFiscalQuarter), start(protocol.GrainFiscalYear)
	starting := func(start time.Time, months, days int) Span { return Span{start, start.AddDate(0, months, days)} }
	before := func(end time.Time, months, days int) Span { return Span{end.AddDate(0, -months, -days), end} }
	return map[protocol.PeriodName]Span{
		protocol.PeriodToday:        starting(today, 0, 1),
		protocol.PeriodYesterday:    before(today, 0, 1),
		protocol.PeriodLast7Days:    before(today, 0, 7),
		protocol.PeriodLast30Days:   before(today, 0, 30),
		protocol.PeriodLast90Days:   before(today, 0, 90),
		protocol.PeriodThisWeek:     starting(week, 0, 7),
		protocol.PeriodLastWeek:     before(week, 0, 7),
		protocol.PeriodThisMonth:    starting(month, 1, 0),
		protocol.PeriodLastMonth:    before(month, 1, 0),
		protocol.PeriodThisQuarter:  starting(quarter, 3, 0),
		protocol.PeriodLastQuarter:  before(quarter, 3, 0),
		protocol.PeriodThisYear:     starting(year, 12, 0),
		protocol.PeriodLastYear:     before(year, 12, 0),
		protocol.PeriodLast12Months: before(month, 12, 0),

		protocol.PeriodThisFiscalQuarter: starting(fiscalQuarter, 3, 0),
		protocol.PeriodLastFiscalQuarter: before(fiscalQuarter, 3, 0),
		protocol.PeriodThisFiscalYear:    starting(fiscalYear, 12, 0),
		protocol.PeriodLastFiscalYear:    before(fiscalYear, 12, 0),
	}
}

// Place writes out a period's days as they are today. Whatever days a named one had before are replaced.
func Place(period protocol.Period, today time.Time, calendar protocol.Calendar) (protocol.Period, error) {
	days, named := relativeSpans(today, calendar)[period.Name]
	if !named {
		if err := checkCustom(period); err != nil {
			return period, err
		}
		days = SpanOf(period)
	}
	placed := days.As(period.Name)
	if !today.Before(days.From) && today.Before(days.Until) {
		placed.AsOf = today.Format(time.DateOnly)
	}
	return placed, nil
}

func checkCustom(period protocol.Period) error {
	invalid := func(format string, args ...any) error {
		return protocol.Problemf(protocol.ProblemInvalid, format, args...)
	}
	from, fromErr := time.Parse(time.DateOnly, period.From)
	to, toErr := time.Parse(time.DateOnly, period.To)
	switch {
	case period.Name != protocol.PeriodCustom:
		return invalid("%.40q is not a period. Use one such as last_month, or give its first and last day.", period.Name)
	case fromErr != nil || toErr != nil:
		return invalid("A custom period needs a first and a last day, written as 2025-03-01.")
	case to.Before(from):
		return invalid("The period ends on %s, before it starts on %s. Swap the two.", period.To, period.From)
	case to.AddDate(0, 0, 1).Year() > 9999:
		return invalid("The period must end before 9999-12-31. Choose an earlier day.")
	}
	return nil
}

// Bare is a period as a report or a schedule keeps it, to be placed by each run.
func Bare(period protocol.Period) protocol.Period {
	if period.Name != protocol.PeriodCustom {
		return protocol.Period{Name: period.Name}
	}
	return protocol.Period{Name: period.Name, From: period.From, To: period.To}
}

// SameDays says whether there are two placed periods, and they cover the same days.
func SameDays(a, b *protocol.Period) bool {
	return a != nil && b != nil && a.From == b.From && a.To == b.To
}

// SpanOf takes a period that has been placed.
func SpanOf(placed protocol.Period) Span {
	return Span{day(placed.From), day(placed.To).AddDate(0, 0, 1)}
}

func day(text string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, text)
	return parsed
}

// As is the period of that name which has these days.
func (s Span) As(name protocol.PeriodName) protocol.Period {
	return protocol.Period{Name: name, From: s.From.Format(time.DateOnly), To: s.Until.AddDate(0, 0, -1).Format(time.DateOnly)}
}

// Named is the relative period that covers just these days today, or else a custom one.
func (s Span) Named(today time.Time, calendar protocol.Calendar) protocol.Period {
	var matches []protocol.PeriodName
	for name, days := range relativeSpans(today, calendar) {
		if days == s {
			matches = append(matches, name)
		}
	}
	// A fiscal period that is also the calendar's always will be.
	if plain := slices.DeleteFunc(slices.Clone(matches), protocol.PeriodName.IsFiscal); len(plain) > 0 {
		matches = plain
	}
	// On a Monday, last week is also the last seven days. The user knows which was meant.
	if len(matches) != 1 {
		return s.As(protocol.PeriodCustom)
	}
	return protocol.Period{Name: matches[0]}
}

// Days counts them.
func (s Span) Days() int { return int((s.Until.Unix() - s.From.Unix()) / (24 * 60 * 60)) }

// wholeMonths is 1, 3 or 12 for a month, a quarter or a year, whichever month starts it. Otherwise it is 0.
func (s Span) wholeMonths() int {
	for _, months := range []int{1, 3, 12} {
		if s.From.Day() == 1 && s.From.AddDate(0, months, 0).Equal(s.Until) {
			return months
		}
	}
	return 0
}

// Previous is what a placed period is compared with: the whole month, quarter or year before it, or else
// as many days. If the period was still running, it is only the same stretch of that.
func Previous(placed protocol.Period) Span {
	days := SpanOf(placed)
	months := days.wholeMonths()
	back := func(from time.Time) time.Time {
		if months == 0 {
			return from.AddDate(0, 0, -days.Days())
		}
		return monthsBefore(from, months)
	}
	if placed.AsOf == "" {
		return Span{back(days.From), days.From}
	}
	return Span{back(days.From), back(day(placed.AsOf)).AddDate(0, 0, 1)}
}

// monthsBefore is the same day of an earlier month, or its last if it has no such day.
func monthsBefore(day time.Time, months int) time.Time {
	first := day.AddDate(0, 0, 1-day.Day()).AddDate(0, -months, 0)
	return first.AddDate(0, 0, min(day.Day(), first.AddDate(0, 1, -1).Day())-1)
}

// SoFar is a placed period up to the end of the day on which it was placed.
func SoFar(placed protocol.Period) Span {
	days := SpanOf(placed)
	if placed.AsOf != "" {
		days.Until = day(placed.AsOf).AddDate(0, 0, 1)
	}
	return days
}

// Back is the same stretch some months or days before. One that ends with its month still does.
func (s Span) Back(months, days int) Span {
	until := monthsBefore(s.Until, months)
	if s.Until.Day() != 1 {
		until = monthsBefore(s.Until.AddDate(0, 0, -1), months).AddDate(0, 0, 1)
	}
	return Span{monthsBefore(s.From, months).AddDate(0, 0, -days), until.AddDate(0, 0, -days)}
}
