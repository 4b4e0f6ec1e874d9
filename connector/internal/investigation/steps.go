package investigation

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const codeOpeningLength = 200

// GateFor seals a replayed step: it is run for the user, and the agent has had
// its result once. From an edit on, the results are new to the agent too.
func GateFor(investigation store.Investigation, step store.Step) gate.Gate {
	g := gate.Gate{Step: step.ID, Privacy: investigation.Privacy, Private: privateOf(investigation)}
	if step.Recomputes != "" && !step.AfterEdit {
		g.Privacy = protocol.PrivacySealed
	}
	if replay.Binds(step.Step) {
		g.Dataset = step.Args.Dataset
	}
	return g
}

func privateOf(investigation store.Investigation) gate.Private {
	private := gate.Private{
		Patterns: investigation.Columns.Private, Open: allOpen(investigation.Columns), Sandbox: investigation.Sandbox.Private,
	}
	for _, source := range investigation.Sources() {
		private.Tenants = append(private.Tenants, source.Tenants.All()...)
	}
	return private
}

func findStep(c *store.Change, id string) (store.Step, error) {
	number := c.StepNumber(id)
	if number == 0 {
		return store.Step{}, protocol.Problemf(protocol.ProblemNotFound, "This investigation has no step %.20q.", id)
	}
	return c.Step(number)
}

// startStep moves a step to running. Nothing runs until this, with its audit record, has been committed.
func startStep(c *store.Change, step *store.Step) error {
	step.State, step.StartedAt = protocol.StepRunning, new(time.Now().UTC())
	step.Conventions = c.Sandbox.Fetched.ConventionsOf(step.Step, c.Sources())
	if step.Tool.Queries() && step.Measured != nil {
		step.Measured.Step = step.ID
	} else if replay.Draws(step.Tool) {
		step.Measured = c.Sandbox.Fetched.Measured[step.Args.Dataset]
	}
	if err := c.MoveStep(*step, protocol.StepPending); err != nil {
		return err
	}
	return c.Audit(auditRecord(c, store.AuditStepStart, *step))
}

// endStep gives a step its one result. After a failure, the reply's other steps are skipped.
func endStep(c *store.Change, step store.Step, release gate.Release) error {
	if err := recordEnd(c, step, release); err != nil {
		return err
	}
	if release.Outcome == protocol.OutcomeOK || isReplayed(c, step) {
		return nil
	}
	return endOpenSteps(c, func(c *store.Change, later store.Step) gate.Release {
		return GateFor(c.Investigation, later).Skipped(step.ID)
	})
}

func endOpenSteps(c *store.Change, release func(*store.Change, store.Step) gate.Release) error {
	for c.EndedSteps < c.Steps {
		step, err := c.Step(c.EndedSteps + 1)
		if err != nil {
			return err
		}
		if err := recordEnd(c, step, release(c, step)); err != nil {
			return err
		}
	}
	return nil
}

func recordEnd(c *store.Change, step store.Step, release gate.Release) error {
	from := step.State
	step.State, step.EndedAt, step.Summary = protocol.StepEnded, new(time.Now().UTC()), nil
	step.Outcome, step.Receipt, step.Error, step.Rows = release.Outcome, release.Receipt, release.Error, release.Rows
	step.Value, step.Withheld, step.WithheldKeys, step.Cause = release.Value, release.Withheld, release.WithheldKeys, release.Cause
	step.Ending, step.Header, step.Notes, step.Asides = release.Ending, release.Header, release.Notes, release.Asides
	step.Checks, step.Passing, step.Excerpts, step.Tenants = release.Checks, release.Passing, release.Excerpts, release.Tenants
	if step.Outcome == protocol.OutcomeOK && step.Definitions != nil {
		step.Ending = cmp.Or(step.Ending, &protocol.Ending{})
		step.Ending.Definitions = step.Definitions
	}
	if step.Header != nil {
		step.Conventions = c.Sandbox.Fetched.ConventionsOf(step.Step, c.Sources())
	}
	if release.OtherCurrency {
		step.Conventions.Currency = ""
	}
	if isReplayed(c, step) {
		step.Differs = c.Turn.Progress.Note(step.Step)
	}
	if err := c.MoveStep(step, from); err != nil {
		return err
	}

	c.EndedSteps++
	if release.FromData {
		c.ReleasedBytes += int64(len(step.Receipt.String()))
	}
	if step.Rows != nil {
		c.RowsFetched += *step.Rows
	}
	switch private := privateOf(c.Investigation); {
	case replay.Binds(step.Step):
		c.Sandbox.Private = private.AfterDataset(release.Private)
	case step.Tool == protocol.ToolRunJS && step.StartedAt != nil:
		c.Sandbox.Private = private.AfterSnippet(step.Args.Code)
		if release.OtherCurrency {
			c.Sandbox.Fetched.DoubtCurrency()
		}
	}
	c.Sandbox.Fetched.Note(step.Step)
	trackSandbox(&c.Sandbox, step.Step)
	return c.Audit(auditRecord(c, store.AuditStepEnd, step))
}

