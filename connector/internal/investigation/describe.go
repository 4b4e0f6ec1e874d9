package investigation

import (
	"context"
	"errors"
	"slices"
	"time"

	"reckon/connector/internal/check"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/codes"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/metric"
)

// Beyond the definitions, one look-up tells of at most maxTablesTold tables, and of what can be read within tellingTime.
const (
	maxTablesTold = 16
	tellingTime   = 3 * time.Second
)

// describe knows approved tables as well as real ones.
func (r *stepRun) describe(ctx context.Context, names []string) (*database.Described, error) {
	approved, err := r.Store.Approved(ctx, r.source.Environment)
	tables, others := metric.CatalogOf(approved...).Described(names)
	if err != nil || others == nil {
		return &database.Described{Tables: tables}, err
	}
	described, err := r.db.DescribeTables(ctx, others)
	if failure, ok := errors.AsType[*database.Error](err); ok && failure.Fault == database.FaultNoTable && tables != nil {
		return &database.Described{Tables: tables, Missing: []string{failure.Message}}, nil
	} else if err != nil {
		return nil, err
	}
	if err := r.tellMore(ctx, described); err != nil {
		return nil, err
	}
	described.Tables = append(tables, described.Tables...)
	return described, nil
}

// tellMore adds what a query is most often wrong without: the marks on the tables that these refer to, and the codes in both.
func (r *stepRun) tellMore(ctx context.Context, described *database.Described) error {
	limited, cancel := context.WithTimeout(ctx, tellingTime)
	defer cancel()
	schema := check.Schema{Engine: engines.Named(r.db.Engine()), Table: func(name string) *database.Table {
		return r.Databases.Table(limited, r.source.Environment, r.source.Key, name)
	}}
	all := slices.Clone(described.Tables)
	for _, table := range described.Tables {
		for _, name := range schema.Parents(table) {
			if len(all) >= maxTablesTold || limited.Err() != nil || slices.ContainsFunc(all, func(t database.Table) bool { return t.Name == name }) {
				continue
			}
			if parent := schema.Table(name); parent != nil {
				all, described.Marked = append(all, *parent), append(described.Marked, check.Marks(*parent))
			}
		}
	}
	// One tenant's counts and codes would be taken for those of all.
	if r.source.Tenants != nil {
		described.Rows = nil
		return nil
	}
	for _, table := range all[:min(len(all), maxTablesTold)] {
		sample := codes.NewSample(table, r.gate.MayList)
		if sample == nil || limited.Err() != nil {
			continue
		}
		if err := r.auditProbe(ctx, sample.SQL); err != nil {
			return err
		}
		if _, err := r.db.Query(limited, database.Query{SQL: sample.SQL}, sample); err == nil {
			described.Codes = append(described.Codes, sample.Codes()...)
		}
	}
	return nil
}
