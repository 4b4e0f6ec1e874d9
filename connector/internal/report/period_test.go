package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func day(text string) time.Time {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil {
		panic(err)
	}
	return parsed
}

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
		period := days.named(name)
		got[name] = [2]string{period.From, period.To}
	}
	require.Equal(t, want, got)
}

func TestEachLastPeriodEndsWhereThisOneStarts(t *testing.T) {
	for today := day("2023-01-01"); today.Year() < 2026; today = today.AddDate(0, 0, 1) {
		spans := relativeSpans(today)
		for _, unit := range []protocol.PeriodName{"week", "month", "quarter", "year"} {
			this := spans["this_"+unit]
			require.True(t, !today.Before(this.from) && today.Before(this.until), "%s on %s", unit, today)
			require.Equal(t, relativeSpans(this.from.AddDate(0, 0, -1))["this_"+unit], spans["last_"+unit])
		}
	}
}

func TestTodayIsTheEnvironments(t *testing.T) {
	moment := time.Date(2025, 3, 1, 2, 0, 0, 0, time.UTC)
	for zone, want := range map[string]string{"America/Los_Angeles": "2025-01-01", "Asia/Tokyo": "2025-02-01"} {
		location, err := time.LoadLocation(zone)
		require.NoError(t, err)
		days, err := place(protocol.Period{Name: protocol.PeriodLastMonth}, dayOf(moment, location))
		require.NoError(t, err)
		require.Equal(t, day(want), days.from, zone)
	}
}

func TestBadPeriods(t *testing.T) {
	for want, period := range map[string]protocol.Period{
		"is not a period":  {Name: "fortnight"},
		"needs a first":    {Name: "custom", From: "2025-02-30", To: "2025-03-01"},
		"before it starts": {Name: "custom", From: "2025-03-02", To: "2025-03-01"},
		"must end before":  {Name: "custom", From: "2025-03-02", To: "9999-12-31"},
	} {
		_, err := place(period, day("2025-01-01"))
		require.ErrorContains(t, err, want)
	}
}
