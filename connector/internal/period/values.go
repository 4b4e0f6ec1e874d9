package period

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/protocol"
)

// The names of a period's first day, its last, and the day after that.
const (
	From  = "from"
	To    = "to"
	Until = "until"
)

// Bounds are the names that no parameter may take. A parameter hides any other of a period's names.
var Bounds = []string{From, To, Until}

var (
	counts = []string{"days", "previous_days", "days_so_far"}
	names  = slices.Collect(maps.Keys(Values(protocol.Period{})))
)

// ParamsUse finds where a snippet may read params, and which member if it names one.
var ParamsUse = regexp.MustCompile(`\bparams\b(?:\s*\??\.\s*(\w+))?`)

// IsName says whether a period gives a value of this name.
func IsName(name string) bool { return slices.Contains(names, name) }

// IsDate says whether that value is a date.
func IsDate(name string) bool { return IsName(name) && !slices.Contains(counts, name) }

// Values are what SQL reads as :name, and a snippet as params.name.
func Values(placed protocol.Period) map[string]string {
	values, days := map[string]string{}, SpanOf(placed)
	for prefix, span := range map[string]Span{"": days, "previous_": Previous(placed)} {
		written := span.As("")
		values[prefix+From], values[prefix+To] = written.From, written.To
		values[prefix+Until], values[prefix+"days"] = span.Until.Format(time.DateOnly), strconv.Itoa(span.Days())
	}
	values["days_so_far"] = strconv.Itoa(SoFar(placed).Days())
	return values
}

// Bound adds the values of a step's period to its parameters. A query gets only those that it may name.
func Bound(args protocol.Args) protocol.Args {
	if args.Period == nil {
		return args
	}
	own := args.Params
	args.Params, args.Numbers = Values(*args.Period), slices.Clone(args.Numbers)
	maps.DeleteFunc(args.Params, func(name, _ string) bool {
		_, hidden := own[name]
		return hidden || args.SQL != "" && !strings.Contains(args.SQL, ":"+name)
	})
	for _, name := range counts {
		if args.Params[name] != "" {
			args.Numbers = append(args.Numbers, name)
		}
	}
	maps.Copy(args.Params, own)
	return args
}
