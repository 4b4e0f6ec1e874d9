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
	text := func(from, until int) string {
		if from >= until {
			return ""
		}
		return f.text[tokens[from].Start:tokens[until-1].End]
	}
	for i := 0; i < len(tokens); i++ {
		if !tokens[i].Is("sum", "count", "avg", "min", "max") || !opens(i+1) || hasComma(tokens[i+2:max(i+2, closing(tokens, i+1))]) {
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
		call.argument = text(before+1, i)
		if opens(i+2) && tokens[i+1].Is("filter") {
			first := i + 4
			i = closing(tokens, i+2)
			call.filter = text(first, i)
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

// hasComma finds one outside any brackets. SQLite's max(a, b) is no aggregate.
func hasComma(tokens []guard.Token) bool {
	for at := 0; at < len(tokens); at++ {
		if tokens[at].Is("(") {
			at = closing(tokens, at)
		} else if tokens[at].Is(",") {
			return true
		}
	}
	return false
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

// rounding has what it rounds, without the cast that PostgreSQL's round may need.
var rounding = regexp.MustCompile(`round\(((?:[^(),]|\([^()]*\))+?)(?:::numeric)?(?:,\d+)?\)`)

// unrounded has the shape that the value would have without its rounding.
func (f formula) unrounded() formula {
	return formula{shape: rounding.ReplaceAllString(f.shape, "$1")}
}

// share is what one row adds to a value that adds up.
func (f formula) share() string {
	text := f.text
	for _, call := range slices.Backward(f.calls) {
		part, test := "("+call.argument+")", call.filter
		if call.function == "count" {
			part, test = "1", call.test()
		}
		if test != "" {
			part = "CASE WHEN " + test + " THEN " + part + " END"
		}
		text = text[:call.start] + part + text[call.end:]
	}
	return text
}

// plainShape has nothing but its calls that could read a row.
var plainShape = regexp.MustCompile(`^(?:[-+*/(),.\dSA]|coalesce|ifnull|nullif|round|abs|::[a-z]+)+$`)

// counted gives conditions, of which every row that bears on the value meets one. An empty one always holds.
func (f formula) counted() (tests []string) {
	if !plainShape.MatchString(f.shape) {
		return []string{""}
	}
	for _, call := range f.calls {
		tests = append(tests, call.test())
	}
	return tests
}

var elseZero = regexp.MustCompile(`(?i)\belse\s+0(?:\.0+)?\s+end$`)

// test holds for the rows that the call takes in.
func (a aggregate) test() string {
	var tests []string
	if a.filter != "" {
		tests = append(tests, "("+a.filter+")")
	}
	if a.function == "sum" && elseZero.MatchString(a.argument) {
		tests = append(tests, "("+a.argument+") <> 0")
	} else if a.argument != "*" {
		tests = append(tests, "("+a.argument+") IS NOT NULL")
	}
	return strings.Join(tests, " AND ")
}
