package trino

import (
	"cmp"
	"slices"
	"strings"

	"reckon/connector/internal/database/engine"
)

// maxSchemasSearched bounds one search, since Trino lists every table of a schema to find any.
const maxSchemasSearched = 20

// TablesElsewhere lists the schema that a dotted text names. For other text it lists a few: first those that are named like it,
// and then the others of the session's catalog.
func (s *backend) TablesElsewhere(text string) ([]engine.ListedTable, error) {
	text = strings.ToLower(text)
	if parts := strings.Split(text, "."); len(parts) > 2 {
		return s.tablesIn([]string{strings.Join(parts[:len(parts)-1], ".")})
	} else if len(parts) == 2 && parts[1] != "" {
		return s.tablesIn([]string{text, s.inFull(parts[0])})
	}
	schemas, err := s.allSchemas()
	if err != nil {
		return nil, err
	}
	words := strings.Fields(text)
	distance := func(schema string) int {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(schema+".", word) }) {
			return 0
		} else if strings.HasPrefix(schema, s.catalog+".") {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(schemas, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	schemas = schemas[:min(len(schemas), maxSchemasSearched)]
	entries, err := s.tablesIn(schemas)
	if _, is := rejected(err); is {
		// Another catalog's source may be down.
		return s.tablesIn(slices.DeleteFunc(schemas, func(schema string) bool { return !strings.HasPrefix(schema, s.catalog+".") }))
	}
	return entries, err
}

// allSchemas names those of every catalog or, if one of them is down, of the session's.
func (s *backend) allSchemas() (schemas []string, _ error) {
	const all = "SELECT table_catalog || '.' || table_schem FROM system.jdbc.schemas"
	rows, err := s.selectTexts(all)
	if _, is := rejected(err); is {
		rows, err = s.selectTexts(all + " WHERE table_catalog = " + quote(s.catalog))
	}
	for _, row := range rows {
		if !isSystem(row[0]) {
			schemas = append(schemas, row[0])
		}
	}
	slices.Sort(schemas)
	return schemas, err
}
