package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ToolMeasure runs a query that the connector writes from approved metrics.
const ToolMeasure Tool = "measure"

// MaxMeasureMetrics bounds the metrics of one measure, MaxMeasureGroups the columns that it is broken down by, and MaxMeasureFilters its conditions.
const (
	MaxMeasureMetrics = 20
	MaxMeasureGroups  = 10
	MaxMeasureFilters = 50
)

// MeasureArgs are its arguments.
type MeasureArgs struct {
	Metrics     []string   `json:"metrics" jsonschema:"Names of approved metrics. Each becomes a column."`
	By          []string   `json:"by,omitempty" jsonschema:"Columns of their tables to break them down by. The largest group comes first."`
	Every       Grain      `json:"every,omitempty" jsonschema:"Gives a row for each, with its first day in the column period."`
	Period      *Period    `json:"period,omitempty" jsonschema:"The days to cover. Left out, it is all time."`
	Where       []Filter   `json:"where,omitempty" without:"param" jsonschema:"Conditions on their tables' columns, which must all hold."`
	Compare     Comparison `json:"compare,omitempty" jsonschema:"Adds the columns NAME_previous and NAME_change, a fraction. With every, previous is the row before."`
	Total       bool       `json:"total,omitempty" jsonschema:"Also compute the metrics over all groups, to cite as totals[0].NAME."`
	Dataset     string     `json:"dataset,omitempty" jsonschema:"A JavaScript name for the rows, for the render tools and run_js."`
	Environment string     `json:"environment,omitempty" jsonschema:"Which environment's database. Left out, it is the first."`
}

// Grain is a unit of the calendar.
type Grain string

// The grains.
const (
	GrainDay     Grain = "day"
	GrainWeek    Grain = "week"
	GrainMonth   Grain = "month"
	GrainQuarter Grain = "quarter"
	GrainYear    Grain = "year"

	GrainFiscalQuarter Grain = "fiscal_quarter"
	GrainFiscalYear    Grain = "fiscal_year"
)

// Values lists them.
func (Grain) Values() []any {
	return enumOf(GrainDay, GrainWeek, GrainMonth, GrainQuarter, GrainYear, GrainFiscalQuarter, GrainFiscalYear)
}

// Comparison says what a measure's figures are set against.
type Comparison string

// The comparisons.
const (
	ComparePrevious   Comparison = "previous"
	CompareYearBefore Comparison = "year_before"
)

// Values lists them.
func (Comparison) Values() []any { return enumOf(ComparePrevious, CompareYearBefore) }

// Filter is a condition on a column. Its value is bound, never spliced into SQL.
type Filter struct {
	Column string          `json:"column"`
	Op     string          `json:"op,omitempty" jsonschema:"One of = (the default), !=, <, <=, >, >=, like, not like, ilike, in, not in, is null or is not null."`
	Value  json.RawMessage `json:"value,omitempty" jsonschema:"Text, a number, true or false; for in, a list."`
	// Param names the report's parameter that gives the value. When that is All, there is no condition.
	Param string `json:"param,omitempty"`
}

// Measured marks a step whose figures come straight from measure.
type Measured struct {
	// Step is the measure's own ID: this step's, or that of the one whose dataset it shows.
	Step string `json:"step"`
	// Metrics names the metric behind each column that has one.
	Metrics map[string]string `json:"metrics"`
	// Per are the columns that the rows were split by, whether or not that was asked for.
	Per []string `json:"per,omitempty"`
	// Filtered names the columns of its conditions, as in "country and segment". Their values may be private.
	Filtered string `json:"filtered,omitempty"`
	// Adds are the columns whose groups add up to their whole: sums and counts, but no ratio or distinct count.
	Adds []string `json:"adds,omitempty"`
	// Rounded are those that would add up, if their metric's value did not round them.
	Rounded []string `json:"rounded,omitempty"`
}

// Measure declares the tool.
var Measure = declare[MeasureArgs](Declaration{
	Name: ToolMeasure, Noun: "Measure", Runs: OnConnector, Yields: YieldsValue, Queries: true,
	Command: &Command{
		Name: "/measure", Purpose: "Show approved metrics", Parse: parseMeasure,
		Syntax:  "/measure [name =] metric,… [by column,…] [every month] [in period] [compare previous] [with total] [where column = value and …]",
		Example: "Such as /measure revenue, order_count by region every month in last_quarter",
	},
	Describe: func(Setting) string {
		return "Compute approved metrics, as the team has defined them. The result reads as a query's does."
	},
	Suits: func(setting Setting) bool { return setting.HasMetrics },
	Omit: func(setting Setting) []string {
		if !setting.Browser {
			return append(withoutChoice(setting), "dataset")
		}
		return withoutChoice(setting)
	},
})

// Title says what is measured, and how it is broken down.
func (a MeasureArgs) Title() string {
	title := spoken(cmp.Or(series(a.Metrics), "metrics"))
	if groups := series(append(slices.Clone(a.By), string(a.Every))); groups != "" {
		title += " by " + groups
	}
	if a.Period != nil {
		title += ", {{period}}"
	}
	return title
}

