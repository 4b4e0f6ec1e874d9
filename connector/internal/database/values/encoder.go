// Package values turns rows into lines of tagged JSON, and those into batches of typed columns, with no digit lost.
package values

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

const (
	// MaxRowBytes bounds one row, both as the server sends it and as it is encoded.
	MaxRowBytes = 16_000_000

	// A line ends at whichever comes first.
	lineRows  = 1000
	lineBytes = 256_000

	lineEnd = "]\n"
)

// Encoder streams one result: Begin, then for each row a Cell or Null per
// column and EndRow, then Finish. It holds one line at a time.
type Encoder struct {
	// Kinds are a Query's.
	Kinds map[string]protocol.ColumnKind

	writer   Writer
	sink     database.Sink
	maxBytes int64
	columns  []column
	result   database.Result

	rowsInLine int
	// cells holds where each cell of the current row starts.
	cells     []int
	headBytes int
}

// NewEncoder refuses a result whose lines pass maxBytes. The sink may be nil.
func NewEncoder(sink database.Sink, maxBytes int64) *Encoder {
	return &Encoder{sink: sink, maxBytes: maxBytes}
}

// Begin takes each column's Name, Type, Declared and Kind.
func (e *Encoder) Begin(columns []database.Column) error {
	header := protocol.RowsHeader{Columns: distinctNames(columns)}
	e.columns = make([]column, len(columns))
	for i, c := range columns {
		c.Name = header.Columns[i]
		c.Declared.Type, c.Declared.Format = cmp.Or(e.Kinds[c.Name].Type, c.Declared.Type, protocol.ColumnOther), e.Kinds[c.Name].Format
		header.Kinds = append(header.Kinds, c.Declared)
		e.columns[i].Column, e.columns[i].namesCurrency = c, database.NamesCurrency(c.Name)
	}
	e.startRow()
	if e.sink == nil {
		return nil
	}
	return e.sink.Columns(header)
}

// Note adds a note to the result, once.
func (e *Encoder) Note(note database.Note) {
	if !slices.Contains(e.result.Notes, note) {
		e.result.Notes = append(e.result.Notes, note)
	}
}

// Columns are those that Begin took, under their distinct names.
func (e *Encoder) Columns() []database.Column {
	columns := make([]database.Column, len(e.columns))
	for i, c := range e.columns {
		columns[i] = c.Column
	}
	return columns
}

// SetKind is for a column whose kind only its values reveal.
func (e *Encoder) SetKind(column int, kind database.Kind) { e.columns[column].Kind = kind }

// Cell starts the row's next cell. The caller writes exactly one value to it.
func (e *Encoder) Cell() *Writer {
	w := &e.writer
	if len(e.cells) > 0 {
		w.buf = append(w.buf, ',')
	}
	w.column = &e.columns[len(e.cells)]
	e.cells = append(e.cells, len(w.buf))
	return w
}

// Null makes the row's next cell SQL's NULL.
func (e *Encoder) Null() {
	w := e.Cell()
	w.Literal("null")
	w.column.Nulls++
}

// EndRow reports whatever went wrong in the row. After an error the Encoder is of no further use.
func (e *Encoder) EndRow() error {
	w := &e.writer
	w.buf = append(w.buf, ']')
	if !w.fits(0) {
		return w.err
	}
	if e.result.Bytes+int64(len(w.buf)+len(lineEnd)) > e.maxBytes {
		return ResultTooLarge(e.maxBytes, e.result.Rows)
	}
	if e.result.Rows == int64(len(e.result.Head)) {
		e.keepInHead()
	}
	e.seeCells()
	e.result.Rows++
	e.rowsInLine++
	if e.rowsInLine == lineRows || len(w.buf) >= lineBytes {
		if err := e.flush(); err != nil {
			return err
		}
	}
	e.startRow()
	return nil
}

// Finish sends the last line.
func (e *Encoder) Finish() (*database.Result, error) {
	if e.rowsInLine > 0 {
		e.writer.buf = e.writer.buf[:e.writer.rowStart-len(",")]
		if err := e.flush(); err != nil {
			return nil, err
		}
	}
	result := e.result
	for _, c := range e.columns {
		result.Columns = append(result.Columns, c.settled())
	}
	return &result, nil
}

func (e *Encoder) startRow() {
	w := &e.writer
	if e.rowsInLine == 0 {
		w.buf = append(w.buf[:0], '[')
	} else {
		w.buf = append(w.buf, ',')
	}
	w.rowStart, e.cells = len(w.buf), e.cells[:0]
	w.buf = append(w.buf, '[')
}

func (e *Encoder) flush() error {
	w, rows := &e.writer, e.rowsInLine
	w.buf = append(w.buf, lineEnd...)
	e.result.Bytes += int64(len(w.buf))
	e.rowsInLine = 0
	if e.sink == nil {
		return nil
	}
	return e.sink.Line(w.buf, rows)
}

func (e *Encoder) seeCells() {
	end := len(e.writer.buf)
	for i, start := range slices.Backward(e.cells) {
		if span := &e.columns[i].span; !span.ruledOut {
			span.see(e.writer.buf[start : end-1])
		}
		if c := &e.columns[i]; c.namesCurrency {
			c.seeCurrency(e.writer.buf[start : end-1])
		}
		end = start
	}
}

func (c *column) seeCurrency(cell []byte) {
	switch code := bytes.Trim(cell, `" `); {
	case len(code) == 0, string(cell) == "null", bytes.EqualFold(code, []byte(c.Currency)):
	case c.Currency == "":
		c.Currency = string(bytes.ToUpper(code))
	default:
		c.Currency = database.SeveralCurrencies
	}
}

func (e *Encoder) keepInHead() {
	w, kept := &e.writer, len(e.result.Head)
	e.headBytes += len(w.buf) - w.rowStart
	if kept >= protocol.MaxSampleRows && (kept == protocol.MaxDirectRows || e.headBytes > protocol.MaxDirectBytes) {
		return
	}
	row, end := make([]json.RawMessage, len(e.cells)), len(w.buf)
	for i, start := range slices.Backward(e.cells) {
		row[i], end = slices.Clone(w.buf[start:end-1]), start
	}
	e.result.Head = append(e.result.Head, row)
}
