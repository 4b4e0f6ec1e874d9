package investigation

import (
	"context"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Caller is a request that moves a turn along.
type Caller struct {
	Identity      access.Identity
	Investigation string
	// Emit receives the turn's events, each once it is stored. If the first
	// Change is refused it is never called.
	Emit func(protocol.Event)
}

// turn is one request's share of a turn. It alternates between a transaction,
// which records what just happened and decides what is next, and that work.
type turn struct {
	*Service
	who    access.Identity
	id     string
	emit   func(protocol.Event)
	driver protocol.Driver
	epoch  int64
	// state is the investigation as of the last transaction.
	state store.Investigation
	// missed is what an earlier try at this request stored, to be sent again.
	missed []protocol.Event
}

// A record stores the outcome of some work.
type record func(*store.Change) error

// A move is what follows a transaction: more work here, or the stream's last event.
type move struct {
	work func(context.Context) record
	last protocol.Event
}

func (s *Service) newTurn(caller Caller, driver protocol.Driver) (*turn, error) {
	if err := protocol.CheckName("driver.id", driver.ID); err != nil {
		return nil, err
	}
	if len(driver.Sandbox) > protocol.MaxTitleLength {
		return nil, protocol.Problemf(protocol.ProblemInvalid, "driver.sandbox can have at most %d bytes.", protocol.MaxTitleLength)
	}
	return &turn{Service: s, who: caller.Identity, id: caller.Investigation, emit: caller.Emit, driver: driver}, nil
}

// hasBrowser is false for `reckon ask`.
func (t *turn) hasBrowser() bool { return t.driver.Sandbox != "" }

// claim is a request's first transaction, which takes the lease.
func (t *turn) claim(ctx context.Context, apply func(*store.Change) error) (*store.Change, error) {
	return t.Change(ctx, t.who, t.id, func(c *store.Change) error {
		if err := t.checkConfigured(c); err != nil {
			return err
		}
		if err := t.takeLease(c); err != nil {
			return err
		}
		t.takeUpSources(c)
		return apply(c)
	})
}

// drive records the request, then works until the turn ends or needs the browser.
func (t *turn) drive(ctx context.Context, request record) error {
	next, err := t.advance(ctx, t.claim, request)
	if err != nil {
		return err
	}
	keeper := *t // A copy, since a reload changes the turn's service.
	ctx, stop := keeper.keepLease(ctx)
	defer stop()
	for next.work != nil {
		outcome := next.work(ctx)
		if err = context.Cause(ctx); err == nil {
			next, err = t.advance(ctx, t.underLease, outcome)
		}
		if err != nil {
			t.abandon(ctx)
			return err
		}
	}
	t.emit(next.last)
	return nil
}

type transaction func(context.Context, func(*store.Change) error) (*store.Change, error)

func (t *turn) advance(ctx context.Context, transact transaction, outcome record) (next move, _ error) {
	reloaded := t.follow()
	change, err := transact(ctx, func(c *store.Change) (err error) {
		if err = outcome(c); err != nil {
			return err
		}
		if reloaded {
			if err = t.endIfOutdated(c); err != nil {
				return err
			}
		}
		next, err = t.plan(c)
		return err
	})
	if err != nil {
		return move{}, err
	}
	t.committed(change)
	for _, event := range append(t.missed, change.Written...) {
		t.emit(event)
	}
	t.missed = nil
	t.emit(protocol.Event{Investigation: &change.Investigation.Investigation})
	return next, nil
}

// committed takes note of a transaction that has been stored.
func (t *turn) committed(change *store.Change) {
	for _, event := range change.Written {
		if step := event.Step; step != nil && step.StartedAt != nil && step.EndedAt != nil {
			t.Metrics.Step(string(step.Tool), string(step.Outcome), step.EndedAt.Sub(*step.StartedAt))
		}
	}
	t.state = change.Investigation
}

func (t *turn) plan(c *store.Change) (move, error) {
	c.Turn.InBrowser = ""
	for c.EndedSteps < c.Steps {
		step, err := c.Step(c.EndedSteps + 1)
		if err != nil {
			return move{}, err
		}
		if step.Fresh {
			c.Sandbox.Empty()
			c.Turn.Progress = replay.Progress{}
		}
		release := t.withoutRunning(c, step)
		switch {
		case release != nil:
			err = endStep(c, step, *release)
		case step.Tool == protocol.ToolAnswer:
			err = takeAnswer(c, step)
		default:
			return t.planStep(c, step)
		}
		if err != nil {
			return move{}, err
		}
	}
	switch {
	case !c.Turn.WantsReply:
		return rest(c, protocol.StatusIdle), nil
	case stepsAsked(c) > t.Config.Limits.Steps:
		err := fail(c, protocol.Problemf(protocol.ProblemStepLimit,
			"The agent used this turn's %d steps without answering. Tell it to carry on, or ask a narrower question.", t.Config.Limits.Steps))
		return rest(c, protocol.StatusIdle), err
	case c.ReleasedBytes > c.Budget:
		// The receipt that went over is stored, but is not sent until the user grants more.
		return rest(c, protocol.StatusPaused), nil
	}
	return t.planReply(c)
}

func (t *turn) planStep(c *store.Change, step store.Step) (move, error) {
	c.Status = protocol.StatusWorking
	// A dataset's query starts when the browser asks for its rows.
	streamsRows := step.Tool.Queries() && replay.Binds(step.Step) && t.hasBrowser()
	if !streamsRows {
		if err := startStep(c, &step); err != nil {
			return move{}, err
		}
	}
	if !streamsRows && step.Tool.Declaration().Runs == protocol.OnConnector {
		return move{work: func(ctx context.Context) record { return t.runHere(ctx, step) }}, nil
	}
	c.Turn.InBrowser = step.ID
	timeout := t.Config.Limits.RunJS
	if step.Tool == protocol.ToolReadFile {
		timeout = fileWait
	}
	c.Lease.Expires = time.Now().Add(leaseTime + timeout)
	step.Args = period.Bound(step.Args)
	return move{last: protocol.Event{Run: &protocol.Run{
		Step:      step.Step,
		Fresh:     c.Sandbox.IsEmpty(),
		Sealed:    GateFor(c.Investigation, step).Privacy == protocol.PrivacySealed,
		TimeoutMS: timeout.Milliseconds(),
		Timezone:  step.Conventions.Timezone,
	}}}, nil
}

func rest(c *store.Change, status protocol.Status) move {
	c.Status = status
	return move{last: protocol.Event{End: status}}
}

func fail(c *store.Change, problem *protocol.Problem) error {
	c.Turn.WantsReply = false
	failure := note(protocol.EntryFailure, problem.Message)
	failure.Code = problem.Code
	return c.Append(failure)
}
