package schedule

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/robfig/cron/v3"

	"reckon/protocol"
)

const (
	maxCronLength = 300
	// starred is the bit with which the parser marks a field that is *.
	starred  = 1 << 63
	allHours = 1<<24 - 1
	weekdays = 0b0111110
)

var (
	shorthands = map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
		"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}
	// lateSunday ends a week, as 7 or in SAT-SUN. The parser knows only the Sunday that starts one.
	lateSunday = regexp.MustCompile(`(?i)^(?:7|([0-6]|mon|tue|wed|thu|fri|sat)-(?:7|sun))$`)
	notANumber = regexp.MustCompile(`^failed to parse int from (.*): strconv`)
)

// timetable is a cron expression, read on the clock of a zone.
type timetable struct {
	text string
	// clock matches readings of that clock. They are held as times in UTC, where none is skipped or repeated.
	// Given the zone, robfig/cron would skip a time that the clocks jump over. The other library, gronx, leaves Sunday out of 5-7.
	clock *cron.SpecSchedule
	zone  *time.Location
}

func parseTimetable(text string, zone *time.Location) (timetable, error) {
	fields := strings.Fields(text)
	if spelt, ok := shorthands[strings.ToLower(strings.TrimSpace(text))]; ok {
		fields = strings.Fields(spelt)
	}
	const example = `Write minute, hour, day, month and weekday, as in "0 8 * * MON" for Mondays at 08:00.`
	switch {
	case len(text) > maxCronLength:
		return timetable{}, invalid("A cron expression can have at most %d characters. Shorten it with ranges.", maxCronLength)
	case len(fields) != 5:
		return timetable{}, invalid("A cron expression has five fields, and %q has %d. %s", text, len(fields), example)
	}
	t := timetable{text: strings.Join(fields, " "), zone: zone}
	days := strings.Split(fields[4], ",")
	for i, day := range days {
		if match := lateSunday.FindStringSubmatch(day); match != nil {
			days[i] = strings.TrimPrefix(match[1]+"-6,0", "-6,")
		}
	}
	fields[4] = strings.Join(days, ",")
	parsed, err := cron.ParseStandard("CRON_TZ=UTC " + strings.Join(fields, " "))
	if err != nil {
		return t, invalid("%q is not a cron expression (%s). %s", t.text, cronMistake(err), example)
	}
	if t.clock = parsed.(*cron.SpecSchedule); t.next(time.Now()).IsZero() {
		return t, invalid("%q names a time that never comes. Check its day and month.", t.text)
	}
	return t, nil
}

// cronMistake replaces the parser's error where that is Go's own.
func cronMistake(err error) string {
	match := notANumber.FindStringSubmatch(err.Error())
	switch {
	case match == nil:
		return err.Error()
	case match[1] == "":
		return "a number is missing beside a - or /"
	case strings.EqualFold(match[1], "L"):
		return "L, for the last day, is not supported; for a month's end, run on the 1st with the period last_month"
	}
	return fmt.Sprintf("%q is no number in range, and no month or weekday that fits there; L, W and # are not supported", match[1])
}

// next is the first due time after a moment, or zero if there is none.
//
// A time of day comes once on each day: when the clocks jump over it, at the jump, and when they pass it twice,
// the first time. A timetable that names every hour is a rhythm instead, and follows the clock wherever it goes.
func (t timetable) next(after time.Time) time.Time {
	for at := after.Truncate(time.Second).Add(time.Second).UTC(); ; {
		// Between start and end, the clock is a fixed offset from UTC.
		start, end := at.In(t.zone).ZoneBounds()
		offset := t.offset(at)
		earliest := at.Add(offset)
		if !start.IsZero() && !t.isRhythm() {
			if leftOff := start.UTC().Add(t.offset(start.Add(-time.Second))); at.Equal(start) || leftOff.After(earliest) {
				earliest = leftOff
			}
		}
		reading := t.clock.Next(earliest.Add(-time.Second))
		if reading.IsZero() {
			return reading
		}
		due := reading.Add(-offset)
		if due.Before(at) {
			due = at
		}
		if !end.IsZero() && !end.After(at) {
			// For a zone that is given by a rule, Go ends a leap year a day early.
			end = end.Add(24 * time.Hour)
		}
		if end.IsZero() || due.Before(end) {
			return due
		}
		at = end.UTC()
	}
}

func (t timetable) isRhythm() bool { return t.clock.Hour&allHours == allHours }

func (t timetable) offset(at time.Time) time.Duration {
	_, seconds := at.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// daily is how often it falls due on one of its days.
func (t timetable) daily() int { return len(members(t.clock.Minute)) * len(members(t.clock.Hour)) }

// from describes it, starting with a due time.
func (t timetable) from(first time.Time) protocol.Timetable {
	second := t.next(first)
	return protocol.Timetable{Words: t.words(), Timezone: t.zone.String(), Next: []time.Time{first, second, t.next(second)}}
}

// words fall back on the expression itself, for all but what people commonly choose.
func (t timetable) words() string {
	clock := t.clock
	minutes, hours := members(clock.Minute), members(clock.Hour)
	anyDate, anyWeekday := clock.Dom&starred != 0, clock.Dow&starred != 0
	var days string
	switch {
	case clock.Month&starred == 0:
	case anyDate && anyWeekday:
		days = "Every day"
	case anyDate && clock.Dow == weekdays:
		days = "Every weekday"
	case anyDate:
		days = "Every " + series(members(clock.Dow), func(day int) string { return time.Weekday(day).String() })
	case anyWeekday:
		days = "On the " + series(members(clock.Dom), humanize.Ordinal) + " of every month"
	}
	always := days == "Every day" && len(hours) == 24
	step, _ := strconv.Atoi(strings.TrimPrefix(strings.Fields(t.text)[0], "*/"))
	switch {
	case always && len(minutes) == 60:
		return "Every minute"
	case always && len(minutes) == 1:
		return fmt.Sprintf("Every hour at :%02d", minutes[0])
	case always && minutes[0] == 0 && step*len(minutes) == 60:
		return fmt.Sprintf("Every %d minutes", step)
	case days != "" && len(minutes) == 1 && len(hours) <= 4:
		return days + " at " + series(hours, func(hour int) string { return fmt.Sprintf("%02d:%02d", hour, minutes[0]) })
	}
	return "At the times of " + t.text
}

func members(set uint64) (numbers []int) {
	for set &^= starred; set != 0; set &= set - 1 {
		numbers = append(numbers, bits.TrailingZeros64(set))
	}
	return numbers
}

func series(numbers []int, word func(int) string) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = word(number)
	}
	return english.WordSeries(words, "and")
}

// spell writes a moment as a reader in the zone would.
func spell(moment time.Time, zone *time.Location) string {
	return moment.In(zone).Format("Mon, Jan 2, 2006 at 15:04 MST")
}
