package check

import (
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
)

// terms are a clause or an expression.
type terms []guard.Term

// at is the zero Term beyond either end.
func (ts terms) at(i int) guard.Term {
	if i < 0 || i >= len(ts) {
		return guard.Term{}
	}
	return ts[i]
}

func (ts terms) index(words ...string) int {
	return slices.IndexFunc(ts, func(t guard.Term) bool { return t.Is(words...) })
}

func (ts terms) split(words ...string) (parts []terms) {
	for len(ts) > 0 {
		at := ts.index(words...)
		if at < 0 {
			return append(parts, ts)
		}
		parts, ts = append(parts, ts[:at]), ts[at+1:]
	}
	return parts
}

// bare drops brackets that enclose the whole.
func (ts terms) bare() terms {
	for len(ts) == 1 && ts[0].Is("(") && !isQuery(ts[0].Inside) {
		ts = ts[0].Inside
	}
	return ts
}

// conjuncts are the conditions that must all hold.
func (ts terms) conjuncts() (all []terms) {
	if ts = ts.bare(); len(ts) == 0 {
		return nil
	}
	start, between, cases := 0, false, 0
	for i, t := range ts {
		switch {
		case t.Is("case"):
			cases++
		case t.Is("end"):
			cases--
		case cases > 0:
		case t.Is("or"):
			return []terms{ts}
		case t.Is("between"):
			between = true
		case t.Is("and") && between:
			between = false
		case t.Is("and"):
			all, start = append(all, ts[start:i].conjuncts()...), i+1
		}
	}
	if start == 0 {
		return []terms{ts}
	}
	return append(all, ts[start:].conjuncts()...)
}

// sides are those of a plain equation.
func (ts terms) sides() (left, right terms, ok bool) {
	at := ts.index("=")
	if at < 1 || ts.index("<", ">", "!", "or", "case", "not", "any") >= 0 {
		return nil, nil, false
	}
	return ts[:at], ts[at+1:], true
}

// walk visits every term, in brackets too, but none of a subquery.
func (ts terms) walk(visit func(ts terms, at int)) {
	for i, t := range ts {
		if visit(ts, i); !isQuery(t.Inside) {
			terms(t.Inside).walk(visit)
		}
	}
}

func (ts terms) has(holds func(ts terms, at int) bool) (found bool) {
	ts.walk(func(ts terms, at int) { found = found || holds(ts, at) })
	return found
}

// calls says whether one of these functions is called at a place.
func (ts terms) calls(at int, functions ...string) bool {
	return ts.at(at).Is(functions...) && ts.at(at+1).Is("(")
}

// dotted is where the name that starts at a place ends, with all that dots join to it.
func (ts terms) dotted(at int) int {
	for ts.at(at+1).Is(".") && at+2 < len(ts) {
		at += 2
	}
	return at + 1
}

// outcomes leaves out the conditions of any CASE or IF, which choose a value and are no part of it.
func (ts terms) outcomes() (kept terms) {
	choosing := false
	for i, t := range ts {
		if ts.calls(i-1, "if", "iif") {
			t.Inside = t.Inside[terms(t.Inside).index(",")+1:]
		}
		if choosing = t.Is("case", "when") || choosing && !t.Is("then"); !choosing {
			if !isQuery(t.Inside) {
				t.Inside = terms(t.Inside).outcomes()
			}
			kept = append(kept, t)
		}
	}
	return kept
}

func isQuery(ts terms) bool {
	for ts.at(0).Is("(") && (len(ts) == 1 || ts[1].Is(setOperators...)) {
		ts = ts[0].Inside
	}
	return ts.at(0).Is("select", "with", "values")
}

func nameOf(t guard.Term) string { return strings.ToLower(t.Value) }

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// wordsOf has OrderLines and order_line as "order line".
func wordsOf(name string) (words []string) {
	for _, found := range word.FindAllString(name, -1) {
		words = append(words, strings.TrimSuffix(strings.ToLower(found), "s"))
	}
	return words
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(w string) bool { return slices.Contains(words, w) })
}
