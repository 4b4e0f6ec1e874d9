package check

import (
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
)

// table is a definition with its keys read. Columns go by their names in lower case.
type table struct {
	*database.Table
	names   []string
	columns map[string]database.TableColumn
	keys    [][]string
	foreign []foreignKey
}

type foreignKey struct {
	parent string
	// parentColumns are empty where they are left to the parent's primary key.
	columns, parentColumns []string
}

func (r *reader) tableNamed(name string) *table {
	if known, asked := r.tables[name]; asked {
		return known
	}
	r.tables[name] = nil
	described := r.Table(name)
	if described == nil || len(described.Columns) == 0 {
		return nil
	}
	r.tables[name] = r.readTable(described)
	return r.tables[name]
}

// Parents names the tables that one refers to.
func (s Schema) Parents(described database.Table) (names []string) {
	for _, key := range s.readTable(&described).foreign {
		names = append(names, key.parent)
	}
	return names
}

func (s Schema) readTable(described *database.Table) *table {
	t := &table{Table: described, columns: map[string]database.TableColumn{}}
	for _, c := range described.Columns {
		name := strings.ToLower(database.Unquoted(c.Name))
		t.names, t.columns[name] = append(t.names, name), c
	}
	for _, key := range slices.Concat(described.Keys, described.Indexes) {
		tokens, _ := s.Engine.Dialect.Tokens(key)
		ts := terms(guard.Nest(tokens))
		list := ts.index("(")
		switch parent := ts.index("references") + 1; {
		case parent > 0 && parent < len(ts):
			end := ts.dotted(parent)
			t.foreign = append(t.foreign, foreignKey{key[ts[parent].Start:ts[end-1].End], namesIn(ts.at(list)), namesIn(ts.at(end))})
		case ts.at(0).Is("primary", "unique") && ts.index("where") < 0 && t.hasAll(namesIn(ts.at(list))):
			t.keys = append(t.keys, namesIn(ts.at(list)))
		}
	}
	return t
}

func (t *table) hasAll(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(t.names, name) })
}

func namesIn(list guard.Term) (names []string) {
	for _, name := range terms(list.Inside).split(",") {
		names = append(names, nameOf(name.at(0)))
	}
	return names
}

// label is how a check's text names one of its columns.
func (t *table) label(name string) string {
	return database.Unquoted(t.Name) + "." + database.Unquoted(t.columns[name].Name)
}

// isOf says whether a column's declared type starts with one of these.
func isOf(c database.TableColumn, types ...string) bool {
	declared := strings.ToLower(c.Type)
	return slices.ContainsFunc(types, func(start string) bool { return strings.HasPrefix(declared, start) })
}
