package trino

import (
	"crypto/sha256"
	_ "embed" // for the SQL
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

// Each takes a catalog as a name, then as a string, and then a list of its schemas.
var (
	//go:embed sql/tables.sql
	tablesSQL string
	//go:embed sql/comments.sql
	commentsSQL string
	//go:embed sql/columns.sql
	columnsSQL string
)

// maxCommented bounds the tables whose comments are read, since a lake opens each table for its comment.
const maxCommented = 300

// selectIn runs a query once for each catalog that has some of these schemas. More fills its further blanks.
func (s *backend) selectIn(schemas []string, query string, more ...any) (all texts, _ error) {
	inCatalog := map[string][]string{}
	for _, full := range schemas {
		catalog, schema, _ := strings.Cut(full, ".")
		inCatalog[catalog] = append(inCatalog[catalog], quote(schema))
	}
	for _, catalog := range slices.Sorted(maps.Keys(inCatalog)) {
		blanks := append([]any{dialect.QuoteName(catalog), quote(catalog), strings.Join(inCatalog[catalog], ", ")}, more...)
		rows, err := s.selectTexts(fmt.Sprintf(query, blanks...))
		code, _ := rejected(err)
		if absent := code == "CATALOG_NOT_FOUND" || code == "PERMISSION_DENIED"; err != nil && (!absent || catalog == s.catalog) {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func (s *backend) Tables() ([]engine.ListedTable, error) {
	entries, err := s.tablesIn(s.schemas)
	if err != nil || len(entries) == 0 || len(entries) > maxCommented {
		return entries, err
	}
	comments := map[[2]string]string{}
	// Asked about several schemas at once, Trino would read the whole catalog's.
	for _, schema := range s.schemas {
		rows, _ := s.selectIn([]string{schema}, commentsSQL) // The names are of use without them.
		for _, row := range rows {
			comments[[2]string(row)] = row[2]
		}
	}
	for i, entry := range entries {
		entries[i].Comment = comments[[2]string{entry.Schema, entry.Table}]
	}
	return entries, nil
}

func (s *backend) tablesIn(schemas []string) (entries []engine.ListedTable, _ error) {
	rows, err := s.selectIn(schemas, tablesSQL)
	for _, row := range rows {
		entry := engine.ListedTable{Schema: row[0], Table: row[1], Visible: row[0] == s.target.Database}
		entry.Name, entry.Kind = name(entry.Table), strings.ToLower(strings.TrimPrefix(row[2], "BASE "))
		if catalog, schema, _ := strings.Cut(entry.Schema, "."); !entry.Visible {
			entry.Name = name(catalog) + "." + name(schema) + "." + entry.Name
		}
		entries = append(entries, entry)
	}
	return entries, err
}

type column struct {
	schema, table string
	database.TableColumn
	partitions bool
}

// columnsIn takes the tables to read, or none for all.
func (s *backend) columnsIn(schemas []string, tables ...string) (columns []column, _ error) {
	only := "true"
	if tables != nil {
		only = "table_name IN (" + quoteAll(tables) + ")"
	}
	rows, err := s.selectIn(schemas, columnsSQL, only)
	for _, row := range rows {
		defined := database.TableColumn{Name: name(row[2]), Type: row[3], Nullable: row[4] == "YES", Comment: row[5]}
		columns = append(columns, column{row[0], row[1], defined, row[6] == "partition key"})
	}
	return columns, err
}

func (s *backend) Columns(limit int) (listed []engine.ListedColumn, _ error) {
	columns, err := s.columnsIn(s.schemas)
	for _, c := range columns[:min(len(columns), limit)] {
		outlined := protocol.OutlineColumn{Name: c.Name, Type: c.Type}
		listed = append(listed, engine.ListedColumn{Schema: c.schema, Table: c.table, OutlineColumn: outlined})
	}
	return listed, err
}

// SchemaVersion keeps what it has read, so that a whole schema is described in one query and not in one a table.
func (s *backend) SchemaVersion() (_ string, err error) {
	if s.known, err = s.columnsIn(s.schemas); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.known))), nil
}

// Describe gives no keys or indexes, since Trino knows of none.
func (s *backend) Describe(entry engine.ListedTable) (_ *database.Table, err error) {
	columns := s.known
	if columns == nil {
		if columns, err = s.columnsIn([]string{entry.Schema}, entry.Table); err != nil {
			return nil, err
		}
	}
	table := &database.Table{}
	var partitions []string
	for _, c := range columns {
		if c.schema != entry.Schema || c.table != entry.Table {
			continue
		}
		if table.Columns = append(table.Columns, c.TableColumn); c.partitions {
			partitions = append(partitions, c.Name)
		}
	}
	table.Partitioning = strings.Join(partitions, ", ")
	return table, nil
}

func (s *backend) Estimate(entry engine.ListedTable) (int64, error) {
	if entry.Kind != "table" {
		return 0, nil
	}
	const rowCount = 4
	rows, err := s.selectTexts("SHOW STATS FOR " + entry.Name)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	count, _ := strconv.ParseInt(rows[len(rows)-1][rowCount], 10, 64)
	return count, nil
}

// WritePrivileges has Trino validate some writes, which runs none of them. Its access rules cannot be read, so this is a sample.
func (s *backend) WritePrivileges() (privileges []string, _ error) {
	entries, err := s.tablesIn(s.schemas)
	if err != nil {
		return nil, err
	}
	tries := [][2]string{{"CREATE TABLE in " + s.target.Database, "CREATE TABLE reckon_never_made AS SELECT 1 AS n"}}
	if at := slices.IndexFunc(entries, func(e engine.ListedTable) bool { return e.Kind == "table" }); at >= 0 {
		table := entries[at].Name
		tries = append(tries, [2]string{"INSERT on " + table, "INSERT INTO " + table + " TABLE " + table},
			[2]string{"DELETE on " + table, "DELETE FROM " + table})
	}
	for _, try := range tries {
		_, err := s.selectTexts("EXPLAIN (TYPE VALIDATE) " + try[1])
		if code, _ := rejected(err); err == nil {
			privileges = append(privileges, try[0])
		} else if code != "PERMISSION_DENIED" && code != "NOT_SUPPORTED" {
			return nil, err
		}
	}
	return privileges, nil
}

var (
	plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	//go:embed reserved.txt
	reservedText string
	reserved     = strings.Fields(reservedText)
)

// name quotes only where SQL needs it.
func name(stored string) string {
	if plainName.MatchString(stored) && !slices.Contains(reserved, stored) {
		return stored
	}
	return dialect.QuoteName(stored)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}
