package check

import (
	"slices"
	"strconv"

	"reckon/connector/internal/database/guard"
)

// source is something in a FROM clause: a real table, a query, or neither, if it cannot be read.
type source struct {
	*block
	written terms
	// name is a real table's as it was written, and bareName its last part in lower case.
	name, bareName string
	query          *query
	// renamed are the names that a list gives to the query's columns.
	renamed []terms
	// alias is what the block calls it, in lower case, and qualifier that as it was written.
	alias, qualifier string
}

// column is one of a source's, by its name in lower case.
type column struct {
	source *source
	name   string
}

// value is an expression of a block, or a column that its star stands for.
type value struct {
	block   *block
	terms   terms
	starred column
}

func (s *source) table() *table {
	if s.name == "" {
		return nil
	}
	return s.tableNamed(s.name)
}

// inner is the one SELECT that a source is, if it is.
func (s *source) inner() *block {
	if s.query == nil || len(s.query.blocks) != 1 {
		return nil
	}
	return s.query.blocks[0]
}

func (s *source) has(name string) bool {
	if t := s.table(); t != nil {
		_, found := t.columns[name]
		return found
	}
	_, _, found := s.output(name)
	return found
}

// output finds what a query gives under a name, and how SQL spells that name. A union's first branch speaks for it.
func (s *source) output(name string) (_ value, spelt string, found bool) {
	if s.query == nil || len(s.query.blocks) == 0 || s.tired() {
		return value{}, "", false
	}
	b := s.query.blocks[0]
	if s.renamed != nil {
		at := slices.IndexFunc(s.renamed, func(ts terms) bool { return nameOf(ts.at(0)) == name })
		if at < 0 || len(s.renamed) != len(b.items) {
			return value{}, "", false
		}
		return value{block: b, terms: b.items[at].terms}, s.renamed[at].at(0).Text, true
	}
	for _, it := range b.items {
		if it.name == name {
			return value{block: b, terms: it.terms}, it.label, true
		}
		if !it.terms.at(len(it.terms) - 1).Is("*") {
			continue
		}
		if c, found := b.own(nameOf(it.terms.at(len(it.terms)-3)), name); found && c.source.has(name) {
			return value{block: b, starred: c}, c.spelt(), true
		}
	}
	return value{}, "", false
}

// own finds a column among a block's own sources. The qualifier may be empty.
func (b *block) own(qualifier, name string) (column, bool) {
	for _, s := range b.sources {
		if qualifier == s.alias && qualifier != "" || qualifier == "" && s.has(name) {
			return column{s, name}, true
		}
	}
	return column{}, false
}

// column reads an expression that is nothing but one of the block's own columns.
func (b *block) column(ts terms) (column, bool) {
	if ts = ts.bare(); !ts.at(0).IsName() || ts.dotted(0) != len(ts) {
		return column{}, false
	}
	return b.own(nameOf(ts.at(len(ts)-3)), nameOf(ts[len(ts)-1]))
}

// columnsIn lists the block's own columns that an expression reads, outside any subquery.
func (b *block) columnsIn(ts terms) (columns []column) {
	ts.walk(func(ts terms, at int) {
		end := ts.dotted(at)
		if ts.at(at-1).Is(".", "::", "as") || ts.at(end).Is("(") || ts.at(end).Kind == guard.String {
			return
		}
		if c, found := b.column(ts[at:end]); found && !ts[at].Is("(") {
			columns = append(columns, c)
		}
	})
	return columns
}

func (v value) column() (column, bool) {
	if v.terms == nil {
		return v.starred, v.starred.source != nil
	}
	return v.block.column(v.terms)
}

func (v value) columns() []column {
	if c, is := v.column(); is {
		return []column{c}
	}
	return v.block.columnsIn(v.terms)
}

func (v value) sql() string {
	if v.terms == nil && v.starred.source != nil {
		return v.starred.sql()
	}
	return v.block.text(v.terms)
}

func (c column) spelt() string {
	if t := c.source.table(); t != nil {
		return t.columns[c.name].Name
	}
	_, spelt, _ := c.source.output(c.name)
	return spelt
}

func (c column) sql() string {
	if c.source.qualifier == "" {
		return c.spelt()
	}
	return c.source.qualifier + "." + c.spelt()
}

// origin follows a column through the queries that only pass it on, to the real table's.
func (c column) origin() (*table, string) {
	for c.source != nil && c.source.table() == nil {
		v, _, found := c.source.output(c.name)
		if !found {
			return nil, ""
		}
		c, _ = v.column()
	}
	if c.source == nil || !c.source.has(c.name) {
		return nil, ""
	}
	return c.source.table(), c.name
}

// groups are what a block is grouped by, with numbers and aliases looked up.
func (b *block) groups() (groups []value) {
	for _, ts := range b.clauses["group"].split(",") {
		_, isColumn := b.column(ts)
		at := slices.IndexFunc(b.items, func(it item) bool { return !isColumn && len(ts) == 1 && it.name == nameOf(ts[0]) })
		if place, err := strconv.Atoi(b.text(ts)); err == nil && place >= 1 && place <= len(b.items) {
			at = place - 1
		}
		if at >= 0 {
			ts = b.items[at].terms
		}
		groups = append(groups, value{block: b, terms: ts})
	}
	return groups
}
