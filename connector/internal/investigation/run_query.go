package investigation

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/caveat"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

const progressInterval = 250 * time.Millisecond

func init() {
	runs(protocol.Query, func(ctx context.Context, r *stepRun, args protocol.QueryArgs) (gate.Release, error) {
		// SQL that has no tokens is refused by the guard.
		tokens, _ := r.db.Tokens(cmp.Or(r.step.Statement, args.SQL))
		if err := checkPeriodIsRead(r.step.Args, tokens); err != nil {
			return r.gate.Invalid(err.Error()), nil
		}
		params := paramsOf(period.Bound(r.step.Args))
		// A query for the rows behind a figure binds its values as its measure did, and then those that were pressed.
		maps.Copy(params, metric.Params(protocol.Args{Where: slices.Concat(r.step.Args.Where, metric.Picking(r.step.Args.By, r.groups))}))
		return r.query(ctx, tokens, params)
	})
	runs(protocol.Measure, func(ctx context.Context, r *stepRun, _ protocol.MeasureArgs) (gate.Release, error) {
		tokens, _ := r.db.Tokens(r.step.Statement)
		return r.query(ctx, tokens, metric.Params(r.step.Args))
	})
}

// query streams the rows to a dataset or, with none, only counts them.
func (r *stepRun) query(ctx context.Context, tokens []guard.Token, params map[string]any) (gate.Release, error) {
	step, limits := r.step, r.Config.Limits
	r.gate.SQL = r.gate.Private.Trace(tokens)
	call := gate.QueryCall{Delivered: r.dataset != nil, Rows: step.Args.Rows, Period: step.Args.Period, Tenants: r.tenants}
	query := database.Query{SQL: cmp.Or(step.Statement, step.Args.SQL), Params: params, Kinds: step.Plan.Kinds, Timeout: limits.Query, MaxBytes: limits.Dataset}
	query.Order = step.Plan.Order
	result, err := r.fetch(ctx, query)
	if query.SQL, query.Order = step.Plan.Totals, []database.SortKey{}; err == nil && query.SQL != "" {
		call.Totals, err = r.totals(ctx, query)
	}
	if failure, ok := errors.AsType[*database.Error](err); ok && failure.Fault == database.FaultQuery && step.Definitions != nil {
		err = blamed(*failure, step.Definitions)
	}
	if err == nil && step.Tool == protocol.ToolQuery && !result.Plan {
		call.Checks, err = r.check(ctx, params)
	}
	if err != nil {
		return gate.Release{}, err
	}
	if r.dataset != nil {
		for _, column := range result.Columns {
			r.dataset.revive = append(r.dataset.revive, column.Revive)
		}
	}
	result.Notes = slices.Concat(result.Notes, step.Plan.Notes, caveat.EmptyAggregates(tokens, result))
	environment := r.Config.Environments[r.source.Environment]
	var cutShort []database.Note
	// A measure knows just which of its period's rows are cut short.
	if step.Measured != nil && step.Args.Period != nil {
		today := period.DayOf(time.Now(), environment.Timezone)
		in := protocol.Conventions{Calendar: environment.Calendar, Locale: step.Conventions.Locale}
		cutShort = metric.CutShort(protocol.Measure.Read(step.Args), in, result, today)
		result.Notes = append(result.Notes, cutShort...)
	} else {
		asked := caveat.Asked{SQL: tokens, Period: step.Args.Period, Kept: r.dataset != nil, Calendar: environment.Calendar}
		result.Notes = append(result.Notes, caveat.Spans(asked, result, time.Now().In(environment.Timezone))...)
	}
	release, local := r.gate.Query(call, result)
	for _, note := range cutShort {
		local.CutShort = append(local.CutShort, note.Text)
	}
	r.local, release.OtherCurrency = &local, result.HasOtherCurrency(r.source.Conventions.Currency)
	return release, nil
}

// totals are a measure's. Those of several tenants are made from the parts that each gives.
func (r *stepRun) totals(ctx context.Context, query database.Query) (*database.Result, error) {
	if r.step.Plan.Sum == nil {
		return r.db.Query(ctx, query, nil)
	}
	var parts values.Table
	result, err := r.db.Query(ctx, query, &parts)
	if err != nil {
		return nil, err
	}
	if result, err = r.step.Plan.Sum.Of(result, parts.Rows, query.Kinds); err != nil {
		return nil, &database.Error{Fault: database.FaultRefused, Message: sentence.Of(err).Error()}
	}
	return result, nil
}

// fetch sends the rows in the form that the driver asked for.
func (r *stepRun) fetch(ctx context.Context, query database.Query) (*database.Result, error) {
	if r.dataset == nil {
		// The rows of several tenants are held until the last has answered, so their limit stays.
		if r.tenants == nil {
			query.MaxBytes = protocol.MaxDatasetBytes
		}
		return r.db.Query(ctx, query, &progress{step: r.step.ID, emit: r.emit, told: time.Now()})
	}
	if !r.driver.Has(protocol.AbilityBatches) {
		return r.db.Query(ctx, query, r.dataset)
	}
	batches := values.NewBatcher(r.dataset)
	result, err := r.db.Query(ctx, query, batches)
	if err != nil {
		return nil, err
	}
	return result, batches.Flush()
}

func paramsOf(args protocol.Args) map[string]any {
	params := map[string]any{}
	for name, value := range args.Params {
		params[name] = value
	}
	for _, name := range args.Numbers {
		params[name] = guard.Numeral(args.Params[name])
	}
	for _, name := range args.Nulls {
		params[name] = nil
	}
	return params
}

// progress is the sink of a query without a dataset.
type progress struct {
	step string
	emit func(protocol.Event)
	rows int64
	told time.Time
}

func (p *progress) Columns(protocol.RowsHeader) error { return nil }

func (p *progress) Line(_ []byte, rows int) error {
	p.rows += int64(rows)
	if time.Since(p.told) > progressInterval {
		p.told = time.Now()
		p.emit(protocol.Event{Progress: &protocol.Progress{Step: p.step, Rows: p.rows}})
	}
	return nil
}
