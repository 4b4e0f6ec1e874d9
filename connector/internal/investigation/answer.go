package investigation

import (
	"fmt"
	"slices"

	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// takeAnswer ends the turn with an answer that the agent wrote before its steps had run, unless it should read their results first.
func takeAnswer(c *store.Change, step store.Step) error {
	entries, steps, err := c.Transcript()
	if err != nil {
		return err
	}
	g, own := GateFor(c.Investigation, step), slices.DeleteFunc(slices.Clone(steps), func(other store.Step) bool {
		return other.Entry != step.Entry || other.ID == step.ID
	})
	answer, faults := readAnswer(step.Args.Text, steps, c.Turn.StepsBefore)
	if !c.Turn.WantsReply || step.Number < c.Steps {
		faults = append(faults, "it must be the last call of a reply")
	}
	if typed := ownNumbers(step.Args.Text, protocol.Setting{Locale: c.Conventions.Locale}, entries, steps); len(typed) > 0 {
		faults = append(faults, "it cites no step for "+typed[0])
	}
	if faults = append(faults, doubtsOf(step.Args.Text, own)...); len(faults) > 0 {
		return recordEnd(c, step, g.NotAnswered(faults))
	}
	if err := recordEnd(c, step, g.Answered()); err != nil {
		return err
	}
	c.Turn.WantsReply = false
	return c.Append(answer)
}

// doubtsOf says why an answer that was written blind may not fit its reply's results. It goes only by what the agent may read of them.
func doubtsOf(answer string, steps []store.Step) (doubts []string) {
	cited := reference.Find(answer)
	for _, step := range steps {
		switch {
		case step.Tool != protocol.ToolMeasure && !replay.Draws(step.Tool):
			doubts = append(doubts, step.ID+" is not a measure, or a way of showing one")
		case len(step.Notes) > 0:
			doubts = append(doubts, step.ID+" has a warning")
		case step.Tool == protocol.ToolMeasure && *step.Rows == 0:
			doubts = append(doubts, step.ID+" has no rows")
		case step.Tool == protocol.ToolMeasure && *step.Rows > 1 && step.Measured.Per != nil && slices.ContainsFunc(cited, picksRowOf(step.ID)):
			doubts = append(doubts, fmt.Sprintf("%s is split by %s, so one row may not be the whole", step.ID, step.Measured.Per[0]))
		}
	}
	// A step's number is the agent's guess, and a wrong one could name an earlier step with the same columns.
	stray := func(r reference.Reference) bool {
		return !slices.ContainsFunc(steps, func(step store.Step) bool { return step.ID == r.Step })
	}
	if len(cited) == 0 || slices.ContainsFunc(cited, stray) {
		doubts = append(doubts, "it must cite this reply's steps, and no others")
	}
	return doubts
}

func picksRowOf(step string) func(reference.Reference) bool {
	return func(r reference.Reference) bool { return r.Step == step && len(r.Path) > 1 }
}
