package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// How long a run goes on trying, from when it began.
const (
	deliveryPatience = 24 * time.Hour
	databasePatience = 6 * time.Hour
	// alertPatience is for an alert's database. It is short, since silence reads as "no alert".
	alertPatience = 15 * time.Minute
	// maxBacklog is how many later due times a run outlasts, so that an outage does not end in a flood.
	maxBacklog = 20
)

var (
	// retryPauses come between tries. A run that fell due repeats the last for as long as it has patience.
	retryPauses = []time.Duration{
		5 * time.Second, 10 * time.Second, 15 * time.Second, 30 * time.Second,
		time.Minute, time.Minute, time.Minute, time.Minute, 2 * time.Minute, 2 * time.Minute, 5 * time.Minute,
	}
	// attendedPauses are for when someone waits at a terminal.
	attendedPauses = []time.Duration{time.Second, 3 * time.Second}
)

// longestAsked is the longest Retry-After that a run by hand waits for.
const longestAsked = 5 * time.Minute

// nextTry is when to try again after some failures, or nil if it is time to give up. The other side may have asked for a pause.
func (e *errand) nextTry(failures int, asked, patience time.Duration) *time.Time {
	pauses := retryPauses
	if e.attended {
		pauses = attendedPauses
	}
	at := time.Now().UTC().Add(max(asked, pauses[min(failures, len(pauses))-1]))
	if failures <= len(pauses) && asked <= longestAsked {
		return &at
	}
	times, err := parseTimetable(e.schedule.Cron, e.current().zone(e.schedule.Environment))
	if err != nil || e.run.ByHand || at.Sub(e.run.Began) > patience {
		return nil
	}
	later := e.run.Began
	for range maxBacklog {
		if later = times.next(later); later.After(at) {
			return &at
		}
	}
	return nil
}

// outage is a failure to compute that may go by itself.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

// passes says whether a failure to compute may go by itself.
func (s *Service) passes(ctx context.Context, schedule store.Schedule, cause error) bool {
	if _, ok := errors.AsType[outage](cause); ok {
		return true
	}
	problem, ok := errors.AsType[*protocol.Problem](cause)
	if !ok {
		_, ours := errors.AsType[*store.Fault](cause)
		return ours
	}
	if problem.Code != protocol.ProblemDatabase {
		return problem.Code == protocol.ProblemBusy
	}
	// A tenant could not be found. Either its catalog was down, or it is gone.
	for environment, key := range keysOf(schedule) {
		if key == protocol.EveryTenant {
			if _, err := s.Reports.Databases.Keys(ctx, environment); err != nil {
				return database.Passing(err)
			}
		} else if _, err := s.Reports.Databases.Database(ctx, environment, key); err != nil {
			return database.Passing(err)
		}
	}
	return true
}

// postpone gives the run back to the store until its next try, if it has one.
// A run that waits for a receiver stays in memory instead: no result is stored, and an alert may not hold a second time.
func (e *errand) postpone(ctx context.Context, cause error) bool {
	patience := databasePatience
	if e.schedule.When != "" {
		patience = alertPatience
	}
	if e.attended || !e.current().passes(ctx, e.schedule, cause) {
		return false
	}
	at := e.nextTry(e.run.Postponed+1, 0, patience)
	if at == nil {
		return false
	}
	e.run.Postponed++
	e.run.Outcome, e.run.Reason = protocol.RunWaiting, fmt.Sprint(e.reasonFor(cause), " Trying again.")
	e.wake.Store(at)
	return true
}
