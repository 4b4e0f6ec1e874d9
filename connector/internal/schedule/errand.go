package schedule

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// maxUnfinished keeps a report that brings its connector down from doing so for ever.
const maxUnfinished = 3

// errLater ends an errand whose run is to be taken up again at its wake.
var errLater = errors.New("the run will be tried again")

// An errand takes a run that this process holds to its end. The store learns of each act before it is done,
// so whoever takes the run over knows who may have had a message, and nobody gets two.
type errand struct {
	current  func() *Service
	run      store.HeldRun
	schedule store.Schedule
	// attended is set when someone waits at a terminal.
	attended bool
	// closing is closed when the process has been told to stop.
	closing <-chan struct{}
	// waiting is the size of all the letters that this process holds between attempts.
	waiting *atomic.Int64
	// wake is the end of the latest pause. Nobody need take the run up before then.
	wake atomic.Pointer[time.Time]
	// computed is called once the browser is no longer needed.
	computed func()
	// letter is the report or, once run.Reason is set, word of the failure.
	letter letter
	// holds is set once an alert's condition has been found to hold.
	holds bool
	// audited has the deliveries at which this letter has been tried.
	audited map[int]bool
}

// finish says whether the run has ended. If not, it is gone, is another's, or has been let go for the next Runner.
func (e *errand) finish(ctx context.Context) bool {
	s, id, holder := e.current(), e.run.ID, e.run.Holder
	held, lose := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		var written time.Time
		for pause(held, renewInterval) {
			// One write covers a whole pause.
			if until := e.idleUntil(time.Now()).Add(holdTime); !until.Equal(written) {
				if err := s.Store.HoldRun(held, id, holder, until); err == nil {
					written = until
				} else if errors.Is(err, store.ErrNotFound) {
					lose()
				}
			}
		}
	})
	err := e.work(held)
	lose()
	renewing.Wait()

	log := s.Log.With("schedule", e.run.Schedule, "due", e.run.Due)
	if err == nil {
		s.Metrics.ScheduleRun(e.run.ScheduleRun)
		log.Info("a schedule ran", "outcome", e.run.Outcome)
		return true
	}
	log.Warn("a schedule's run has not ended", "error", err)
	if e.attended {
		e.run.Reason = cmp.Or(e.run.Reason, "The command that was making this run was stopped. Its owner can run it again.")
	}
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewInterval)
	defer cancel()
	// If this fails, the claim runs out by itself. The pause keeps a failing store from being tried without rest.
	e.run.Until = e.idleUntil(time.Now().Add(pollInterval))
	_ = s.Store.SaveRun(parting, e.run)
	return false
}

// idleUntil is the later of a moment and the run's wake.
func (e *errand) idleUntil(moment time.Time) time.Time {
	if wake := e.wake.Load(); wake != nil && wake.After(moment) {
		return *wake
	}
	return moment
}

// work returns an error only when it cannot go on. A failure of the report or of a delivery is an outcome.
func (e *errand) work(ctx context.Context) (err error) {
	if e.schedule, err = e.current().Store.Schedule(ctx, e.run.Schedule); err != nil {
		return err
	}
	err = e.prepare(ctx)
	e.computed()
	if err != nil {
		return err
	}
	if err := e.deliver(ctx); err != nil {
		return err
	}
	switch {
	case e.has(protocol.DeliveryFailed) || e.run.Reason != "":
		e.run.Outcome = protocol.RunFailed
	case len(e.run.Deliveries) == 0, e.has(protocol.DeliveryTold) && !e.has(protocol.DeliverySent):
		e.run.Outcome = protocol.RunQuiet
	case !e.has(protocol.DeliverySent):
		e.run.Outcome, e.run.Reason = protocol.RunFailed, "Its recipients were all removed while it ran, so nothing was sent."
	default:
		e.run.Outcome = protocol.RunDelivered
	}
	return e.save(ctx)
}

func (e *errand) has(state protocol.DeliveryState) bool {
	return slices.ContainsFunc(e.run.Deliveries, func(d protocol.RunDelivery) bool { return d.State == state })
}

