package environment

import (
	"context"
	"fmt"
	"strings"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/fence"
)

// Place is where a database is, and how much of its server it may read.
type Place struct {
	Target dsn.Target
	// Fence is nil if that is whatever the account may.
	Fence *fence.Fence
}

// OwnFence is that of an environment's own connection. A catalog has none, since shared_schemas is for its tenants.
func OwnFence(environment config.Environment) *fence.Fence {
	if environment.Resolver != "" || environment.SharedSchemas == nil {
		return nil
	}
	return &fence.Fence{Shared: environment.SharedSchemas}
}

// catalogTables places the tables that a resolver read, if the tenant's connection could name them.
// Hosts are not compared, since one server has many names, and a replica has the catalog too.
func catalogTables(ctx context.Context, tenant, catalog dsn.Target, db database.Database, read []string) (tables []fence.Table, _ error) {
	switch {
	case tenant.Engine != catalog.Engine:
		return nil, nil
	case !engines.Named(catalog.Engine).DatabaseIsSchema && tenant.Database != catalog.Database:
		return nil, nil
	case engines.Named(catalog.Engine).DatabaseIsSchema && catalog.Database != "":
		tables = append(tables, fence.Table{Schema: catalog.Database})
	}
	var bare []string
	for _, name := range read {
		if parts := strings.Split(name, "."); len(parts) > 1 {
			tables = append(tables, fence.Table{Schema: schemaIn(parts, catalog), Name: parts[len(parts)-1]})
		} else {
			bare = append(bare, name)
		}
	}
	if len(bare) == 0 {
		return tables, nil
	}
	schemas, err := db.SchemasOf(ctx, bare)
	if err != nil {
		return nil, fmt.Errorf("the catalog would not say where its tables are: %w", err)
	}
	for i, schema := range schemas {
		if schema != "" {
			tables = append(tables, fence.Table{Schema: schema, Name: bare[i]})
		}
	}
	return tables, nil
}

// schemaIn is the schema of a dotted name, spelt as a target's Database would be.
func schemaIn(parts []string, from dsn.Target) string {
	if !engines.Named(from.Engine).HasCatalogs {
		return parts[len(parts)-2]
	}
	own, _, _ := strings.Cut(from.Database, ".")
	parts = append([]string{own}, parts...)
	return strings.Join(parts[len(parts)-3:len(parts)-1], ".")
}
