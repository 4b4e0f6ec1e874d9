package investigation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const maxListedReferences = 10

// brokenReferences asks the agent to mend an answer, or is empty if it needs no mending.
func brokenReferences(answer string, steps []store.Step) string {
	byID := make(map[string]store.Step, len(steps))
	for _, step := range steps {
		byID[step.ID] = step
		if step.AfterEdit && step.Outcome == protocol.OutcomeOK {
			byID[step.Recomputes] = step
		}
	}
	var faults []string
	for _, cited := range reference.Find(answer) {
		if err := checkReference(cited, byID[cited.Step]); err != nil && len(faults) < maxListedReferences {
			faults = append(faults, fmt.Sprintf("- %s: %v", cited.Text, err))
		}
	}
	if len(faults) == 0 {
		return ""
	}
	return "These references do not resolve:\n" + strings.Join(faults, "\n") +
		"\nThe user will not see that answer. Write it again in full, after more steps if you need them."
}

// checkReference reads only released values. A path into a withheld one is let
// through, because saying whether it exists would tell the agent about the data.
func checkReference(cited reference.Reference, step store.Step) error {
	switch {
	case cited.Err != nil:
		return cited.Err
	case step.ID == "":
		return errors.New("there is no such step")
	case step.Outcome != protocol.OutcomeOK:
		return errors.New("that step did not succeed")
	case replay.Draws(step.Tool):
		if len(cited.Path) > 0 || cited.Format != "" {
			return fmt.Errorf("a table or chart has no values to cite; place it with {{%s}} on a line of its own", cited.Step)
		}
		return nil
	case step.Tool.Declaration().Yields != protocol.YieldsValue:
		return errors.New("a look-up has no value to cite")
	case step.Withheld && (len(step.WithheldKeys) == 0 || len(cited.Path) == 0 || slices.Contains(step.WithheldKeys, fmt.Sprint(cited.Path[0]))):
		return nil
	case step.Value == nil:
		return fmt.Errorf("its keys are %s", strings.Join(step.WithheldKeys, ", "))
	}
	_, err := cited.Resolve(step.Value)
	return err
}
