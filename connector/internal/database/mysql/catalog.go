package mysql

import (
	_ "embed" // for the SQL
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/fence"
)

var (
	//go:embed sql/tables.sql
	tablesSQL string
	//go:embed sql/columns.sql
	columnsSQL string
	//go:embed sql/all_columns.sql
	allColumnsSQL string
	//go:embed sql/keys.sql
	keysSQL string
	//go:embed sql/names.sql
	namesSQL string
	//go:embed sql/version.sql
	versionSQL string
	//go:embed sql/partitions.sql
	partitionsSQL string
)

// scope is a condition on information_schema's rows, with at most one placeholder.
type scope struct {
	condition string
	args      []any
}

// scopes select the tenant's schemas, or the connection's own database, or every database if it names none.
// Each schema is asked for by itself, which spares MariaDB a walk through all the others.
func (s *backend) scopes() (scopes []scope) {
	switch {
	case s.area != nil:
		for _, schema := range s.area.Schemas {
			scopes = append(scopes, scope{"table_schema = ?", []any{schema}})
		}
		return scopes
	case s.target.Database == "":
		return []scope{{condition: "TRUE"}}
	}
	return []scope{{condition: "table_schema = DATABASE()"}}
}

// selectIn runs a query for each scope, which takes the place of {condition}. The last placeholders are more's.
func selectIn[T any](s *backend, scopes []scope, query string, more ...any) (all []T, _ error) {
	const blank = "{condition}"
	for _, in := range scopes {
		var rows []T
		args := append(slices.Repeat(in.args, strings.Count(query, blank)), more...)
		if err := s.conn.Select(&rows, strings.ReplaceAll(query, blank, in.condition), args...); err != nil {
			return nil, s.fault(err)
		}
		all = append(all, rows...)
	}
	return all, nil
}

func (s *backend) Tables() ([]engine.ListedTable, error) { return s.tables(tablesSQL, s.scopes()...) }

func (s *backend) TableNames() ([]engine.ListedTable, error) {
	return s.tables(namesSQL, s.scopes()...)
}

func (s *backend) SchemaVersion() (string, error) {
	versions, err := selectIn[string](s, s.scopes(), versionSQL)
	return strings.Join(versions, " "), err
}

func (s *backend) TablesElsewhere(text string) ([]engine.ListedTable, error) {
	return s.tables(tablesSQL, scope{"table_schema <> DATABASE() AND INSTR(LOWER(CONCAT(table_schema, '.', table_name)), LOWER(?))", []any{text}})
}

func (s *backend) tables(query string, scopes ...scope) ([]engine.ListedTable, error) {
	entries, err := selectIn[engine.ListedTable](s, scopes, query)
	for i, entry := range entries {
		entries[i].Name = tableName(entry.Schema, entry.Table, entry.Visible)
	}
	return entries, err
}

func (s *backend) Columns(limit int) ([]engine.ListedColumn, error) {
	columns, err := selectIn[engine.ListedColumn](s, s.scopes(), allColumnsSQL, limit)
	columns = columns[:min(len(columns), limit)]
	for i, column := range columns {
		columns[i].Name = quote(column.Name)
		columns[i].Type, _ = splitEnum(column.Type)
	}
	return columns, err
}

func (s *backend) Describe(entry engine.ListedTable) (*database.Table, error) {
	schema, name := entry.Schema, entry.Table
	table := &database.Table{}
	if err := s.conn.Select(&table.Columns, columnsSQL, schema, name); err != nil {
		return nil, s.fault(err)
	}
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Name = quote(column.Name)
		column.Type, column.Enum = splitEnum(column.Type)
	}
	if err := s.conn.Get(&table.Partitioning, partitionsSQL, schema, name); err != nil {
		return nil, s.fault(err)
	}
	var rows []struct {
		engine.KeyPart
		ParentSchema string `db:"parent_schema"`
		Visible      bool
	}
	if err := s.conn.Select(&rows, keysSQL, schema, name, schema, name); err != nil {
		return nil, s.fault(err)
	}
	var parts []engine.KeyPart
	for _, row := range rows {
		if row.Parent != "" && !s.area.Shows(fence.Table{Schema: row.ParentSchema, Name: row.Parent}) {
			continue
		}
		parts = append(parts, engine.KeyPart{
			Kind: row.Kind, Name: quote(row.Name), Column: engine.KeyColumn(row.Column, quote),
			Parent: tableName(row.ParentSchema, row.Parent, row.Visible), ParentColumn: quote(row.ParentColumn),
		})
	}
	engine.AddKeys(table, parts)
	return table, nil
}

func (s *backend) Estimate(entry engine.ListedTable) (rows int64, err error) {
	err = s.conn.Get(&rows, "SELECT COALESCE(MAX(table_rows), 0) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
		entry.Schema, entry.Table)
	return rows, s.fault(err)
}

var (
	// grant takes only the privileges and their object. The rest of a line may hold a password's hash.
	grant      = regexp.MustCompile(`^GRANT (.+?) ON (.+?) TO `)
	columnList = regexp.MustCompile(` \(.*?\)`)
	forReading = []string{"USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES"}
)

// WritePrivileges reads SHOW GRANTS, which unlike information_schema covers the account's active roles.
func (s *backend) WritePrivileges() (privileges []string, err error) {
	var lines []string
	if err := s.conn.Select(&lines, "SHOW GRANTS"); err != nil {
		return nil, s.fault(err)
	}
	for _, line := range lines {
		match := grant.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		held := strings.Split(strings.ReplaceAll(columnList.ReplaceAllString(match[1], ""), ", ", ","), ",")
		held = slices.DeleteFunc(held, func(privilege string) bool { return slices.Contains(forReading, privilege) })
		if len(held) > 0 {
			privileges = append(privileges, strings.Join(held, ", ")+" on "+match[2])
		}
	}
	return privileges, nil
}
