package postgres

import (
	_ "embed" // for the SQL

	"github.com/lib/pq"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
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
	//go:embed sql/version.sql
	versionSQL string
	//go:embed sql/privileges.sql
	privilegesSQL string
)

func (s *backend) Tables() (entries []engine.ListedTable, err error) {
	err = s.conn.Select(&entries, tablesSQL, s.schemas())
	return entries, s.fault(err)
}

func (s *backend) Columns(limit int) (columns []engine.ListedColumn, err error) {
	err = s.conn.Select(&columns, allColumnsSQL, limit, s.schemas())
	return columns, s.fault(err)
}

func (s *backend) Describe(entry engine.ListedTable) (*database.Table, error) {
	var columns []struct {
		database.TableColumn
		Labels pq.StringArray
	}
	if err := s.conn.Select(&columns, columnsSQL, entry.Name); err != nil {
		return nil, s.fault(err)
	}
	var details struct {
		Keys, Indexes pq.StringArray
		Partitioning  string
	}
	if err := s.conn.Get(&details, keysSQL, entry.Name, s.schemas(), s.catalogTables()); err != nil {
		return nil, s.fault(err)
	}
	table := &database.Table{Keys: details.Keys, Indexes: details.Indexes, Partitioning: details.Partitioning}
	for _, column := range columns {
		column.Enum = column.Labels
		table.Columns = append(table.Columns, column.TableColumn)
	}
	return table, nil
}

// Estimate gives none under row-level security, since the count takes in rows that this account may not see.
func (s *backend) Estimate(entry engine.ListedTable) (rows int64, err error) {
	err = s.conn.Get(&rows, "SELECT CASE WHEN relrowsecurity THEN 0 ELSE reltuples::bigint END FROM pg_catalog.pg_class WHERE oid = $1::regclass", entry.Name)
	return rows, s.fault(err)
}

func (s *backend) SchemaVersion() (version string, err error) {
	err = s.conn.Get(&version, versionSQL)
	return version, s.fault(err)
}

func (s *backend) WritePrivileges() (privileges []string, err error) {
	err = s.conn.Select(&privileges, privilegesSQL)
	return privileges, s.fault(err)
}
