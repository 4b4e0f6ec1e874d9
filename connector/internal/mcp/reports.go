package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/headless"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/report"
	"reckon/protocol"
)

// MaxListedReports bounds one result of list_reports. The rest are counted.
const MaxListedReports = 50

type listReportsArgs struct {
	Search string `json:"search,omitempty" jsonschema:"Part of a title."`
}

type runReportArgs struct {
	Report string            `json:"report" jsonschema:"An id from list_reports."`
	Period string            `json:"period,omitempty" jsonschema:"today, yesterday, last_7_days, last_30_days, last_90_days, last_12_months, or this_ or last_ with week, month, quarter or year. Left out, it is the report's own."`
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
		name: "list_reports", title: "List reports", arguments: schemaOf[listReportsArgs](),
		description: "List the user's saved reports, with their periods and parameters. A report is the team's agreed way to compute something.",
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

type listedReport struct {
	ID           string               `json:"id"`
	Title        string               `json:"title"`
	Environments []string             `json:"environments"`
	Period       *protocol.Period     `json:"period,omitempty"`
	Parameters   []protocol.Parameter `json:"parameters,omitempty"`
}

func (c *call) listReports(ctx context.Context) error {
	var args listReportsArgs
	// A client that passes its investigation with every call means no harm.
	delete(c.arguments, investigationArgument)
	if err := c.decode(&args); err != nil {
		return err
	}
	all, err := c.Reports.List(ctx, c.outsider.Identity)
	if err != nil {
		return err
	}
	found := struct {
		Reports []listedReport `json:"reports"`
		More    int            `json:"more,omitempty"`
	}{Reports: []listedReport{}}
	for _, summary := range all.Reports {
		names := append([]string{summary.Environment}, summary.Environments...)
		barred := func(name string) bool { return !c.outsider.MayUse(protocol.Sources{{Environment: name}}) }
		if slices.ContainsFunc(names, barred) || !strings.Contains(strings.ToLower(summary.Title), strings.ToLower(strings.TrimSpace(args.Search))) {
			continue
		}
		if len(found.Reports) == MaxListedReports {
			found.More++
			continue
		}
		saved, err := c.Reports.Get(ctx, c.outsider.Identity, summary.ID)
		if err != nil {
			return err
		}
		listed := listedReport{summary.ID, summary.Title, names, nil, saved.Recipe.Parameters}
		if saved.Review.UsesPeriod {
			listed.Period = saved.Recipe.Period
		}
		found.Reports = append(found.Reports, listed)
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
	handout, err := c.Investigations.Follow(ctx, c.outsider, id, plan.Steps, textOf(plan.Recipe), plan.Notes)
	if err != nil {
		return err
	}
	c.take(handout)
	for _, step := range handout.Steps {
		c.reply.Results = append(c.reply.Results, json.RawMessage(step.Receipt.String()))
	}
	faults, err := c.Headless.Judge(ctx, c.outsider.Identity, protocol.ReportRun{Investigation: handout.Investigation, Recipe: plan.Recipe})
	c.failed = len(faults) > 0
	// A failed step has its receipt. A figure has none, and its reason has not passed the gate.
	if at := slices.IndexFunc(faults, func(fault headless.Fault) bool { return fault.Reference != "" }); at >= 0 {
		c.reply.Error = "This run failed: a figure that cites " + faults[at].Step + " could not be filled. The user can open the report to see why."
	}
	return err
}

func (c *call) planReport(ctx context.Context) (report.Plan, error) {
	var args runReportArgs
	delete(c.arguments, investigationArgument)
	if err := c.decode(&args); err != nil {
		return report.Plan{}, err
	}
	request := protocol.NewRun{Key: args.Key, Values: map[string]string{}, Keys: map[string]string{}}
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
	saved, err := c.Reports.Get(ctx, c.outsider.Identity, args.Report)
	if err != nil {
		return report.Plan{}, err
	}
	// A connection that was set up for a tenant runs reports for that one, whichever they were saved with.
	for i, name := range saved.Recipe.Sources().Names() {
		if own, found := c.outsider.Only.Named(name); found && i > 0 {
			request.Keys[name] = own.Key
		} else if found {
			request.Key = cmp.Or(args.Key, own.Key)
		}
	}
	// Its steps become an investigation's first, which the agent may go on from.
	saved.Recipe = report.Renumbered(saved.Recipe)
	plan, err := c.Reports.Plan(saved, request, time.Now())
	if err != nil {
		return plan, err
	}
	return plan, headless.CheckFiles(plan.Recipe, nil)
}

// textOf reads as the report's page does: its prose, with each step that shows in its place.
func textOf(recipe protocol.Recipe) string {
	placed := map[string]bool{}
	for _, block := range recipe.Blocks {
		for _, cited := range reference.Find(block.Text) {
			placed[cited.Step] = placed[cited.Step] || len(cited.Path) == 0
		}
	}
	var paragraphs []string
	for _, block := range recipe.Blocks {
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
