package gate

import (
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
)

// Lineage is where a statement's private columns go. A model names each column that it selects,
// so `email AS contact` is an ordinary accident. It is read from tokens, and errs toward private.
type Lineage struct {
	// Touches is set if the statement names a private column anywhere.
	Touches bool
	// names are those that the columns computed from one may have, in lower case.
	names map[string]bool
	// places are theirs in the outermost SELECT. One that follows a * is counted from the end, which is -1.
	places map[int]bool
	// open are the open columns of the tables that it names.
	open []string
}

func (l Lineage) gives(name string, at, columns int, covers func(string) bool) bool {
	name = strings.ToLower(name)
	// MySQL and SQLite name an expression by its text.
	spelt := l.Touches && !strings.HasPrefix(name, "count(") && mentions(name, covers)
	return spelt || l.names[name] || l.names[repeated.ReplaceAllString(name, "")] || l.places[at] || l.places[at-columns]
}

// repeated is what a result adds to a name that it has twice, or all of Trino's name for an expression.
var repeated = regexp.MustCompile(`_\d+$|^_col\d+$`)

// Trace follows private columns through a statement's aliases, expressions, subqueries and unions.
func (p Private) Trace(sql []guard.Token) Lineage {
	if len(p.Patterns) == 0 {
		return Lineage{}
	}
	open := slices.DeleteFunc(slices.Clone(p.Open), func(entry string) bool {
		table := database.Unquoted(config.ColumnOf(entry[:strings.LastIndexByte(entry, '.')]))
		return !slices.ContainsFunc(sql, func(token guard.Token) bool { return token.IsName() && strings.EqualFold(token.Value, table) })
	})
	t := &tracer{covers: p.Patterns.Matcher(open...), aliases: map[string]bool{}, names: map[string]bool{}}
	lineage := Lineage{names: t.names, places: t.query(guard.Nest(sql)), open: open}
	for at, token := range sql {
		lineage.Touches = lineage.Touches || t.isPrivate(token, sql[max(at-1, 0)])
	}
	return lineage
}

type term = guard.Term

var (
	endsSelectList = strings.Fields("from where group having window order limit offset fetch into union intersect except")
	startsBranch   = strings.Fields("union intersect except all distinct")
	// keepsNoCell are the words whose brackets only count, filter or order rows.
	keepsNoCell = strings.Fields("count exists filter over on")
)

type tracer struct {
	covers func(string) bool
	// aliases are private where they are used. names also has those that a server gives to an expression without one.
	aliases, names map[string]bool
}

// isPrivate takes text for a name only where it is a path into JSON.
func (t *tracer) isPrivate(token, before guard.Token) bool {
	if token.Kind == guard.String {
		return (before.Is(">") || strings.HasPrefix(token.Value, "$")) && mentions(token.Value, t.covers)
	}
	// A word's value has lost its case, which may be all that parts the words in it.
	return token.IsName() && (t.covers(token.Text) || t.aliases[strings.ToLower(token.Value)])
}

// query learns the names of a query's private columns, and returns their places.
func (t *tracer) query(terms []term) map[int]bool {
	lists, places := t.selectLists(terms), map[int]bool{}
	for _, items := range lists {
		for at, place := range placesOf(items) {
			if t.carries(items[at]) {
				places[place] = true
				t.learn(items[at])
			}
		}
	}
	// A union's columns are named by its first branch.
	if len(lists) > 1 {
		for at, place := range placesOf(lists[0]) {
			if places[place] {
				t.learn(lists[0][at])
			}
		}
	}
	return places
}

