package environment

import (
	"context"
	"errors"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
)

// routed is a database that finds its target at each use. That is cheap, since a
// database holds no connection of its own.
type routed struct {
	database.Language
	turns  turns
	spares *engine.Spares
	// catalog names the environment, if this is one of its tenants.
	catalog string
	find    func(context.Context) (Place, error)
	// forget makes the next find look again.
	forget func(stale dsn.Target)
}

// catalogDatabase takes none of the tenants' slots.
func (r *Registry) catalogDatabase(target dsn.Target) database.Database {
	return &routed{
		Language: engines.Open(target),
		turns:    r.turns,
		spares:   r.spares,
		find:     func(context.Context) (Place, error) { return Place{Target: target}, nil },
		forget:   func(dsn.Target) {},
	}
}

func (d *routed) Query(ctx context.Context, query database.Query, sink database.Sink) (*database.Result, error) {
	return use(ctx, d, func(db database.Database) (*database.Result, error) { return db.Query(ctx, query, sink) })
}

func (d *routed) FindTables(ctx context.Context, search string) (*database.Tables, error) {
	return use(ctx, d, func(db database.Database) (*database.Tables, error) { return db.FindTables(ctx, search) })
}

func (d *routed) DescribeTables(ctx context.Context, names []string) (*database.Described, error) {
	return use(ctx, d, func(db database.Database) (*database.Described, error) { return db.DescribeTables(ctx, names) })
}

func (d *routed) Schema(ctx context.Context, known *database.Schema) (*database.Schema, error) {
	return use(ctx, d, func(db database.Database) (*database.Schema, error) { return db.Schema(ctx, known) })
}

func (d *routed) WritePrivileges(ctx context.Context) ([]string, error) {
	return use(ctx, d, func(db database.Database) ([]string, error) { return db.WritePrivileges(ctx) })
}

func (d *routed) Survey(ctx context.Context) (*database.Survey, error) {
	return use(ctx, d, func(db database.Database) (*database.Survey, error) { return db.Survey(ctx) })
}

func (d *routed) Reach(ctx context.Context) (*database.Reach, error) {
	return use(ctx, d, func(db database.Database) (*database.Reach, error) { return db.Reach(ctx) })
}

func (d *routed) SchemasOf(ctx context.Context, tables []string) ([]string, error) {
	return use(ctx, d, func(db database.Database) ([]string, error) { return db.SchemasOf(ctx, tables) })
}

// use tries once more after a failed login if the catalog now says something else,
// as it does when a password is rotated. No row can have been sent by then.
func use[T any](ctx context.Context, d *routed, work func(database.Database) (T, error)) (result T, err error) {
	var refused dsn.Target
	spares := d.spares
	if database.CallerOf(ctx).Passing {
		spares = nil
	}
	for range 2 {
		place, findErr := d.find(ctx)
		if findErr != nil {
			return result, asFault(ctx, findErr)
		}
		target := place.Target
		if target == refused {
			break
		}
		err = d.turns.run(ctx, target, d.catalog, func() (err error) {
			result, err = work(engines.OpenWith(target, engine.Options{Fence: place.Fence, Spares: spares}))
			return err
		})
		fault := faultOf(err)
		if fault == database.FaultLogin || fault == database.FaultConnect || fault == database.FaultTLS {
			d.forget(target)
		}
		if fault != database.FaultLogin {
			break
		}
		refused = target
	}
	return result, err
}

func faultOf(err error) database.Fault {
	if failure, ok := errors.AsType[*database.Error](err); ok {
		return failure.Fault
	}
	return ""
}

// asFault keeps a Database's promise that its errors are a *database.Error or the context's.
func asFault(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &database.Error{Fault: database.FaultConnect, Message: err.Error()}
}
