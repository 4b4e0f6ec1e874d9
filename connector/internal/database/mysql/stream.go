package mysql

import (
	"database/sql"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

// Stream always prepares. Besides allowing one statement only, that selects the binary protocol, in which FLOAT is not rounded.
func (s *session) Stream(statement guard.Statement, encoder *values.Encoder) error {
	prepared, err := s.conn.Prepare(statement.SQL)
	if err != nil {
		return s.fault(err)
	}
	defer prepared.Close()
	rows, err := prepared.Query(statement.Args...)
	if err != nil {
		return s.fault(err)
	}
	defer rows.Close()
	if err := s.encodeRows(statement, rows, encoder); err != nil {
		s.Abort() // or closing the rows would read all the rest
		return err
	}
	if err := rows.Err(); err != nil {
		return s.fault(err)
	}
	return s.checkWarnings()
}

func (s *session) encodeRows(statement guard.Statement, rows *sql.Rows, encoder *values.Encoder) error {
	types, err := rows.ColumnTypes()
	if err != nil {
		return s.fault(err)
	}
	columns, scanners := make([]database.Column, len(types)), make([]any, len(types))
	probe := &jsonProbe{session: s, statement: statement, columns: columns}
	for i, t := range types {
		cell := &cell{encoder: encoder}
		columns[i] = database.Column{Name: t.Name(), Type: strings.ToLower(t.DatabaseTypeName())}
		columns[i].Kind, cell.decode = decoderFor(columns[i].Type)
		if s.isMariaDB() && mayBeJSON(columns[i]) {
			cell.decode = probe.decideAtFirstValue(cell, i)
		}
		scanners[i] = cell
	}
	if err := encoder.Begin(columns); err != nil {
		return err
	}
	for rows.Next() {
		s.socket.reset()
		if err := rows.Scan(scanners...); err != nil {
			return s.fault(err)
		}
		if err := encoder.EndRow(); err != nil {
			return err
		}
	}
	if s.socket.exceeded() {
		return values.RowTooLarge()
	}
	return nil
}

// checkWarnings catches the values that the server cuts short, or turns into NULL, with only a warning.
func (s *session) checkWarnings() error {
	var warnings []struct {
		Level   string `db:"Level"`
		Code    uint16 `db:"Code"`
		Message string `db:"Message"`
	}
	if err := s.conn.Select(&warnings, "SHOW WARNINGS"); err != nil {
		return s.fault(err)
	}
	for _, warning := range warnings {
		if err := warningFault(warning.Code); err != nil {
			return err
		}
	}
	return nil
}