// selectLists has the items of each branch. It traces the subqueries in other clauses, which those may read.
func (t *tracer) selectLists(terms []term) (lists [][][]term) {
	listing := false
	for at, next := range terms {
		before := terms[max(at-1, 0)]
		switch {
		case next.Is("select"):
			lists, listing = append(lists, [][]term{nil}), true
		case next.Is(endsSelectList...) && (!next.Is("from") || !before.Is("distinct")) && (!next.Is("group") || !before.Is("within")):
			listing = false
		case listing && next.Is(","):
			lists[len(lists)-1] = append(lists[len(lists)-1], nil)
		case listing:
			items := lists[len(lists)-1]
			items[len(items)-1] = append(items[len(items)-1], next)
		case at == 0 || before.Is(startsBranch...):
			lists = append(lists, t.selectLists(next.Inside)...)
		case before.Is("unnest") && t.carries(next.Inside):
			t.learnElements(terms[at+1:])
		case len(next.Inside) > 0:
			places, names := t.query(next.Inside), columnList(terms, at)
			for place, name := range names {
				if places[place] || places[place-len(names)] {
					t.learn([]term{name})
				}
			}
		}
	}
	return lists
}

// learnElements takes what follows UNNEST(…), where the elements are named: [WITH ORDINALITY] [AS] alias [(columns)].
func (t *tracer) learnElements(after []term) {
	for len(after) > 0 && after[0].Is("with", "ordinality", "as") {
		after = after[1:]
	}
	names := after[:min(len(after), 1)]
	if len(after) > 1 && after[1].Is("(") {
		names = after[1].Inside
	}
	t.names["unnest"], t.names[""] = true, true // for those that are given no name
	for _, name := range names {
		if name.IsName() {
			t.learn([]term{name})
		}
	}
}

// columnList has the names that a subquery's columns are given, as in `WITH t (a, b) AS (…)` and `(…) AS t (a, b)`.
func columnList(terms []term, subquery int) []term {
	before, after := subquery-1, subquery+1
	// The word after AS is tokenized as a name.
	for before > 0 && slices.Contains([]string{"as", "not", "materialized"}, strings.ToLower(terms[before].Value)) {
		before--
	}
	if after < len(terms) && terms[after].Is("as") {
		after++
	}
	var list []term
	if before < subquery-1 {
		list = terms[before].Inside
	} else if after+1 < len(terms) && terms[after].IsName() {
		list = terms[after+1].Inside
	}
	names := slices.DeleteFunc(slices.Clone(list), func(next term) bool { return next.Is(",") })
	if len(list) != 2*len(names)-1 {
		return nil
	}
	return names
}

func placesOf(items [][]term) []int {
	places, afterStar := make([]int, len(items)), false
	for at, item := range items {
		if places[at] = at; afterStar {
			places[at] -= len(items)
		}
		afterStar = afterStar || len(item) > 0 && item[len(item)-1].Is("*")
	}
	return places
}

// carries says whether an expression's value may hold a private cell.
func (t *tracer) carries(expression []term) (found bool) {
	for at, next := range expression {
		before := expression[max(at-1, 0)]
		switch {
		case next.IsName() && at+1 < len(expression) && expression[at+1].Is("."):
			// A table may be called address.
		case len(next.Inside) == 0:
			found = t.isPrivate(next.Token, before.Token) || found
		case before.Is(keepsNoCell...):
		case slices.ContainsFunc(next.Inside, func(inner term) bool { return inner.Is("select") }):
			found = len(t.query(next.Inside)) > 0 || found
		default:
			found = t.carries(next.Inside) || found
		}
	}
	return found
}

func (t *tracer) learn(item []term) {
	if len(item) == 0 {
		return
	}
	last, before := item[len(item)-1], item[max(len(item)-2, 0)]
	isOperand := before.Kind == guard.Symbol && !before.Is(".", "(", "[")
	if (last.IsName() || last.Kind == guard.String) && !last.Is("end", "null") && !isOperand {
		t.aliases[strings.ToLower(last.Value)], t.names[strings.ToLower(last.Value)] = true, true
		return
	}
	// PostgreSQL names it after its function, or not at all. Of Trino's name, repeated leaves nothing.
	t.names[item[0].Value], t.names["?column?"], t.names[""] = true, true, true
}
