package check

import "slices"

// tally is a sum, mean or count over one block's rows.
type tally struct {
	*block
	function string
	// label is the name of the result that it is part of.
	label string
	// amounts are the columns that it adds up. With none, it counts rows.
	amounts []column
	// within are the values that are the same on all the rows of one figure.
	within []value
	// distinct is set for a count of distinct values, and narrowed if a later block may leave some rows out.
	distinct, narrowed bool
}

// tallies are a block's own, and each again in the queries beneath it that only pass rows on.
func (b *block) tallies() (all []tally) {
	find := func(label string) func(terms, int) {
		return func(ts terms, at int) {
			argument := terms(ts.at(at + 1).Inside)
			if !ts.calls(at, "sum", "avg", "count", "total") || argument.has(isAggregate) || b.tired() {
				return
			}
			t := tally{block: b, function: ts[at].Value, label: label, amounts: b.columnsIn(argument.outcomes()), within: b.groups()}
			t.distinct = argument.at(0).Is("distinct")
			// MySQL and SQLite count by adding up a comparison.
			if argument.outcomes().index("=", "<", ">", "is", "in", "like") >= 0 {
				t.amounts = nil
			}
			all = append(all, t.followed()...)
		}
	}
	for _, it := range b.items {
		it.terms.walk(find(it.label))
	}
	b.clauses["having"].walk(find(""))
	return all
}

func (t tally) followed() []tally {
	all := []tally{t}
	for _, s := range t.counted() {
		b := s.inner()
		if b == nil || !b.passesRowsOn() || t.tired() {
			continue
		}
		beneath := t
		beneath.block, beneath.amounts, beneath.within = b, nil, s.outputs(t.settle(nil, t.within).of(s))
		beneath.narrowed = t.narrowed || len(t.conditions)+len(t.equal) > 0
		for _, c := range t.amounts {
			if v, _, found := s.output(c.name); found && c.source == s {
				if v.terms != nil {
					v.terms = v.terms.outcomes()
				}
				beneath.amounts = append(beneath.amounts, v.columns()...)
			}
		}
		all = append(all, beneath.followed()...)
	}
	return all
}

// counted are the sources of its amounts or, with none, the one that has a row for each that is counted.
func (t tally) counted() (sources []*source) {
	for _, c := range t.amounts {
		if !slices.Contains(sources, c.source) {
			sources = append(sources, c.source)
		}
	}
	if sources != nil {
		return sources
	}
	for _, s := range t.sources {
		if len(t.sources) == 1 || len(t.settle([]*source{s}, t.within).open(t.block)) == 0 {
			return []*source{s}
		}
	}
	return nil
}

func (t tally) withinSQL() (groups []string) {
	for _, v := range t.within {
		groups = append(groups, v.sql())
	}
	return groups
}
