package gate

import (
	"slices"

	"reckon/protocol"
)

// maxChecks bounds those of one query.
const maxChecks = 10

// Check is a suspicion of a query, and what came of it.
type Check struct {
	protocol.QueryCheck
	// FromData is set if only the rows could tell whether it holds.
	Holds, FromData bool
}

// checks parts those that hold into the agent's and the user's alone. A blind agent is told each suspicion that only the rows
// could settle, whichever way they did, since that follows from names and keys.
func (g Gate) checks(all []Check) (released, withheld, unsettled []protocol.QueryCheck) {
	add := func(list *[]protocol.QueryCheck, check Check) {
		isSaid := slices.ContainsFunc(*list, func(other protocol.QueryCheck) bool { return other.Text == check.Text })
		if len(*list) < maxChecks && !isSaid {
			*list = append(*list, check.QueryCheck)
		}
	}
	for _, check := range all {
		blind := check.FromData && g.sealed()
		if blind {
			add(&unsettled, check)
		}
		if check.Holds && blind {
			add(&withheld, check)
		} else if check.Holds {
			add(&released, check)
		}
	}
	return released, withheld, unsettled
}

// withoutColumns leaves out what only a curator needs.
func withoutColumns(checks []protocol.QueryCheck) []protocol.QueryCheck {
	checks = slices.Clone(checks)
	for i := range checks {
		checks[i].Column = ""
	}
	return checks
}
