package schedule

import (
	"context"
	"slices"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// overdueAfter leaves room for a morning on which many schedules are due at once.
const overdueAfter = 15 * time.Minute

// Survey has the IDs of schedules, by how they are faring.
type Survey struct {
	// Active have not stopped. Of those, Failed did in their last run, and Overdue have a due time that has yet to end in a run.
	Active, Failed, Overdue []string
	Stopped                 []string
}

// Examine surveys the schedules of some environments, or with nil of all.
func Examine(ctx context.Context, records *store.Store, environments []string) (survey Survey, _ error) {
	all, err := records.AllSchedules(ctx)
	if err != nil {
		return survey, err
	}
	open, err := records.OpenRuns(ctx)
	if err != nil {
		return survey, err
	}
	stuck := map[string]bool{}
	for _, run := range open {
		stuck[run.Schedule] = stuck[run.Schedule] || time.Since(run.Due) > overdueAfter
	}
	last, err := records.LastRuns(ctx)
	for _, schedule := range all {
		if environments != nil && !slices.Contains(environments, schedule.Environment) {
			continue
		}
		if schedule.Stopped != "" {
			survey.Stopped = append(survey.Stopped, schedule.ID)
			continue
		}
		survey.Active = append(survey.Active, schedule.ID)
		if last[schedule.ID].Outcome == protocol.RunFailed {
			survey.Failed = append(survey.Failed, schedule.ID)
		}
		if stuck[schedule.ID] || time.Since(schedule.Next) > overdueAfter {
			survey.Overdue = append(survey.Overdue, schedule.ID)
		}
	}
	return survey, err
}
