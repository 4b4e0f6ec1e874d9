package investigation

import (
	"context"
	"slices"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// PrepareRun starts a report's run: a hidden investigation whose steps wait for
// Resume. No agent will read it, so it is sealed, and stores no value.
func (s *Service) PrepareRun(ctx context.Context, who access.Identity, request protocol.NewInvestigation, of store.RunOf, plan []protocol.Step) (protocol.Investigation, error) {
	request.Privacy = protocol.PrivacySealed
	for _, step := range plan {
		of.Steps = append(of.Steps, step.ID)
	}
	return s.CreateWith(ctx, who, request, func(c *store.Change) error {
		c.Hidden, c.RunOf, c.Turn.Replaying = true, &of, true
		c.Status, c.Lease.Expires = protocol.StatusWorking, time.Now().Add(leaseTime)
		steps := StepsOfPlan(plan)
		if err := s.declare(c, steps); err != nil {
			return err
		}
		return c.Append(note(protocol.EntryTyped, c.Title), steps...)
	})
}

// replayOf plans a Recompute or, given a typed step and the ID of the one that it replaces, an edit.
func replayOf(c *store.Change, typed []store.Step, message protocol.Message) ([]store.Step, error) {
	entries, steps, err := c.Transcript()
	if err != nil {
		return nil, err
	}
	thread := threadOf(c.Investigation, entries, steps)
	var plan []protocol.Step
	if message.Replaces == "" {
		plan = replay.Plan(thread)
	} else {
		old, err := findStep(c, message.Replaces)
		if err != nil {
			return nil, err
		}
		if len(typed) != 1 || typed[0].Tool != old.Tool {
			return nil, protocol.Problemf(protocol.ProblemInvalid, "Step %s can be replaced only by a typed step of its own kind. Send this as a new message.", old.ID)
		}
		// Typed days have lost their name, and a snippet's are not typed at all.
		if edit := &typed[0]; !edit.Tool.Queries() || period.SameDays(edit.Args.Period, old.Args.Period) {
			edit.Args.Period, edit.PeriodWords = old.Args.Period, old.PeriodWords
		}
		keepTitle(&typed[0], old)
		plan = replay.PlanEdit(thread, replay.Origin(old.Step), typed[0].Step)
		if alone, possible := replay.Redraw(thread, replay.Origin(old.Step), typed[0].Step); possible && message.Redraw {
			plan = []protocol.Step{alone}
		}
	}
	switch {
	case len(plan) == 0:
		return nil, protocol.Problemf(protocol.ProblemInvalid, "There is nothing to recompute yet.")
	case len(plan) > protocol.MaxRecipeSteps:
		return nil, protocol.Problemf(protocol.ProblemTooLarge,
			"A replay runs at most %d steps, and this needs %d. Start a new investigation with the steps that you want.", protocol.MaxRecipeSteps, len(plan))
	}
	return StepsOfPlan(plan), nil
}

// StepsOfPlan asks for each step of a replay or a report.
func StepsOfPlan(plan []protocol.Step) []store.Step {
	edit := slices.IndexFunc(plan, func(step protocol.Step) bool { return step.Edited })
	steps := make([]store.Step, len(plan))
	for i, step := range plan {
		steps[i] = ask(step)
		steps[i].AfterEdit = edit >= 0 && i >= edit
	}
	return steps
}
