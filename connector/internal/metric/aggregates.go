package metric

import (
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// aggregate is one call in a metric's value, such as sum(total) FILTER (WHERE paid).
type aggregate struct {
	function, argument, filter string
	distinct                   bool
	// start and end are its place in the value.
	start, end int
}

// formula is a metric's value, as far as its tokens show how rows count towards it.
type formula struct {
	text  string
	calls []aggregate
	// shape has S for each sum or count that is not of distinct values, and A for any other call.
	shape string
}

func formulaOf(metric protocol.Definition, dialect *guard.Dialect) (f formula) {
	f.text, _ = dialect.Trim(metric.Metric.Value)
	tokens, _ := dialect.Tokens(f.text)
	opens := func(at int) bool { return at < len(tokens) && tokens[at].Is("(") }
	for i := 0; i < len(tokens); i++ {
		if !tokens[i].Is("sum", "count", "avg", "min", "max") || !opens(i+1) {
			f.shape += strings.ToLower(tokens[i].Text)
			continue
		}
		call := aggregate{function: tokens[i].Value, start: tokens[i].Start}
		before := i + 1
		i = closing(tokens, before)
		if before < i && tokens[before+1].Is("distinct", "all") {
			before++
			call.distinct = tokens[before].Is("distinct")
		}
		call.argument = strings.TrimSpace(f.text[tokens[before].End:max(tokens[before].End, tokens[i].Start)])
		if opens(i+2) && tokens[i+1].Is("filter") && closing(tokens, i+2) > i+3 {
			where := tokens[i+3]
			i = closing(tokens, i+2)
			call.filter = strings.TrimSpace(f.text[where.End:tokens[i].Start])
		}
		call.end = tokens[i].End
		f.calls = append(f.calls, call)
		if slices.Contains([]string{"sum", "count"}, call.function) && !call.distinct {
			f.shape += "S"
		} else {
			f.shape += "A"
		}
	}
	return f
}

// closing finds the bracket that matches the one at open.
func closing(tokens []guard.Token, open int) int {
	for at, depth := open, 0; at < len(tokens); at++ {
		if tokens[at].Is("(") {
			depth++
		} else if tokens[at].Is(")") {
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return len(tokens) - 1
}

// A divisor needs its point, since some engines drop the fraction when whole numbers are divided.
const scaled = `(?:\*[\d.]+|/\d+\.\d+)?`

var (
	oneSum  = regexp.MustCompile(`^-?(?:S|(?:coalesce|ifnull)\(S` + scaled + `,0\))` + scaled + `$`)
	sumsSet = regexp.MustCompile(`^-?(?:[+-]?(?:coalesce|ifnull)\(S,0\)` + scaled + `)+$`)
)

// adds says that the value over any rows is the sum of its values over their parts. In doubt it is false.
// Sums are set against each other only with coalesce, since one that is null would take the others with it.
func (f formula) adds() bool { return oneSum.MatchString(f.shape) || sumsSet.MatchString(f.shape) }
