package replay

import (
	"cmp"
	"fmt"
	"strings"

	"reckon/protocol"
)

const maxNamedColumns = 8

// Progress is how a replay has gone since its sandbox was last empty.
type Progress struct {
	// Diverged is the ID of the step from which on the sandbox is not as it was. Nothing may read it.
	Diverged string `json:"diverged,omitempty"`
	// Unbound is set once a query has failed that did not before.
	Unbound bool `json:"unbound,omitempty"`
}

// Note takes in a step that has ended, and says how it left the sandbox unlike before, if it did.
func (p *Progress) Note(step protocol.Step) (differs string) {
	expected, ending := *cmp.Or(step.Expected, &protocol.Ending{}), *cmp.Or(step.Ending, &protocol.Ending{})
	succeeded := step.Outcome == protocol.OutcomeOK
	switch {
	case ClearsSandbox(step):
		differs = "It took the sandbox's datasets with it."
	case step.StartedAt == nil || !changesSandbox(step):
		return ""
	case Binds(step) && !succeeded:
		// Whatever reads the name will fail by itself.
		p.Unbound = true
		return "Its dataset is missing."
	case Binds(step):
		differs = lostColumns(expected.Columns, ending.Columns)
	case succeeded && expected.Failed:
		differs = "It failed part way before, and runs to its end now."
	case succeeded:
	case !expected.Failed:
		differs = "It was expected to succeed."
	case p.Unbound || expected.Thrown != "" && (expected.Thrown != ending.Thrown || expected.Line != ending.Line):
		// Only the class and line are stored, since a message may quote a cell. Two failures that share both pass for one.
		differs = "It failed before too, but may have got to another point."
	}
	if differs != "" {
		p.Diverged = cmp.Or(p.Diverged, step.ID)
	}
	return differs
}

// lostColumns matters because JavaScript reads a missing column as undefined, and carries on.
func lostColumns(before, now []string) string {
	present := make(map[string]bool, len(now))
	for _, name := range now {
		present[name] = true
	}
	var lost []string
	for _, name := range before {
		if !present[name] {
			lost = append(lost, name)
		}
	}
	if more := len(lost) - maxNamedColumns; more > 0 {
		lost = append(lost[:maxNamedColumns], fmt.Sprintf("and %d more", more))
	}
	if len(lost) == 0 {
		return ""
	}
	return "Its rows no longer have " + strings.Join(lost, ", ") + "."
}
