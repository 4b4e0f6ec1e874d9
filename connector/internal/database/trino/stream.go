package trino

import (
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

func (s *backend) Stream(statement guard.Statement, encoder *values.Encoder) error {
	text, err := s.bind(statement)
	if err != nil {
		return err
	}
	if err := s.run(text, &stream{encoder: encoder}); err != nil {
		return err
	}
	s.noteOwnZones(statement, encoder)
	return nil
}

// stream reads a result into an encoder.
type stream struct {
	encoder  *values.Encoder
	decoders []decoder
	cells    [][]byte
}

func (s *stream) begin(given []resultColumn) error {
	columns := make([]database.Column, len(given))
	for i, c := range given {
		f := c.TypeSignature.form()
		columns[i] = database.Column{Name: c.Name, Type: strings.ToLower(c.Type), Kind: f.kind}
		if columns[i].Declared.Type = f.declared; f.kind == database.KindDecimal {
			columns[i].Declared.Scale = new(argument[int](c.TypeSignature, 1))
		}
		s.decoders = append(s.decoders, f.decode)
	}
	return s.encoder.Begin(columns)
}

func (s *stream) row(text []byte) error {
	if s.cells = members(s.cells[:0], text); len(s.cells) != len(s.decoders) {
		return errMalformed
	}
	for i, cell := range s.cells {
		if isNull(cell) {
			s.encoder.Null()
		} else {
			s.decoders[i](s.encoder.Cell(), cell)
		}
	}
	return s.encoder.EndRow()
}
