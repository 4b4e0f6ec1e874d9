// Package zones compares time zones by their clocks, since one zone has many names and a server may know none.
package zones

import (
	"math"
	"slices"
	"time"
)

// Epoch is a day into 1970, so that it is past 1969 in every zone.
var Epoch = time.Unix(24*60*60, 0)

// LastYear is a year ago.
func LastYear() time.Time { return time.Now().AddDate(-1, 0, 0) }

// Moments are enough to tell a zone from others, between a time and a year from now:
// both sides of each change of its clocks, and every half year.
func Moments(zone *time.Location, from time.Time) (moments []time.Time) {
	from, until := from.In(zone).Truncate(time.Second), time.Now().AddDate(1, 0, 0)
	for moment := from; moment.Before(until); moment = moment.AddDate(0, 6, 0) {
		moments = append(moments, moment)
	}
	for _, change := from.ZoneBounds(); !change.IsZero() && change.Before(until); _, change = change.ZoneBounds() {
		moments = append(moments, change.Add(-time.Second), change)
	}
	return moments
}

// Agree reports whether two zones' clocks have read the same since a time.
func Agree(a, b *time.Location, since time.Time) bool {
	return !slices.ContainsFunc(append(Moments(a, since), Moments(b, since)...), func(moment time.Time) bool {
		return Offset(moment.In(a)) != Offset(moment.In(b))
	})
}

// Offset is how many seconds a time's clock is ahead of UTC.
func Offset(moment time.Time) int {
	_, offset := moment.Zone()
	return offset
}

// Instant is when a zone's clocks showed a time, which is given as if in UTC. If they showed it twice, it is the first.
func Instant(wall time.Time, zone *time.Location) (instant time.Time, twice bool) {
	// No zone changes its clocks twice in two days.
	before, after := Offset(wall.Add(-24*time.Hour).In(zone)), Offset(wall.Add(24*time.Hour).In(zone))
	first, second := wall.Add(-time.Duration(before)*time.Second), wall.Add(-time.Duration(after)*time.Second)
	if before == after {
		return first, false
	}
	if Offset(first.In(zone)) != before {
		return second, false
	}
	return first, Offset(second.In(zone)) == after
}

// Repeats are the stretches from 1970 to 2038 in which a zone's clocks show each time twice: a start, an end, a start and so on.
func Repeats(zone *time.Location) (bounds []time.Time) {
	until := time.Unix(math.MaxInt32, 0)
	for _, change := Epoch.In(zone).ZoneBounds(); !change.IsZero() && change.Before(until); _, change = change.ZoneBounds() {
		if back := time.Duration(Offset(change.Add(-time.Second))-Offset(change)) * time.Second; back > 0 {
			bounds = append(bounds, change.Add(-back), change.Add(back))
		}
	}
	return bounds
}