// interruptRunning ends a step whose request has gone. It may have run, so it is never run again.
func interruptRunning(c *store.Change) error {
	if c.EndedSteps == c.Steps {
		return nil
	}
	step, err := c.Step(c.EndedSteps + 1)
	if err != nil || step.State != protocol.StepRunning {
		return err
	}
	if c.Turn.Replaying {
		return recordEnd(c, step, interrupted(c, step))
	}
	return endOpenSteps(c, interrupted)
}

func interrupted(c *store.Change, step store.Step) gate.Release {
	if step.Outcome = protocol.OutcomeInterrupted; replay.ClearsSandbox(step.Step) {
		return GateFor(c.Investigation, step).Stopped(c.Sandbox.Datasets)
	}
	return GateFor(c.Investigation, step).Interrupted()
}

// StopTurn ends an unfinished turn, with a result for each of its steps.
func StopTurn(c *store.Change) error {
	if c.Status == protocol.StatusIdle {
		return nil
	}
	if err := endOpenSteps(c, interrupted); err != nil {
		return err
	}
	c.Status, c.Turn = protocol.StatusIdle, store.Turn{}
	c.Lease = store.Lease{Epoch: c.Lease.Epoch + 1}
	return c.Append(note(protocol.EntryStopped, "This turn was stopped before it finished."))
}

func note(kind protocol.EntryKind, text string) store.Entry {
	return store.Entry{Entry: protocol.Entry{Kind: kind, Text: text}}
}

func auditRecord(c *store.Change, event store.AuditEvent, step store.Step) store.AuditRecord {
	var source protocol.Source
	if step.Tool.Declaration().Runs == protocol.OnConnector {
		source, _ = c.Sources().Named(step.Args.Environment)
	}
	sql, params := cmp.Or(step.Statement, step.Args.SQL), period.Bound(step.Args).Params
	if step.Plan.Totals != "" {
		sql += ";\n" + step.Plan.Totals
	}
	if step.Tool == protocol.ToolMeasure || step.Args.Where != nil {
		params = map[string]string{}
		for name, value := range metric.Params(step.Args) {
			params[name] = fmt.Sprint(value)
		}
	}
	subject := cmp.Or(step.Args.Dataset, strings.Join(protocol.DescribeTable.Read(step.Args).Names(), ", "), step.Args.Search)
	if step.Tool.ReadsCode() {
		subject = step.Tool.Title(step.Args)
	}
	return store.AuditRecord{
		Environment: source.Environment, Key: source.Key,
		Event: event, Step: step.ID, Tool: step.Tool, Outcome: step.Outcome,
		SQL: sql, Params: params, Rows: step.Rows, Subject: subject,
		CodeLength: utf8.RuneCountInString(step.Args.Code), CodeOpening: opening(step.Args.Code, codeOpeningLength),
		Released: step.Receipt.String(), ReleasedBytes: len(step.Receipt.String()), Held: event == store.AuditStepEnd,
	}
}

func opening(text string, characters int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), characters)])
}
