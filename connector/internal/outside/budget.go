package outside

import (
	"cmp"
	"context"
	"slices"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// An outside agent starts its own investigations, so a budget for each would bound nothing.
// Those that a user's outside agents have used within budgetWindow draw on one.
const (
	budgetWindow = time.Hour
	// MaxInvestigations bounds those.
	MaxInvestigations = 300
)

func (s Service) recent(ctx context.Context, who access.Identity) ([]store.Investigation, error) {
	recent, err := s.Store.UpdatedSince(ctx, who.User, time.Now().Add(-budgetWindow))
	return slices.DeleteFunc(recent, func(i store.Investigation) bool { return i.Client == "" }), err
}

// spentBeside is what the others have released beyond their grants.
func spentBeside(recent []store.Investigation, id string) (spent int64) {
	for _, other := range recent {
		if other.ID != id {
			spent += other.ReleasedBytes - (other.Budget - other.Outside.FirstBudget)
		}
	}
	return max(spent, 0)
}

func (s Service) spentElsewhere(ctx context.Context, who access.Identity, id string) (int64, error) {
	recent, err := s.recent(ctx, who)
	return spentBeside(recent, id), err
}

func budgetLeft(spender store.Investigation, elsewhere int64) int64 {
	return spender.Budget - spender.ReleasedBytes - elsewhere
}

// pauseIfSpent says whether the budget is used up. The change must then be committed, and the call refused.
func pauseIfSpent(c *store.Change, elsewhere int64) bool {
	spent := budgetLeft(c.Investigation, elsewhere) < 0
	if spent && c.Status == protocol.StatusIdle {
		c.Status = protocol.StatusPaused
	}
	return spent
}

// errSpent gives no sizes, since that of a held receipt tells of its data.
func errSpent(spender store.Investigation) error {
	return protocol.Problemf(protocol.ProblemForbidden,
		"The release budget is used up, so calls are refused. Ask the user to open %q in the History of Reckon's side panel, and press Allow more. "+
			"Any result that is being held comes with your next call on investigation %s.", cmp.Or(spender.Title, "Untitled"), spender.ID)
}

// mayBegin sends an agent that has no budget left back to where the user can allow more.
func (s Service) mayBegin(ctx context.Context, o Agent) error {
	recent, err := s.recent(ctx, o.Identity)
	if len(recent) >= MaxInvestigations {
		return protocol.Problemf(protocol.ProblemRateLimited,
			"A user's outside agents may work on %d investigations in an hour. Pass an earlier result's investigation, or wait.", MaxInvestigations)
	}
	for _, earlier := range recent {
		reaches := s.Covers(o.Identity.Grant, earlier) && o.MayUse(earlier.Sources())
		if earlier.Status == protocol.StatusPaused && reaches && spentBeside(recent, "") > s.Config.Limits.Release {
			return errSpent(earlier)
		}
	}
	return err
}
