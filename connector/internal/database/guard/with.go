package guard

import (
	"slices"
	"strings"
)

// Shape is what must be known of a query to put common tables in front of it.
type Shape struct {
	// Own are the names that its outermost WITH gives, and Reads the other tables that it names with no schema. Both are in lower case.
	Own, Reads []string
	// Explained is set if the query follows an EXPLAIN, and Recursive if its outermost WITH is RECURSIVE.
	Explained, Recursive bool
	// head and tail are the SQL on either side of where a common table would go.
	head, tail string
}

// ShapeOf is false for whatever is not a query, or the plan of one. It accepts nothing: Check does that.
func (d *Dialect) ShapeOf(sql string) (Shape, bool) {
	s, err := d.readCandidate(sql)
	start := 0
	startsQuery := func() bool { return s.At(s.Skip(start, "(")).Is("select", "with", "values", "table") }
	for s.At(0).Is("explain") && start < len(s.tokens) && !startsQuery() {
		start++
	}
	if err != nil || !startsQuery() {
		return Shape{}, false
	}
	at, end := s.At(start).Start, s.At(len(s.tokens)-1).End
	shape := Shape{Explained: start > 0, head: sql[:at] + "WITH ", tail: "\n" + sql[at:end]}
	if s.At(start).Is("with") {
		var names []int
		if names, _, err = s.commonTables(start + 1); err != nil {
			return Shape{}, false
		}
		at, shape.Recursive = s.At(names[0]).Start, names[0] > start+1
		shape.head, shape.tail = sql[:at], ",\n"+sql[at:end]
		for _, name := range names {
			shape.Own = append(shape.Own, strings.ToLower(s.At(name).Value))
		}
	}
	references, _ := Statement{read: s}.References()
	for _, reference := range references {
		if name := strings.ToLower(reference.Name); reference.Use == UseTable && reference.Schema == "" {
			shape.Reads = append(shape.Reads, name)
		}
	}
	slices.Sort(shape.Reads)
	own := slices.Sorted(slices.Values(shape.Own))
	shape.Reads = slices.DeleteFunc(slices.Compact(shape.Reads), func(name string) bool {
		_, isOwn := slices.BinarySearch(own, name)
		return isOwn
	})
	return shape, true
}

// With is the query after these common tables, each written as NAME AS (…).
func (s Shape) With(tables []string) string { return s.head + strings.Join(tables, ",\n") + s.tail }

// Trim is SQL from its first token to its last, with no semicolon, so that it can stand inside another statement.
func (d *Dialect) Trim(sql string) (string, error) {
	s, err := d.readCandidate(sql)
	if err != nil {
		return "", err
	}
	return sql[s.At(0).Start:s.At(len(s.tokens)-1).End], nil
}
