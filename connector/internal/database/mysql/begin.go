package mysql

import (
	"context"
	_ "embed" // for the SQL
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

//go:embed sql/settings.sql
var settingsSQL string

// foreignModes imitate another database, some with a grammar that the guard does not know. The plain modes that they imply stay on.
var foreignModes = []string{"DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}

type serverState struct {
	ID      uint64
	Version string
	Modes   string
	// Zone is the one that its other clients get.
	Zone string
	// Folds is set if it takes the names of tables and databases in any case.
	Folds bool
	// Instance tells it from the other servers of its name. It is read only behind a bastion, which may choose any of them.
	Instance string
}

func (s *backend) setUp(limit time.Duration) error {
	if err := s.conn.Get(&s.server, "SELECT CONNECTION_ID() AS id, VERSION() AS version, @@sql_mode AS modes, @@time_zone AS zone, @@lower_case_table_names <> 0 AS folds"); err != nil {
		return err
	}
	if s.target.Bastion != nil {
		if err := s.conn.Get(&s.server.Instance, "SELECT CONCAT_WS(':', @@hostname, @@port, @@server_id)"); err != nil {
			return err
		}
	}
	s.modes = slices.DeleteFunc(strings.Split(s.server.Modes, ","), func(mode string) bool { return slices.Contains(foreignModes, mode) })
	names := "utf8mb4"
	if s.target.Collation != "" {
		names += ", collation_connection = '" + s.target.Collation + "'"
	}
	variable, amount, amountType := "max_execution_time", float64(limit.Milliseconds()), "UNSIGNED"
	if s.isMariaDB() {
		variable, amount, amountType = "max_statement_time", limit.Seconds(), "DOUBLE"
	}
	for _, statement := range []string{
		fmt.Sprintf(settingsSQL, strings.Join(s.modes, ","), variable, amount, amountType, values.MaxRowBytes, names),
		// DDL commits the open transaction and starts another, so the whole session must be read-only.
		"SET SESSION TRANSACTION READ ONLY",
	} {
		if err := s.conn.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *backend) Warm(ctx context.Context) error { return engine.Until(ctx, s.socket, s.enterZone) }

func (s *backend) Begin(ctx context.Context) error {
	if err := engine.Until(ctx, s.socket, func() error { return s.conn.Exec("START TRANSACTION READ ONLY") }); err != nil {
		return connectFault(setupFault(err))
	}
	return nil
}

// readAs makes a second session read SQL as the first does, which is how a statement passed the guard.
func (s *backend) readAs(first *backend) error {
	return s.conn.Exec("SET sql_mode = '" + strings.Join(first.modes, ",") + "'")
}
