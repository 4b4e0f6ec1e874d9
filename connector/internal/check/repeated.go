package check

import (
	"slices"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// repeatedRows finds a tally of rows that the joins can give more than once.
func (t tally) repeatedRows() {
	if t.distinct || len(t.sources) < 2 {
		return
	}
	counted := t.counted()
	if t.amounts == nil {
		counted = t.meantByCount(counted)
	}
	k := t.settle(counted, t.within)
	open := k.open(t.block)
	if counted == nil || len(open) == 0 || slices.ContainsFunc(t.sources, func(s *source) bool { return s.table() == nil && s.inner() == nil }) {
		return
	}
	// The one to blame is joined to what is counted.
	repeater := open[max(0, slices.IndexFunc(open, func(s *source) bool { return k.of(s) != nil }))]
	probe := ""
	if t.narrowed || !repeater.isChildBy(k.of(repeater)) || t.picksAmong(open) {
		if probe = t.probeRepeats(counted, repeater, k); probe == "" {
			return
		}
	}
	fix := "Total it before the join, or use EXISTS in place of the join."
	if t.function == "count" || t.amounts == nil {
		fix = "Count its distinct keys, or use EXISTS in place of the join."
	}
	t.suspect(protocol.CheckRepeatedRows, labelOf(t.amounts), probe,
		"A row of %s is counted once for each row of %s that it joins. %s", counted[0].title(), repeater.title(), fix)
}

// meantByCount goes by the name of a count(*), which is right for the finest of the joined tables and for no other.
func (t tally) meantByCount(finest []*source) []*source {
	names := func(s *source) bool {
		words := wordsOf(s.title())
		return len(words) > 0 && hasWord(t.label, words[len(words)-1])
	}
	if slices.ContainsFunc(finest, names) || hasWord(t.label, "row", "line", "item", "pair", "sold", "sale", "purchase", "per", "entrie") {
		return nil
	}
	if at := slices.IndexFunc(t.sources, names); at >= 0 {
		return t.sources[at : at+1]
	}
	return nil
}

func (s *source) title() string {
	if t := s.table(); t != nil {
		return database.Unquoted(t.Name)
	}
	if s.written.at(0).IsName() {
		return s.written[0].Value
	}
	return s.alias
}

// isChildBy says that these columns are a foreign key, which by its nature several rows share.
func (s *source) isChildBy(names []string) bool {
	t := s.table()
	return t != nil && slices.ContainsFunc(t.foreign, func(key foreignKey) bool { return slices.Equal(slices.Sorted(slices.Values(key.columns)), names) })
}

// picksAmong says that a condition or a group, other than a plain join, may leave just one row of these sources.
func (t tally) picksAmong(open []*source) bool {
	isOpen := func(c column) bool { return slices.Contains(open, c.source) }
	return slices.ContainsFunc(t.within, func(v value) bool { return slices.ContainsFunc(v.columns(), isOpen) }) ||
		slices.ContainsFunc(t.conditions, func(ts terms) bool { return !t.isPlainJoin(ts) && slices.ContainsFunc(t.columnsIn(ts), isOpen) })
}

func (b *block) isPlainJoin(condition terms) bool {
	left, right, _ := condition.sides()
	_, leftIs := b.column(left)
	_, rightIs := b.column(right)
	return leftIs && rightIs
}

// probeRepeats looks for a counted row that comes twice. If those have no key, it looks for two rows of the repeater that would join the same one.
func (t tally) probeRepeats(counted []*source, repeater *source, k settled) string {
	var key, known []string
	keyless := false
	for _, s := range counted {
		names := s.identity()
		keyless = keyless || names == nil
		for _, name := range names {
			key = append(key, column{s, name}.sql())
		}
	}
	if !keyless {
		return t.probe([]string{key[0] + " IS NOT NULL"}, append(key, t.withinSQL()...), "count(*) > 1")
	}
	var where []string
	for _, name := range k.of(repeater) {
		known = append(known, column{repeater, name}.sql())
		where = append(where, known[len(known)-1]+" IS NOT NULL")
	}
	for _, ts := range t.conditions {
		columns := t.columnsIn(ts)
		switch own := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.source != repeater }); {
		case len(own) == 0 || t.isPlainJoin(ts):
		case len(own) < len(columns):
			return ""
		default:
			where = append(where, "("+t.text(ts)+")")
		}
	}
	return t.probeOf(t.text(repeater.written), where, known, "count(*) > 1")
}

// identity names columns that tell a source's rows apart, if any are known to.
func (s *source) identity() (names []string) {
	if t := s.table(); t != nil && t.keys != nil {
		return t.keys[0]
	}
	if b := s.inner(); b != nil {
		for _, it := range b.items {
			if it.name != "" && !it.terms.has(isAggregate) {
				names = append(names, it.name)
			}
		}
	}
	if names == nil || !s.isUniqueOn(names) {
		return nil
	}
	return names
}