// prepare makes the letter for those who have had nothing yet. If another errand began the run, its result went with it.
func (e *errand) prepare(ctx context.Context) error {
	if e.run.Outcome == protocol.RunWaiting {
		e.run.Outcome, e.run.Reason = protocol.RunRunning, ""
	}
	tried := slices.ContainsFunc(e.run.Deliveries, func(d protocol.RunDelivery) bool { return d.Attempts > 0 })
	if !tried && e.run.Reason == "" {
		e.run.Deliveries = deliveriesTo(e.schedule.To, e.schedule.Webhooks)
	}
	for i := range e.run.Deliveries {
		if delivery := &e.run.Deliveries[i]; delivery.State == protocol.DeliverySending {
			delivery.State, delivery.Error = protocol.DeliveryFailed, cutOff
		}
	}
	e.keepRecipientsOf(e.schedule)
	switch {
	case !e.has(protocol.DeliveryPending):
	case e.run.Reason != "":
		e.letter = e.current().failureLetter(e.schedule, e.run.ScheduleRun)
	case e.run.Unfinished >= maxUnfinished:
		return e.fail(ctx, invalid("The connector stopped %d times during this run, so it is not tried again.", maxUnfinished))
	default:
		return e.compute(ctx, tried)
	}
	return nil
}

func (e *errand) compute(ctx context.Context, tried bool) error {
	now := time.Now().UTC()
	if !e.run.Began.IsZero() || e.run.Late != nil || now.Sub(e.run.Due) > lateAfter {
		e.run.Late = &now
	}
	e.run.Began = cmp.Or(e.run.Began, now)
	e.run.Unfinished++
	if err := e.save(ctx); err != nil {
		e.run.Unfinished--
		return err
	}
	made, err := e.current().compute(ctx, e.schedule, e.run.ScheduleRun, e.weigh)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	e.run.Unfinished = 0
	switch {
	case err != nil && e.postpone(ctx, err):
		return errLater
	case err != nil:
		return e.fail(ctx, err)
	case made != nil:
		e.letter, e.letter.made = *made, time.Now()
		e.run.Kept, e.run.NotKept = made.kept, made.notKept
	case e.holds:
		// All have been told.
	case tried:
		return e.fail(ctx, invalid("The condition %s held, but the alert could not be delivered then. It no longer holds.",
			conditionOf(e.schedule.NewSchedule)))
	default:
		e.run.Deliveries = nil
	}
	return nil
}

// fail gives those who have had nothing yet the reason in place of the report, since silence would read as "no alert".
func (e *errand) fail(ctx context.Context, cause error) error {
	s := e.current()
	e.run.Reason = e.reasonFor(cause)
	if _, ends := errors.AsType[stop](cause); ends {
		err := s.Store.StopSchedule(ctx, e.schedule, e.run.Reason)
		if errors.Is(err, store.ErrNotFound) {
			// Another run has stopped it, and tells the recipients.
			e.run.Deliveries = slices.DeleteFunc(e.run.Deliveries, func(d protocol.RunDelivery) bool { return d.State == protocol.DeliveryPending })
		} else if err != nil {
			return err
		}
		e.schedule.Stopped = e.run.Reason
	}
	e.letter = s.failureLetter(e.schedule, e.run.ScheduleRun)
	return nil
}

// reasonFor has words that any recipient may read.
func (e *errand) reasonFor(cause error) string {
	if problem, ok := errors.AsType[*protocol.Problem](cause); ok {
		return problem.Message
	} else if ending, ok := errors.AsType[stop](cause); ok {
		return ending.Error()
	}
	e.current().Log.Error("a schedule's run failed", "schedule", e.schedule.ID, "error", cause)
	return "The connector could not run the report. Whoever runs it will find the cause in its log."
}

func (e *errand) save(ctx context.Context, records ...store.AuditRecord) error {
	e.run.Until = time.Now().Add(holdTime)
	return e.current().Store.SaveRun(ctx, e.run, records...)
}
