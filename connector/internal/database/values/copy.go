package values

import (
	"bytes"
	"encoding/json"
	"math/big"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// Row is the cells of one, as an Encoder wrote them.
type Row []json.RawMessage

// Table is a sink that keeps a whole result.
type Table struct {
	Rows    []Row
	columns int
}

// Columns is part of database.Sink.
func (t *Table) Columns(header protocol.RowsHeader) error {
	t.columns = len(header.Columns)
	return nil
}

// Line is part of database.Sink.
func (t *Table) Line(line []byte, rows int) error {
	line, at := bytes.Clone(line), 0
	for range rows {
		at += len(",[")
		row := make(Row, t.columns)
		for i := range row {
			end := cellEnd(line, at)
			row[i], at = line[at:end], end+1
		}
		t.Rows = append(t.Rows, row)
	}
	return nil
}

// Copy makes the row's next cell one that another Encoder wrote, in a column of the same kind.
func (e *Encoder) Copy(cell json.RawMessage) {
	if string(cell) == "null" {
		e.Null()
		return
	}
	e.Cell().Literal(string(cell))
}

// Inherit gives a column the tags that its copied cells needed where they came from.
func (e *Encoder) Inherit(at int, from database.Column) {
	c := &e.columns[at]
	c.hasBigInt = c.hasBigInt || from.Revive == protocol.ReviveBigInt
	c.hasDecimal = c.hasDecimal || from.Revive == protocol.ReviveDecimal
	c.hasOtherTag = c.hasOtherTag || from.Revive == protocol.ReviveTagged
}

// NumberIn is a cell's exact value, or nil unless that is a finite number.
func NumberIn(cell json.RawMessage) *big.Rat {
	for _, tag := range []string{`{"$bigint":"`, `{"$decimal":"`, `{"$number":"`} {
		if text, tagged := bytes.CutPrefix(cell, []byte(tag)); tagged {
			cell = bytes.TrimSuffix(text, []byte(`"}`))
		}
	}
	number, _ := new(big.Rat).SetString(string(cell))
	return number
}
