package schedule

import (
	"context"
	"errors"
	"slices"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// followZones moves each schedule whose environment has a new zone on to that zone's clock.
func (s *Service) followZones(ctx context.Context) error {
	all, err := s.Store.AllSchedules(ctx)
	for _, schedule := range all {
		if err := s.followZone(ctx, schedule); err != nil {
			return err
		}
	}
	return err
}

func (s *Service) followZone(ctx context.Context, schedule store.Schedule) error {
	times, err := parseTimetable(schedule.Cron, s.zone(schedule.Environment))
	if err != nil || schedule.Stopped != "" || schedule.Zone == times.zone.String() {
		return nil //nolint:nilerr // One that cannot be read is stopped when it falls due.
	}
	runs, err := s.Store.ScheduleRuns(ctx, schedule.ID, store.RememberedRuns)
	if err != nil {
		return err
	}
	next := times.nextOf(schedule, runs, time.Now())
	schedule.Zone = times.zone.String()
	if err := s.Store.ClaimDue(ctx, schedule, next); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

// nextOf is a schedule's next due time on this timetable's clock, given its runs, newest first. If it was found on another clock,
// a time of day still comes once on each day: one that has run does not come again, and one that the new clock has passed is due.
func (t timetable) nextOf(schedule store.Schedule, runs []protocol.ScheduleRun, now time.Time) time.Time {
	if schedule.Zone == t.zone.String() {
		return schedule.Next
	}
	old, err := time.LoadLocation(schedule.Zone)
	if err != nil || schedule.Zone == "" || t.isRhythm() {
		old = t.zone
	}
	sameReading := func(moment time.Time) time.Time {
		if old == t.zone {
			return moment
		}
		read := moment.In(old)
		return time.Date(read.Year(), read.Month(), read.Day(), read.Hour(), read.Minute(), 0, 0, t.zone)
	}
	after := sameReading(schedule.Next).Add(-time.Second)
	if now.Before(after) {
		after = now
	}
	last := slices.IndexFunc(runs, func(run protocol.ScheduleRun) bool { return !run.ByHand })
	if last >= 0 && sameReading(runs[last].Due).After(after) {
		after = sameReading(runs[last].Due)
	}
	return t.next(after)
}
