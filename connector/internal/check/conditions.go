package check

import (
	"regexp"
	"slices"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// notInNull finds a NOT IN that one null would make true for no row.
func (b *block) notInNull(ts terms, at int) {
	list := ts.at(at + 2)
	if !ts[at].Is("not") || !ts.at(at+1).Is("in") {
		return
	}
	q := b.subqueries[list.Start]
	if q == nil || !isQuery(list.Inside) {
		if slices.ContainsFunc(terms(list.Inside).split(","), func(member terms) bool { return len(member) == 1 && member[0].Is("null") }) {
			b.suspect(protocol.CheckNotInNull, "", "",
				"NOT IN has a null in its list, so it holds for no row. Take the null out, and test for it with IS NULL.")
		}
		return
	}
	for _, inner := range q.blocks {
		if len(inner.items) != 1 {
			continue
		}
		c, is := inner.column(inner.items[0].terms)
		if !is {
			continue
		}
		// Any condition on the column, other than an IS NULL, leaves its nulls out.
		tested := slices.ContainsFunc(inner.conditions, func(ts terms) bool { return slices.Contains(inner.columnsIn(ts), c) && ts.index("or") < 0 })
		if t, name := c.origin(); t != nil && t.columns[name].Nullable && !tested {
			b.suspect(protocol.CheckNotInNull, t.label(name), inner.probe([]string{c.sql() + " IS NULL"}, nil, ""),
				"%s holds a null, so NOT IN holds for no row. Use NOT EXISTS, or leave the nulls out.", t.label(name))
		}
	}
}

var plainDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

// dateAt is where a plain date ends, if one starts at a place, and otherwise 0.
func dateAt(ts terms, at int) (end int) {
	if inside := terms(ts.at(at + 1).Inside); ts.calls(at, "cast", "date") && dateAt(inside, 0) > 0 && !inside.at(1).Is(",") {
		return at + 2
	}
	if ts.at(at).Is("date", "timestamp", "timestamptz") {
		at++
	}
	switch t := ts.at(at); {
	case t.Kind == guard.String && plainDate.MatchString(t.Value), t.Kind == guard.Parameter && (t.Value == "to" || t.Value == "previous_to"):
	default:
		return 0
	}
	if ts.at(at + 1).Is("::") {
		return at + 3
	}
	return at + 1
}

// lastDay finds a time that is bounded by the midnight with which its last day begins.
func (b *block) lastDay(ts terms, at int) {
	if !ts[at].IsName() || ts.at(at-1).Is(".", "::", "+", "-") {
		return
	}
	end, bound := ts.dotted(at), 0
	switch {
	case ts.at(end).Is("between"), ts.at(end).Is("not") && ts.at(end+1).Is("between"):
		bound = end + ts[end:].index("and") + 1
	case ts.at(end).Is("<") && ts.at(end+1).Is("="):
		bound = end + 2
	case ts.at(at-2).Is(">") && ts.at(at-1).Is("=") && dateAt(ts, at-3) == at-2 && ts.at(end).Kind != guard.Symbol:
		bound = at - 3
	default:
		return
	}
	if after := dateAt(ts, bound); after == 0 || ts.at(after).Is("+", "-", "|") {
		return
	}
	c, is := b.column(ts[at:end])
	if !is {
		return
	}
	t, name := c.origin()
	probe := ""
	switch {
	case t == nil:
		return
	case isOf(t.columns[name], "timestamp", "datetime", "instant"):
	case isOf(t.columns[name], "text", "varchar", "char"):
		probe = "SELECT 1 AS found FROM " + t.Name + " WHERE length(" + t.columns[name].Name + ") > 10 LIMIT 1"
	default:
		return
	}
	b.suspect(protocol.CheckLastDay, t.label(name), probe,
		"%s has a time of day, so this leaves out the last day after midnight. Write < the day after, such as :until.", t.label(name))
}
