package reference

import (
	"encoding/json"
	"slices"
	"strings"

	"reckon/protocol"
)

// StepValue is a step's value, with what decides how its parts are shown.
type StepValue struct {
	// Value is nil for an unknown step.
	Value       json.RawMessage
	Conventions protocol.Conventions
	// Header is a query's.
	Header *protocol.RowsHeader
}

func (s StepValue) kindOf(column any) protocol.ColumnKind {
	if name, isName := column.(string); isName && s.Header != nil {
		if at := slices.Index(s.Header.Columns, name); at >= 0 && at < len(s.Header.Kinds) {
			return s.Header.Kinds[at]
		}
	}
	return protocol.ColumnKind{}
}

// conventionsFor leaves a column with no zone on its own clock, though its text ends in Z.
func (s StepValue) conventionsFor(column any) protocol.Conventions {
	if s.kindOf(column).Type == protocol.ColumnTimestamp {
		s.Conventions.Timezone = "UTC"
	}
	return s.Conventions
}

// cell writes a decimal with the places that its column was declared to have, as the database's own client does.
func (s StepValue) cell(v value, column any) string {
	text, scale := v.inline(), s.kindOf(column).Scale
	if scale == nil || v.kind != kindNumber || !digitsPattern.MatchString(text) {
		return text
	}
	whole, fraction, _ := strings.Cut(text, ".")
	return strings.TrimSuffix(whole+"."+fraction+strings.Repeat("0", max(0, *scale-len(fraction))), ".")
}
