package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func timetableIn(t *testing.T, name, cron string) timetable {
	t.Helper()
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	times, err := parseTimetable(cron, zone)
	require.NoError(t, err)
	return times
}

func moment(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse("2006-01-02 15:04 -0700", text)
	require.NoError(t, err)
	return parsed.UTC()
}

func TestKnownChangesOfTheClocks(t *testing.T) {
	for _, c := range []struct{ zone, cron, after, want string }{
		{"America/New_York", "30 2 * * *", "2027-03-13 00:00 -0500", "13 02:30 -0500, 14 03:00 -0400, 15 02:30 -0400"},
		{"America/New_York", "30 1 * * *", "2027-11-06 00:00 -0400", "06 01:30 -0400, 07 01:30 -0400, 08 01:30 -0500"},
		{"America/New_York", "30 * * * *", "2027-11-07 00:45 -0400", "07 01:30 -0400, 07 01:30 -0500, 07 02:30 -0500"},
		{"America/New_York", "30 * * * *", "2027-03-14 00:45 -0500", "14 01:30 -0500, 14 03:30 -0400, 14 04:30 -0400"},
		{"Europe/Berlin", "0 8 * * MON", "2027-03-20 00:00 +0100", "22 08:00 +0100, 29 08:00 +0200, 05 08:00 +0200"},
		{"America/Santiago", "0 0 * * *", "2025-09-05 12:00 -0400", "06 00:00 -0400, 07 01:00 -0300, 08 00:00 -0300"},
		{"Europe/London", "0 8 * * *", "2040-12-30 00:00 +0000", "30 08:00 +0000, 31 08:00 +0000, 01 08:00 +0000"},
	} {
		times := timetableIn(t, c.zone, c.cron)
		var got []string
		for _, due := range times.from(times.next(moment(t, c.after))).Next {
			got = append(got, due.In(times.zone).Format("02 15:04 -0700"))
		}
		assert.Equal(t, c.want, strings.Join(got, ", "), "%s in %s", c.cron, c.zone)
	}
}

// The oracle watches a zone's clock minute by minute, as a person with an alarm would.
func TestDaylightSavingNeitherSkipsNorDoubles(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 1))
	changes := 0
	for _, name := range []string{
		"America/New_York", "America/Los_Angeles", "America/Santiago", "America/Havana", "America/St_Johns", "America/Nuuk", "America/Sao_Paulo",
		"Europe/London", "Europe/Dublin", "Europe/Berlin", "Europe/Moscow", "Africa/Cairo", "Africa/Casablanca", "Asia/Beirut", "Asia/Tehran", "Asia/Gaza",
		"Australia/Sydney", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Apia", "Antarctica/Troll",
	} {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		for day := time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2045; day = day.AddDate(0, 0, 1) {
			_, before := day.In(zone).Zone()
			if _, after := day.AddDate(0, 0, 1).In(zone).Zone(); before == after {
				continue
			}
			changes++
			minutes := []int{random.IntN(60), 30 * random.IntN(2)}
			hours := []int{random.IntN(4), 22 + random.IntN(2)}
			cron, rhythm := fmt.Sprintf("%d,%d %d,%d * * *", minutes[0], minutes[1], hours[0], hours[1]), random.IntN(4) == 0
			if rhythm {
				cron = fmt.Sprintf("%d,%d * * * *", minutes[0], minutes[1])
			}
			named := func(reading time.Time) bool {
				return slices.Contains(minutes, reading.Minute()) && (rhythm || slices.Contains(hours, reading.Hour()))
			}
			from, until := day.Add(-12*time.Hour), day.Add(40*time.Hour)
			want := watch(zone, from, until, named, rhythm)

			times := timetableIn(t, name, cron)
			var got []time.Time
			for due := times.next(from); due.Before(until); due = times.next(due) {
				got = append(got, due)
			}
			require.Equal(t, want, got, "%s in %s from %s", cron, name, from)

			// A connector may start at any moment, even within the repeated hour.
			for range 20 {
				start := from.Add(time.Duration(random.Int64N(int64(want[len(want)-1].Sub(from)))))
				require.Equal(t, want[slices.IndexFunc(want, start.Before)], times.next(start), "%s in %s from %s", cron, name, start)
			}
		}
	}
	require.Greater(t, changes, 1000)
}

