package investigation

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/check"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
)

// One query's checks together may take checkTime, and ask the database maxProbes questions. What is unsettled by then is dropped.
const (
	checkTime = 5 * time.Second
	maxProbes = 8
)

// check reads a query that has run. An approved table is taken as it is: what it counts was a curator's choice.
func (r *stepRun) check(ctx context.Context, params map[string]any) (checks []gate.Check, _ error) {
	approved, err := r.Store.Approved(ctx, r.source.Environment)
	if err != nil {
		return nil, err
	}
	allowed := checkTime
	if r.tenants != nil {
		// Each probe goes through them all, as the query has just done.
		allowed += maxProbes * time.Since(*r.step.StartedAt)
	}
	limited, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	catalog := metric.CatalogOf(approved...)
	schema := check.Schema{Engine: engines.Named(r.db.Engine()), Replaced: map[string]string{}, Table: func(name string) *database.Table {
		if tables, _ := catalog.Described([]string{name}); tables != nil {
			return &tables[0]
		}
		return r.Databases.Table(limited, r.source.Environment, r.source.Key, name)
	}}
	schema.OnTenants = r.tenants != nil
	if schema.Exempt, err = r.Store.Exemptions(ctx, r.source.Environment); err != nil {
		return nil, err
	}
	for _, definition := range approved {
		if definition.Table != nil {
			for _, name := range definition.Table.Replaces {
				schema.Replaced[strings.ToLower(database.Unquoted(name[strings.LastIndexByte(name, '.')+1:]))] = definition.Name
			}
		}
	}
	probes := 0
	for _, suspicion := range schema.Suspect(r.step.Args.SQL, r.dataset != nil) {
		found := gate.Check{QueryCheck: suspicion.QueryCheck, Holds: suspicion.Probe == "", FromData: suspicion.Probe != ""}
		if sql, _, err := catalog.Expand(suspicion.Probe); found.FromData && err == nil && probes < maxProbes && limited.Err() == nil {
			if err := r.auditProbe(ctx, sql); err != nil {
				return nil, err
			}
			var seen values.Table
			probe := database.Query{SQL: sql, Params: params, Timeout: min(checkTime, r.Config.Limits.Query), MaxBytes: r.Config.Limits.Dataset}
			_, err := r.db.Query(limited, probe, &seen)
			counts := func(row values.Row) bool { return !suspicion.Differ || !bytes.EqualFold(row[1], seen.Rows[0][1]) }
			found.Holds, probes = err == nil && slices.ContainsFunc(seen.Rows, counts), probes+1
		}
		checks = append(checks, found)
	}
	return checks, ctx.Err()
}

func (r *stepRun) auditProbe(ctx context.Context, sql string) error {
	_, err := r.underLease(ctx, func(c *store.Change) error {
		record := auditRecord(c, store.AuditStepCheck, r.step)
		record.SQL = sql
		return c.Audit(record)
	})
	return err
}
