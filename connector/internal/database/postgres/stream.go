package postgres

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lib/pq/oid"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

func (s *backend) Stream(statement guard.Statement, encoder *values.Encoder) error {
	s.wire.description = nil
	// Closing it would cost a round trip, and it ends with the session.
	prepared, err := s.conn.Prepare(statement.SQL)
	if err != nil {
		return s.fault(err)
	}
	fields, ok := parseDescription(s.wire.description)
	if !ok {
		return engine.ConnectionLost()
	}
	if err := s.lookUpTypes(fields); err != nil {
		return s.fault(err)
	}
	columns, decoders := make([]database.Column, len(fields)), make([]decoder, len(fields))
	for i, f := range fields {
		columns[i] = database.Column{Name: string(s.wire.raw.decode([]byte(f.name))), Type: f.TypeName, Declared: f.declared()}
		columns[i].Kind, decoders[i] = f.decoder()
	}
	if err := encoder.Begin(columns); err != nil {
		return err
	}
	s.wire.onRow = func(row []byte) error { return encodeRow(row, decoders, encoder) }
	_, err = prepared.Exec(statement.Args...)
	s.wire.onRow = nil
	if err != nil {
		return s.fault(err)
	}
	if s.escapesByDefault && slices.ContainsFunc(statement.Tokens, hasPlainBackslash) {
		encoder.Note(database.Note{Text: "A backslash in a string was read as itself. This server's own clients read it as an escape; for that, write E'…'."})
	}
	return s.noteRowSecurity(statement, encoder)
}

func hasPlainBackslash(token guard.Token) bool {
	return token.Kind == guard.String && token.Text[0] == '\'' && strings.Contains(token.Text, `\`)
}

// parseDescription reads a RowDescription: a count, then for each column
// its name and 18 bytes, among which are its type and the type's modifier.
func parseDescription(body []byte) (fields []field, ok bool) {
	const detailBytes = 18
	for body = body[min(2, len(body)):]; len(body) > 0; body = body[detailBytes:] {
		var name []byte
		if name, body, _ = bytes.Cut(body, []byte{0}); len(body) < detailBytes {
			return nil, false
		}
		fields = append(fields, field{
			name:     string(name),
			modifier: int32(binary.BigEndian.Uint32(body[12:])),
			dataType: dataType{OID: oid.Oid(binary.BigEndian.Uint32(body[6:]))},
		})
	}
	return fields, true
}

// encodeRow reads a DataRow: a count, then for each cell its length (-1 for NULL) and its text.
func encodeRow(row []byte, decoders []decoder, encoder *values.Encoder) error {
	row = row[min(2, len(row)):]
	for _, decode := range decoders {
		if len(row) < 4 {
			return engine.ConnectionLost()
		}
		size := int(int32(binary.BigEndian.Uint32(row)))
		row = row[4:]
		switch {
		case size < 0:
			encoder.Null()
		case size > len(row):
			return engine.ConnectionLost()
		default:
			decode(encoder.Cell(), row[:size])
			row = row[size:]
		}
	}
	return encoder.EndRow()
}
