package check

import (
	"slices"

	"reckon/connector/internal/database/guard"
)

var (
	setOperators = []string{"union", "intersect", "except"}
	clauseWords  = []string{"select", "from", "where", "group", "having", "window", "order", "limit", "offset", "fetch", "for"}
	joinWords    = []string{"natural", "inner", "left", "right", "full", "outer", "cross"}
	// notAliases can end an expression.
	notAliases = []string{"end", "null", "true", "false", "day", "month", "year", "precision"}
)

type reader struct {
	Schema
	sql    string
	tokens []guard.Token
	tables map[string]*table
	blocks []*block
	// subqueries are by where their bracket starts.
	subqueries map[int]*query
	effort     int
	found      []Suspicion
}

// query is a SELECT, or several that a set operator joins.
type query struct{ blocks []*block }

// scope is one WITH clause.
type scope struct {
	outer  *scope
	text   string
	tables map[string]*source
}

// block is one SELECT.
type block struct {
	*reader
	scope *scope
	// outer is the block whose columns it may read.
	outer   *block
	clauses map[string]terms
	items   []item
	sources []*source
	// conditions are those of its joins and its WHERE, and equal the pairs of columns that USING joins.
	conditions []terms
	equal      [][2]column
	distinct   bool
}

// item is an entry in a select list. A star has no name, and a label is a name as it was written.
type item struct {
	terms       terms
	name, label string
}

func (r *reader) text(ts terms) string {
	if len(ts) == 0 {
		return ""
	}
	return r.sql[ts[0].Start:ts[len(ts)-1].End]
}

func (r *reader) query(ts terms, s *scope, outer *block) *query {
	if ts.at(0).Is("with") {
		ts, s = r.commonTables(ts, s, outer)
	}
	q := &query{}
	for _, branch := range ts.split(setOperators...) {
		if branch.at(0).Is("all", "distinct") {
			branch = branch[1:]
		}
		if branch.at(0).Is("(") {
			q.blocks = append(q.blocks, r.query(branch[0].Inside, s, outer).blocks...)
		} else if branch.at(0).Is("select") {
			q.blocks = append(q.blocks, r.block(branch, s, outer))
		}
	}
	return q
}

func (r *reader) commonTables(ts terms, around *scope, outer *block) (rest terms, _ *scope) {
	s, at := &scope{outer: around, tables: map[string]*source{}}, 0
	recursive := ts.at(1).Is("recursive")
	if recursive {
		at++
	}
	type pending struct {
		*source
		body terms
	}
	var bodies []pending
	for more := true; more; more = ts.at(at).Is(",") {
		name, common := nameOf(ts.at(at+1)), &source{}
		if at += 2; ts.at(at).Is("(") {
			common.renamed, at = terms(ts[at].Inside).split(","), at+1
		}
		for at < len(ts) && !ts[at].Is("(") {
			at++
		}
		common.alias = name
		bodies, at = append(bodies, pending{common, ts.at(at).Inside}), at+1
	}
	at = min(at, len(ts))
	s.text = r.text(ts[:at])
	for _, common := range bodies {
		// One that reads itself finds a source of which nothing is known.
		if recursive {
			s.tables[common.alias] = &source{}
		}
		common.query = r.query(common.body, s, outer)
		s.tables[common.alias] = common.source
	}
	return ts[at:], s
}

func (r *reader) block(ts terms, s *scope, outer *block) *block {
	b := &block{reader: r, scope: s, outer: outer, clauses: map[string]terms{}}
	clause := ""
	for i, t := range ts {
		if t.Is(clauseWords...) && !ts.at(i-1).Is("within", "index") && (!t.Is("from") || !ts.at(i-1).Is("distinct")) {
			clause = t.Value
		} else if !t.Is("by") || len(b.clauses[clause]) > 0 {
			b.clauses[clause] = append(b.clauses[clause], t)
		}
	}
	b.readItems(b.clauses["select"])
	b.readSources(b.clauses["from"])
	b.conditions = append(b.conditions, b.clauses["where"].conjuncts()...)
	b.walk(func(ts terms, at int) {
		if t := ts[at]; isQuery(t.Inside) {
			r.subqueries[t.Start] = r.query(t.Inside, s, b)
		}
	})
	r.blocks = append(r.blocks, b)
	return b
}

