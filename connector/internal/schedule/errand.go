package schedule

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const interrupted = "The connector stopped during this run. It is not repeated, since a part of it may have been delivered; its owner can run it again."

var (
	// retryPauses come between the attempts at a delivery, and attendedPauses when someone waits at a terminal.
	retryPauses    = []time.Duration{5 * time.Second, 30 * time.Second, 2 * time.Minute}
	attendedPauses = []time.Duration{time.Second, 3 * time.Second}
)

// An errand takes a run that this process holds to its end. The store learns of each act before it is done,
// so whoever takes the run over knows who may have had a message, and nobody gets two.
type errand struct {
	current  func() *Service
	run      store.HeldRun
	schedule store.Schedule
	pauses   []time.Duration
	// computed is called once the browser is no longer needed.
	computed func()
	// letter is the report or, once run.Reason is set, word of the failure.
	letter letter
	// audited has the deliveries at which this letter has been tried.
	audited map[int]bool
}

// finish says whether the run has ended. If not, it is gone, is another's, or has been let go for the next Runner.
func (e *errand) finish(ctx context.Context) bool {
	s, id, holder := e.current(), e.run.ID, e.run.Holder
	held, lose := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(held, renewInterval) {
			if errors.Is(s.Store.HoldRun(held, id, holder, time.Now().Add(holdTime)), store.ErrNotFound) {
				lose()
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
	log.Warn("a schedule's run was cut short", "error", err)
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	// If this fails, the claim runs out by itself. The pause keeps a failing store from being tried without rest.
	_ = s.Store.HoldRun(parting, id, holder, time.Now().Add(pollInterval))
	return false
}

// work returns an error only when it cannot go on. A failure of the report or of a delivery is an outcome.
func (e *errand) work(ctx context.Context) (err error) {
	if e.schedule, err = e.current().Store.Schedule(ctx, e.run.Schedule); err != nil {
		return err
	}
	if e.run.Outcome == protocol.RunWaiting {
		err = e.begin(ctx)
	} else {
		err = e.takeOver(ctx)
	}
	e.computed()
	if err != nil {
		return err
	}
	if err := e.deliver(ctx); err != nil {
		return err
	}
	switch failed := slices.ContainsFunc(e.run.Deliveries, func(d protocol.RunDelivery) bool { return d.State == protocol.DeliveryFailed }); {
	case failed || e.run.Reason != "":
		e.run.Outcome = protocol.RunFailed
	case len(e.run.Deliveries) == 0:
		e.run.Outcome = protocol.RunQuiet
	default:
		e.run.Outcome = protocol.RunDelivered
	}
	return e.save(ctx)
}

func (e *errand) begin(ctx context.Context) error {
	e.run.Outcome, e.run.Deliveries = protocol.RunRunning, deliveriesTo(e.schedule.To, e.schedule.Webhooks)
	if e.run.Late == nil && time.Since(e.run.Due) > lateAfter {
		e.run.Late = new(time.Now().UTC())
	}
	if err := e.save(ctx); err != nil {
		return err
	}
	made, err := e.current().compute(ctx, e.schedule, e.run.ScheduleRun)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return e.fail(ctx, err)
	case made == nil:
		e.run.Deliveries = nil
	default:
		e.letter = *made
	}
	return nil
}

// takeOver settles what a process that has gone left unfinished. The result went with it.
func (e *errand) takeOver(ctx context.Context) error {
	for i := range e.run.Deliveries {
		if delivery := &e.run.Deliveries[i]; delivery.State == protocol.DeliverySending {
			delivery.State, delivery.Error = protocol.DeliveryFailed, "The connector stopped while it was sending this, so it may or may not have arrived."
		}
	}
	if len(e.pending()) == 0 {
		return nil
	}
	if e.run.Reason == "" {
		e.run.Reason = interrupted
	}
	e.letter = e.current().failureLetter(e.schedule, e.run.ScheduleRun)
	return ctx.Err()
}

// fail gives those who have had nothing yet the reason in place of the report, since silence would read as "no alert".
func (e *errand) fail(ctx context.Context, cause error) error {
	s := e.current()
	if problem, ok := errors.AsType[*protocol.Problem](cause); ok {
		e.run.Reason = problem.Message
	} else if _, ends := errors.AsType[stop](cause); ends {
		e.run.Reason = cause.Error()
		err := s.Store.StopSchedule(ctx, e.schedule, e.run.Reason)
		if errors.Is(err, store.ErrNotFound) {
			// Another run has stopped it, and tells the recipients.
			e.run.Deliveries = slices.DeleteFunc(e.run.Deliveries, func(d protocol.RunDelivery) bool { return d.State == protocol.DeliveryPending })
		} else if err != nil {
			return err
		}
		e.schedule.Stopped = e.run.Reason
	} else {
		s.Log.Error("a schedule's run failed", "schedule", e.schedule.ID, "error", cause)
		e.run.Reason = "The connector could not run the report. Whoever runs it will find the cause in its log."
	}
	e.letter = s.failureLetter(e.schedule, e.run.ScheduleRun)
	return nil
}

func (e *errand) save(ctx context.Context, records ...store.AuditRecord) error {
	e.run.Until = time.Now().Add(holdTime)
	return e.current().Store.SaveRun(ctx, e.run, records...)
}
