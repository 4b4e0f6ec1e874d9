package environment

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/slots"
)

const (
	// maxWait is how long a resolver waits for a process, and how long a query waits for a slot beyond the time that one query may hold it.
	maxWait = 30 * time.Second
	// tenantShare times limits.queries is the most that run at once on all of a catalog's tenants.
	tenantShare = 4
)

// boards outlive a reload, so that the queries of the old configuration and the new count together.
type boards struct {
	// databases are known by address, however many keys and environments lead to one.
	databases, catalogs slots.Board
}

// turns decide when a query may start.
type turns struct {
	*boards
	width    int
	patience time.Duration
}

// run calls work when there is room for it. The catalog is the environment whose tenant the target is, if any.
// A query queues for its database first, so a busy tenant holds up nobody else.
func (t turns) run(ctx context.Context, target dsn.Target, catalog string, work func() error) error {
	caller, waited := database.CallerOf(ctx), false
	waits := func() {
		if !waited && caller.Waiting != nil {
			waited = true
			caller.Waiting(true)
		}
	}
	waiting, cancel := context.WithTimeout(ctx, t.patience)
	defer cancel()
	address := target.Address() + "/" + target.Database + target.Path
	if target.Bastion != nil {
		address += " from " + target.Bastion.Address // Each has a localhost of its own.
	}
	free, err := t.databases.Take(waiting, address, t.width, caller.User, waits)
	if err != nil {
		return t.busy(ctx, "this database")
	}
	defer free()
	if catalog != "" {
		free, err := t.catalogs.Take(waiting, catalog, tenantShare*t.width, caller.User, waits)
		if err != nil {
			return t.busy(ctx, "this environment's tenants")
		}
		defer free()
	}
	if waited {
		caller.Waiting(false)
	}
	return work()
}

func (t turns) busy(ctx context.Context, what string) error {
	return cmp.Or[error](ctx.Err(), &database.Error{Fault: database.FaultBusy, Message: fmt.Sprintf(
		"Reckon's other queries kept %s busy for %s, so this one never started. Try again when one has finished.", what, t.patience)})
}

// shared is for work that whoever asks meanwhile will wait for: it is no one user's, and outlasts the first to ask.
func shared(ctx context.Context) context.Context {
	return database.For(context.WithoutCancel(ctx), database.Caller{})
}