// Check leaves the names to the definitions.
func (a MeasureArgs) Check() error {
	switch {
	case len(a.Metrics) == 0:
		return errors.New("a measure needs its metrics")
	case len(a.Metrics) > MaxMeasureMetrics || len(a.By) > MaxMeasureGroups:
		return fmt.Errorf("a measure takes at most %d metrics, by at most %d columns; split it", MaxMeasureMetrics, MaxMeasureGroups)
	}
	if len(a.Where) > MaxMeasureFilters {
		return fmt.Errorf("a measure takes at most %d conditions; put the values of one column in a list, with the op in", MaxMeasureFilters)
	}
	if slices.ContainsFunc(a.Where, func(f Filter) bool { return f.Param != "" && f.Value != nil }) {
		return errors.New("a condition takes a value or a param, and not both")
	}
	return checkDataset(a.Dataset)
}

var (
	measureToken = regexp.MustCompile(`(?s)"(?:[^"]|"")*"|'(?:[^']|'')*'|#.*|[<>=!]+|[^\s,()<>=!'"#]+`)
	typedNumber  = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)

	errMeasureUsage = Problemf(ProblemInvalid, "Write /measure and the metrics, then any of: by COLUMN, every month, in last_quarter (or in "+
		"2025-01-01..2025-03-31), compare previous (or year_before), with total. End with any conditions, as in where region = 'North'.")
)

func parseMeasure(source string) (title string, _ Arguments, _ error) {
	var args MeasureArgs
	words := measureToken.FindAllString(source, -1)
	if last := len(words) - 1; last >= 0 && words[last][0] == '#' {
		title, words = words[last][1:], words[:last]
	}
	if len(words) > 2 && words[1] == "=" {
		args.Dataset, words = words[0], words[2:]
	}
	// Each keyword starts a clause, and the metrics are the clause "".
	clauses, clause := map[string][]string{}, ""
	for i := 0; i < len(words); i++ {
		switch keyword := strings.ToLower(words[i]); {
		case i > 0 && keyword == "where":
			var used int
			if args.Where, used = parseFilters(words[i+1:]); used == 0 {
				return "", nil, errMeasureUsage
			}
			i, clause = i+used, keyword
		case i > 0 && slices.Contains([]string{"by", "every", "in", "compare", "with"}, keyword):
			clause, clauses[keyword] = keyword, append(clauses[keyword], []string{}...)
		default:
			clauses[clause] = append(clauses[clause], unquoted(words[i]))
		}
	}
	only := func(keyword string) string { return strings.ToLower(strings.Join(clauses[keyword], "")) }
	for keyword, rest := range clauses {
		if len(rest) == 0 || keyword == "where" || keyword == "with" && only(keyword) != "total" {
			return "", nil, errMeasureUsage
		}
	}
	if len(words) == 0 {
		return "", nil, errMeasureUsage
	}
	args.Metrics, args.By, args.Total = clauses[""], clauses["by"], only("with") != ""
	args.Every = Grain(strings.ToLower(strings.Join(clauses["every"], "_")))
	args.Compare = Comparison(strings.ToLower(strings.Join(clauses["compare"], "_")))
	if from, to, isDays := strings.Cut(only("in"), ".."); isDays {
		args.Period = &Period{Name: PeriodCustom, From: from, To: to}
	} else if from != "" {
		args.Period = &Period{Name: PeriodName(strings.ToLower(strings.Join(clauses["in"], "_")))}
	}
	return title, args, nil
}

var typedOperators = []string{"is not null", "is null", "not like", "not in", "like", "ilike", "in", "=", "!=", "<>", "<=", ">=", "<", ">"}

// parseFilters reads conditions with "and" between them, and says how many words they took. That is 0 for a mistake.
func parseFilters(words []string) (filters []Filter, used int) {
	for {
		rest := strings.ToLower(strings.Join(words[min(used+1, len(words)):], " ")) + " "
		at := slices.IndexFunc(typedOperators, func(op string) bool { return strings.HasPrefix(rest, op+" ") })
		if at < 0 {
			return nil, 0
		}
		filter := Filter{Column: unquoted(words[used]), Op: typedOperators[at]}
		used += 1 + len(strings.Fields(filter.Op))
		var values []json.RawMessage
		isList := strings.HasSuffix(filter.Op, "in")
		for ; used < len(words) && (isList || len(values) == 0) && !strings.HasSuffix(filter.Op, "null"); used++ {
			if slices.Contains([]string{"and", "by", "every", "in", "compare", "with"}, strings.ToLower(words[used])) {
				break
			}
			values = append(values, typedValue(words[used]))
		}
		switch {
		case len(values) == 1 && words[used-1][0] == ':':
			filter.Param = words[used-1][1:]
		case isList && len(values) > 0:
			filter.Value = must(json.Marshal(values))
		case len(values) > 0:
			filter.Value = values[0]
		case !strings.HasSuffix(filter.Op, "null"):
			return nil, 0
		}
		if filters = append(filters, filter); used == len(words) || !strings.EqualFold(words[used], "and") {
			return filters, used
		}
		used++
	}
}

func typedValue(word string) json.RawMessage {
	switch lower := strings.ToLower(word); {
	case typedNumber.MatchString(word), lower == "true", lower == "false", lower == "null":
		return json.RawMessage(lower)
	case word[0] == '\'':
		word = strings.ReplaceAll(word[1:len(word)-1], "''", "'")
	default:
		word = unquoted(word)
	}
	return must(json.Marshal(word))
}
