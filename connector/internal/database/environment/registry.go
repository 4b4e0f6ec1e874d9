// Package environment turns an environment's name, and a tenant key, into a database.
package environment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/resolver"
	"reckon/connector/internal/database/sentence"
)

// maxResolvers is how many resolver processes run at once.
const maxResolvers = 4

// Registry holds the configured environments. It is safe for concurrent use, and its errors are safe to show.
type Registry struct {
	environments map[string]config.Environment
	ways         map[string]way
	turns        turns
	spares       *engine.Spares
	cache        *cache
	overviews    *overviews
	resolvers    *semaphore.Weighted
	// resolverTimeout is a field so that tests pass on a slow machine.
	resolverTimeout time.Duration
}

// New connects to nothing.
func New(cfg *config.Config) *Registry {
	return registryOver(cfg, &boards{}, semaphore.NewWeighted(maxResolvers))
}

// Next is the registry for a changed configuration. It has no tenant, password, schema or connection of r's,
// but its queries share their slots with those that still run on r.
func (r *Registry) Next(cfg *config.Config) *Registry {
	return registryOver(cfg, r.turns.boards, r.resolvers)
}

func registryOver(cfg *config.Config, boards *boards, resolvers *semaphore.Weighted) *Registry {
	return &Registry{
		environments:    cfg.Environments,
		ways:            waysOf(cfg.Environments),
		turns:           turns{boards: boards, width: cfg.Limits.Queries, patience: cfg.Limits.Query + maxWait},
		spares:          engine.NewSpares(),
		cache:           newCache(),
		overviews:       newOverviews(cfg.Limits.Query),
		resolvers:       resolvers,
		resolverTimeout: resolver.Timeout,
	}
}

// Close lets go of spare connections, bastions, tenants and schemas. It stops no query, and the registry still works afterwards.
func (r *Registry) Close() {
	r.spares.Close()
	for _, w := range r.ways {
		if w.bastion != nil {
			w.bastion.Close()
		}
	}
	r.cache.entries.Purge()
	r.overviews.kept.Purge()
	r.overviews.tables.Purge()
}

// Database is the environment's database or, for a catalog, the tenant's. It may
// be kept: each use finds the tenant afresh. An empty key is the environment's default.
func (r *Registry) Database(ctx context.Context, name, key string) (database.Database, error) {
	db, _, err := r.Tenant(ctx, name, key)
	return db, err
}

// Tenant is Database, with where that is now.
func (r *Registry) Tenant(ctx context.Context, name, key string) (database.Database, dsn.Target, error) {
	target, err := r.Target(ctx, name, key)
	if err != nil {
		return nil, target, err
	}
	return r.routed(name, key, target), target, nil
}

func (r *Registry) routed(name, key string, target dsn.Target) database.Database {
	db := &routed{
		Language: engines.Open(target),
		turns:    r.turns,
		spares:   r.spares,
		find:     func(ctx context.Context) (Place, error) { return r.Place(ctx, name, key) },
		forget:   func(stale dsn.Target) { r.cache.forget(r.tenant(name, key), stale) },
	}
	if r.environments[name].Resolver != "" {
		db.catalog = name
	}
	return db
}

// Language is how SQL is written for an environment's own connection. It runs no resolver.
func (r *Registry) Language(name string) (database.Language, error) {
	target, err := r.OwnTarget(name)
	if err != nil {
		return nil, err
	}
	return engines.Open(target), nil
}

// Target is where Database connects.
func (r *Registry) Target(ctx context.Context, name, key string) (dsn.Target, error) {
	place, err := r.Place(ctx, name, key)
	return place.Target, err
}

// Place is Target, with its fence.
func (r *Registry) Place(ctx context.Context, name, key string) (Place, error) {
	place, err := r.place(ctx, name, key)
	return place, sentence.Of(err)
}

func (r *Registry) place(ctx context.Context, name, key string) (Place, error) {
	own, err := r.OwnTarget(name)
	switch {
	case err != nil:
		return Place{}, err
	case r.environments[name].Resolver != "":
		return r.tenantPlace(ctx, r.tenant(name, key), own)
	case key != "":
		return Place{}, fmt.Errorf("the environment %q has no resolver, so it takes no tenant key", name)
	}
	return Place{own, OwnFence(r.environments[name])}, nil
}

// OwnTarget is the environment's own connection, which is a catalog if it has a resolver.
func (r *Registry) OwnTarget(name string) (dsn.Target, error) {
	environment, found := r.environments[name]
	if !found {
		return dsn.Target{}, fmt.Errorf("there is no environment %q; the configuration has %s",
			name, strings.Join(slices.Sorted(maps.Keys(r.environments)), ", "))
	}
	target, err := engines.Parse(environment.Connection, optionsOf(environment, ""))
	if err == nil {
		err = r.ways[name].lead(&target)
	}
	if err != nil {
		return dsn.Target{}, fmt.Errorf("the connection of the environment %q: %w", name, err)
	}
	return target, nil
}

func optionsOf(environment config.Environment, defaultEngine string) dsn.Options {
	return dsn.Options{
		Dir: environment.Dir, DefaultEngine: defaultEngine, Zone: environment.Timezone.String(),
		CAFile: environment.CAFile, TLS: dsn.TLSMode(environment.SSLMode),
	}
}

func (r *Registry) tenant(name, key string) tenant {
	return tenant{environment: name, key: cmp.Or(key, r.environments[name].ResolveKey)}
}
