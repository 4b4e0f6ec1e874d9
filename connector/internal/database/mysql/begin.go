package mysql

import (
	_ "embed" // for the SQL
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/values"
)

//go:embed sql/settings.sql
var settingsSQL string

// quotingModes change how strings and names are read, or switch on a mode that does. The guard assumes none of them.
var quotingModes = []string{"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}

type serverState struct {
	ID      uint64
	Version string
	Modes   string
}

func (s *session) begin(limit time.Duration) error {
	if err := s.conn.Get(&s.server, "SELECT CONNECTION_ID() AS id, VERSION() AS version, @@sql_mode AS modes"); err != nil {
		return err
	}
	modes := slices.DeleteFunc(strings.Split(s.server.Modes, ","), func(mode string) bool { return slices.Contains(quotingModes, mode) })
	variable, amount, amountType := "max_execution_time", float64(limit.Milliseconds()), "UNSIGNED"
	if s.isMariaDB() {
		variable, amount, amountType = "max_statement_time", limit.Seconds(), "DOUBLE"
	}
	for _, statement := range []string{
		fmt.Sprintf(settingsSQL, strings.Join(modes, ","), variable, amount, amountType, values.MaxRowBytes),
		// DDL commits the open transaction and starts another, so the whole session must be read-only.
		"SET SESSION TRANSACTION READ ONLY",
		"START TRANSACTION READ ONLY",
	} {
		if err := s.conn.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}
