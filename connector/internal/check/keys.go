package check

import "slices"

// settled is what is the same on all of some rows of a block: some columns, and the whole row of some sources.
type settled struct {
	sources map[*source]bool
	columns map[column]bool
}

func (k settled) has(columns ...column) bool {
	return !slices.ContainsFunc(columns, func(c column) bool { return !k.sources[c.source] && !k.columns[c] })
}

// of names those of a source's columns that are settled one by one.
func (k settled) of(s *source) (names []string) {
	for c := range k.columns {
		if c.source == s {
			names = append(names, c.name)
		}
	}
	slices.Sort(names)
	return names
}

// open are the sources that may still have several rows.
func (k settled) open(b *block) []*source {
	return slices.DeleteFunc(slices.Clone(b.sources), func(s *source) bool { return k.sources[s] })
}

// settle follows a block's equations and unique keys from some sources' rows, and some values, to all that those decide.
func (b *block) settle(sources []*source, fixed []value) settled {
	k := settled{map[*source]bool{}, map[column]bool{}}
	for _, s := range sources {
		k.sources[s] = true
	}
	for _, v := range fixed {
		if c, is := v.column(); is {
			k.columns[c] = true
		}
	}
	equations := b.equations()
	for size := -1; size < len(k.sources)+len(k.columns) && !b.tired(); {
		size = len(k.sources) + len(k.columns)
		for _, e := range equations {
			if !b.tired() && k.has(e.from...) {
				k.columns[e.decides] = true
			}
		}
		for _, s := range k.open(b) {
			if s.isUniqueOn(k.of(s)) {
				k.sources[s] = true
			}
		}
	}
	return k
}

type equation struct {
	decides column
	from    []column
}

func (b *block) equations() (all []equation) {
	for _, pair := range b.equal {
		all = append(all, equation{pair[0], pair[1:]}, equation{pair[1], pair[:1]})
	}
	for _, condition := range b.conditions {
		left, right, is := condition.sides()
		for _, sides := range [][2]terms{{left, right}, {right, left}} {
			if c, isColumn := b.column(sides[0]); is && isColumn && !b.tired() {
				all = append(all, equation{c, b.columnsIn(sides[1])})
			}
		}
	}
	return all
}

// isUniqueOn says whether at most one of a source's rows has any given values in these columns.
func (s *source) isUniqueOn(names []string) bool {
	if t := s.table(); t != nil {
		return slices.ContainsFunc(t.keys, func(key []string) bool {
			return !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(names, name) })
		})
	}
	b := s.inner()
	if b == nil || s.tired() {
		return false
	}
	fixed := s.outputs(names)
	k, groups := b.settle(nil, fixed), b.groups()
	if b.distinct {
		groups = nil
		for _, it := range b.items {
			groups = append(groups, value{block: b, terms: it.terms})
		}
	}
	switch {
	case b.text(b.clauses["limit"]) == "1", len(k.open(b)) == 0, groups == nil && b.aggregates():
		return true
	case groups == nil:
		return false
	}
	return !slices.ContainsFunc(groups, func(group value) bool {
		columns := group.columns()
		return (columns == nil || !k.has(columns...)) && !slices.ContainsFunc(fixed, func(v value) bool { return v.sql() == group.sql() })
	})
}

func (s *source) outputs(names []string) (values []value) {
	for _, name := range names {
		if v, _, found := s.output(name); found {
			values = append(values, v)
		}
	}
	return values
}

var aggregateFunctions = []string{"sum", "avg", "count", "total", "min", "max", "string_agg", "array_agg", "group_concat", "bool_or", "bool_and"}

func isAggregate(ts terms, at int) bool {
	return ts.calls(at, aggregateFunctions...) && !ts.at(at+2).Is("over")
}

func (b *block) aggregates() bool {
	return slices.ContainsFunc(b.items, func(it item) bool { return it.terms.has(isAggregate) })
}

// passesRowsOn says that a block gives each row of its joins, with nothing by which a later one could pick among them.
func (b *block) passesRowsOn() bool {
	return !b.distinct && b.clauses["group"] == nil && b.clauses["limit"] == nil && !b.aggregates() && !b.clauses["select"].has(func(ts terms, at int) bool {
		return ts[at].Is("over")
	})
}
