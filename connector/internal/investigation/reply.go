package investigation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func (t *turn) planReply(c *store.Change) (move, error) {
	if t.Agent == nil {
		return rest(c, protocol.StatusIdle), fail(c, errNoModel)
	}
	err := cmp.Or(t.checkExposed(c.Investigation), t.checkTokens(c))
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		return rest(c, protocol.StatusIdle), fail(c, problem)
	} else if err != nil {
		return move{}, err
	}
	c.Status = protocol.StatusWorking
	if !c.Turn.HasSchema {
		return move{work: t.readSchema}, nil
	}
	return move{work: t.askAgent}, nil
}

func (t *turn) askAgent(ctx context.Context) record {
	setting, err := t.setting(ctx)
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		return func(c *store.Change) error { return fail(c, problem) }
	} else if err != nil {
		return func(*store.Change) error { return err }
	}
	setting.Drafting = t.state.Drafting
	if setting.HasReports, err = t.hasReports(ctx); err != nil {
		return func(*store.Change) error { return err }
	}
	entries, steps, err := t.Store.Transcript(ctx, t.id)
	if err != nil {
		return func(*store.Change) error { return err }
	}

	began := time.Now()
	request := protocol.AgentRequest{Setting: setting, Transcript: transcript(entries, steps)}
	reply, unrecorded, err := t.witnessedReply(ctx, request, func(delta protocol.Delta) {
		t.emit(protocol.Event{Text: delta.Text, Restart: delta.Restart, Wait: delta.Wait})
	})
	var problem *protocol.Problem
	switch {
	case unrecorded != nil:
		return func(*store.Change) error { return unrecorded }
	case errors.As(err, &problem):
		t.Metrics.ModelRequest(string(problem.Code), time.Since(began))
		t.Log.Warn("the model failed", "investigation", t.id, "code", problem.Code)
		return func(c *store.Change) error { return fail(c, problem) }
	case err != nil:
		return func(*store.Change) error { return err }
	}
	t.Metrics.ModelRequest("ok", time.Since(began))
	t.Metrics.ModelTokens(reply.Usage)
	var own []string
	if len(reply.Calls) == 0 {
		own = ownNumbers(reply.Text, setting, entries, steps)
	}
	return func(c *store.Change) error {
		if err := c.Audit(store.AuditRecord{Event: store.AuditReplied, Tokens: reply.Usage}); err != nil {
			return err
		}
		if loops(reply.Calls, entries) {
			return fail(c, errLooping)
		}
		return t.recordReply(c, reply, own, steps)
	}
}

func (t *turn) recordReply(c *store.Change, reply protocol.AgentReply, ownNumbers []string, earlier []store.Step) error {
	c.Turn.Progress = replay.Progress{}
	steps := make([]store.Step, len(reply.Calls))
	for i, call := range reply.Calls {
		steps[i] = StepFromCall(call)
		if stepsAsked(c)+i >= t.Config.Limits.Steps {
			steps[i].Invalid = fmt.Sprintf("Not run: a turn may have at most %d steps.", t.Config.Limits.Steps)
		}
		reply.Calls[i] = asKept(call, steps[i])
	}
	if err := t.declare(c, steps); err != nil {
		return err
	}
	refuseDoubtfulParams(earlier[min(c.Turn.StepsBefore, len(earlier)):], steps)
	answer, faults := readAnswer(reply.Text, earlier, c.Turn.StepsBefore)
	answer.OwnNumbers = ownNumbers
	if len(steps) > 0 {
		answer.PeriodStep = ""
	}
	answer.Calls, answer.Opaque = reply.Calls, reply.Opaque
	if reply.Usage != (protocol.Usage{}) { // some servers count nothing
		answer.Usage = &reply.Usage
	}
	if err := c.Append(answer, steps...); err != nil || len(steps) > 0 {
		return err
	}
	if correction := correctionOf(faults, ownNumbers); correction != "" && !c.Turn.Corrected {
		c.Turn.Corrected = true
		return c.Append(note(protocol.EntryCorrection, correction))
	}
	c.Turn.WantsReply = false
	return nil
}
