package values

import "bytes"

// span follows the earliest and latest cell of a column, for as long as all of them look like ISO times, which sort as text.
type span struct {
	first, last []byte
	ruledOut    bool
}

// see takes a cell as JSON.
func (s *span) see(cell []byte) {
	switch {
	case cell[0] == 'n':
	case !sortsAsTime(cell):
		*s = span{ruledOut: true}
	case s.first == nil:
		s.first, s.last = bytes.Clone(cell), bytes.Clone(cell)
	case bytes.Compare(cell, s.last) > 0:
		s.last = append(s.last[:0], cell...)
	case bytes.Compare(cell, s.first) < 0:
		s.first = append(s.first[:0], cell...)
	}
}

// sortsAsTime is only a quick look. It refuses an offset, with which text is not in time's order.
func sortsAsTime(cell []byte) bool {
	const shortest, longest, offset = len(`"2025-03"`), len(`"2025-03-01T10:00:00.123456789012Z"`), len(`+01:00"`)
	if len(cell) < shortest || len(cell) > longest || cell[0] != '"' || cell[5] != '-' || !isDigit(cell[1]) || !isDigit(cell[7]) {
		return false
	}
	sign := cell[len(cell)-offset]
	return len(cell) <= len(`"2025-03-01"`) || sign != '+' && sign != '-'
}

func (s *span) ends() (first, last string) {
	return string(bytes.Trim(s.first, `"`)), string(bytes.Trim(s.last, `"`))
}
