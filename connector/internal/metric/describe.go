package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// Summary is what the agent is told before it asks, within a bound. Past that it has only names, and past those a count.
func (c Catalog) Summary(maxBytes int) string {
	ordered := c.ordered()
	nameBytes := 0
	for _, definition := range ordered {
		nameBytes += len(definition.Name) + len(", ")
	}
	var lines, rest []string
	size := 0
	for _, definition := range ordered {
		line := c.line(definition)
		if rest == nil && size+len(line)+min(nameBytes, maxBytes/2) < maxBytes {
			lines, size, nameBytes = append(lines, line), size+len(line)+1, nameBytes-len(definition.Name)-len(", ")
		} else if size += len(definition.Name) + len(", "); size <= maxBytes || rest == nil {
			rest = append(rest, definition.Name)
		}
	}
	if more := len(ordered) - len(lines) - len(rest); more > 0 {
		rest = append(rest, fmt.Sprintf("and %d more", more))
	}
	if rest != nil {
		lines = append(lines, "Look these up with find_definitions: "+strings.Join(rest, ", "))
	}
	return strings.Join(lines, "\n")
}

// Find describes in full each definition that has a word of the search in its name or in what it is about, the best match first.
func (c Catalog) Find(search string) (described []string) {
	words := strings.FieldsFunc(strings.ToLower(search), func(r rune) bool { return r == ' ' || r == ',' })
	scores := map[string]int{}
	for name, definition := range c {
		for _, word := range words {
			for _, matches := range []bool{name == word, strings.Contains(name, word), strings.Contains(name+" "+strings.ToLower(definition.Text), word)} {
				if matches {
					scores[name]++
				}
			}
		}
	}
	found := slices.DeleteFunc(c.ordered(), func(d protocol.Definition) bool { return scores[d.Name] == 0 && len(words) > 0 })
	slices.SortStableFunc(found, func(a, b protocol.Definition) int { return scores[b.Name] - scores[a.Name] })
	// A metric can be broken down only by someone who knows its table.
	var all []protocol.Definition
	for _, definition := range found {
		all = append(all, definition)
		if table := c[c.tableOf(definition)]; table.Table != nil {
			all = append(all, table)
		}
	}
	seen := map[string]bool{}
	for _, definition := range all {
		line := strings.TrimLeft(c.line(definition), " -")
		if definition.Table != nil {
			line += "\n" + definition.Table.SQL
		}
		if !seen[definition.Name] {
			described, seen[definition.Name] = append(described, line), true
		}
	}
	return described
}

// ordered has each table and then its metrics, with their ratios last.
func (c Catalog) ordered() (definitions []protocol.Definition) {
	for _, name := range c.Names() {
		definitions = append(definitions, c[name])
	}
	rank := func(d protocol.Definition) int {
		if d.Table != nil {
			return 0
		}
		return 1 + len(d.Metric.Ratio)
	}
	slices.SortStableFunc(definitions, func(a, b protocol.Definition) int {
		return cmp.Or(cmp.Compare(c.tableOf(a), c.tableOf(b)), rank(a)-rank(b))
	})
	return definitions
}

// tableOf is, for a ratio, that of its numerator.
func (c Catalog) tableOf(definition protocol.Definition) string {
	if definition.Table != nil {
		return definition.Name
	}
	return cmp.Or(c[partsOf(definition)[0]].Metric, definition.Metric).Table
}

func (c Catalog) line(definition protocol.Definition) string {
	var head string
	var facts []string
	fact := func(label string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			facts = append(facts, label+" "+text)
		}
	}
	if table := definition.Table; table != nil {
		var columns []string
		for _, column := range asTable(definition).Columns {
			columns = append(columns, strings.TrimSpace(column.Name+" "+column.Type))
		}
		head = fmt.Sprintf("- table %s (%s)", definition.Name, strings.Join(columns, ", "))
		fact("key", table.Key...)
		fact("time", table.Time)
		fact("in place of", table.Replaces...)
	} else {
		metric := definition.Metric
		value := strings.Join(metric.Ratio, " / ")
		if metric.Ratio == nil {
			value = strings.Join(strings.Fields(metric.Value), " ") + " of " + metric.Table
		}
		head = fmt.Sprintf("  - metric %s = %s", definition.Name, value)
		fact("format", string(metric.Format))
		fact("always split by", metric.Per...)
	}
	return strings.TrimSuffix(strings.Join(append([]string{head}, facts...), "; ")+": "+definition.Text, ": ")
}

// Described gives the approved tables among names as the schema would, and the names that are left.
func (c Catalog) Described(names []string) (tables []database.Table, others []string) {
	for _, name := range names {
		if definition := c[strings.ToLower(database.Unquoted(name))]; definition.Table != nil {
			tables = append(tables, asTable(definition))
		} else {
			others = append(others, name)
		}
	}
	return tables, others
}

func asTable(definition protocol.Definition) database.Table {
	table := database.Table{TableName: database.TableName{Name: definition.Name, Kind: "approved table", Comment: definition.Text}}
	header := cmp.Or(definition.Table.Header, &protocol.RowsHeader{})
	for i, name := range header.Columns {
		column := database.TableColumn{Name: name, Nullable: true}
		if kind := header.Kinds[i].Type; kind == protocol.ColumnInteger {
			column.Type = "whole number"
		} else if kind != protocol.ColumnOther {
			column.Type = string(kind)
		}
		table.Columns = append(table.Columns, column)
	}
	if key := definition.Table.Key; key != nil {
		table.Keys = []string{"UNIQUE (" + strings.Join(key, ", ") + ")"}
	}
	return table
}
