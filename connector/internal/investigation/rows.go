package investigation

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Rows runs a dataset's query and streams it to out. The step stays running,
// with its summary set aside, until the browser confirms that the rows are bound.
func (s *Service) Rows(ctx context.Context, caller Caller, stepID string, request protocol.RowsRequest, out io.Writer) error {
	t, err := s.newTurn(caller, request.Driver)
	if err != nil {
		return err
	}
	var step store.Step
	started, err := t.claim(ctx, func(c *store.Change) (err error) {
		if step, err = findStep(c, stepID); err != nil {
			return err
		}
		if c.Turn.InBrowser != step.ID || step.State != protocol.StepPending {
			return protocol.Problemf(protocol.ProblemBusy, "Step %s is not waiting for its rows, and a step never runs twice. Run the query as a new step.", step.ID)
		}
		return startStep(c, &step)
	})
	if err != nil {
		return err
	}
	t.committed(started)

	ctx, stop := t.keepLease(ctx)
	defer stop()
	stream := &rowStream{out: out}
	run := t.newRun(step, stream)
	run.groups = request.Groups
	release, local := run.run(ctx)
	if stream.broken || ctx.Err() != nil {
		t.abandon(ctx)
		return stream.cutShort(step, context.Cause(ctx))
	}
	trailer := protocol.RowsTrailer{Local: local}
	ended, err := t.underLease(ctx, func(c *store.Change) error {
		if release.Outcome != protocol.OutcomeOK {
			return endStep(c, step, release)
		}
		step.Summary = &release
		return c.MoveStep(step, protocol.StepRunning)
	})
	if err != nil {
		t.abandon(ctx)
		return stream.cutShort(step, err)
	}
	t.committed(ended)
	if release.Outcome == protocol.OutcomeOK {
		trailer.Complete, trailer.Rows, trailer.Revive = true, *release.Rows, stream.revive
	}
	return json.NewEncoder(out).Encode(trailer)
}

// rowStream passes each line straight on, so a slow browser slows the query.
type rowStream struct {
	out    io.Writer
	broken bool
	// begun is set once the header has gone, after which only rows may follow.
	begun  bool
	revive []protocol.Revival
}

// cutShort ends a stopped stream as a failed query's ends, so that the browser drops that one name.
func (r *rowStream) cutShort(step store.Step, cause error) error {
	if _, stopped := errors.AsType[*protocol.Problem](cause); !stopped {
		return cause
	}
	return json.NewEncoder(r.out).Encode(protocol.RowsTrailer{Local: &protocol.Local{Step: step.ID, Error: cause.Error()}})
}

func (r *rowStream) Columns(header protocol.RowsHeader) error {
	err := json.NewEncoder(r.out).Encode(header)
	r.broken, r.begun = err != nil, true
	return err
}

func (r *rowStream) Line(line []byte, _ int) error {
	_, err := r.out.Write(line)
	r.broken = err != nil
	return err
}
