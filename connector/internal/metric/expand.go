package metric

import (
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

// MaxTablesInAQuery bounds the approved tables that one statement reads, counting those that they read.
const MaxTablesInAQuery = 100

// Expand puts the approved tables that a query names in front of it. With none it is unchanged, as is SQL that the guard will refuse.
func (c Catalog) Expand(sql string) (string, []protocol.DefinitionUse, error) {
	e := expansion{Catalog: c, Descriptor: c.engine()}
	if e.Descriptor == nil {
		return sql, nil, nil
	}
	shape, isQuery := e.Dialect.ShapeOf(sql)
	if !isQuery {
		return sql, nil, nil
	}
	e.taken, e.listsColumns = shape.Own, shape.Recursive && e.Writing.RecursiveListsColumns
	if err := e.include(shape.Reads, nil); err != nil || len(e.uses) == 0 {
		return sql, nil, err
	}
	return shape.With(e.tables), e.uses, nil
}

type expansion struct {
	Catalog
	*engine.Descriptor
	// taken are the query's own common tables, which would hide whatever has their names.
	taken        []string
	listsColumns bool
	// tables and uses come after those that they read.
	tables []string
	uses   []protocol.DefinitionUse
}

// include adds those of names that are approved tables. Path is the chain of tables that led to them.
func (e *expansion) include(names, path []string) error {
	for _, name := range names {
		definition := e.Catalog[name]
		switch {
		case len(path) > 0 && slices.Contains(e.taken, name):
			return fmt.Errorf("the approved table %s reads %s, and this query's WITH gives that name to something else; choose another name there",
				path[len(path)-1], name)
		case definition.Table == nil, slices.ContainsFunc(e.uses, func(use protocol.DefinitionUse) bool { return use.Name == name }):
			continue
		case slices.Contains(path, name):
			return fmt.Errorf("the table %s reads itself (%s); take one of those steps out", name, strings.Join(append(path, name), " → "))
		case len(path)+len(e.uses) >= MaxTablesInAQuery:
			return fmt.Errorf("a query can read at most %d approved tables, counting those that they read; split it", MaxTablesInAQuery)
		}
		body, err := e.Dialect.Trim(definition.Table.SQL)
		if err != nil {
			return fmt.Errorf("the approved table %s cannot be read: %w", name, err)
		}
		shape, _ := e.Dialect.ShapeOf(body)
		if err := e.include(shape.Reads, append(slices.Clip(path), name)); err != nil {
			return err
		}
		e.tables = append(e.tables, e.commonTable(name, body, definition.Table.Header))
		e.uses = append(e.uses, UseOf(definition))
	}
	return nil
}

func (e *expansion) commonTable(name, body string, header *protocol.RowsHeader) string {
	name = e.Dialect.QuoteName(name)
	if e.listsColumns && header != nil {
		var quoted []string
		for _, column := range header.Columns {
			quoted = append(quoted, e.Dialect.QuoteName(column))
		}
		// They are picked by name, since a * may have gained a column since it was approved.
		list := strings.Join(quoted, ", ")
		name, body = name+" ("+list+")", "SELECT "+list+" FROM (\n"+body+"\n) AS approved"
	}
	return name + " AS " + e.Writing.Inlined + "(\n" + body + "\n)"
}
