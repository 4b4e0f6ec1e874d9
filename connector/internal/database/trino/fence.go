package trino

import (
	"cmp"
	"strings"

	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
)

// No name has a case, even in quotes.
var naming = guard.Naming{Stored: func(token guard.Token) string { return strings.ToLower(token.Value) }, Shows: shows, Catalogs: true}

// shows reads DESCRIBE, and the kinds of SHOW that keep to one table or to the session's schema.
func shows(s guard.Candidate) ([]guard.Reference, error) {
	at := 1
	switch {
	case s.Spell(0, "show", "columns"):
		at = 3
	case s.Spell(0, "show", "tables") && !s.At(2).Is("from", "in"):
		return []guard.Reference{{}}, nil
	case s.At(0).Is("show"):
		return nil, fence.Refuse("This SHOW can tell of other tenants on the cluster. Use find_tables and describe_table instead.")
	case !s.At(0).Is("describe", "desc"):
		return nil, nil
	}
	parts, _ := s.Dotted(at)
	return []guard.Reference{s.Refer(parts, guard.UseTable)}, nil
}

// inFull is a schema as CATALOG.SCHEMA, which is how the rest of Reckon knows it. A bare name is in the session's catalog.
func (s *backend) inFull(schema string) string {
	if !strings.Contains(schema, ".") {
		schema = s.catalog + "." + schema
	}
	return strings.ToLower(schema)
}

func isSystem(full string) bool {
	return strings.HasPrefix(full, "system.") || strings.HasPrefix(full, "jmx.") || strings.HasSuffix(full, ".information_schema")
}

func (s *backend) Home() fence.Home {
	return fence.Home{Own: s.target.Database, Fold: s.inFull, IsSystem: func(schema string) bool { return isSystem(s.inFull(schema)) }}
}

func (s *backend) Confine(area *fence.Area) {
	s.schemas = nil
	for _, schema := range area.Schemas {
		s.schemas = append(s.schemas, s.inFull(schema))
	}
}

func (s *backend) Resolve(references []guard.Reference) (resolved []guard.Reference, _ error) {
	for _, r := range references {
		if r.Use == guard.UseTable || r.Schema != "" {
			r.Schema = cmp.Or(r.Catalog, s.catalog) + "." + cmp.Or(r.Schema, s.schema)
			r.Name, _, _ = strings.Cut(r.Name, "$") // orders$files is a view of orders.
			resolved = append(resolved, r)
		}
	}
	return resolved, nil
}

// Readable goes by the schemas that the account is shown, since to find a table in each would be to list the lake.
func (s *backend) Readable() (schemas, databases []string, err error) {
	schemas, err = s.allSchemas()
	return schemas, nil, err
}
