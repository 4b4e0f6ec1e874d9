package store

import (
	"context"
	"time"
)

// Outside is what is kept between the calls of an outside agent.
type Outside struct {
	// FirstBudget is the budget before any grant.
	FirstBudget int64 `json:"first_budget"`
	// Owed numbers the steps that it asked for, and whose receipts it has not been given.
	Owed []int `json:"owed,omitempty"`
	// Briefed is a digest of the last briefing that it was given.
	Briefed string `json:"briefed,omitempty"`
	// Notices tell of sandboxes that were lost since its last result.
	Notices []string `json:"notices,omitempty"`
}

// UpdatedSince reads those in a user's history that have had an entry since a time, newest first.
func (s *Store) UpdatedSince(ctx context.Context, owner string, since time.Time) ([]Investigation, error) {
	var bodies []jsonColumn[Investigation]
	err := s.read(ctx).list(&bodies,
		`SELECT body FROM investigations WHERE owner = ? AND hidden = false AND updated_at >= ? ORDER BY updated_at DESC`, owner, since.UnixMicro())
	return unwrap(bodies), err
}
