package values

import (
	"bytes"
	"math"
	"strconv"
)

const (
	// maxSafe is JavaScript's Number.MAX_SAFE_INTEGER.
	maxSafe       = 1<<53 - 1
	maxSafeDigits = "9007199254740991"
	// A double keeps any decimal of this many digits, and changes every one of more than mostDigits.
	safeDigits = 15
	mostDigits = 17
)

// Int appends an integer.
func (w *Writer) Int(n int64) {
	if -maxSafe <= n && n <= maxSafe {
		w.buf = strconv.AppendInt(w.buf, n, 10)
		return
	}
	var digits [20]byte
	w.Integer(strconv.AppendInt(digits[:0], n, 10))
}

// Uint appends an unsigned integer.
func (w *Writer) Uint(n uint64) {
	var digits [20]byte
	w.Integer(strconv.AppendUint(digits[:0], n, 10))
}

// Integer appends an integer of any width, given as digits with no leading zeros.
func (w *Writer) Integer(text []byte) {
	if len(text) >= len(maxSafeDigits) {
		digits := bytes.TrimPrefix(text, []byte("-"))
		if len(digits) > len(maxSafeDigits) || len(digits) == len(maxSafeDigits) && string(digits) > maxSafeDigits {
			w.column.hasBigInt = true
			w.tagged("$bigint", text)
			return
		}
	}
	w.buf = append(w.buf, text...)
}

// Decimal appends an exact number, given as a JSON number, NaN or an infinity.
func (w *Writer) Decimal(text []byte) {
	switch {
	case !isFinite(text):
		w.special(text)
	case !survivesDouble(text):
		w.column.hasDecimal = true
		w.tagged("$decimal", text)
	default:
		w.buf = append(w.buf, text...)
	}
}

// FloatText appends a float that the server has already printed in full.
func (w *Writer) FloatText(text []byte) {
	if !isFinite(text) || string(text) == "-0" {
		w.special(text)
		return
	}
	w.buf = append(w.buf, text...)
}

// Float appends the shortest text that tells f from every other float of its size, 32 or 64 bits.
func (w *Writer) Float(f float64, bits int) {
	format := byte('f')
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		w.special([]byte("Infinity"))
		return
	case math.IsInf(f, -1):
		w.special([]byte("-Infinity"))
		return
	case size != 0 && size < 1e-6, size > maxSafe:
		format = 'e'
	}
	var text [32]byte
	w.FloatText(strconv.AppendFloat(text[:0], f, format, -1, bits))
}

func (w *Writer) special(text []byte) {
	w.column.hasOtherTag = true
	w.tagged("$number", text)
}

func (w *Writer) tagged(tag string, text []byte) {
	w.buf = append(w.buf, `{"`...)
	w.buf = append(w.buf, tag...)
	w.buf = append(w.buf, `":"`...)
	w.buf = append(w.buf, text...)
	w.buf = append(w.buf, `"}`...)
}

func isFinite(text []byte) bool { return len(text) > 0 && isDigit(text[len(text)-1]) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// survivesDouble reports whether JavaScript, having parsed the number, would print the same value.
func survivesDouble(text []byte) bool {
	if len(text) <= safeDigits && bytes.IndexByte(text, 'e') < 0 && bytes.IndexByte(text, 'E') < 0 {
		return true
	}
	var given, printed [mostDigits]byte
	digits, ok := significant(given[:0], text)
	if !ok {
		return false
	}
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return false
	}
	var shortest [32]byte
	again, _ := significant(printed[:0], strconv.AppendFloat(shortest[:0], f, 'e', -1, 64))
	return bytes.Equal(digits, again)
}

// significant appends a number's digits from its first nonzero one to its last, unless there are too many for a double.
func significant(digits, text []byte) ([]byte, bool) {
	if exponent := bytes.IndexAny(text, "eE"); exponent >= 0 {
		text = text[:exponent]
	}
	for _, c := range bytes.Trim(text, "-0.") {
		if c == '.' {
			continue
		}
		if len(digits) == mostDigits {
			return nil, false
		}
		digits = append(digits, c)
	}
	return digits, true
}
