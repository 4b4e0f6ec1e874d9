package postgres

import (
	_ "embed" // for the SQL
	"fmt"
	"slices"
	"strings"

	"github.com/lib/pq"

	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
)

var (
	//go:embed sql/resolve.sql
	resolveSQL string
	//go:embed sql/readable.sql
	readableSQL string
)

var (
	// prying are the functions and types that find an object by its number or by its name as text, or that report on the whole server.
	prying = guard.Names(
		`pg_\w+`, `_?reg(class|collation|namespace|oper|operator|proc|procedure|role|type)(in|out|send|recv)?`, `to_reg\w+`,
		`\w+_to_xml\w*`, `has_\w+_privilege`, `(obj|shobj|col)_description`, `format_type`, `oidvectortypes`, `row_security_active`,
		`currval`, `currtid2?`, `lo_\w+`, `loread`, `_?acl\w+`, `makeaclitem`, `\w+_(in|recv|validator)`, `amvalidate`,
		`satisfies_hash_partition`, `binary_upgrade_\w+`,
		// Extensions that come with the server.
		`pgstat\w+`, `pgrowlocks`, `get_raw_page`, `(bt|hash|gist|brin)_(page|metap|index|bitmap|multi)\w*`, `tuple_data_split`,
		`heap_page_item\w+`, `verify_heapam`, `dblink\w*`, `postgres_fdw_\w+`,
	)
	// harmless match prying, or are in a system schema, and tell nothing of any tenant.
	harmless = guard.Names(`pg_(sleep(_for|_until)?|size_pretty|size_bytes|column_size|backend_pid|is_in_recovery|client_encoding|lsn)`,
		`pg_timezone_(names|abbrevs)`)
)

func isSystem(schema string) bool {
	return strings.HasPrefix(schema, "pg_") || schema == "information_schema"
}

func (s *backend) Home() fence.Home {
	return fence.Home{Own: s.search.own(), Fold: cut, IsSystem: isSystem}
}

func (s *backend) Confine(area *fence.Area) { s.area = area }

// schemas is nil, which SQL reads as null, if there is no area.
func (s *backend) schemas() pq.StringArray {
	if s.area == nil {
		return nil
	}
	return append(pq.StringArray{}, s.area.Schemas...)
}

func (s *backend) catalogTables() (names pq.StringArray) {
	if s.area != nil {
		for _, table := range s.area.Catalog {
			names = append(names, table.Schema+"."+table.Name)
		}
	}
	return names
}

// Resolve asks the server only about the names that could lead outside, and most queries have none.
func (s *backend) Resolve(references []guard.Reference) (resolved []guard.Reference, _ error) {
	pathLeaves := slices.ContainsFunc(s.search.Schemas, func(schema string) bool { return !s.area.Covers(schema) || s.area.IsCatalogs(schema) })
	var doubtful []guard.Reference
	var names []string
	for _, r := range withElements(references) {
		if r.Schema == "pg_catalog" && (r.Use != guard.UseTable || harmless.MatchString(r.Name)) {
			r.Schema = ""
		}
		if r.Schema != "" {
			resolved = append(resolved, r)
		}
		if prying.MatchString(r.Name) || pathLeaves && mayBeOnPath(r) {
			doubtful, names = append(doubtful, r), append(names, r.Name)
		}
	}
	found, err := s.lookUp(names)
	if err != nil {
		return nil, err
	}
	for i, r := range doubtful {
		switch {
		case found[i].BuiltIn && harmless.MatchString(r.Name):
		case found[i].BuiltIn && prying.MatchString(r.Name) && r.Use != guard.UseTable:
			return nil, fence.Refuse("%s can tell of more than the query names, and other tenants may share this database. "+
				"Remove it; describe_table gives a table's columns and their types.", r.Name)
		case found[i].Schema != "" && mayBeOnPath(r):
			resolved = append(resolved, guard.Reference{Schema: found[i].Schema, Name: r.Name, Use: r.Use})
		}
	}
	return resolved, nil
}

// mayBeOnPath leaves out functions, so that an extension works wherever on the search path it is installed.
func mayBeOnPath(r guard.Reference) bool { return r.Schema == "" && r.Use != guard.UseRoutine }

// withElements adds orders for the type _orders, which is an array of its rows.
func withElements(references []guard.Reference) []guard.Reference {
	for _, r := range references {
		if r.Use == guard.UseType && strings.HasPrefix(r.Name, "_") {
			r.Name = strings.TrimLeft(r.Name, "_")
			references = append(references, r)
		}
	}
	return references
}

type foundName struct {
	Name    string
	Schema  string `db:"schema_name"`
	BuiltIn bool   `db:"built_in"`
}

// lookUp answers for each name, in order. The names are quoted, since binding them would cost a second round trip.
func (s *backend) lookUp(names []string) (found []foundName, _ error) {
	if len(names) == 0 {
		return nil, nil
	}
	array, _ := pq.StringArray(names).Value() // It cannot fail.
	err := s.conn.Select(&found, fmt.Sprintf(resolveSQL, pq.QuoteLiteral(array.(string))))
	return found, s.fault(err)
}

func (s *backend) SchemasOf(tables []string) (schemas []string, _ error) {
	found, err := s.lookUp(tables)
	for _, table := range found {
		schemas = append(schemas, table.Schema)
	}
	return schemas, err
}

func (s *backend) Readable() (schemas, databases []string, _ error) {
	var readable struct{ Schemas, Databases pq.StringArray }
	err := s.conn.Get(&readable, readableSQL)
	return readable.Schemas, readable.Databases, s.fault(err)
}
