// Package metric writes the SQL for a team's approved tables and metrics. Nothing is created in the database:
// a table is put in front of a query as a common table, and a measure is a plain GROUP BY.
package metric

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

// Catalog is one environment's tables and metrics, by name. Its errors are for whoever wrote the query or the definition.
type Catalog map[string]protocol.Definition

// CatalogOf leaves out words. Of two definitions with one name, the later holds.
func CatalogOf(definitions ...protocol.Definition) Catalog {
	c := Catalog{}
	for _, definition := range definitions {
		if definition.Table != nil || definition.Metric != nil {
			c[definition.Name] = definition
		}
	}
	return c
}

// With is a copy in which a definition takes the place of any of its name.
func (c Catalog) With(definition protocol.Definition) Catalog {
	changed := maps.Clone(c)
	changed[definition.Name] = definition
	return changed
}

// Names are in alphabetical order.
func (c Catalog) Names() []string { return slices.Sorted(maps.Keys(c)) }

// HasMetrics says whether there is anything to measure.
func (c Catalog) HasMetrics() bool {
	return slices.ContainsFunc(c.Names(), func(name string) bool { return c[name].Metric != nil })
}

// engine is the one that the tables were written for. It is nil if there is none.
func (c Catalog) engine() *engine.Descriptor {
	for _, name := range c.Names() {
		if table := c[name].Table; table != nil && table.Engine != "" {
			return engines.Named(table.Engine)
		}
	}
	return nil
}

func (c Catalog) metric(name string) (protocol.Definition, error) {
	if found := c[strings.ToLower(name)]; found.Metric != nil {
		return found, nil
	}
	metrics := slices.DeleteFunc(c.Names(), func(other string) bool { return c[other].Metric == nil })
	if len(metrics) == 0 {
		return protocol.Definition{}, fmt.Errorf("there is no metric %.60q, since none has been approved here; a curator can add one in Definitions", name)
	}
	return protocol.Definition{}, fmt.Errorf("there is no approved metric %.60q; choose from %s", name, nearest(name, metrics))
}

// nearest lists names, those most like a mistaken one first.
func nearest(mistaken string, names []string) string {
	const listed = 12
	mistaken, distance := fmt.Sprintf("%.100s", strings.ToLower(mistaken)), map[string]int{}
	for _, name := range names {
		distance[name] = levenshtein.ComputeDistance(mistaken, strings.ToLower(name))
	}
	names = slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return distance[a] - distance[b] })
	if len(names) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:listed], ", "), len(names)-listed)
	}
	return strings.Join(names, ", ")
}

// columnOf spells a column as its table does. Case matters only where it tells two apart.
func columnOf(table protocol.Definition, name string) (string, protocol.ColumnKind, error) {
	header := table.Table.Header
	at := slices.Index(header.Columns, name)
	if at < 0 {
		at = slices.IndexFunc(header.Columns, func(column string) bool { return strings.EqualFold(column, name) })
	}
	if at < 0 {
		return "", protocol.ColumnKind{}, fmt.Errorf("the table %s has no column %.60q; it has %s", table.Name, name, nearest(name, header.Columns))
	}
	return header.Columns[at], header.Kinds[at], nil
}

// UseOf names a definition as it is now.
func UseOf(definition protocol.Definition) protocol.DefinitionUse {
	var meaning any
	if table, metric := definition.Table, definition.Metric; table != nil {
		meaning = []string{table.SQL, table.Time}
	} else {
		meaning = []any{metric.Table, metric.Value, strings.Join(metric.Ratio, " "), strings.Join(metric.Per, " ")}
	}
	text, _ := json.Marshal(meaning)
	digest := sha256.Sum256(text)
	return protocol.DefinitionUse{Name: definition.Name, Version: definition.Version, Digest: hex.EncodeToString(digest[:8])}
}

// Changed names those of today's definitions that were different before.
func Changed(before, today []protocol.DefinitionUse) (names []string) {
	for _, use := range today {
		if slices.ContainsFunc(before, func(old protocol.DefinitionUse) bool { return old.Name == use.Name && old.Digest != use.Digest }) {
			names = append(names, use.Name)
		}
	}
	return names
}
