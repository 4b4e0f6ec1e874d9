package metric

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

const tablesCheckedAtOnce = 4

// Broken says why each definition no longer fits the schema. It leaves out those that only rest on a broken one.
// The database plans each statement, and reads no row for it.
func (c Catalog) Broken(ctx context.Context, db database.Database) (map[string]error, error) {
	outline, err := db.Outline(ctx)
	if err != nil {
		return nil, err
	}
	faults := map[string]error{}
	var mutex sync.Mutex
	var checks errgroup.Group
	checks.SetLimit(tablesCheckedAtOnce)
	for _, name := range c.Names() {
		if c[name].Table == nil {
			continue
		}
		checks.Go(func() error {
			found := c.brokenIn(ctx, db, c[name])
			mutex.Lock()
			defer mutex.Unlock()
			maps.Copy(faults, found)
			return ctx.Err()
		})
	}
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	all := maps.Clone(faults)
	for name, fault := range all {
		failure, ok := errors.AsType[*database.Error](fault)
		if ok && failure.Fault != database.FaultQuery && failure.Fault != database.FaultRefused {
			return nil, fault
		}
		if slices.ContainsFunc(c.Needs(c[name]), func(need string) bool { return all[need] != nil }) {
			delete(faults, name)
		}
	}
	for _, table := range outline.Tables {
		if name := strings.ToLower(database.Unquoted(table.Name)); c[name].Table != nil {
			faults[name] = errHides(name)
		}
	}
	return faults, nil
}

// brokenIn checks a table, and then its metrics: all at once, and one by one only if that fails.
func (c Catalog) brokenIn(ctx context.Context, db database.Database, table protocol.Definition) map[string]error {
	plan := func(columns ...string) (*database.Result, error) {
		sql, _, err := c.Expand("SELECT " + strings.Join(columns, ", ") + " FROM " + db.QuoteName(table.Name) + " WHERE 1 = 0 LIMIT 0")
		if err != nil {
			return nil, err
		}
		return db.Query(ctx, database.Query{SQL: sql}, nil)
	}
	result, err := plan("*")
	if err == nil {
		err = checkColumns(table, result.Header())
	}
	if err != nil {
		return map[string]error{table.Name: err}
	}
	values, faults := map[string]string{}, map[string]error{}
	for name, definition := range c {
		if metric := definition.Metric; metric != nil && metric.Table == table.Name {
			values[name], _ = c.engine().Dialect.Trim(metric.Value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	if _, err := plan(slices.Collect(maps.Values(values))...); err == nil {
		return nil
	}
	for name, value := range values {
		if _, err := plan(value); err != nil {
			faults[name] = err
		}
	}
	return faults
}

// checkColumns compares a table's columns with those that it was approved with, which are what a measure is written for.
func checkColumns(table protocol.Definition, now protocol.RowsHeader) error {
	approved := table.Table.Header
	for i, column := range approved.Columns {
		switch at := slices.Index(now.Columns, column); {
		case at < 0:
			return fmt.Errorf("it no longer has the column %s", column)
		case strings.EqualFold(column, table.Table.Time) && now.Kinds[at].Type != approved.Kinds[i].Type:
			return fmt.Errorf("its time, %s, is no longer of the type that it was approved with", column)
		}
	}
	return nil
}

func errHides(name string) error {
	return fmt.Errorf("the database has a table called %s, which this would hide; choose another name", name)
}
