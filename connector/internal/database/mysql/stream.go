package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

func (s *backend) Stream(statement guard.Statement, encoder *values.Encoder) error {
	if err := s.enterZone(); err != nil {
		return s.fault(err)
	}
	look := sync.OnceValues(func() (sources, error) { return s.sourcesOf(statement) })
	if err := s.checkZones(statement, look); err != nil {
		return err
	}
	var reader *rowReader
	err := s.execute(statement.SQL, statement.Args, func(rows driver.Rows) error {
		var columns []database.Column
		columns, reader = s.columns(statement, rows, encoder)
		if err := encoder.Begin(columns); err != nil {
			s.Abort() // or closing the rows would read them all
			return err
		}
		return s.eachPacket(rows, reader.encode)
	})
	if err != nil {
		return err
	}
	if err := s.checkWarnings(encoder); err != nil {
		return err
	}
	if err := s.checkBits(statement, reader.doubtfulBits, look); err != nil {
		return err
	}
	if slices.Contains(strings.Split(s.server.Modes, ","), "ORACLE") {
		encoder.Note(database.Note{Text: "This server's sql_mode has ORACLE, which Reckon leaves off, so || with NULL, DECODE and the like follow MariaDB's own rules."})
	}
	return s.fault(s.noteZone(statement, look, encoder))
}

// execute always prepares. Besides allowing one statement only, that selects the binary protocol, in which FLOAT is not rounded.
func (s *backend) execute(sql string, given []any, read func(driver.Rows) error) error {
	return s.conn.Raw(func(conn driver.Conn) error {
		args := make([]driver.NamedValue, len(given))
		for i, arg := range given {
			args[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
			if err := conn.(driver.NamedValueChecker).CheckNamedValue(&args[i]); err != nil {
				return s.fault(err)
			}
		}
		prepared, err := conn.Prepare(sql)
		if err != nil {
			return s.fault(err)
		}
		defer prepared.Close()
		rows, err := prepared.(driver.StmtQueryContext).QueryContext(context.Background(), args)
		if err != nil {
			return s.fault(err)
		}
		defer rows.Close()
		return read(rows)
	})
}

func (s *backend) eachPacket(rows driver.Rows, take func(row []byte) error) error {
	for next := packets(rows); ; {
		s.socket.reset()
		row, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case s.socket.exceeded():
			s.Abort()
			return values.RowTooLarge()
		case err != nil:
			return s.fault(err)
		}
		if err := take(row); err != nil {
			s.Abort() // or closing the rows would read all the rest
			return err
		}
	}
}

func (s *backend) columns(statement guard.Statement, rows driver.Rows, encoder *values.Encoder) ([]database.Column, *rowReader) {
	names := rows.Columns()
	columns, decoders := make([]database.Column, len(names)), make([]decoder, len(names))
	reader := &rowReader{fields: privateFields(rows), decoders: decoders, encoder: encoder}
	probe := &jsonProbe{backend: s, statement: statement, columns: columns, encoder: encoder}
	repeated := &repeatedHours{backend: s, statement: statement, reader: reader}
	for i, name := range names {
		typeName := strings.ToLower(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
		columns[i] = database.Column{Name: name, Type: typeName, Declared: declared(typeName, rows, i)}
		columns[i].Kind, decoders[i] = decoderFor(typeName)
		switch {
		case typeName == "bit":
			decoders[i] = bitDecoder(reader.fields[i], func() { reader.doubtfulBits = name })
		case typeName == "timestamp" && !s.clock.isUTC:
			decoders[i] = repeated.instants(i)
		case s.isMariaDB() && mayBeJSON(columns[i]):
			probe.decideAtFirstValue(&decoders[i], i)
		}
	}
	return columns, reader
}
