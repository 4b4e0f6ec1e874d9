package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	pollInterval = time.Second
	// A process renews its claim on a run every renewInterval. After holdTime without that, it is taken for dead.
	holdTime      = 30 * time.Second
	renewInterval = 5 * time.Second
	// drainTime is how long runs get to finish at shutdown.
	drainTime = 15 * time.Second
	// lateAfter is how long a run may wait for its turn before it says so.
	lateAfter = time.Minute
	// catchUpTime is how far back each missed day still gets a run of its own.
	catchUpTime = 7 * 24 * time.Hour
)

// Runner makes the runs that are due. Any number of processes may have one on the same store.
type Runner struct {
	// Current returns the service of the configuration that is in force.
	Current func() *Service
}

// Run works until ctx ends, and then lets the runs under way finish. It leaves those that do not to the next Runner.
func (r Runner) Run(ctx context.Context) {
	work, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	defer interrupt()
	var errands sync.WaitGroup
	var followed *Service
	computing, waiting := &places{freed: make(chan struct{}, 1)}, new(atomic.Int64)
	began, failing := time.Now(), false
	for ctx.Err() == nil {
		s := r.Current()
		if s != followed && s.followZones(ctx) == nil {
			followed = s
		}
		// A claim that shutdown cut short might have been committed all the same.
		claiming, cancel := context.WithTimeout(work, renewInterval)
		run, err := s.claim(claiming, computing.taken(), began, time.Now())
		cancel()
		if err == nil {
			e := &errand{current: r.Current, run: run, computed: computing.take(run), waiting: waiting, closing: ctx.Done()}
			errands.Go(func() {
				defer e.computed()
				e.finish(work)
			})
		}
		if err == nil || errors.Is(err, errMovedOn) {
			continue
		}
		idle := errors.Is(err, store.ErrNotFound)
		if !idle && !failing {
			s.Log.Error("cannot look for schedules that are due", "error", err)
		}
		failing = !idle
		select {
		case <-time.After(pollInterval):
		case <-computing.freed:
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(drainTime, interrupt).Stop()
	errands.Wait()
}

// RunNow makes one run of anyone's schedule in this process, for the command line.
func (s *Service) RunNow(ctx context.Context, id string) (protocol.ScheduleRun, error) {
	schedule, err := s.Store.Schedule(ctx, id)
	if err != nil {
		return protocol.ScheduleRun{}, orNotFound(err)
	}
	run, err := s.addByHand(ctx, schedule, time.Now().Add(holdTime))
	if err != nil {
		return protocol.ScheduleRun{}, err
	}
	e := &errand{current: func() *Service { return s }, run: run, attended: true, computed: func() {}, waiting: new(atomic.Int64)}
	if !e.finish(ctx) {
		return e.run.ScheduleRun, errors.New("the run did not end; `reckon schedule list` will show what became of it")
	}
	return e.run.ScheduleRun, nil
}

// errMovedOn says that a schedule was given another due time, and that there is nothing to run for the one it had.
var errMovedOn = errors.New("the schedule has moved on")

// claim takes a run that nobody holds, or else the longest due time, if it may have a place beside others.
// With nothing to do, it returns store.ErrNotFound.
func (s *Service) claim(ctx context.Context, others occupants, upSince, now time.Time) (store.HeldRun, error) {
	if others.full() {
		return store.HeldRun{}, store.ErrNotFound
	}
	if run, err := s.Store.TakeRun(ctx, now, now.Add(holdTime), others.admit); !errors.Is(err, store.ErrNotFound) {
		return run, err
	}
	schedule, err := s.Store.LongestDue(ctx, now, others.served()...)
	if err != nil {
		return store.HeldRun{}, err
	}
	times, err := parseTimetable(schedule.Cron, s.zone(schedule.Environment))
	if err != nil {
		// Left as it is, it would stay the longest due, and hold up all others.
		return store.HeldRun{}, errors.Join(err, s.Store.StopSchedule(ctx, schedule, err.Error()))
	}
	switch {
	case schedule.Zone != times.zone.String():
		return store.HeldRun{}, cmp.Or(s.followZone(ctx, schedule), errMovedOn)
	case !schedule.Next.After(schedule.RestoredAt):
		return store.HeldRun{}, cmp.Or(s.passOverRestored(ctx, schedule, times), errMovedOn)
	}
	due, passed, lastPassed := times.catchUp(schedule.Next, now)
	run := newRun(schedule, due)
	run.Until = now.Add(holdTime)
	if due.Before(upSince) || now.Sub(due) > lateAfter {
		run.Late = new(now.UTC())
	}
	if passed == 0 {
		return run, s.Store.ClaimDue(ctx, schedule, times.next(due), run)
	}
	missed := newRun(schedule, schedule.Next)
	missed.Outcome, run.Missed = protocol.RunFailed, passed
	missed.Reason = fmt.Sprintf("%s, up to %s, passed while the connector was down or busy. The next run stands for all that it missed.",
		english.Plural(passed, "due time", ""), spell(lastPassed, times.zone))
	if err = s.Store.ClaimDue(ctx, schedule, times.next(due), missed, run); err == nil {
		s.Metrics.ScheduleRun(missed.ScheduleRun)
	}
	return run, err
}

// passOverRestored records, and does not run, the due times between a backup and its restore.
func (s *Service) passOverRestored(ctx context.Context, schedule store.Schedule, times timetable) error {
	passed := newRun(schedule, schedule.Next)
	passed.Outcome = protocol.RunFailed
	passed.Reason = fmt.Sprintf("The store was restored from a backup on %s. The due times until then are not run, "+
		"since they may have been delivered.", spell(schedule.RestoredAt, times.zone))
	return s.Store.ClaimDue(ctx, schedule, times.next(schedule.RestoredAt), passed)
}

// catchUp picks the due time to run now, from first on. It passes over one only for a later one that has also come:
// on the same day, since that would have the same period and so the same figures, or when it is too long ago.
func (t timetable) catchUp(first, now time.Time) (due time.Time, passed int, lastPassed time.Time) {
	day := func(moment time.Time) string { return moment.In(t.zone).Format(time.DateOnly) }
	for due = first; ; passed++ {
		later := t.next(due)
		if later.IsZero() || later.After(now) || day(later) != day(due) && now.Sub(due) <= catchUpTime {
			return due, passed, lastPassed
		}
		lastPassed, due = due, later
	}
}

func newRun(schedule store.Schedule, due time.Time) store.HeldRun {
	return store.HeldRun{
		ScheduleRun: protocol.ScheduleRun{ID: store.NewID(), Due: due, Outcome: protocol.RunWaiting},
		Schedule:    schedule.ID, Owner: schedule.Owner, Holder: store.NewID(),
	}
}

// pause waits, and says whether ctx is still going.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
