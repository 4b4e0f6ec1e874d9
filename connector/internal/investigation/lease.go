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
	// leasePoll is how soon a Stop that reached another replica takes effect here.
	leasePoll = 500 * time.Millisecond
	// cleanUpTime bounds what is written after a request has been cancelled.
	cleanUpTime = 5 * time.Second
)

var (
	errBusy      = protocol.Problemf(protocol.ProblemBusy, "Another window is working on this investigation. Wait for it, or press Stop.")
	errLeaseLost = protocol.Problemf(protocol.ProblemBusy, "This turn was stopped, or taken over by another window.")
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

// underLease is a change that happens only if this request still holds the lease.
func (t *turn) underLease(ctx context.Context, apply func(*store.Change) error) (*store.Change, error) {
	return t.change(ctx, t.who, t.id, func(c *store.Change) error {
		if c.Lease.Epoch != t.epoch {
			return errLeaseLost
		}
		c.Lease.Expires = time.Now().Add(leaseTime)
		return apply(c)
	})
}

// keepLease renews the lease until stop is called. The context ends if it is lost.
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
				if !t.holdsLease(ctx) {
					cancel(errLeaseLost)
				}
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		<-done
	}
}

// holdsLease gives a failing store the benefit of the doubt: the turn's next write will tell.
func (t *turn) holdsLease(ctx context.Context) bool {
	investigation, err := t.Store.Investigation(ctx, t.id)
	if err != nil {
		return !errors.Is(err, store.ErrNotFound)
	}
	if investigation.Lease.Epoch == t.epoch && time.Until(investigation.Lease.Expires) < leaseTime*2/3 {
		_, _ = t.underLease(ctx, func(*store.Change) error { return nil })
	}
	return investigation.Lease.Epoch == t.epoch
}

// abandon lets go of a turn that this request cannot finish, leaving it as a
// crash would: a retry resumes it, and anything else ends it.
func (t *turn) abandon(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	_, _ = t.underLease(ctx, func(c *store.Change) error {
		c.Lease.Expires = time.Time{}
		return interruptRunning(c)
	})
}
