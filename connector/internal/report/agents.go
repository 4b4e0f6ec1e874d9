package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// MaxListed bounds one list for an agent. The rest are counted.
const MaxListed = 50

// ListForAgent lists who's reports that have the search in their title, and read only environments that the agent may use.
func (s *Service) ListForAgent(ctx context.Context, who access.Identity, search string, mayUse func(environment string) bool) (
	gate.ListedReports, error,
) {
	found := gate.ListedReports{Reports: []gate.ListedReport{}}
	all, err := s.List(ctx, who)
	for _, summary := range all.Reports {
		if !within(summary, mayUse) || !strings.Contains(strings.ToLower(summary.Title), strings.ToLower(strings.TrimSpace(search))) {
			continue
		}
		if len(found.Reports) == MaxListed {
			found.More++
			continue
		}
		saved, err := s.Get(ctx, who, summary.ID)
		if err != nil {
			return found, err
		}
		listed := gate.ListedReport{
			ID: summary.ID, Title: summary.Title, Environments: saved.Recipe.Sources().Names(),
			Parameters: withoutQueries(saved.Recipe.Parameters),
		}
		if saved.Review.UsesPeriod {
			listed.Period = saved.Recipe.Period
		}
		found.Reports = append(found.Reports, listed)
	}
	return found, err
}

// AnyForAgent says whether ListForAgent would find one, without reading any.
func (s *Service) AnyForAgent(ctx context.Context, who access.Identity, mayUse func(environment string) bool) (bool, error) {
	all, err := s.List(ctx, who)
	return slices.ContainsFunc(all.Reports, func(summary protocol.ReportSummary) bool { return within(summary, mayUse) }), err
}

func within(report protocol.ReportSummary, mayUse func(environment string) bool) bool {
	return mayUse(report.Environment) && !slices.ContainsFunc(report.Environments, func(name string) bool { return !mayUse(name) })
}

// PlanAfter plans a run whose steps follow a number of others in an investigation, where an agent may go on from them.
// An agent that has tenants of its own runs a report for those, whichever it was saved with.
func (s *Service) PlanAfter(ctx context.Context, who access.Identity, id string, request protocol.NewRun, own protocol.Sources, steps int) (
	Plan, error,
) {
	saved, err := s.Get(ctx, who, id)
	if err != nil {
		return Plan{}, err
	}
	request.Keys, request.Tenants = map[string]string{}, map[string]protocol.Tenants{}
	for _, source := range own {
		if source.Tenants != nil {
			request.Tenants[source.Environment] = protocol.Tenants{LeftOut: source.Tenants.LeftOut}
		}
	}
	for i, name := range saved.Recipe.Sources().Names() {
		if source, found := own.Named(name); found && i > 0 {
			request.Keys[name] = source.Key
		} else if found {
			request.Key = cmp.Or(request.Key, source.Key)
		}
	}
	saved.Recipe = renumbered(saved.Recipe, steps)
	plan, err := s.Plan(saved, request, time.Now())
	if err == nil {
		_, err = s.checkedFilters(ctx, who, plan, false)
	}
	return plan, err
}

// PlanWithin is PlanAfter for our own agent, whose investigation must have all that the report reads.
func (s *Service) PlanWithin(ctx context.Context, who access.Identity, args protocol.RunReportArgs, own protocol.Sources, steps int) (
	investigation.ReportPlan, error,
) {
	plan, err := s.PlanAfter(ctx, who, args.Report, protocol.NewRun{Period: args.Period, Values: args.Values}, own, steps)
	if err != nil {
		return investigation.ReportPlan{}, err
	}
	for _, name := range plan.Recipe.Sources().Names() {
		if _, found := own.Named(name); !found {
			return investigation.ReportPlan{}, invalid(
				"This report reads %s, which this investigation does not have. The user can run it from Reports.", name)
		}
	}
	for i, step := range plan.Steps {
		if step.Tool == protocol.ToolReadFile {
			return investigation.ReportPlan{}, invalid("This report reads a file, which only the user can choose. They can run it from Reports.")
		}
		if step.Tool.Queries() && len(own) > 1 {
			plan.Steps[i].Args.Environment = cmp.Or(step.Args.Environment, plan.Recipe.Environment)
		}
	}
	return investigation.ReportPlan{Steps: plan.Steps, Text: plan.Text(), Notes: plan.Notes}, nil
}

// Text reads as the report's page does: its prose, with each step that shows in its place.
func (p Plan) Text() string {
	placed := map[string]bool{}
	for _, block := range p.Recipe.Blocks {
		for _, cited := range reference.Find(block.Text) {
			placed[cited.Step] = placed[cited.Step] || len(cited.Path) == 0
		}
	}
	var paragraphs []string
	for _, block := range p.Recipe.Blocks {
		switch step := block.Step; {
		case block.Text != "":
			paragraphs = append(paragraphs, block.Text)
		case step == nil || placed[step.ID]:
		case step.Show && replay.Fetches(step.Tool):
			paragraphs = append(paragraphs, "{{"+step.ID+".rows}}")
		case step.Show || replay.Draws(step.Tool):
			paragraphs = append(paragraphs, "{{"+step.ID+"}}")
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
