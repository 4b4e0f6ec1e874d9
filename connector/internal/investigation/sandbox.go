package investigation

import (
	"slices"

	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const lostOutside = "The sandbox is a new one: the last went unused for too long, was on another server, or gave way to the user's panel. "

// trackSandbox follows what a step that has ended did to the browser's sandbox.
func trackSandbox(sandbox *store.Sandbox, step protocol.Step) {
	switch {
	case replay.ClearsSandbox(step):
		sandbox.Empty()
	case replay.Binds(step):
		sandbox.Datasets = slices.DeleteFunc(sandbox.Datasets, func(name string) bool { return name == step.Args.Dataset })
		if step.Outcome == protocol.OutcomeOK {
			sandbox.Datasets = append(sandbox.Datasets, step.Args.Dataset)
		}
	case step.Tool == protocol.ToolRunJS && step.StartedAt != nil:
		sandbox.RanCode = true
	}
}

// noticeSandbox tells the agent if the sandbox is not the one that it last used.
func noticeSandbox(c *store.Change, generation string) error {
	before := c.Sandbox
	if before.Generation == generation {
		return nil
	}
	c.Sandbox = store.Sandbox{Generation: generation}
	if before.IsEmpty() {
		return nil
	}
	if c.Turn.Replaying && c.EndedSteps < c.Steps {
		c.Turn.Progress.Diverged = c.StepID(c.EndedSteps)
	}
	if c.Client != "" {
		c.Outside.Notices = []string{lostOutside + gate.StateLost(before.Datasets)}
	}
	notice := note(protocol.EntryNotice, "The panel was reopened or its sandbox restarted. "+gate.StateLost(before.Datasets))
	notice.AfterSteps = c.EndedSteps
	return c.Append(notice)
}
