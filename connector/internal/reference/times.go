package reference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/locale"
	"reckon/protocol"
)

// timeFormats each have cases in protocol/testdata/references.json.
var timeFormats = []string{"month", "date", "datetime"}

var (
	timePattern = regexp.MustCompile(`^(\d{4}-\d\d)(?:(-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?(Z|[-+](?:0\d|1[0-5]):[0-5]\d)?)?)?$`)
	// Outside these centuries, what looks like a date may as well be a part number.
	recentPattern = regexp.MustCompile(`^(?:19|2[01])`)
	monthName     = regexp.MustCompile(`(?i)month|cohort`)
)

// clock is a date, or a date and time, as a wall clock shows it.
type clock struct {
	time.Time
	// grain is how much of it was given: the name of one of timeFormats.
	grain string
	// doubted is the zone that it was moved into, if it must name that.
	doubted string
}

// clockOf reads ISO text under a name. An instant is moved into the zone, and anything else stays as it is written.
func clockOf(v value, name string, conventions protocol.StepConventions) (clock, bool) {
	parts := timePattern.FindStringSubmatch(v.text)
	if parts == nil {
		return clock{}, false
	}
	month, day, hour, seconds, fraction, offset := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	written := month + cmp.Or(day, "-01") + "T" + cmp.Or(hour, "00:00") + cmp.Or(seconds, ":00") + fraction
	moment, err := time.Parse(time.RFC3339, written+cmp.Or(offset, "Z"))
	read := clock{Time: moment, grain: "datetime"}
	isWallClock := offset == "Z" && v.kind == kindString && (conventions.AllWallClocks || slices.Contains(conventions.WallClocks, name))
	switch {
	case day == "":
		read.grain = "month"
	case hour == "":
		read.grain = "date"
	case offset != "" && !isWallClock:
		if zone, err := time.LoadLocation(conventions.Timezone); err == nil {
			read.Time = moment.In(zone)
		}
		if conventions.ZoneInDoubt {
			read.doubted = read.Location().String()
		}
	}
	return read, err == nil
}

// text writes at most the parts that the clock has.
func (c clock) text(format string, in locale.Locale) string {
	text := in.Date(c.Time, locale.Date)
	switch {
	case c.grain == "month", format == "month":
		text = in.Date(c.Time, locale.Month)
	case c.grain == "datetime" && format == "datetime":
		text += " " + strings.TrimSuffix(c.Format(time.TimeOnly), ":00")
	}
	if c.doubted != "" {
		return text + " (" + c.doubted + ")"
	}
	return text
}

// coarsestFormat is the shortest that leaves nothing out of a column's times, as the panel's tables choose it.
func coarsestFormat(name string, clocks []clock) string {
	hasTime := func(c clock) bool {
		return c.Hour() != 0 || c.Minute() != 0 || c.Second() != 0 || c.Nanosecond() >= int(time.Millisecond)
	}
	switch {
	case slices.ContainsFunc(clocks, hasTime):
		return "datetime"
	case monthName.MatchString(name) && !slices.ContainsFunc(clocks, func(c clock) bool { return c.Day() != 1 }):
		return "month"
	}
	return "date"
}
