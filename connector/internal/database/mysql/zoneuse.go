package mysql

import (
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
)

// usesZone reports whether a result may depend on the session's zone. It says no only for the forms that it knows cannot.
func usesZone(tokens []guard.Token, found sources) bool {
	at := func(i int) guard.Token {
		if i < 0 || i >= len(tokens) {
			return guard.Token{}
		}
		return tokens[i]
	}
	instants := slices.Clone(found.instants)
	isInstant := func(token guard.Token) bool {
		return token.IsName() && slices.Contains(instants, strings.ToLower(token.Value))
	}
	// A second SELECT can give a column another name or type, and so hide what is done with it.
	single := !slices.ContainsFunc(tokens[1:], func(token guard.Token) bool { return token.Is("select", "table") })
	depth, clause := 0, ""
	for i, token := range tokens {
		switch {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		case depth == 0 && token.Is("select", "from", "order"):
			clause = token.Value
		case token.Is("from_unixtime"), token.Kind != guard.String && strings.HasSuffix(strings.ToLower(token.Text), "time_zone"):
			return true
		case token.Is("unix_timestamp"):
			column := i + 2
			for at(column + 1).Is(".") {
				column += 2
			}
			exact := isInstant(at(column)) && at(column+1).Is(")") && !slices.Contains(found.zoneless, strings.ToLower(at(column).Value))
			if !exact && !at(i+2).Is(")") {
				return true
			}
		case token.Is("*") && !single && len(instants) > 0 && at(i-1).Is("select", "distinct", ",", ".") && renames(tokens):
			return true
		case isInstant(token) && !at(i-1).Is("as"):
			before, after, outside := i-1, i+1, depth == 0
			for at(before).Is(".") {
				before -= 2
			}
			called := func(names ...string) bool {
				return at(before-1).Is(names...) && at(before).Is("(") && at(after).Is(")")
			}
			if called("unix_timestamp", "count") || at(after).Is("is") && at(before).Is("where", "and", "or", "when") {
				continue
			}
			if called("min", "max") {
				before, after, outside = before-2, after+1, depth == 1
			}
			if at(after).Is("as") {
				instants, after = append(instants, strings.ToLower(at(after+1).Value)), after+2
			}
			whole := at(before).Is("select", "distinct", "by", ",") &&
				(after >= len(tokens) || at(after).Is(",", "from", "asc", "desc", "limit", ";"))
			if !single || !outside || !whole || clause == "from" {
				return true
			}
		}
	}
	return found.opaque
}

// beforeParenthesis are keywords that would otherwise pass for a table's name, as in `) FROM (`.
var beforeParenthesis = []string{"from", "join", "on", "using", "where", "and", "or", "in", "over"}

// renames reports whether a statement may name columns by their place: in a UNION, or in a list after a table's name.
func renames(tokens []guard.Token) bool {
	for i := 2; i < len(tokens); i++ {
		listBefore := tokens[i-2].Is(")") && tokens[i-1].Is("as") && tokens[i].Is("(")
		listAfter := tokens[i-2].Is("as", ")") && tokens[i-1].IsName() && !tokens[i-1].Is(beforeParenthesis...) && tokens[i].Is("(")
		if listBefore || listAfter || tokens[i].Is("union", "except", "intersect") {
			return true
		}
	}
	return false
}

// namedZones are the strings that a statement gives CONVERT_TZ as zones, apart from offsets.
func namedZones(tokens []guard.Token) (names []string) {
	var callers []guard.Token
	for i := 1; i < len(tokens); i++ {
		switch token, last := tokens[i], len(callers)-1; {
		case token.Is("("):
			callers = append(callers, tokens[i-1])
		case last < 0:
		case token.Is(")"):
			callers = callers[:last]
		case token.Kind == guard.String && callers[last].Is("convert_tz") && tokens[i-1].Is(",") &&
			strings.Trim(token.Value, "+-:0123456789") != "":
			names = append(names, token.Value)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