// watch gives the moments at which the clock first reaches or passes a named reading or, for a rhythm, shows one.
func watch(zone *time.Location, from, until time.Time, named func(time.Time) bool, rhythm bool) (moments []time.Time) {
	read := func(at time.Time) time.Time {
		_, offset := at.In(zone).Zone()
		return at.Add(time.Duration(offset) * time.Second)
	}
	reached := read(from)
	for at := from.Add(time.Minute); at.Before(until); at = at.Add(time.Minute) {
		reading, due := read(at), false
		for reached.Before(reading) {
			reached = reached.Add(time.Minute)
			due = due || named(reached)
		}
		if rhythm && named(reading) || !rhythm && due {
			moments = append(moments, at)
		}
	}
	return moments
}

func TestCronIsPutIntoWords(t *testing.T) {
	for cron, want := range map[string]string{
		"0 8 * * MON": "Every Monday at 08:00", " 00  08 * * 1 ": "Every Monday at 08:00", "30 17 * * mon-fri": "Every weekday at 17:30",
		"0 8 * * 7": "Every Sunday at 08:00", "0 8 * * 5-7": "Every Sunday, Friday and Saturday at 08:00", "0 8 * * SAT-SUN": "Every Sunday and Saturday at 08:00",
		"0 9,17 1,15 * *": "On the 1st and 15th of every month at 09:00 and 17:00", "@daily": "Every day at 00:00", "5 * * * *": "Every hour at :05",
		"* * * * *": "Every minute", "*/15 * * * *": "Every 15 minutes", "*/25 * * * *": "At the times of */25 * * * *", "30,45 * * * *": "At the times of 30,45 * * * *",
		"0 8 1 1 *": "At the times of 0 8 1 1 *", "0 8 1 * MON": "At the times of 0 8 1 * MON",
	} {
		assert.Equal(t, want, timetableIn(t, "UTC", cron).words(), cron)
	}
}

func TestAWrongCronIsRefusedWithItsCause(t *testing.T) {
	for cron, want := range map[string]string{
		"": "five fields", "every Monday": "five fields", "* * * * * *": "five fields", "@every 1s": "five fields", "TZ=UTC 0 8 * *": "not a cron",
		"0 24 * * *": "above maximum", "0,99 8 * * *": "above maximum", "0 8 * * 8": "above maximum", "*/0 * * * *": "positive", "0 8 L * *": "not a cron",
		"0 8 l * *": "run on the 1st", "0 8 * * 5L": `"5L" is no number`, "0 8 * * MON#2": "# are not supported", "0 8 1- * *": "is missing",
		"0 8 30 2 *": "never comes", ", 8 * * *": "never comes", strings.Repeat("1,", 200) + "1 * * * *": "at most 300",
	} {
		_, err := parseTimetable(cron, time.UTC)
		assert.ErrorContains(t, err, want, cron)
	}
}

func TestCatchingUpRunsEachMissedDayOfTheLastWeek(t *testing.T) {
	for _, c := range []struct{ cron, first, want string }{
		{"0 8 * * *", "2027-06-18 08:00", "18 08:00 (0), 19 08:00 (0), 20 08:00 (0)"},
		{"0 * * * *", "2027-06-19 21:00", "19 23:00 (2), 20 12:00 (12)"},
		{"0 8 * * *", "2027-06-10 08:00", "14 08:00 (4), 15 08:00 (0), 16 08:00 (0), 17 08:00 (0), 18 08:00 (0), 19 08:00 (0), 20 08:00 (0)"},
		{"0 8 1 * *", "2027-06-01 08:00", "01 08:00 (0)"},
	} {
		times, now := timetableIn(t, "Asia/Tokyo", c.cron), moment(t, "2027-06-20 12:30 +0900")
		var got []string
		for next := moment(t, c.first+" +0900"); next.Before(now); {
			due, passed, _ := times.catchUp(next, now)
			got, next = append(got, fmt.Sprintf("%s (%d)", due.In(times.zone).Format("02 15:04"), passed)), times.next(due)
		}
		assert.Equal(t, c.want, strings.Join(got, ", "), c.cron)
	}
}
