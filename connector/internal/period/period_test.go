package period

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestRelativePeriods(t *testing.T) {
	// A Sunday, and the last day of the month after a leap day.
	today := day("2024-03-31")
	want := map[protocol.PeriodName][2]string{
		"today":          {"2024-03-31", "2024-03-31"},
		"yesterday":      {"2024-03-30", "2024-03-30"},
		"last_7_days":    {"2024-03-24", "2024-03-30"},
		"last_30_days":   {"2024-03-01", "2024-03-30"},
		"last_90_days":   {"2024-01-01", "2024-03-30"},
		"this_week":      {"2024-03-25", "2024-03-31"},
		"last_week":      {"2024-03-18", "2024-03-24"},
		"this_month":     {"2024-03-01", "2024-03-31"},
		"last_month":     {"2024-02-01", "2024-02-29"},
		"this_quarter":   {"2024-01-01", "2024-03-31"},
		"last_quarter":   {"2023-10-01", "2023-12-31"},
		"this_year":      {"2024-01-01", "2024-12-31"},
		"last_year":      {"2023-01-01", "2023-12-31"},
		"last_12_months": {"2023-03-01", "2024-02-29"},
	}
	got := map[protocol.PeriodName][2]string{}
	for name, days := range relativeSpans(today) {
		period := days.As(name)
		got[name] = [2]string{period.From, period.To}
	}
	require.Equal(t, want, got)
}

func TestEachLastPeriodEndsWhereThisOneStarts(t *testing.T) {
	for today := day("2023-01-01"); today.Year() < 2026; today = today.AddDate(0, 0, 1) {
		spans := relativeSpans(today)
		for _, unit := range []protocol.PeriodName{"week", "month", "quarter", "year"} {
			this := spans["this_"+unit]
			require.True(t, !today.Before(this.From) && today.Before(this.Until), "%s on %s", unit, today)
			require.Equal(t, relativeSpans(this.From.AddDate(0, 0, -1))["this_"+unit], spans["last_"+unit])
		}
	}
}

func TestTodayIsTheEnvironments(t *testing.T) {
	moment := time.Date(2025, 3, 1, 2, 0, 0, 0, time.UTC)
	for zone, want := range map[string]string{"America/Los_Angeles": "2025-01-01", "Asia/Tokyo": "2025-02-01"} {
		location, err := time.LoadLocation(zone)
		require.NoError(t, err)
		days, err := Place(protocol.Period{Name: protocol.PeriodLastMonth}, DayOf(moment, location))
		require.NoError(t, err)
		require.Equal(t, want, days.From, zone)
	}
}

func TestBadPeriods(t *testing.T) {
	for want, period := range map[string]protocol.Period{
		"is not a period":  {Name: "fortnight"},
		"needs a first":    {Name: "custom", From: "2025-02-30", To: "2025-03-01"},
		"before it starts": {Name: "custom", From: "2025-03-02", To: "2025-03-01"},
		"must end before":  {Name: "custom", From: "2025-03-02", To: "9999-12-31"},
	} {
		_, err := Place(period, day("2025-01-01"))
		require.ErrorContains(t, err, want)
	}
}

func custom(t *testing.T, days, today string) protocol.Period {
	placed, err := Place(protocol.Period{Name: protocol.PeriodCustom, From: days[:10], To: days[11:]}, day(today))
	require.NoError(t, err)
	return placed
}

func TestThePeriodBefore(t *testing.T) {
	for _, c := range []struct{ days, today, before string }{
		{"2024-03-01 2024-03-31", "2025-01-01", "2024-02-01 2024-02-29"},
		{"2024-04-01 2024-06-30", "2025-01-01", "2024-01-01 2024-03-31"},
		{"2024-04-01 2025-03-31", "2026-01-01", "2023-04-01 2024-03-31"},
		{"2024-03-01 2024-03-30", "2025-01-01", "2024-01-31 2024-02-29"},
		// Those that are still running.
		{"2025-03-01 2025-03-31", "2025-03-10", "2025-02-01 2025-02-10"},
		{"2025-03-01 2025-03-31", "2025-03-30", "2025-02-01 2025-02-28"},
		{"2025-04-01 2025-06-30", "2025-05-31", "2025-01-01 2025-02-28"},
		{"2024-01-01 2024-12-31", "2024-02-29", "2023-01-01 2023-02-28"},
		{"2025-03-10 2025-03-16", "2025-03-12", "2025-03-03 2025-03-05"},
		{"2025-03-10 2025-03-10", "2025-03-10", "2025-03-09 2025-03-09"},
	} {
		values := Values(custom(t, c.days, c.today))
		require.Equal(t, c.before, values["previous_from"]+" "+values["previous_to"], "%s on %s", c.days, c.today)
	}
}

func TestThePeriodBeforeNeverOverlapsOrIsEmpty(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		today := day("2023-01-01").AddDate(0, 0, random.IntN(1000))
		for name := range relativeSpans(today) {
			placed, err := Place(protocol.Period{Name: name}, today)
			require.NoError(t, err)
			days, before := SpanOf(placed), Previous(placed)
			require.Positive(t, before.Days(), "%s on %s", name, today)
			require.False(t, before.Until.After(days.From), "%s on %s", name, today)
			require.True(t, placed.AsOf != "" || before.Until.Equal(days.From), "%s on %s", name, today)
		}
	}
}

func TestPeriodsInWords(t *testing.T) {
	for days, want := range map[string]string{
		"2025-03-01 2025-03-31": "March 2025", "2025-04-01 2025-06-30": "Q2 2025", "2025-01-01 2025-12-31": "2025",
		"2025-03-09 2025-03-09": "Mar 9, 2025", "2025-02-01 2025-04-30": "Feb 1, 2025 – Apr 30, 2025",
	} {
		require.Equal(t, want, WordsOf(custom(t, days, "2026-04-10")).Period)
	}
}

func TestAQueryIsBoundOnlyWhatItNamesAndAParameterComesFirst(t *testing.T) {
	march := new(custom(t, "2025-03-01 2025-03-31", "2025-03-10"))
	bound := Bound(protocol.Args{SQL: "SELECT :until, :days_so_far, :days", Period: march, Params: map[string]string{"days": "late"}})
	require.Equal(t, map[string]string{"until": "2025-04-01", "days_so_far": "10", "days": "late"}, bound.Params)
	require.Equal(t, []string{"days_so_far"}, bound.Numbers)
	require.Equal(t, "31", Bound(protocol.Args{Code: "average(params)", Period: march}).Params["days"])
}
