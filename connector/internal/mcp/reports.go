package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"reckon/connector/internal/headless"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

type runReportArgs struct {
	Report string            `json:"report" jsonschema:"An id from list_reports."`
	Period string            `json:"period,omitempty" jsonschema:"today, yesterday, last_7_days, last_30_days, last_90_days, last_12_months, or this_ or last_ with week, month, quarter, year, fiscal_quarter or fiscal_year. Left out, it is the report's own."`
	From   string            `json:"from,omitempty" jsonschema:"The first day, as 2025-03-01, in place of period."`
	To     string            `json:"to,omitempty" jsonschema:"The last day."`
	Key    string            `json:"key,omitempty" jsonschema:"The tenant key, for a catalog."`
	Params map[string]scalar `json:"params,omitempty" jsonschema:"Values for the report's parameters."`
}

// scalar takes a number as it was written, since a model may leave its quotes off.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, new(json.Number)) == nil && text[0] != '"' && text[0] != 'n' {
		*s = scalar(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(s))
}

func (c *connection) reportTools() []tool {
	tools := []tool{{
		name: "list_reports", title: "List reports", arguments: schemaOf[protocol.ListReportsArgs](),
		description: protocol.ListReports.Describe(c.setting),
		run:         func(ctx context.Context, c *call) error { return c.listReports(ctx) },
	}}
	if !c.setting.Browser {
		return tools
	}
	return append(tools, tool{
		name: "run_report", title: "Run a report", arguments: schemaOf[runReportArgs](),
		description: "Run a saved report on today's data, in a new investigation that keeps its datasets. You read each step's result, and the user can read the report in their History.",
		run:         func(ctx context.Context, c *call) error { return c.runReport(ctx) },
	})
}

func (c *call) listReports(ctx context.Context) error {
	var args protocol.ListReportsArgs
	// A client that passes its investigation with every call means no harm.
	delete(c.arguments, investigationArgument)
	if err := c.decode(&args); err != nil {
		return err
	}
	found, err := c.Reports.ListForAgent(ctx, c.outsider.Identity, args.Search, func(name string) bool {
		return c.outsider.MayUse(protocol.Sources{{Environment: name}})
	})
	if err != nil {
		return err
	}
	list := encode(found)
	if err := c.Investigations.SendingAlone(ctx, c.outsider, protocol.SentPart{Kind: protocol.SentNotice, Text: list}); err != nil {
		return err
	}
	c.reply.Result = json.RawMessage(list)
	return nil
}

func (c *call) runReport(ctx context.Context) error {
	plan, err := c.planReport(ctx)
	if err != nil {
		return err
	}
	id, err := c.Investigations.Begin(ctx, c.outsider, plan.Start)
	if err != nil {
		return err
	}
	c.reply.Investigation = id
	handout, err := c.Investigations.Follow(ctx, c.outsider, id, plan.Steps, plan.Text(), plan.Notes)
	if err != nil {
		return err
	}
	c.take(handout)
	for _, step := range handout.Steps {
		c.reply.Results = append(c.reply.Results, json.RawMessage(step.Receipt.String()))
	}
	judged, err := c.Headless.Judge(ctx, c.outsider.Identity, protocol.ReportRun{Investigation: handout.Investigation, Recipe: plan.Recipe})
	faults := judged.Faults
	c.failed, c.reply.Doubtful = len(faults) > 0, doubtsOf(handout.Steps, judged.Lineage)
	// A failed step has its receipt. A figure has none, and its reason has not passed the gate.
	if at := slices.IndexFunc(faults, func(fault headless.Fault) bool { return fault.Reference != "" }); at >= 0 {
		c.reply.Error = "This run failed: a figure that cites " + faults[at].Step + " could not be filled. The user can open the report to see why."
	}
	return err
}

// doubtsOf reads only the checks that the gate released.
func doubtsOf(steps []store.Step, lineage map[string][]string) map[string][]string {
	doubts := map[string][]string{}
	for id, sources := range lineage {
		for _, step := range steps {
			for _, check := range step.Checks {
				if slices.Contains(sources, step.ID) && !slices.Contains(doubts[id], check.Text) {
					doubts[id] = append(doubts[id], check.Text)
				}
			}
		}
	}
	return doubts
}

func (c *call) planReport(ctx context.Context) (report.Plan, error) {
	var args runReportArgs
	delete(c.arguments, investigationArgument)
	if err := c.decode(&args); err != nil {
		return report.Plan{}, err
	}
	request := protocol.NewRun{Key: args.Key, Values: map[string]string{}}
	for name, value := range args.Params {
		request.Values[name] = string(value)
	}
	switch dated := args.From != "" || args.To != ""; {
	case args.Report == "":
		return report.Plan{}, invalid("Give the report's id, from list_reports.")
	case dated && args.Period != "" && args.Period != string(protocol.PeriodCustom):
		return report.Plan{}, invalid("Give period, or from and to, but not both.")
	case dated || args.Period != "":
		request.Period = &protocol.Period{Name: cmp.Or(protocol.PeriodName(args.Period), protocol.PeriodCustom), From: args.From, To: args.To}
	}
	plan, err := c.Reports.PlanAfter(ctx, c.outsider.Identity, args.Report, request, c.outsider.Only, 0)
	if err != nil {
		return plan, err
	}
	return plan, headless.CheckFiles(plan.Recipe, nil)
}
