package health

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
)

const maxBrokenNamed = 10

// addDefinitions holds an environment's approved tables and metrics against today's schema.
func addDefinitions(p *plan, s *server, environment string, after *check) {
	if p.records == nil {
		return
	}
	const remedy = "Look on the server for a lock or heavy load."
	probe := func(ctx context.Context) finding {
		approved, err := p.records.Approved(ctx, environment)
		if err != nil {
			return warn("the definitions cannot be read", store.Diagnose(err).Remedy).with(err)
		}
		if len(approved) == 0 {
			return unneeded
		}
		faults, err := metric.CatalogOf(approved...).Broken(ctx, s.db)
		if err != nil {
			return warn("the definitions cannot be checked", remedy).with(err)
		}
		return judgeDefinitions(len(approved), faults)
	}
	p.add(check{code: "database.definitions", target: environment, needs: []*check{after}, slowIsWarning: true, ifSlow: remedy, probe: probe})
}

func judgeDefinitions(count int, faults map[string]error) finding {
	if len(faults) == 0 {
		return ok("%s the schema", english.Plural(count, "approved definition fits", "approved definitions fit"))
	}
	var reasons []string
	for _, name := range slices.Sorted(maps.Keys(faults))[:min(len(faults), maxBrokenNamed)] {
		reasons = append(reasons, name+" ("+faults[name].Error()+")")
	}
	return fail(english.Plural(len(faults), "definition no longer fits", "definitions no longer fit")+" the schema",
		"Have a curator mend and approve each under Definitions, or correct the file and run `reckon definitions import`.").
		with(strings.Join(reasons, ", "))
}
