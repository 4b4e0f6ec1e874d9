// Package codes finds the columns of a table that hold a few codes, each repeated many times.
package codes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

const (
	// SampleRows are read of each table. A value that fewer than minRepeats of them have could be one person's, and is only counted.
	SampleRows = 5000
	minRepeats = 10
	maxCodes   = 20
	maxLength  = 40
	maxColumns = 40
)

var (
	textType    = regexp.MustCompile(`(?i)^(?:n?(?:var)?char|text)[^\[]*$`)
	integerType = regexp.MustCompile(`(?i)^(?:tiny|small)?int`)
	codeName    = regexp.MustCompile(`(?i)status|state|type|kind|code|stage|tier|level`)
)

// Sample is the sink of its own SQL.
type Sample struct {
	SQL     string
	columns []string
	// counts has each column's cells. It is nil for one that has proved to hold something else.
	counts []map[string]int
}

// NewSample is nil for a table with no column that could hold codes and may be listed. A view is left alone, since its first rows can cost as much as all.
func NewSample(table database.Table, mayList func(column string) bool) *Sample {
	s := &Sample{}
	var selected []string
	for _, column := range table.Columns {
		switch {
		case len(column.Enum) > 0 || !mayList(column.Name) || len(selected) == maxColumns:
			continue
		case textType.MatchString(column.Type):
			selected = append(selected, fmt.Sprintf("substr(%s, 1, %d)", column.Name, maxLength+1))
		case integerType.MatchString(column.Type) && codeName.MatchString(column.Name):
			selected = append(selected, column.Name)
		default:
			continue
		}
		s.columns, s.counts = append(s.columns, table.Name+"."+column.Name), append(s.counts, map[string]int{})
	}
	if selected == nil || table.Kind == "view" {
		return nil
	}
	s.SQL = fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(selected, ", "), table.Name, SampleRows)
	return s
}

// Columns is part of database.Sink.
func (*Sample) Columns(protocol.RowsHeader) error { return nil }

// Line is part of database.Sink.
func (s *Sample) Line(line []byte, _ int) error {
	var rows [][]json.RawMessage
	err := json.Unmarshal(line, &rows)
	for _, row := range rows {
		for i, cell := range row {
			if s.counts[i] == nil || string(cell) == "null" {
				continue
			}
			if s.counts[i][string(cell)]++; len(s.counts[i]) > maxCodes || len(cell) > maxLength+len(`""`) {
				s.counts[i] = nil
			}
		}
	}
	return err
}

// Codes has each column's, the commonest first.
func (s *Sample) Codes() (all []database.Codes) {
	for i, counts := range s.counts {
		found := database.Codes{Column: s.columns[i]}
		commonest := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
		for _, cell := range slices.SortedFunc(maps.Keys(counts), commonest) {
			if counts[cell] >= minRepeats {
				found.Values = append(found.Values, json.RawMessage(cell))
			} else {
				found.Rarer++
			}
		}
		if found.Values != nil {
			all = append(all, found)
		}
	}
	return all
}
