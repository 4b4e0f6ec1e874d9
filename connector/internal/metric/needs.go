package metric

import (
	"slices"

	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

// Needs names those in the catalog that a definition rests on directly.
func (c Catalog) Needs(definition protocol.Definition) (names []string) {
	table, metric := definition.Table, definition.Metric
	switch {
	case table != nil:
		names = reads(table.SQL, table.Engine)
	case metric.Ratio != nil:
		return slices.DeleteFunc(slices.Clone(metric.Ratio), func(name string) bool { return c[name].Metric == nil })
	case c[metric.Table].Table != nil:
		names = append(reads("SELECT "+metric.Value, c[metric.Table].Table.Engine), metric.Table)
	}
	// A metric may have the name of a real table.
	return slices.DeleteFunc(names, func(name string) bool { return c[name].Table == nil })
}

func reads(sql, engine string) []string {
	shape, _ := engines.Named(engine).Dialect.ShapeOf(sql)
	return shape.Reads
}

// InOrder names each definition after those that it needs, as far as a cycle allows.
func (c Catalog) InOrder() (names []string) {
	seen := map[string]bool{}
	var visit func([]string)
	visit = func(wanted []string) {
		for _, name := range wanted {
			if !seen[name] {
				seen[name] = true
				visit(c.Needs(c[name]))
				names = append(names, name)
			}
		}
	}
	visit(c.Names())
	return names
}
