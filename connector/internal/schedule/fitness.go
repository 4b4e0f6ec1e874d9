package schedule

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Breaks tells the owner of a report about each schedule, anyone's, that could not run it with this recipe.
func (s *Service) Breaks(ctx context.Context, who access.Identity, id string, recipe protocol.Recipe, review protocol.Review) (broken []string, _ error) {
	saved, err := s.Reports.Get(ctx, who, id)
	if err != nil || saved.Summary.Owner != who.User {
		return nil, err
	}
	all, err := s.Store.AllSchedules(ctx)
	for _, schedule := range all {
		if schedule.Report != id || schedule.Stopped != "" {
			continue
		}
		if why := s.checkFit(schedule, protocol.Report{Recipe: recipe, Review: &review}, schedule.Next); why != nil {
			times, _ := parseTimetable(schedule.Cron, s.zone(schedule.Environment))
			broken = append(broken, fmt.Sprintf("%s, for %s: %v", times.words(), schedule.Owner, why))
		}
	}
	return broken, err
}

// checkFit says why a schedule's run of a report would be refused. The report may have been edited since the schedule was saved.
func (s *Service) checkFit(schedule store.Schedule, found protocol.Report, due time.Time) error {
	const mend = " Edit the schedule, and save it again."
	switch moved := found.Recipe.Environment; {
	case moved != schedule.Environment:
		return stop(fmt.Sprintf("The report now reads %s, and was scheduled for %s.", moved, schedule.Environment))
	case found.Review.UsesPeriod && schedule.Choices.Period == nil:
		return invalid("The report now takes a period, and the schedule has none." + mend)
	case !found.Review.UsesPeriod && schedule.Choices.Period != nil:
		return invalid("The report no longer takes a period, so it would not cover the schedule's." + mend)
	}
	for name := range schedule.Choices.Values {
		if !slices.ContainsFunc(found.Recipe.Parameters, func(p protocol.Parameter) bool { return p.Name == name }) {
			return invalid("The schedule sets %.50q, which is no longer a parameter of the report."+mend, name)
		}
	}
	if err := s.checkUnattended(found.Recipe); err != nil {
		return err
	}
	if err := checkAlert(schedule.NewSchedule, found.Recipe); err != nil {
		return err
	}
	_, err := s.Reports.Plan(found, schedule.Choices, due)
	return err
}

// sameDays warns of a schedule that would send the same days for ever.
func sameDays(schedule store.Schedule, found protocol.Report) string {
	switch chosen := schedule.Choices.Period; {
	case found.Review.Static:
		return "The report's dates are written into it, so every run covers the same days. Its owner can edit it to run for any period."
	case chosen != nil && chosen.Name == protocol.PeriodCustom:
		return fmt.Sprintf("Every run covers %s. For days that move, choose a period such as last week.", period.SpanOf(*chosen).Words())
	}
	return ""
}
