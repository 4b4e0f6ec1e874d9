package mysql

import (
	"encoding/binary"
	"math"
	"strconv"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

// The types that the binary protocol does not send as a length and text.
const (
	wireTiny      = 1
	wireShort     = 2
	wireLong      = 3
	wireFloat     = 4
	wireDouble    = 5
	wireNull      = 6
	wireTimestamp = 7
	wireLongLong  = 8
	wireMedium    = 9
	wireDate      = 10
	wireTime      = 11
	wireDateTime  = 12
	wireYear      = 13
	wireNewDate   = 14
)

const unsignedFlag = 32

var fixedBytes = [256]int{wireTiny: 1, wireShort: 2, wireYear: 2, wireLong: 4, wireMedium: 4, wireFloat: 4, wireLongLong: 8, wireDouble: 8}

// rowReader passes the binary protocol's rows to an encoder, and allocates nothing.
type rowReader struct {
	fields   []field
	decoders []decoder
	encoder  *values.Encoder
	// cells are the latest row's, with nil for NULL.
	cells [][]byte
	// doubtfulBits names a BIT column that had a value which reads as bytes and as digits.
	doubtfulBits string
	// printed holds the latest time as text.
	printed []byte
}

func (r *rowReader) encode(row []byte) error {
	if err := r.split(row); err != nil {
		return err
	}
	for i, cell := range r.cells {
		if cell == nil {
			r.encoder.Null()
		} else {
			r.write(&r.fields[i], cell, r.decoders[i])
		}
	}
	return r.encoder.EndRow()
}

// split reads a row into cells: a zero, a bit for each NULL after two unused, and then the other cells.
func (r *rowReader) split(row []byte) error {
	start := 1 + (2+len(r.fields)+7)/8
	if len(row) < start {
		return engine.ConnectionLost()
	}
	nulls, row := row[1:start], row[start:]
	r.cells = r.cells[:0]
	for i := range r.fields {
		f := &r.fields[i]
		if nulls[(i+2)/8]>>((i+2)%8)&1 == 1 || f.wireType == wireNull {
			r.cells = append(r.cells, nil)
			continue
		}
		skip, size := 0, uint64(fixedBytes[f.wireType])
		if size == 0 {
			skip, size = readLength(row)
		}
		if skip > len(row) || size > uint64(len(row)-skip) {
			return engine.ConnectionLost()
		}
		end := skip + int(size)
		r.cells, row = append(r.cells, row[skip:end:end]), row[end:]
	}
	if len(row) > 0 {
		return engine.ConnectionLost()
	}
	return nil
}

func (r *rowReader) write(f *field, cell []byte, decode decoder) {
	w := r.encoder.Cell()
	switch f.wireType {
	case wireFloat:
		w.Float(float64(math.Float32frombits(binary.LittleEndian.Uint32(cell))), 32)
	case wireDouble:
		w.Float(math.Float64frombits(binary.LittleEndian.Uint64(cell)), 64)
	case wireTiny, wireShort, wireYear, wireLong, wireMedium, wireLongLong:
		if f.flags&unsignedFlag == 0 {
			w.Int(f.integer(cell))
		} else {
			w.Uint(littleEndian(cell))
		}
	case wireDate, wireNewDate:
		r.printed = appendDateTime(r.printed[:0], cell, 0)[:len("2025-03-01")]
		decode(w, r.printed)
	case wireDateTime, wireTimestamp:
		r.printed = appendDateTime(r.printed[:0], cell, f.places)
		decode(w, r.printed)
	case wireTime:
		r.printed = appendTime(r.printed[:0], cell, f.places)
		decode(w, r.printed)
	default:
		decode(w, cell)
	}
}

// integer widens a cell to 64 bits.
func (f *field) integer(cell []byte) int64 {
	if unused := 64 - 8*len(cell); f.flags&unsignedFlag == 0 {
		return int64(littleEndian(cell)<<unused) >> unused
	}
	return int64(littleEndian(cell))
}

// readLength gives the bytes that a length takes, which may be more than there are, and its value.
func readLength(row []byte) (taken int, length uint64) {
	switch {
	case len(row) == 0:
		return 1, 0
	case row[0] < 0xfc:
		return 1, uint64(row[0])
	}
	taken = 1 + [...]int{2, 3, 8, 8}[row[0]-0xfc]
	return taken, littleEndian(row[1:min(taken, len(row))])
}

func littleEndian(data []byte) (n uint64) {
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}

// appendDateTime prints a year of two bytes, a byte each from month to second, and microseconds. The server leaves off trailing zeros.
func appendDateTime(text, cell []byte, places int) []byte {
	var whole [11]byte
	copy(whole[:], cell)
	year := binary.LittleEndian.Uint16(whole[:])
	text = appendPair(appendPair(text, byte(year/100)), byte(year%100))
	for i, separator := range [...]byte{'-', '-', ' ', ':', ':'} {
		text = appendPair(append(text, separator), whole[2+i])
	}
	return appendFraction(text, whole[7:], places)
}

// appendTime prints a sign, days of four bytes, a byte each from hour to second, and microseconds.
func appendTime(text, cell []byte, places int) []byte {
	var whole [12]byte
	copy(whole[:], cell)
	if whole[0] == 1 {
		text = append(text, '-')
	}
	hours := 24*littleEndian(whole[1:5]) + uint64(whole[5])
	if hours < 10 {
		text = append(text, '0')
	}
	text = strconv.AppendUint(text, hours, 10)
	text = appendPair(append(text, ':'), whole[6])
	text = appendPair(append(text, ':'), whole[7])
	return appendFraction(text, whole[8:], places)
}

func appendFraction(text, microseconds []byte, places int) []byte {
	if places == 0 {
		return text
	}
	n := binary.LittleEndian.Uint32(microseconds)
	text = appendPair(appendPair(appendPair(append(text, '.'), byte(n/10_000)), byte(n/100%100)), byte(n%100))
	return text[:len(text)-6+places]
}

func appendPair(text []byte, n byte) []byte { return append(text, '0'+n/10, '0'+n%10) }
