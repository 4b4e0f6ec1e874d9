package database

import "context"

// Options are what every engine's Open takes.
type Options struct {
	// Slots may be shared by many databases. With none, the database gets DefaultSlots of its own.
	Slots *Slots
}

// DefaultSlots is few enough that Reckon cannot swamp a production server.
const DefaultSlots = 4

// Slots limits how many queries run at once. Waiters are served in order.
type Slots struct{ taken chan struct{} }

// NewSlots allows n queries at once.
func NewSlots(n int) *Slots { return &Slots{taken: make(chan struct{}, n)} }

// Acquire waits for a slot, which the caller must Release.
func (s *Slots) Acquire(ctx context.Context) error {
	select {
	case s.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release frees a slot.
func (s *Slots) Release() { <-s.taken }
