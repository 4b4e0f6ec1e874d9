package sqlite

import (
	"crypto/sha256"
	_ "embed" // for the SQL
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
)

var (
	//go:embed sql/tables.sql
	tablesSQL string
	//go:embed sql/columns.sql
	columnsSQL string
	//go:embed sql/keys.sql
	keysSQL string

	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func (s *backend) Tables() (entries []engine.ListedTable, err error) {
	err = s.eachRow(tablesSQL, nil, func(row []string) {
		entries = append(entries, engine.ListedTable{
			TableName: database.TableName{Name: s.quote(row[0]), Kind: row[1]},
			Schema:    "main", Table: row[0], Visible: true,
		})
	})
	return entries, err
}

// Columns asks table by table, since one broken view would fail a query for all of them. Such a view gets none.
func (s *backend) Columns(limit int) (columns []engine.ListedColumn, _ error) {
	entries, err := s.Tables()
	for _, entry := range entries {
		_ = s.eachRow(columnsSQL, []any{entry.Table}, func(row []string) {
			column := engine.ListedColumn{Schema: entry.Schema, Table: entry.Table}
			column.Name, column.Type = s.quote(row[0]), row[1]
			columns = append(columns, column)
		})
		if len(columns) >= limit {
			return columns[:limit], nil
		}
	}
	return columns, err
}

func (s *backend) Describe(entry engine.ListedTable) (*database.Table, error) {
	table, args := &database.Table{}, []any{entry.Table}
	err := s.eachRow(columnsSQL, args, func(row []string) {
		table.Columns = append(table.Columns, database.TableColumn{Name: s.quote(row[0]), Type: row[1], Nullable: row[2] == "1"})
	})
	if err != nil {
		return nil, err
	}
	var parts []engine.KeyPart
	err = s.eachRow(keysSQL, args, func(row []string) {
		parts = append(parts, engine.KeyPart{
			Kind: row[0], Name: s.quote(row[1]), Column: engine.KeyColumn(row[2], s.quote),
			Parent: s.quote(row[3]), ParentColumn: s.quote(row[4]),
		})
	})
	engine.AddKeys(table, parts)
	return table, err
}

// Estimate counts a small table. SQLite keeps no count, so a large one's is the span of its row IDs.
func (s *backend) Estimate(entry engine.ListedTable) (rows int64, err error) {
	const small = 10_000
	read := func(row []string) { rows, _ = strconv.ParseInt(row[0], 10, 64) }
	if entry.Kind != "table" {
		return 0, nil
	}
	if err = s.eachRow(fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s LIMIT %d)", entry.Name, small), nil, read); err != nil || rows < small {
		return rows, err
	}
	rows = 0
	err = s.eachRow(fmt.Sprintf("SELECT (SELECT max(rowid) FROM %s) - (SELECT min(rowid) FROM %[1]s) + 1", entry.Name), nil, read)
	return rows, err
}

// SchemaVersion is not PRAGMA schema_version, which a file that is swapped for another may repeat.
func (s *backend) SchemaVersion() (string, error) {
	digest := sha256.New()
	err := s.eachRow("SELECT sql FROM sqlite_schema", nil, func(row []string) { fmt.Fprintln(digest, row[0]) })
	return string(digest.Sum(nil)), err
}

// eachRow runs Reckon's own SQL and reads every value as text, NULL as empty.
func (s *backend) eachRow(query string, args []any, use func(row []string)) error {
	prepared, err := s.prepare(query, args)
	if err != nil {
		return err
	}
	defer prepared.close()
	row := make([]string, len(prepared.columns()))
	for {
		if more, err := prepared.step(); !more {
			return err
		}
		for i := range row {
			row[i] = libc.GoString(sqlite3.Xsqlite3_column_text(s.thread, prepared.handle, int32(i)))
		}
		use(row)
	}
}

func (s *backend) quote(name string) string {
	if name == "" || plainName.MatchString(name) && !s.isKeyword(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (s *backend) isKeyword(word string) bool {
	text := s.thread.Alloc(len(word))
	defer s.thread.Free(len(word))
	copy(libc.GoBytes(text, len(word)), word)
	return sqlite3.Xsqlite3_keyword_check(s.thread, text, int32(len(word))) != 0
}
