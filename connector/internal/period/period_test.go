package period

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

var plain protocol.Calendar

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

		"this_fiscal_quarter": {"2024-02-01", "2024-04-30"},
		"last_fiscal_quarter": {"2023-11-01", "2024-01-31"},
		"this_fiscal_year":    {"2023-05-01", "2024-04-30"},
		"last_fiscal_year":    {"2022-05-01", "2023-04-30"},
	}
	got := map[protocol.PeriodName][2]string{}
	for name, days := range relativeSpans(today, protocol.Calendar{FiscalYearStart: 5}) {
		period := days.As(name)
		got[name] = [2]string{period.From, period.To}
	}
	require.Equal(t, want, got)
}

func TestEachLastPeriodEndsWhereThisOneStarts(t *testing.T) {
	for today := day("2023-01-01"); today.Year() < 2026; today = today.AddDate(0, 0, 1) {
		spans := relativeSpans(today, plain)
		for _, unit := range []protocol.PeriodName{"week", "month", "quarter", "year"} {
			this := spans["this_"+unit]
			require.True(t, !today.Before(this.From) && today.Before(this.Until), "%s on %s", unit, today)
			require.Equal(t, relativeSpans(this.From.AddDate(0, 0, -1), plain)["this_"+unit], spans["last_"+unit])
		}
	}
}

func TestTodayIsTheEnvironments(t *testing.T) {
	moment := time.Date(2025, 3, 1, 2, 0, 0, 0, time.UTC)
	for zone, want := range map[string]string{"America/Los_Angeles": "2025-01-01", "Asia/Tokyo": "2025-02-01"} {
		location, err := time.LoadLocation(zone)
		require.NoError(t, err)
		days, err := Place(protocol.Period{Name: protocol.PeriodLastMonth}, DayOf(moment, location), plain)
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
		_, err := Place(period, day("2025-01-01"), plain)
		require.ErrorContains(t, err, want)
	}
}

func custom(t *testing.T, days, today string) protocol.Period {
	placed, err := Place(protocol.Period{Name: protocol.PeriodCustom, From: days[:10], To: days[11:]}, day(today), plain)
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
		for name := range relativeSpans(today, plain) {
			placed, err := Place(protocol.Period{Name: name}, today, plain)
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
		require.Equal(t, want, WordsOf(custom(t, days, "2026-04-10"), "").Period)
	}
}

func TestAQueryIsBoundOnlyWhatItNamesAndAParameterComesFirst(t *testing.T) {
	march := new(custom(t, "2025-03-01 2025-03-31", "2025-03-10"))
	bound := Bound(protocol.Args{SQL: "SELECT :until, :days_so_far, :days", Period: march, Params: map[string]string{"days": "late"}})
	require.Equal(t, map[string]string{"until": "2025-04-01", "days_so_far": "10", "days": "late"}, bound.Params)
	require.Equal(t, []string{"days_so_far"}, bound.Numbers)
	require.Equal(t, "31", Bound(protocol.Args{Code: "average(params)", Period: march}).Params["days"])
}

func TestWeeksAndFiscalPeriodsInAnyCalendar(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		today := day("1999-01-01").AddDate(0, 0, random.IntN(15000))
		weekday, month := time.Weekday(random.IntN(7)), time.Month(1+random.IntN(12))
		calendar := protocol.Calendar{WeekStart: strings.ToLower(weekday.String()), FiscalYearStart: int(month)}
		for unit, starts := range map[protocol.PeriodName]func(time.Time) bool{
			"week":           func(day time.Time) bool { return day.Weekday() == weekday },
			"fiscal_quarter": func(day time.Time) bool { return day.Day() == 1 && day.Month()%3 == month%3 },
			"fiscal_year":    func(day time.Time) bool { return day.Day() == 1 && day.Month() == month },
			"quarter":        func(day time.Time) bool { return day.Day() == 1 && day.Month()%3 == 1 },
		} {
			walk := func(day time.Time, step int) time.Time {
				for day = day.AddDate(0, 0, step); !starts(day); {
					day = day.AddDate(0, 0, step)
				}
				return day
			}
			until := walk(today, 1)
			from := walk(until, -1)
			earlier := walk(from, -1)
			this, _ := Place(protocol.Period{Name: "this_" + unit}, today, calendar)
			last, _ := Place(protocol.Period{Name: "last_" + unit}, today, calendar)
			about := []any{"%s on %s in %v", unit, today, calendar}
			require.Equal(t, Span{from, until}, SpanOf(this), about...)
			require.Equal(t, Span{earlier, from}, SpanOf(last), about...)
			require.Equal(t, Span{walk(earlier, -1), earlier}, Previous(last), about...)
			require.Equal(t, earlier, Previous(this).From, about...)
			named, _ := Place(SpanOf(this).Named(today, calendar), today, calendar)
			require.True(t, named.Name != protocol.PeriodCustom && SameDays(&named, &this), about...)
			if unit != "week" {
				require.Equal(t, Span{earlier.AddDate(-1, 0, 0), from.AddDate(-1, 0, 0)}, SoFar(last).Back(12, 0), about...)
			}
		}
	}
}

func TestWordsFollowTheLocaleAndAFiscalPeriodSaysItsMonths(t *testing.T) {
	for _, c := range []struct{ name, locale, period, previous string }{
		{"last_fiscal_year", "", "Apr 2025 – Mar 2026", "Apr 2024 – Mar 2025"},
		{"last_fiscal_quarter", "", "Jul 2026 – Sep 2026", "Apr 2026 – Jun 2026"},
		{"this_fiscal_year", "de-DE", "Apr. 2026 – März 2027", "1. Apr. 2025 – 9. Nov. 2025"},
		{"last_quarter", "en-GB", "Q3 2026", "Q2 2026"},
		{"last_quarter", "ja-JP", "2026年7月 – 2026年9月", "2026年4月 – 2026年6月"},
		{"last_month", "de-DE", "Oktober 2026", "September 2026"},
	} {
		placed, err := Place(protocol.Period{Name: protocol.PeriodName(c.name)}, day("2026-11-09"), protocol.Calendar{FiscalYearStart: 4})
		require.NoError(t, err)
		require.Equal(t, protocol.PeriodWords{Period: c.period, Previous: c.previous}, WordsOf(placed, c.locale))
	}
}
