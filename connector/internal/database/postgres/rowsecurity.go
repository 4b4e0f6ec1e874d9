package postgres

import (
	_ "embed" // for the SQL
	"errors"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/lib/pq"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

//go:embed sql/row_security.sql
var rowSecuritySQL string

// maxNamedTables keeps a note short.
const maxNamedTables = 8

// securedTable has row-level security switched on.
type securedTable struct {
	Name string
	// Filtered is set if the policies may hide rows from the account, and Closed if they hide every one.
	Filtered, Closed bool
	// Filled is set unless the table is known to be empty.
	Filled bool
	// Public is set if they hide nothing from anyone.
	Public bool
	// Viewed is set if the query read it through a view that has its owner's rights, and not the account's. Closed is then about that owner.
	Viewed bool
}

// securedTables are those that the transaction has read, or else all. Most databases have none, and are spared the costlier query.
func (s *backend) securedTables(onlyRead bool) (tables []securedTable, err error) {
	var some bool
	if err = s.conn.Get(&some, "SELECT EXISTS (SELECT 1 FROM pg_catalog.pg_class WHERE relrowsecurity)"); some {
		err = s.conn.Select(&tables, rowSecuritySQL, onlyRead)
	}
	for i, table := range tables {
		if err == nil && table.Filtered && table.Filled && !table.Closed && !table.Viewed {
			tables[i].Closed, err = s.seesNoRow(table.Name)
		}
	}
	return tables, err
}

// seesNoRow finds a policy that admits the account and matches nothing, as one does that reads an application's setting.
// A policy that fails, or a search that takes too long, proves nothing.
func (s *backend) seesNoRow(table string) (none bool, _ error) {
	if err := s.conn.Exec("SAVEPOINT reckon; SET LOCAL statement_timeout = '2s'"); err != nil {
		return false, err
	}
	if err := s.conn.Get(&none, "SELECT NOT EXISTS (SELECT FROM "+table+")"); err != nil && !isRefusal(err) {
		return false, err
	}
	return none, s.conn.Exec("ROLLBACK TO reckon")
}

// noteRowSecurity finds the tables by the locks that the query took, so views and functions hide none.
func (s *backend) noteRowSecurity(statement guard.Statement, encoder *values.Encoder) error {
	tables, err := s.securedTables(true)
	if isRefusal(err) {
		encoder.Note(database.Note{Text: "This server would not say whether row-level security hid any rows."})
		return nil
	} else if err != nil {
		return s.fault(err)
	}
	var closed, filtered []string
	applies := sync.OnceValue(func() bool { return s.policiesApply(statement) })
	for _, table := range tables {
		switch {
		case table.Public, table.Viewed && !applies(), !table.Viewed && !table.Filtered:
		case table.Closed:
			closed = append(closed, table.Name)
		default:
			filtered = append(filtered, table.Name)
		}
	}
	if len(closed) > 0 {
		encoder.Note(database.Note{Text: fmt.Sprintf("%s of %s from this account. "+
			"An empty result or a zero does not mean that there are none.", database.EveryRowHidden, series(closed))})
	}
	if len(filtered) > 0 {
		encoder.Note(database.Note{Text: fmt.Sprintf("Row-level security may hide rows of %s from this account, "+
			"so counts and totals cover only those that it may see.", series(filtered))})
	}
	return nil
}

// policiesApply runs nothing. With row_security off, the server refuses to prepare a query that a policy would filter.
func (s *backend) policiesApply(statement guard.Statement) bool {
	if s.conn.Exec("SET LOCAL row_security = off") != nil {
		return true
	}
	prepared, err := s.conn.Prepare(statement.SQL)
	if err == nil {
		defer prepared.Close()
	}
	return err != nil
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Severity != "FATAL"
}

func series(names []string) string {
	if more := len(names) - maxNamedTables; more > 0 {
		names = append(names[:maxNamedTables:maxNamedTables], fmt.Sprint(more, " more"))
	}
	return english.WordSeries(names, "and")
}
