package investigation

import (
	"context"
	"errors"
	"strconv"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Behind prepares a run that fetches the rows behind a measure's figure. The figure's group is data, so it must
// not enter the investigation, whose agent reads every step, nor the store: it comes again with each request for rows.
func (s *Service) Behind(ctx context.Context, who access.Identity, id, stepID string, figure protocol.Behind) (protocol.Investigation, error) {
	var start protocol.NewInvestigation
	var plan []protocol.Step
	_, err := s.Change(ctx, who, id, func(c *store.Change) error {
		step, err := findStep(c, stepID)
		if err != nil {
			return err
		}
		if step.Tool != protocol.ToolMeasure || step.Outcome != protocol.OutcomeOK {
			return protocol.Problemf(protocol.ProblemInvalid, "Step %s is no measure that has run, so no approved table is behind it.", step.ID)
		}
		source, _ := c.Sources().Named(step.Args.Environment)
		approved, err := c.Approved(source.Environment)
		if err != nil {
			return err
		}
		start = protocol.NewInvestigation{Environment: source.Environment, Key: source.Key, Title: OneLine("Rows behind " + step.Title)}
		calendar := s.Config.Environments[source.Environment].Calendar
		if plan, err = planBehind(step.Step, metric.CatalogOf(approved...), calendar, figure); err != nil {
			return protocol.Problemf(protocol.ProblemInvalid, "%v", sentence.Of(err))
		}
		return nil
	})
	if err != nil {
		return protocol.Investigation{}, err
	}
	return s.PrepareRun(ctx, who, start, store.RunOf{}, plan)
}

func planBehind(step protocol.Step, catalog metric.Catalog, calendar protocol.Calendar, figure protocol.Behind) (plan []protocol.Step, _ error) {
	args := metric.Bound(step.Args)
	if today, err := catalog.Measure(args, calendar); err != nil || metric.Changed(step.Definitions, today.Uses) != nil {
		return nil, errors.New("a definition has changed since this figure was computed; compute it again first")
	}
	listings, err := catalog.Behind(args, calendar, figure)
	for i, listing := range listings {
		number := strconv.Itoa(i + 1)
		args := protocol.Args{SQL: listing.SQL, Where: listing.Where, By: listing.Keys, Dataset: "rows" + number}
		plan = append(plan, protocol.Step{ID: "s" + number, Tool: protocol.ToolQuery, Title: listing.Title, Args: args})
	}
	return plan, err
}
