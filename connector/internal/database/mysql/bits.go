package mysql

import (
	"fmt"
	"slices"
	"strconv"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

const (
	// binaryFlag is how MariaDB marks a BIT column that it computed. Oracle's MySQL has no such mark.
	binaryFlag   = 128
	ambiguousBit = "a computed BIT value, which the server sends ambiguously. Add + 0 to the expression"
)

// bitFunctions give a BIT when they take one, and may send it as digits.
var bitFunctions = []string{
	"coalesce", "ifnull", "greatest", "least", "max", "min", "any_value", "lag", "lead", "first_value", "last_value", "nth_value",
}

// bitDecoder reads BIT(n). A stored value arrives as big-endian bytes, but one that went through
// MAX or COALESCE may arrive as decimal digits under the same type: false as "0", which is 48.
// The width nearly always tells the two apart, and always for BIT(1). Where it does not, the decoder takes bytes and calls doubt.
func bitDecoder(f field, doubt func()) decoder {
	width, computed := f.length, f.flags&binaryFlag != 0
	return func(w *values.Writer, data []byte) {
		var asBytes uint64
		for _, b := range data {
			asBytes = asBytes<<8 | uint64(b)
		}
		couldBeBytes := uint64(len(data)) == (width+7)/8 && asBytes>>width == 0
		allDigits := len(data) > 0 && !slices.ContainsFunc(data, func(b byte) bool { return b < '0' || b > '9' })
		switch {
		case couldBeBytes && !allDigits:
			w.Uint(asBytes)
		case allDigits && !couldBeBytes:
			asDigits, _ := strconv.ParseUint(string(data), 10, 64)
			w.Uint(asDigits)
		case computed || !couldBeBytes: // Oracle's IF and CASE send the bytes converted as text
			w.Unreadable(ambiguousBit)
		default:
			doubt()
			w.Uint(asBytes)
		}
	}
}

// checkBits fails a result with a doubtful column, unless the statement cannot have computed it.
func (s *backend) checkBits(statement guard.Statement, column string, look lookUp) error {
	if column == "" || s.isMariaDB() {
		return nil
	}
	found, err := look()
	if found.opaque || slices.ContainsFunc(statement.Tokens, func(token guard.Token) bool { return token.Is(bitFunctions...) }) {
		message := fmt.Sprintf("Column %q may hold %s.", column, ambiguousBit)
		return &database.Error{Fault: database.FaultQuery, Code: "unreadable_value", Message: message}
	}
	return s.fault(err)
}
