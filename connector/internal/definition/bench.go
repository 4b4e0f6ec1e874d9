package definition

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"reckon/connector/internal/convention"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// bench runs definitions on one tenant's database, as one user.
type bench struct {
	Service
	db                     database.Database
	user, environment, key string
}

func (s Service) bench(ctx context.Context, user, environment, key string) (bench, error) {
	db, err := s.Databases.Database(ctx, environment, key)
	if err != nil {
		return bench{}, cmp.Or(ctx.Err(), error(protocol.Problemf(protocol.ProblemDatabase, "%v", err)))
	}
	return bench{s, db, user, environment, key}, nil
}

func (b bench) try(ctx context.Context, others metric.Catalog, d protocol.Definition) (
	protocol.Definition, protocol.DefinitionTrial, error,
) {
	tester := metric.Tester{DB: b.db, Timeout: b.Config.Limits.Query}
	tester.Run = func(ctx context.Context, sql string) (*database.Result, error) {
		record := store.AuditRecord{
			Event: store.AuditDefinitionTried, User: b.user, Environment: b.environment, Key: b.key, Subject: d.Name, SQL: sql,
		}
		if err := b.Store.Audit(ctx, record); err != nil {
			return nil, err
		}
		return b.db.Query(ctx, database.Query{SQL: sql, Timeout: b.Config.Limits.Query, MaxBytes: b.Config.Limits.Dataset}, nil)
	}
	tried, trial, err := tester.Try(database.For(ctx, database.Caller{User: b.user}), others, d)
	trial.Sample = append([][]json.RawMessage{}, trial.Sample...)
	source := protocol.Source{Environment: b.environment, Conventions: b.Config.Environments[b.environment].Conventions()}
	query := protocol.Step{Tool: protocol.ToolQuery, Header: &trial.Header}
	trial.Conventions = convention.Fetched{}.ConventionsOf(query, protocol.Sources{source})
	return tried, trial, err
}

// outcome is what the approved definitions would be after a change.
type outcome struct {
	after  metric.Catalog
	trials map[string]protocol.DefinitionTrial
	// faults are of the definitions that fail by themselves, and not of those that rest on one that fails.
	faults map[string]error
}

// settle tries the changed definitions, and each of the others whose figures they could move.
// Its error is one that no definition is to blame for.
func (b bench) settle(ctx context.Context, before, changed metric.Catalog) (outcome, error) {
	o := outcome{maps.Clone(before), map[string]protocol.DefinitionTrial{}, map[string]error{}}
	maps.Copy(o.after, changed)
	if err := checkCounts(o.after); err != nil {
		return o, err
	}
	moved, failed := map[string]bool{}, map[string]bool{}
	for _, name := range o.after.InOrder() {
		needs := o.after.Needs(o.after[name])
		_, isChanged := changed[name]
		moved[name] = slices.ContainsFunc(needs, func(need string) bool { return moved[need] })
		failed[name] = slices.ContainsFunc(needs, func(need string) bool { return failed[need] })
		if failed[name] || !isChanged && !moved[name] {
			continue
		}
		old, existed := before[name]
		tried, trial, err := b.try(ctx, o.after, o.after[name])
		switch {
		case err != nil && !isItsOwn(err):
			return o, mendable(err)
		case existed && (old.Table == nil) != (tried.Table == nil):
			o.faults[name], failed[name] = fmt.Errorf("there is an approved %s; choose another name, or remove that first", Label(old)), true
		case err != nil:
			o.faults[name], failed[name] = err, true
		default:
			o.after[name], o.trials[name] = tried, trial
			moved[name] = moved[name] || !same(old.Table, tried.Table) || !same(old.Metric, tried.Metric)
		}
	}
	return o, nil
}

// same compares as the store does, where an empty list and none are one.
func same(a, b any) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

func checkCounts(catalog metric.Catalog) error {
	tables := 0
	for _, d := range catalog {
		if d.Table != nil {
			tables++
		}
	}
	if tables > protocol.MaxApprovedTables || len(catalog)-tables > protocol.MaxMetrics {
		return protocol.Problemf(protocol.ProblemTooLarge,
			"An environment can have %d approved tables and %d metrics. Remove some first.", protocol.MaxApprovedTables, protocol.MaxMetrics)
	}
	return nil
}

// isItsOwn says that a trial failed because of the definition, and not of the store, the connection or the caller's leaving.
func isItsOwn(err error) bool {
	if failure, ok := errors.AsType[*database.Error](err); ok {
		unreached := []database.Fault{database.FaultBusy, database.FaultConnect, database.FaultTLS, database.FaultLogin}
		return !slices.Contains(unreached, failure.Fault)
	}
	_, isStores := errors.AsType[*store.Fault](err)
	return !isStores && !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

// mendable makes a Problem of a failure that the caller should read.
func mendable(err error) error {
	if _, ok := errors.AsType[*database.Error](err); ok {
		return protocol.Problemf(protocol.ProblemDatabase, "%v", sentence.Of(err))
	}
	if _, ok := errors.AsType[*protocol.Problem](err); ok || err == nil || !isItsOwn(err) {
		return err
	}
	return protocol.Problemf(protocol.ProblemInvalid, "%v", sentence.Of(err))
}
