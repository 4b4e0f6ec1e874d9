package investigation

import (
	"cmp"
	"context"

	"reckon/connector/internal/database"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/metric"
	"reckon/protocol"
)

func init() {
	runs(protocol.FindTables, func(ctx context.Context, r *stepRun, args protocol.FindTablesArgs) (gate.Release, error) {
		return lookUp(ctx, r, r.db.FindTables, args.Search, r.gate.Tables)
	})
	runs(protocol.DescribeTable, func(ctx context.Context, r *stepRun, args protocol.DescribeTableArgs) (gate.Release, error) {
		return lookUp(ctx, r, r.describe, args.Names(), func(found *database.Described) gate.Release {
			return r.gate.Described(found, args.Search)
		})
	})
	runs(protocol.FindDefinitions, func(ctx context.Context, r *stepRun, args protocol.FindDefinitionsArgs) (gate.Release, error) {
		approved, err := r.Store.Approved(ctx, r.source.Environment)
		return r.gate.Definitions(metric.CatalogOf(approved...).Find(args.Search)), err
	})
}

var errLookUpTimeout = &database.Error{Fault: database.FaultTimeout, Message: "Reading the schema ran past the time limit. Try again, or search for less."}

func lookUp[A, T any](ctx context.Context, r *stepRun, read func(context.Context, A) (T, error), wanted A, release func(T) gate.Release) (gate.Release, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.Config.Limits.Query, errLookUpTimeout)
	defer cancel()
	found, err := read(ctx, wanted)
	if err != nil {
		return gate.Release{}, cmp.Or(context.Cause(ctx), err)
	}
	return release(found), nil
}
