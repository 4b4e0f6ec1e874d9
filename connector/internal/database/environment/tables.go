package environment

import (
	"context"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database"
)

const (
	// tableLife is how long a table's definition serves the checks, which only advise.
	tableLife = 5 * time.Minute
	// maxTables bounds those that are kept one by one, for all databases together.
	maxTables = 5000
)

type tableKey struct {
	overviewKey
	name string
}

// Table is a recent definition of one, or nil. It asks the database only for one that no question's schema and no earlier call has had.
func (r *Registry) Table(ctx context.Context, name, key, table string) *database.Table {
	target, err := r.Target(ctx, name, key)
	if err != nil {
		return nil
	}
	kept := tableKey{overviewKey{name, target}, table}
	if schema, age := r.overviews.of(kept.overviewKey).schema.latest(); schema != nil && age < tableLife {
		for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
			if at := slices.IndexFunc(schema.Tables, func(t database.Table) bool { return same(database.Unquoted(t.Name), database.Unquoted(table)) }); at >= 0 {
				return &schema.Tables[at]
			}
		}
	}
	if known, found := r.overviews.tables.Get(kept); found && time.Since(known.at) < tableLife {
		return known.table
	}
	read := describedTable{at: time.Now()}
	if described, err := r.routed(name, key, target).DescribeTables(ctx, []string{table}); err == nil {
		read.table = &described.Tables[0]
	}
	// A failure is kept too, so that a slow catalog delays one query and not all.
	r.overviews.tables.Add(kept, read)
	return read.table
}

type describedTable struct {
	table *database.Table
	at    time.Time
}
