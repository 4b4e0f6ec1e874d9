package health

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/database/resolver"
)

// tablesTried is more than one because an account is often kept from some tables on purpose.
const tablesTried = 5

func addEnvironments(p *plan, cfg *config.Config, only []string) {
	registry := environment.New(cfg)
	registry.Close() // so that it keeps no spare connection
	for _, name := range slices.Sorted(maps.Keys(cfg.Environments)) {
		if only == nil || slices.Contains(only, name) {
			addEnvironment(p, registry, cfg.Environments[name])
			addCode(p, cfg.Environments[name])
		}
	}
}

// addEnvironment follows a catalog through its resolver to the default key's database.
func addEnvironment(p *plan, registry *environment.Registry, env config.Environment) {
	kind, written := "database", &server{fence: environment.OwnFence(env)}
	if env.Resolver != "" {
		kind = "catalog"
	}
	parsed := p.add(check{code: kind + ".address", target: env.Name, probe: func(context.Context) finding {
		var err error
		if written.target, err = registry.OwnTarget(env.Name); err != nil {
			return fail("the connection string cannot be read", "Correct the environment's connection.").with(err)
		}
		if written.target.Unused != "" {
			return ok("some options are for a driver's own workings, and do nothing here").with(written.target.Unused)
		}
		return unneeded
	}})
	ready := []*check{parsed}
	if env.SSH != nil {
		ready = append(ready, addBastion(p, written, env.Name, parsed))
	}
	if env.PasswordCommand != nil {
		ready = append(ready, addPasswordCommand(p, written, env.Name, parsed))
	}
	read := addDatabase(p, written, kind, env.Name, ready...)
	if env.Resolver == "" {
		addReach(p, written, env, read)
		addSurvey(p, written, env.Name, read)
		addOpenColumns(p, written, env, read)
		addPrivateColumns(p, written, env, read)
		addDefinitions(p, written, env.Name, read)
		return
	}
	tenant := &server{}
	resolved := p.add(check{
		code: "resolver.run", target: env.Name, needs: []*check{read},
		limit: resolver.Timeout + time.Second, ifSlow: "Look in the resolver for an endless loop or a slow query.",
		probe: func(ctx context.Context) finding {
			place, err := registry.Place(ctx, env.Name, env.ResolveKey)
			if err != nil {
				return fail("the default key does not resolve", "Correct the resolver or resolve_key, and try it with `reckon resolve "+env.Name+"`.").with(err)
			}
			tenant.target, tenant.fence = place.Target, place.Fence
			return ok("the default key resolves").with(env.ResolveKey)
		},
	})
	if env.Tenants != "" {
		p.add(check{
			code: "resolver.tenants", target: env.Name, needs: []*check{read},
			limit: resolver.Timeout + time.Second, ifSlow: "Look in the tenants script for an endless loop or a slow query.",
			probe: func(ctx context.Context) finding {
				keys, err := registry.Keys(ctx, env.Name)
				if err != nil {
					return fail("the tenants cannot be listed", "Correct the tenants script, which must return an array of keys.").with(err)
				}
				return ok("%s listed", english.Plural(len(keys), "tenant is", "tenants are"))
			},
		})
	}
	read = addDatabase(p, tenant, "database", env.Name, resolved)
	addReach(p, tenant, env, read)
	addSurvey(p, tenant, env.Name, read)
	addOpenColumns(p, tenant, env, read)
	addPrivateColumns(p, tenant, env, read)
	addDefinitions(p, tenant, env.Name, read)
}

func addOpenColumns(p *plan, s *server, env config.Environment, after *check) {
	if len(env.OpenColumns) == 0 {
		return
	}
	p.add(check{code: "database.open_columns", target: env.Name, needs: []*check{after}, ifSlow: "Look on the server for a lock or heavy load.", probe: func(ctx context.Context) finding {
		for _, name := range env.OpenColumns {
			if _, _, err := environment.FindColumn(ctx, s.db, name); err != nil {
				return warn("the open column "+name+" is not there", "Correct open_columns. Until then the model is not given its values.").with(err)
			}
		}
		return ok("%s open to the model", english.Plural(len(env.OpenColumns), "column is", "columns are"))
	}})
}

// addDatabase returns the check that proves a read.
func addDatabase(p *plan, s *server, kind, name string, after ...*check) *check {
	loggedIn := []*check{s.add(p, kind, name, after...)}
	const slow = "Look on the server for a lock or heavy load."
	read := p.add(check{code: kind + ".read", target: name, needs: loggedIn, ifSlow: slow, probe: func(ctx context.Context) finding {
		return readTable(ctx, s.db)
	}})
	p.add(check{code: kind + ".privileges", target: name, needs: loggedIn, ifSlow: slow, probe: func(ctx context.Context) finding {
		return listPrivileges(ctx, s.db)
	}})
	return read
}

func readTable(ctx context.Context, db database.Database) finding {
	const grant = "Check the database's name, and grant the account SELECT on the tables that people will ask about."
	found, err := db.FindTables(ctx, "")
	if err != nil {
		return fail("the tables cannot be listed", grant).with(err)
	}
	if len(found.Tables) == 0 {
		return warn("the account sees no tables", grant)
	}
	// Views come last, because even one row of a view can be costly.
	tables := slices.Clone(found.Tables)
	slices.SortStableFunc(tables, func(a, b database.TableName) int {
		return strings.Count(a.Kind, "view") - strings.Count(b.Kind, "view")
	})
	for _, table := range tables[:min(len(tables), tablesTried)] {
		if _, err = db.Query(ctx, database.Query{SQL: fmt.Sprintf("SELECT 1 FROM %s LIMIT 1", table.Name)}, nil); err == nil {
			return ok("read from 1 of %s", english.Plural(len(tables)+found.More, "table", ""))
		}
	}
	return fail("no table that was tried could be read", grant).with(err)
}

func listPrivileges(ctx context.Context, db database.Database) finding {
	privileges, err := db.WritePrivileges(ctx)
	switch {
	case err != nil:
		return warn("the account's privileges cannot be listed", "Have the database's administrator confirm that it may only SELECT.").with(err)
	case len(privileges) > 0:
		return warn("the account may do more than read", "Use a SELECT-only account. `reckon init --account-sql` prints the SQL.").with(strings.Join(privileges, "; "))
	}
	return ok("read-only")
}
