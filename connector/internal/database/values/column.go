package values

import (
	"strconv"
	"strings"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// column is a database.Column and the tags that its cells have needed so far.
type column struct {
	database.Column
	namesCurrency                      bool
	hasBigInt, hasDecimal, hasOtherTag bool
	span                               span
}

// settled says how the browser gets every cell of the column into one form.
func (c column) settled() database.Column {
	switch {
	case c.Kind == database.KindInteger && c.hasBigInt:
		c.Revive = protocol.ReviveBigInt
	case c.Kind == database.KindDecimal && c.hasDecimal:
		c.Revive = protocol.ReviveDecimal
	case c.hasBigInt || c.hasDecimal || c.hasOtherTag:
		c.Revive = protocol.ReviveTagged
	default:
		c.Revive = protocol.RevivePlain
	}
	if c.Kind == database.KindFloat && c.hasBigInt {
		c.Kind = database.KindMixed // SQLite: no one form holds both a fraction and a wide integer
	}
	c.First, c.Last = c.span.ends()
	return c.Column
}

// distinctNames numbers repeats (id, id_2), and never takes a name that the query itself uses.
func distinctNames(columns []database.Column) []string {
	names := make([]string, len(columns))
	taken := make(map[string]bool, len(columns))
	for i, c := range columns {
		names[i] = strings.ToValidUTF8(c.Name, "\uFFFD")
		taken[names[i]] = true
	}
	last := make(map[string]int, len(columns))
	for i, name := range names {
		last[name]++
		if last[name] == 1 {
			continue
		}
		for taken[name+"_"+strconv.Itoa(last[name])] {
			last[name]++
		}
		names[i] = name + "_" + strconv.Itoa(last[name])
		taken[names[i]] = true
	}
	return names
}
