package investigation

import (
	"cmp"
	"context"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// This is all that package outside needs, to ask for steps with no turn of our own agent to lead them.

// ErrWorking refuses to queue steps while others are running.
var ErrWorking = protocol.Problemf(protocol.ProblemBusy,
	"Another call, or the user's panel, is still working on this investigation. Try again when it has finished.")

// Admit checks that an investigation can take new steps now, and ends any turn that its driver has left.
func (s *Service) Admit(c *store.Change) error {
	if c.Status == protocol.StatusWorking && !abandoned(c.Investigation) {
		return ErrWorking
	}
	return cmp.Or(s.checkConfigured(c), s.checkExposed(c.Investigation), stopIfAbandoned(c))
}

// Queue appends steps, and leaves the lease to whoever will run them.
func (s *Service) Queue(c *store.Change, entry store.Entry, steps ...store.Step) error {
	if err := s.declare(c, steps); err != nil {
		return err
	}
	if len(steps) > 0 {
		c.Title = cmp.Or(c.Title, steps[0].Title)
	}
	c.Status, c.Lease = protocol.StatusWorking, store.Lease{Epoch: c.Lease.Epoch + 1, Expires: time.Now().Add(leaseTime)}
	return c.Append(entry, steps...)
}

// RunQueued runs them with no browser, unless the investigation has moved on from this count of entries.
func (s *Service) RunQueued(ctx context.Context, who access.Identity, id string, entries int) error {
	t := &turn{Service: s, who: who, id: id, emit: func(protocol.Event) {}, driver: protocol.Driver{ID: store.NewID()}}
	return t.drive(ctx, func(c *store.Change) error {
		if c.Entries != entries {
			return ErrLeaseLost
		}
		return nil
	})
}

// SettingFor is what an agent is told before it has an investigation, and so has no schema.
func (s *Service) SettingFor(ctx context.Context, who access.Identity, driver protocol.Driver, sources protocol.Sources) (protocol.Setting, error) {
	t := &turn{Service: s, who: who, driver: driver}
	t.state.SetSources(sources)
	t.state.Privacy = s.strictest(sources)
	t.state.Columns.Code = sources.Names()
	return t.setting(ctx)
}

// FirstSchema reads the schema for an investigation that has had none, and returns the change that stores it. Otherwise that is nil.
func (s *Service) FirstSchema(ctx context.Context, who access.Identity, id string) (func(*store.Change) error, error) {
	investigation, err := s.Reach(ctx, who, id)
	if err != nil || investigation.Schema.String() != "" {
		return nil, err
	}
	return (&turn{Service: s, who: who, id: id, state: investigation}).readSchema(ctx), nil
}
