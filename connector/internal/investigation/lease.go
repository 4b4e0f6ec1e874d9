package investigation

import (
	"context"
	"errors"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// leaseTime is how long a turn whose driver has vanished keeps other windows out.
	leaseTime = 15 * time.Second
	// leasePoll is how soon a revocation, or a Stop that reached another replica, takes effect here.
	leasePoll = 500 * time.Millisecond
	// cleanUpTime bounds what is written after a request has been cancelled.
	cleanUpTime = 5 * time.Second
)

var (
	errBusy = protocol.Problemf(protocol.ProblemBusy, "Another window is working on this investigation. Wait for it, or press Stop.")
	// ErrLeaseLost is for a request that has been overtaken.
	ErrLeaseLost = protocol.Problemf(protocol.ProblemBusy, "This turn was stopped, or taken over by another window.")
	errNarrowed  = protocol.Problemf(protocol.ProblemForbidden, "This turn was ended, because you may no longer use this investigation. Ask whoever runs the connector.")
)

func abandoned(investigation store.Investigation) bool {
	return investigation.Status == protocol.StatusWorking && time.Now().After(investigation.Lease.Expires)
}

// takeLease shuts out any earlier request. A driver may always take over from
// itself: it knows that its earlier request has failed.
func (t *turn) takeLease(c *store.Change) error {
	held := c.Status == protocol.StatusWorking && c.Lease.Driver != "" && !abandoned(c.Investigation)
	if held && c.Lease.Driver != t.driver.ID {
		return errBusy
	}
	c.Lease = store.Lease{Driver: t.driver.ID, Epoch: c.Lease.Epoch + 1, Expires: time.Now().Add(leaseTime)}
	t.epoch = c.Lease.Epoch
	return nil
}

// underLease is a change that happens only if this request still holds the lease, and its user their access.
func (t *turn) underLease(ctx context.Context, apply func(*store.Change) error) (*store.Change, error) {
	who, err := t.who.Recheck(ctx)
	if err != nil {
		return nil, err
	}
	return t.asHolder(ctx, func(c *store.Change) error {
		if !t.Covers(who.Grant, c.Investigation) {
			return errNarrowed
		}
		return apply(c)
	})
}

func (t *turn) asHolder(ctx context.Context, apply func(*store.Change) error) (*store.Change, error) {
	return t.Change(ctx, t.who, t.id, func(c *store.Change) error {
		if c.Lease.Epoch != t.epoch {
			return ErrLeaseLost
		}
		c.Lease.Expires = time.Now().Add(leaseTime)
		return apply(c)
	})
}

// keepLease renews the lease until stop is called. The context ends if it is lost, or the user's access is.
func (t *turn) keepLease(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(leasePoll)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if problem := t.reasonToStop(ctx); problem != nil {
					cancel(problem)
				}
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		<-done
	}
}

// reasonToStop gives a failing store the benefit of the doubt: the turn's next write will tell.
func (t *turn) reasonToStop(ctx context.Context) *protocol.Problem {
	who, err := t.who.Recheck(ctx)
	if err != nil {
		problem, _ := errors.AsType[*protocol.Problem](err)
		return problem
	}
	investigation, err := t.Store.Investigation(ctx, t.id)
	switch {
	case err != nil && !errors.Is(err, store.ErrNotFound):
	case err != nil || investigation.Lease.Epoch != t.epoch:
		return ErrLeaseLost
	case investigation.Owner != who.User || !t.Covers(who.Grant, investigation):
		return errNarrowed
	case time.Until(investigation.Lease.Expires) < leaseTime*2/3:
		_, _ = t.asHolder(ctx, func(*store.Change) error { return nil })
	}
	return nil
}

// abandon lets go of a turn that this request cannot finish, leaving it as a
// crash would: a retry resumes it, and anything else ends it.
func (t *turn) abandon(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	_, _ = t.asHolder(ctx, func(c *store.Change) error {
		c.Lease.Expires = time.Time{}
		return interruptRunning(c)
	})
}
