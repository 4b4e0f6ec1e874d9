package investigation

import (
	"context"
	"encoding/json"
	"errors"

	"reckon/connector/internal/database"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// stepRun is a step that the connector runs, with what it needs for that.
type stepRun struct {
	*turn
	step   store.Step
	source protocol.Source
	// db is, for a query of every tenant, all of them. The source's key is then that of the one whose tables stand for theirs.
	db database.Database
	// tenants are those that such a query runs on.
	tenants *protocol.StepTenants
	gate    gate.Gate
	// dataset takes a query's rows, if a browser is waiting for them.
	dataset *rowStream
	// local is the result before the gate, if the user should see more than the agent.
	local *protocol.Local
	// following are the steps that this one adds to its reply.
	following []store.Step
	// groups are those that were pressed, for the rows behind a figure.
	groups []map[string]json.RawMessage
}

// A runner's error is the database's.
type runner func(context.Context, *stepRun) (gate.Release, error)

// runners is filled at start-up, by each tool's own file.
var runners = map[protocol.Tool]runner{}

func runs[A protocol.Arguments](tool protocol.Declared[A], run func(context.Context, *stepRun, A) (gate.Release, error)) {
	runners[tool.Name] = func(ctx context.Context, r *stepRun) (gate.Release, error) {
		return run(ctx, r, tool.Read(r.step.Args))
	}
}

// runHere runs a step that needs no browser.
func (t *turn) runHere(ctx context.Context, step store.Step) record {
	r := t.newRun(step, nil)
	release, local := r.run(ctx)
	if local != nil && ctx.Err() == nil {
		t.emit(protocol.Event{Local: local})
	}
	return func(c *store.Change) error {
		if err := endStep(c, step, release); err != nil {
			return err
		}
		return t.addReportSteps(c, step.Entry, r.following)
	}
}

func (t *turn) newRun(step store.Step, dataset *rowStream) *stepRun {
	return &stepRun{turn: t, step: step, gate: GateFor(t.state, step), dataset: dataset}
}

func (r *stepRun) run(ctx context.Context) (release gate.Release, _ *protocol.Local) {
	t, step := r.turn, r.step
	var err error
	if r.source, err = sourceNamed(t.state, step.Args.Environment); err != nil {
		return r.gate.Invalid(err.Error()), nil
	}
	if err = r.openSource(ctx); err == nil {
		release, err = runners[step.Tool](database.For(ctx, r.caller()), r)
	}
	if err != nil {
		release, r.local = r.gate.DatabaseError(err), &protocol.Local{Step: step.ID, Error: err.Error()}
	}
	if failure, ok := errors.AsType[*database.Error](err); ok {
		// Only the kind is logged, since a server's message can quote a cell.
		t.Log.Info("a step failed", "investigation", t.id, "step", step.ID, "fault", failure.Fault, "code", failure.Code)
		if failed := failure.Tenants; failed != nil {
			if r.local.Error = failed.Account; len(failed.Keys) < failed.Asked {
				r.tenants.Failed = failed.Keys
			}
		}
	}
	if release.Tenants = r.tenants; step.Tool.Declaration().Yields == protocol.YieldsSchema {
		release.Receipt = r.gate.Private.WithoutKeys(release.Receipt, r.source.Key)
	}
	return release, r.local
}

// withoutRunning is the result of a step that must not run, or nil for one that may.
func (t *turn) withoutRunning(c *store.Change, step store.Step) *gate.Release {
	g := GateFor(c.Investigation, step)
	_, noSource := sourceNamed(c.Investigation, step.Args.Environment)
	switch {
	case replay.Fetches(step.Tool) && step.Expected != nil && step.Expected.Failed:
		return new(g.NotRepeated())
	case step.Invalid != "":
		return new(g.Invalid(step.Invalid))
	case noSource != nil:
		return new(g.Invalid(noSource.Error()))
	case !t.driver.CanRun(step.Tool) && !t.hasBrowser():
		return new(g.Invalid(string(step.Tool) + " needs the browser, and this turn has none. Compute in SQL instead."))
	case !t.driver.CanRun(step.Tool):
		return new(g.Invalid(string(step.Tool) + " is not among the tools that this driver can run."))
	case c.Turn.Progress.Diverged != "" && replay.ReadsSandbox(step.Step):
		return new(g.Diverged(c.Turn.Progress.Diverged))
	}
	return nil
}
