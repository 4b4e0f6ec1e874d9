package mysql

import (
	"cmp"
	"slices"
	"strings"

	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
)

// readableSQL leaves out the two schemas of which every account may read a part.
const readableSQL = `SELECT DISTINCT CAST(table_schema AS BINARY) FROM information_schema.tables
WHERE table_schema NOT IN ('information_schema', 'performance_schema') ORDER BY 1`

var naming = guard.Naming{
	Stored: func(token guard.Token) string {
		if token.Kind == guard.Name {
			return token.Value
		}
		return token.Text
	},
	Joins: []string{"straight_join"},
	TakesTable: func(s guard.Candidate, i int) bool {
		return s.Spell(i-2, "value", "for") || s.At(i-1).Is("(") && strings.EqualFold(s.At(i-2).Value, "lastval")
	},
	Shows: shows,
}

// shows reads DESCRIBE, and the kinds of SHOW that keep to one schema.
func shows(s guard.Candidate) ([]guard.Reference, error) {
	table := func(i int) (guard.Reference, int) {
		parts, end := s.Dotted(i)
		return s.Refer(parts, guard.UseTable), end
	}
	if s.At(0).Is("explain", "describe", "desc") && namesTable(s, 1) {
		described, _ := table(1)
		return []guard.Reference{described}, nil
	}
	if !s.At(0).Is("show") {
		return nil, nil
	}
	var shown guard.Reference
	switch i := s.Skip(1, "extended", "full", "session", "global"); {
	case s.At(i).Is("variables", "warnings", "errors", "collation", "charset", "character", "engines"):
		return nil, nil
	case s.At(i).Is("columns", "fields", "index", "indexes", "keys") && s.At(i+1).Is("from", "in") && s.At(i+2).IsName():
		if shown, i = table(i + 2); s.At(i).Is("from", "in") {
			schema, _ := table(i + 1)
			shown.Schema = schema.Name
		}
	case s.At(i).Is("tables"), s.Spell(i, "table", "status"):
		if i = s.Skip(i, "tables", "table", "status"); s.At(i).Is("from", "in") {
			schema, _ := table(i + 1)
			shown.Schema = schema.Name
		}
	default:
		return nil, fence.Refuse("This SHOW can tell of other tenants on the server. Use find_tables and describe_table instead.")
	}
	return []guard.Reference{shown}, nil
}

func isSystem(schema string) bool {
	return slices.Contains([]string{"information_schema", "mysql", "performance_schema", "sys"}, strings.ToLower(schema))
}

func (s *backend) Home() fence.Home {
	home := fence.Home{Own: s.target.Database, IsSystem: isSystem, Fold: func(name string) string { return name }}
	if s.server.Folds {
		home.Fold = strings.ToLower
	}
	return home
}

func (s *backend) Confine(area *fence.Area) { s.area = area }

func (s *backend) Resolve(references []guard.Reference) (resolved []guard.Reference, _ error) {
	for _, r := range references {
		// MariaDB takes what follows this as a file's name, so it is a second spelling of any schema or table.
		if strings.Contains(r.Schema+r.Name, "#mysql50#") {
			return nil, fence.Refuse("A name that starts with #mysql50# may stand for another. Write the name as find_tables gives it.")
		}
		if r.Use == guard.UseTable {
			r.Schema = cmp.Or(r.Schema, s.target.Database)
		}
		if r.Schema != "" {
			resolved = append(resolved, r)
		}
	}
	return resolved, nil
}

func (s *backend) Readable() (schemas, databases []string, _ error) {
	err := s.conn.Select(&schemas, readableSQL)
	return schemas, nil, s.fault(err)
}
