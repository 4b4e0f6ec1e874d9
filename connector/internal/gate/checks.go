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
		if len(*list) < maxChecks && !slices.Contains(*list, check.QueryCheck) {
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
