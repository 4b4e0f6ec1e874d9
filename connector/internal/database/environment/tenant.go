package environment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/resolver"
)

// MaxKeyBytes bounds a tenant key.
const MaxKeyBytes = 256

// tenant is one database of a catalog environment.
type tenant struct{ environment, key string }

func (r *Registry) tenantPlace(ctx context.Context, t tenant, catalog dsn.Target) (Place, error) {
	if err := checkKey(t.key); err != nil {
		return Place{}, err
	}
	return r.cache.get(ctx, t, func(ctx context.Context) (Place, error) { return r.resolve(ctx, t, catalog) })
}

func (r *Registry) resolve(ctx context.Context, t tenant, catalog dsn.Target) (Place, error) {
	free, err := r.takeResolver(ctx)
	if err != nil {
		return Place{}, err
	}
	defer free()

	environment := r.environments[t.environment]
	var read []string
	script := resolver.Resolver{
		Path: environment.Resolver, Timeout: r.resolverTimeout, Catalog: r.catalogDatabase(catalog),
		OnRead: func(table string) { read = append(read, table) },
	}
	text, err := script.Resolve(ctx, t.key)
	if err != nil {
		return Place{}, err
	}
	target, err := engines.Parse(text, optionsOf(environment, catalog.Engine))
	if err == nil {
		err = cmp.Or(checkPaths(target, catalog, environment.CAFile), followCatalog(&target, catalog))
	}
	if err != nil {
		return Place{}, fmt.Errorf("the resolver's result for %q cannot be used: %w", t.key, err)
	}
	tables, err := catalogTables(ctx, target, catalog, script.Catalog, read)
	return Place{target, &fence.Fence{Shared: environment.SharedSchemas, Catalog: tables}}, err
}

// checkPaths keeps whoever can write to the catalog away from the connector's files:
// a result may only repeat a path that the configuration already gives.
func checkPaths(target, catalog dsn.Target, caFile string) error {
	if target.IsFile() {
		return fmt.Errorf("it names a %s file; a resolver must return a database server's connection string", engines.Named(target.Engine).Product)
	}
	foreign := func(path, configured string) bool { return path != "" && path != configured }
	if foreign(target.Socket, catalog.Socket) || foreign(target.CertFile, catalog.CertFile) || foreign(target.KeyFile, catalog.KeyFile) ||
		foreign(target.CAFile, catalog.CAFile) && foreign(target.CAFile, caFile) {
		return errors.New("it names a file or socket that the catalog's connection does not; " +
			"remove it, and set the environment's ca_file if the tenant needs a CA file")
	}
	return nil
}