// walk visits the terms of all that the block computes.
func (b *block) walk(visit func(ts terms, at int)) {
	for _, it := range b.items {
		it.terms.walk(visit)
	}
	for _, ts := range append(slices.Clip(b.conditions), b.clauses["having"], b.clauses["order"]) {
		ts.walk(visit)
	}
}

func (b *block) readItems(list terms) {
	if b.distinct = list.at(0).Is("distinct"); b.distinct && list.at(1).Is("on") {
		// DISTINCT ON keeps a row for each group.
		b.clauses["group"], list, b.distinct = list.at(2).Inside, list[min(3, len(list)):], false
	} else if b.distinct {
		list = list[1:]
	}
	for _, ts := range list.split(",") {
		last, before := ts.at(len(ts)-1), ts.at(len(ts)-2)
		it := item{terms: ts}
		switch follows := before.Kind != 0 && before.Kind != guard.Symbol && !before.Is("not", "and", "or", "is", "like", "over", "zone") || before.Is("("); {
		case before.Is("as"):
			it = item{ts[:len(ts)-2], nameOf(last), last.Text}
		case last.IsName() && follows && !last.Is(notAliases...):
			it = item{ts[:len(ts)-1], nameOf(last), last.Text}
		case last.IsName() && ts.dotted(0) == len(ts):
			it = item{ts, nameOf(last), last.Text}
		}
		b.items = append(b.items, it)
	}
}

func (b *block) readSources(from terms) {
	natural := false
	for _, ts := range from.split(",", "join", "straight_join") {
		end := len(ts)
		for ts.at(end - 1).Is(joinWords...) {
			end--
		}
		joined, naturalNext := ts[:end], ts[end:].index("natural") >= 0
		var how terms
		if at := joined.index("on", "using"); at >= 0 {
			joined, how = joined[:at], joined[at:]
		}
		earlier := b.sources
		if first := joined.at(0); first.Is("(") && !isQuery(first.Inside) {
			b.readSources(first.Inside)
		} else {
			b.sources = append(b.sources, b.source(joined))
		}
		if how.at(0).Is("on") {
			b.conditions = append(b.conditions, how[1:].conjuncts()...)
		}
		for _, s := range b.sources[len(earlier):] {
			var names []string
			if how.at(0).Is("using") {
				for _, name := range terms(how.at(1).Inside).split(",") {
					names = append(names, nameOf(name.at(0)))
				}
			} else if natural && s.table() != nil {
				names = s.table().names
			}
			b.equate(s, earlier, names)
		}
		natural = naturalNext
	}
}

func (b *block) equate(s *source, earlier []*source, names []string) {
	for _, name := range names {
		if at := slices.IndexFunc(earlier, func(other *source) bool { return other.has(name) }); at >= 0 {
			b.equal = append(b.equal, [2]column{{s, name}, {earlier[at], name}})
		}
	}
}

func (b *block) source(ts terms) *source {
	s := &source{block: b, written: ts}
	if ts.at(0).Is("lateral", "only") {
		ts = ts[1:]
	}
	end := ts.dotted(0)
	switch last := ts.at(end - 1); {
	case last.Is("("):
		s.query = b.query(last.Inside, b.scope, b)
	case ts.at(end).Is("("):
		end++ // A function, of whose rows nothing is known.
	case len(ts) > 0:
		s.name, s.bareName, s.alias, s.qualifier = b.text(ts[:end]), nameOf(last), nameOf(last), b.text(ts[:end])
		for around := b.scope; around != nil && end == 1 && s.name != ""; around = around.outer {
			if common := around.tables[s.bareName]; common != nil {
				s.name, s.bareName, s.query, s.renamed = "", "", common.query, common.renamed
			}
		}
	}
	if ts.at(end).Is("as") {
		end++
	}
	if alias := ts.at(end); alias.IsName() && !alias.Is("use", "force", "ignore", "indexed", "tablesample", "partition", "with") {
		s.alias, s.qualifier = nameOf(alias), alias.Text
		if ts.at(end + 1).Is("(") {
			s.renamed = terms(ts[end+1].Inside).split(",")
		}
	}
	return s
}
