package reference

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"reckon/connector/internal/locale"
	"reckon/protocol"
)

// StepValue is a step's value, with what decides how its parts are shown.
type StepValue struct {
	// Value is nil for an unknown step.
	Value       json.RawMessage
	Conventions protocol.StepConventions
	// Header is a query's.
	Header   *protocol.RowsHeader
	Measured *protocol.Measured
	// Excerpts are the lines of code that it read, in place of a Value.
	Excerpts []protocol.Excerpt
	// Doubts are the texts of its checks.
	Doubts []string
}

func (s StepValue) kindOf(name string) protocol.ColumnKind {
	if s.Header != nil {
		if at := slices.Index(s.Header.Columns, name); at >= 0 && at < len(s.Header.Kinds) {
			return s.Header.Kinds[at]
		}
	}
	return protocol.ColumnKind{}
}

// column writes the values under one name. Its times of day read as in the panel, since their own text may name another day.
func (s StepValue) column(name string, cells []value) []string {
	texts := make([]string, len(cells))
	times := map[int]clock{}
	for i, cell := range cells {
		texts[i] = s.cell(cell, name)
		if read, ok := clockOf(cell, name, s.Conventions); ok && recentPattern.MatchString(cell.text) {
			times[i] = read
		}
	}
	coarsest := coarsestFormat(name, slices.Collect(maps.Values(times)))
	for i, read := range times {
		if read.grain == "datetime" {
			texts[i] = read.text(coarsest, locale.Named(s.Conventions.Locale))
		}
	}
	return texts
}

func (s StepValue) single(name string, v value) string {
	return s.column(name, []value{v})[0]
}

// cell writes a measure's value in its own format, and a decimal with the places that its column was declared to have.
func (s StepValue) cell(v value, name string) string {
	if own := s.kindOf(name).Format; own != "" {
		if text, wanted := format(v, string(own), name, s.Conventions); wanted == "" {
			return text
		}
	}
	text, scale := v.inline(), s.kindOf(name).Scale
	if v.kind != kindNumber {
		return text
	}
	if whole, fraction, _ := strings.Cut(text, "."); scale != nil && digitsPattern.MatchString(text) {
		text = strings.TrimSuffix(whole+"."+fraction+strings.Repeat("0", max(0, *scale-len(fraction))), ".")
	}
	return strings.Replace(text, ".", locale.Named(s.Conventions.Locale).Number.Decimal(), 1)
}
