// Package fence says which of a server's schemas are one tenant's to read.
//
// It keeps honest queries and look-ups inside. The account's grants are the boundary, since a view or a function can read whatever they allow.
package fence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
)

// Table is a table's name as stored.
type Table struct {
	Schema string `db:"schema_name"`
	Name   string `db:"table_name"`
}

// Fence is what the configuration and the resolver know of a tenant.
type Fence struct {
	// Shared is shared_schemas. A query may name no schema but the tenant's own and these.
	Shared []string
	// Catalog has the tables that the resolver read, if the tenant's connection could reach them. One with no Name marks only its schema.
	Catalog []Table
}

// Home is what a server says of a session.
type Home struct {
	// Own is the tenant's schema. It is empty if the connection names none.
	Own string
	// Fold gives two names the same text if the server takes them for the same.
	Fold func(string) string
	// IsSystem picks out the server's own schemas, which describe every tenant.
	IsSystem func(schema string) bool
}

// Area is a Fence on one server.
type Area struct {
	Fence
	Home
	// Schemas are those that look-ups cover, with the tenant's own first.
	Schemas []string
}

// Around places the fence on a server.
func (f Fence) Around(home Home) *Area {
	a := &Area{Fence: f, Home: home}
	for _, schema := range append([]string{home.Own}, f.Shared...) {
		if schema != "" && !home.IsSystem(schema) && !a.Covers(schema) {
			a.Schemas = append(a.Schemas, schema)
		}
	}
	return a
}

// Covers reports whether a schema is one of Schemas.
func (a *Area) Covers(schema string) bool {
	return slices.ContainsFunc(a.Schemas, func(other string) bool { return a.same(other, schema) })
}

// Shows reports whether a look-up may mention a table. With no Area, any may be.
func (a *Area) Shows(table Table) bool {
	return a == nil || a.Covers(table.Schema) && !a.InCatalog(table)
}

// IsCatalogs reports whether a schema holds the catalog.
func (a *Area) IsCatalogs(schema string) bool {
	return slices.ContainsFunc(a.Catalog, func(t Table) bool { return a.same(t.Schema, schema) })
}

// InCatalog reports whether the resolver read a table.
func (a *Area) InCatalog(table Table) bool {
	return table.Name != "" && slices.ContainsFunc(a.Catalog, func(t Table) bool { return a.same(t.Schema, table.Schema) && a.same(t.Name, table.Name) })
}

// Check refuses a reference that leaves the area, in words that do not tell whether its schema exists.
func (a *Area) Check(r guard.Reference) error {
	switch {
	case a.Shows(Table{r.Schema, r.Name}):
		return nil
	case a.IsSystem(r.Schema):
		return Refuse("%.140s describes the whole server, which other tenants may share. Use find_tables and describe_table instead.", nameOf(r))
	case a.Covers(r.Schema):
		return Refuse("%.140s is not this tenant's to read. Use find_tables to see what is.", nameOf(r))
	}
	var listed []string
	for _, schema := range append(slices.Clone(a.Shared), r.Schema) {
		listed = append(listed, fmt.Sprintf("%.64q", schema))
	}
	return Refuse("%.140s is outside this tenant, whose queries may name only %s. Use find_tables to see what is there. "+
		"If every tenant may read that schema, whoever runs the connector can set shared_schemas = [%s].",
		nameOf(r), cmp.Or(english.WordSeries(a.Schemas, "and"), "a schema that its connection string gives"), strings.Join(listed, ", "))
}

// Refuse is a query's error at the fence.
func Refuse(format string, args ...any) error {
	return &database.Error{Fault: database.FaultRefused, Message: fmt.Sprintf(format, args...)}
}

func nameOf(r guard.Reference) string { return strings.TrimSuffix(r.Schema+"."+r.Name, ".") }

func (a *Area) same(x, y string) bool { return a.Fold(x) == a.Fold(y) }
