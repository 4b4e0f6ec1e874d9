package values

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"reckon/protocol"
)

// packer appends columns to a batch. Each of its packings reports whether all of the cells suit it.
type packer struct {
	buf []byte
	// The dictionary of the column at hand. It lasts one batch, so a batch is read alone and memory does not grow with a result.
	indexes map[string]uint16
	entries []byte
}

// pack uses the first packing that suits the cells and is no larger than their JSON.
// Times that repeat go in a dictionary, since rows then share one string.
func (p *packer) pack(c cells) protocol.BatchColumn {
	start, plain := len(p.buf), c.arrayBytes()
	kept := func(suits bool) bool {
		if !suits || len(p.buf)-start > plain {
			p.buf = p.buf[:start]
		}
		return len(p.buf) > start
	}
	var column protocol.BatchColumn
	switch places, suits := p.scaled(&c); {
	case kept(suits):
		column.Packing, column.Places = protocol.PackingScaled, places
	case kept(p.floats(&c)):
		column.Packing = protocol.PackingFloat
	case kept(p.dictionary(&c)):
		column.Packing = protocol.PackingDictionary
	case kept(p.times(&c)):
		column.Packing = protocol.PackingTime
	default:
		column.Packing = protocol.PackingJSON
		p.array(&c)
	}
	column.Bytes = len(p.buf) - start
	return column
}

func isNull(cell []byte) bool { return cell[0] == 'n' }

// scaled suits numbers that are all printed to the same places. Division is correctly rounded, as parsing is, so both give one double.
func (p *packer) scaled(c *cells) (places int, suits bool) {
	places = -1
	for row := range c.rows {
		units := int32(math.MinInt32)
		if cell := c.at(row); !isNull(cell) {
			var own int
			if units, own, suits = readScaled(cell); !suits || places >= 0 && own != places {
				return 0, false
			}
			places = own
		}
		p.buf = binary.LittleEndian.AppendUint32(p.buf, uint32(units))
	}
	return max(places, 0), true
}

// readScaled reads -12.50 as -1250 and 2. No integer can hold the sign of -0.
func readScaled(cell []byte) (units int32, places int, ok bool) {
	const longest = len("2.147483647")
	sign := int64(1)
	if cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	if len(cell) > longest {
		return 0, 0, false
	}
	var n int64
	for i, c := range cell {
		switch {
		case isDigit(c):
			n = n*10 + int64(c-'0')
		case c == '.':
			places = len(cell) - i - 1
		default:
			return 0, 0, false
		}
	}
	return int32(sign * n), places, n <= math.MaxInt32 && (n > 0 || sign > 0)
}

func (p *packer) floats(c *cells) bool {
	for row := range c.rows {
		f := math.NaN()
		if cell := c.at(row); !isNull(cell) {
			if !isFinite(cell) {
				return false
			}
			var err error
			if f, err = strconv.ParseFloat(string(cell), 64); err != nil {
				return false
			}
		}
		p.buf = binary.LittleEndian.AppendUint64(p.buf, math.Float64bits(f))
	}
	return true
}

// times keeps the digits and not the moment, so that neither side needs a calendar.
func (p *packer) times(c *cells) bool {
	const form = `"0000-00-00T00:00:00.000000Z"`
	for row := range c.rows {
		cell := c.at(row)
		if isNull(cell) {
			p.buf = append(p.buf, 0xFF, 0, 0, 0, 0, 0, 0, 0, 0, 0)
			continue
		}
		if len(cell) != len(form) {
			return false
		}
		date, wrongDate := digitPairs(cell[0:], form[0:], 0xFF_FF_00_FF_FF_FF_FF_00)
		hour, wrongHour := digitPairs(cell[8:], form[8:], 0xFF_00_FF_FF_00_FF_FF_00)
		clock, wrongClock := digitPairs(cell[14:], form[14:], 0xFF_00_FF_FF_00_FF_FF_00)
		micro, wrongMicro := digitPairs(cell[21:], form[21:], 0x00_00_FF_FF_FF_FF_FF_FF)
		if wrongDate|wrongHour|wrongClock|wrongMicro != 0 {
			return false
		}
		p.buf = append(p.buf, byte(date>>8), byte(date>>24), byte(date>>48), byte(hour>>8), byte(hour>>32),
			byte(clock>>8), byte(clock>>32), byte(micro), byte(micro>>16), byte(micro>>32))
	}
	return true
}

// digitPairs reads eight bytes at once. Each byte of pairs is the digit at that place and the next.
// wrong is 0 if the text has a digit wherever the mask is set, and is the form elsewhere.
func digitPairs(text []byte, form string, mask uint64) (pairs, wrong uint64) {
	const each = 0x01_01_01_01_01_01_01_01
	digits := binary.LittleEndian.Uint64(text) ^ binary.LittleEndian.Uint64([]byte(form))
	return digits<<4 | digits>>8, digits&^(mask&(0x0F*each)) | (digits+6*each)&(0xF0*each)
}

// dictionary suits cells that repeat, and gives up early on those that do not. Rows must not share an array or an object.
func (p *packer) dictionary(c *cells) bool {
	const fewEntries = 128
	if p.indexes == nil {
		p.indexes = map[string]uint16{}
	}
	clear(p.indexes)
	p.entries = p.entries[:0]
	for row := range c.rows {
		cell := c.at(row)
		index, seen := p.indexes[string(cell)]
		if !seen {
			if cell[0] == '[' || cell[0] == '{' || len(p.indexes) > fewEntries+row/2 {
				return false
			}
			index = uint16(len(p.indexes))
			p.indexes[string(cell)] = index
			p.entries = append(append(p.entries, cell...), ',')
		}
		p.buf = binary.LittleEndian.AppendUint16(p.buf, index)
	}
	p.buf = append(append(append(p.buf, '['), bytes.TrimSuffix(p.entries, []byte(","))...), ']')
	return true
}

func (p *packer) array(c *cells) {
	p.buf = append(p.buf, '[')
	for row := range c.rows {
		p.buf = append(append(p.buf, c.at(row)...), ',')
	}
	p.buf[len(p.buf)-1] = ']'
}
