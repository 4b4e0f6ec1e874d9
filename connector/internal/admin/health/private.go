package health

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/protocol"
)

const maxListed = 30

// addPrivateColumns says which names in the schema are private. It reads no cell.
func addPrivateColumns(p *plan, s *server, env config.Environment, after *check) {
	// The panel's reader cannot act on it, and may not be allowed this tenant's names.
	if env.Privacy == protocol.PrivacySealed || p.discreet {
		return
	}
	p.add(check{code: "database.private_columns", target: env.Name, needs: []*check{after}, slowIsWarning: true, ifSlow: "Look on the server for a lock or heavy load.", probe: func(ctx context.Context) finding {
		outline, err := s.db.Outline(ctx)
		if err != nil {
			return warn("the columns cannot be listed, so private_columns cannot be checked", "Check its entries against the schema yourself.").with(err)
		}
		return judgePrivateColumns(env, outline)
	}})
}

func judgePrivateColumns(env config.Environment, outline *protocol.Outline) finding {
	distinct := map[string]bool{}
	for _, table := range outline.Tables {
		for _, column := range table.Columns {
			distinct[database.Unquoted(column.Name)] = true
		}
	}
	names := slices.Sorted(maps.Keys(distinct))
	for _, entry := range env.PrivateColumns {
		if !outline.Partial && !strings.ContainsAny(entry, "*@") && !slices.ContainsFunc(names, config.PrivateColumns{entry}.Matcher()) {
			return warn("the private column "+entry+" is not there", "Correct private_columns. For a name that only files have, end it with *.")
		}
	}
	isPrivate, isPersonal := env.PrivateColumns.Matcher(env.OpenColumns...), config.PrivateColumns{config.Personal}.Matcher(env.OpenColumns...)
	var private, readable []string
	for _, name := range names {
		if isPrivate(name) {
			private = append(private, name)
		} else if isPersonal(name) {
			readable = append(readable, name)
		}
	}
	found := ok("%s private", english.Plural(len(private), "column name is", "column names are"))
	switch {
	case len(readable) > 0:
		return found.with(fmt.Sprintf("others that look personal, which %q would add: %s", config.Personal, listed(readable)))
	case len(private) == 0:
		return unneeded
	case slices.Contains(env.PrivateColumns, config.Personal) && slices.ContainsFunc(private, isPersonal):
		return found.with(listed(private) + "; with private_columns = [], only secrets are")
	}
	return found.with(listed(private))
}

func listed(names []string) string {
	if len(names) > maxListed {
		names = append(names[:maxListed:maxListed], "…")
	}
	return strings.Join(names, ", ")
}
