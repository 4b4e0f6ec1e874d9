package investigation

import (
	"context"

	"reckon/connector/internal/gate"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Result ends a step that the browser ran, and drives the turn on.
func (s *Service) Result(ctx context.Context, caller Caller, stepID string, result protocol.StepResult) error {
	t, err := s.newTurn(caller, result.Driver)
	if err != nil {
		return err
	}
	if err := checkResult(result); err != nil {
		return err
	}
	return t.drive(ctx, func(c *store.Change) error {
		step, err := findStep(c, stepID)
		if err != nil {
			return err
		}
		if step.State == protocol.StepEnded {
			// Its query failed on the rows route, the turn was stopped, or this is a retry.
			if err := t.repeatFrom(c, step.Entry); err != nil {
				return err
			}
			return t.carryOn(c)
		}
		if c.Turn.InBrowser != step.ID {
			return protocol.Problemf(protocol.ProblemInvalid, "Step %s was not handed to the browser, so it takes no result.", step.ID)
		}

		if step.Tool == protocol.ToolReadFile && result.File != nil {
			recordReading(&step.Args, result.File)
		}
		release := t.release(c.Investigation, step, result)
		if result.Outcome == protocol.OutcomeKilled || result.Outcome == protocol.OutcomeCrashed {
			// The receipt tells of the loss, so no notice is needed.
			c.Sandbox.Empty()
		}
		if err := noticeSandbox(c, result.Driver.Sandbox); err != nil {
			return err
		}
		return endStep(c, step, release)
	})
}

func checkResult(result protocol.StepResult) error {
	switch result.Outcome {
	case protocol.OutcomeOK, protocol.OutcomeFailed, protocol.OutcomeKilled, protocol.OutcomeCrashed:
	default:
		return protocol.Problemf(protocol.ProblemInvalid, "A result's outcome must be ok, failed, killed or crashed.")
	}
	if snippet := result.Snippet; snippet != nil && max(len(snippet.Keys), len(snippet.Logs)) > protocol.MaxParts {
		return protocol.Problemf(protocol.ProblemTooLarge, "A result may list at most %d keys and as many log lines.", protocol.MaxParts)
	}
	return nil
}

func (t *turn) release(investigation store.Investigation, step store.Step, result protocol.StepResult) gate.Release {
	g, succeeded := GateFor(investigation, step), result.Outcome == protocol.OutcomeOK
	switch {
	case result.Outcome == protocol.OutcomeKilled:
		return g.Killed(t.Config.Limits.RunJS, investigation.Sandbox.Datasets)
	case result.Outcome == protocol.OutcomeCrashed:
		return g.Crashed(investigation.Sandbox.Datasets)
	case step.Tool.Declaration().Runs == protocol.InBrowser:
		return g.FromBrowser(step.Step, result)
	case succeeded && step.Summary != nil:
		return *step.Summary
	default:
		return g.Unbound()
	}
}
