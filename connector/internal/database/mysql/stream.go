package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

func (s *backend) Stream(statement guard.Statement, encoder *values.Encoder) error {
	if err := s.enterZone(); err != nil {
		return s.fault(err)
	}
	if err := s.conn.Raw(func(conn driver.Conn) error { return s.run(conn, statement, encoder) }); err != nil {
		return err
	}
	if err := s.checkWarnings(encoder); err != nil {
		return err
	}
	if slices.Contains(strings.Split(s.server.Modes, ","), "ORACLE") {
		encoder.Note(database.Note{Text: "This server's sql_mode has ORACLE, which Reckon leaves off, so || with NULL, DECODE and the like follow MariaDB's own rules."})
	}
	return s.fault(s.noteZone(statement, encoder))
}

// run always prepares. Besides allowing one statement only, that selects the binary protocol, in which FLOAT is not rounded.
func (s *backend) run(conn driver.Conn, statement guard.Statement, encoder *values.Encoder) error {
	args := make([]driver.NamedValue, len(statement.Args))
	for i, arg := range statement.Args {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
		if err := conn.(driver.NamedValueChecker).CheckNamedValue(&args[i]); err != nil {
			return s.fault(err)
		}
	}
	prepared, err := conn.Prepare(statement.SQL)
	if err != nil {
		return s.fault(err)
	}
	defer prepared.Close()
	rows, err := prepared.(driver.StmtQueryContext).QueryContext(context.Background(), args)
	if err != nil {
		return s.fault(err)
	}
	defer rows.Close()
	columns, reader := s.columns(statement, rows, encoder)
	next := packets(rows)
	var row []byte
	for err = encoder.Begin(columns); err == nil; err = reader.encode(row) {
		s.socket.reset()
		switch row, err = next(); {
		case errors.Is(err, io.EOF):
			return nil
		case s.socket.exceeded():
			s.Abort()
			return values.RowTooLarge()
		case err != nil:
			return s.fault(err)
		}
	}
	s.Abort() // or closing the rows would read all the rest
	return err
}

func (s *backend) columns(statement guard.Statement, rows driver.Rows, encoder *values.Encoder) ([]database.Column, *rowReader) {
	names := rows.Columns()
	columns, fields, decoders := make([]database.Column, len(names)), make([]field, len(names)), make([]decoder, len(names))
	probe := &jsonProbe{backend: s, statement: statement, columns: columns, encoder: encoder}
	for i, name := range names {
		typeName := strings.ToLower(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
		columns[i] = database.Column{Name: name, Type: typeName, Declared: declared(typeName, rows, i)}
		fields[i] = privateField(rows, i)
		columns[i].Kind, decoders[i] = decoderFor(typeName, fields[i])
		if typeName == "timestamp" {
			decoders[i] = s.clock.instants(name, encoder)
		}
		if s.isMariaDB() && mayBeJSON(columns[i]) {
			probe.decideAtFirstValue(&decoders[i], i)
		}
	}
	return columns, &rowReader{fields: fields, decoders: decoders, encoder: encoder}
}
