package investigation

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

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
		if err := narrowToTenants(&start, step.Step, source, figure); err != nil {
			return err
		}
		calendar := s.Config.Environments[source.Environment].Calendar
		if plan, err = planBehind(step.Step, source, metric.CatalogOf(approved...), calendar, figure); err != nil {
			return protocol.Problemf(protocol.ProblemInvalid, "%v", sentence.Of(err))
		}
		return nil
	})
	if err != nil {
		return protocol.Investigation{}, err
	}
	return s.PrepareRun(ctx, who, start, store.RunOf{}, plan)
}

// narrowToTenants keeps the run to the tenant of a figure's rows or, for a figure of every row, to those that were measured.
func narrowToTenants(start *protocol.NewInvestigation, step protocol.Step, source protocol.Source, figure protocol.Behind) error {
	if source.Tenants == nil {
		return nil
	}
	_, measured := partition(slices.Concat(source.Tenants.Keys, step.Tenants.Added), slices.Concat(step.Tenants.Gone, step.Tenants.LeftOut))
	start.Tenants = map[string]protocol.Tenants{source.Environment: {
		Patterns: slices.Concat(measured, step.Tenants.LeftOut), LeftOut: step.Tenants.LeftOut,
	}}
	for i, group := range figure.Groups {
		var key string
		if json.Unmarshal(group[protocol.TenantColumn], &key) != nil || !slices.Contains(measured, key) || i > 0 && key != start.Key {
			return protocol.Problemf(protocol.ProblemInvalid,
				"This figure joins groups of several tenants. Press one tenant's figure, or the total of all.")
		}
		start.Key = key
	}
	return nil
}

func planBehind(step protocol.Step, source protocol.Source, catalog metric.Catalog, calendar protocol.Calendar, figure protocol.Behind) (
	plan []protocol.Step, _ error,
) {
	args := metric.Bound(step.Args)
	if today, err := catalog.MeasureOn(source, args, calendar); err != nil || metric.Changed(step.Definitions, today.Uses) != nil {
		return nil, errors.New("a definition has changed since this figure was computed; compute it again first")
	}
	if source.Tenants != nil {
		// These are all that its rows are told apart by, within one tenant.
		args.By = slices.DeleteFunc(slices.Concat(step.Measured.Per, args.By), func(name string) bool {
			return strings.EqualFold(name, protocol.TenantColumn)
		})
	}
	listings, err := catalog.Behind(args, calendar, figure)
	for i, listing := range listings {
		number := strconv.Itoa(i + 1)
		args := protocol.Args{SQL: listing.SQL, Where: listing.Where, By: listing.Keys, Dataset: "rows" + number}
		plan = append(plan, protocol.Step{ID: "s" + number, Tool: protocol.ToolQuery, Title: listing.Title, Args: args})
	}
	return plan, err
}
