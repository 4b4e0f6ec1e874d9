package health

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
)

const ownAccount = "Give each tenant an account of its own, with SELECT on its schema and the shared ones alone; `reckon init --account-sql` shows how."

// addReach warns when only Reckon, and not the database, keeps a tenant to its own.
func addReach(p *plan, s *server, env config.Environment, read *check) {
	if env.Resolver == "" && env.SharedSchemas == nil {
		return
	}
	reach := &database.Reach{}
	asked := p.add(check{code: "database.reach", target: env.Name, needs: []*check{read}, ifSlow: "Look on the server for a lock or heavy load.", probe: func(ctx context.Context) finding {
		if s.target.IsFile() {
			reach.Empty = env.SharedSchemas
			return unneeded
		}
		found, err := s.db.Reach(ctx)
		if err != nil {
			return warn("what else the tenant's account may read cannot be listed", "Have the database's administrator confirm that it may read no other tenant.").with(err)
		}
		reach = found
		return judgeReach(reach)
	}})
	p.add(check{code: "database.shared_schemas", target: env.Name, needs: []*check{asked}, probe: func(context.Context) finding {
		if len(reach.Empty) == 0 {
			return unneeded
		}
		return warn("shared_schemas names a schema in which nothing can be read",
			"Correct its spelling and case, or grant the account SELECT there. The server's own schemas cannot be shared.").with(some(reach.Empty))
	}})
}

func judgeReach(reach *database.Reach) finding {
	var further, named []string
	if reach.Catalog {
		further = append(further, "the catalog")
	}
	if len(reach.Beyond) > 0 {
		further, named = append(further, english.Plural(len(reach.Beyond), "schema", "")+" besides its own"), reach.Beyond
	}
	for _, name := range reach.Databases {
		named = append(named, "the database "+name)
	}
	if len(reach.Databases) > 0 {
		further = append(further, english.Plural(len(reach.Databases), "other database", ""))
	}
	detail := "the tenant's account may read " + english.WordSeries(further, "and")
	switch {
	case len(reach.Schemas) == 0:
		return warn("the tenant's connection names no database, so no table is known to be its own", "Have the resolver return a connection string that names the tenant's database.")
	case len(further) == 0:
		return ok("the account may read only the tenant's own and shared schemas").with(some(reach.Schemas))
	}
	remedy := ownAccount + " Only grants keep a view or a function from reading further."
	if len(reach.Beyond) > 0 {
		remedy += ` If every tenant may read a schema, list it, as in shared_schemas = ["common"].`
	}
	return warn(detail+", which no query may name", remedy).with(some(named))
}

// some keeps a list short.
func some(names []string) string {
	if more := len(names) - tablesNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:tablesNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}
