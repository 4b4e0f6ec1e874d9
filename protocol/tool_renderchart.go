package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ToolRenderChart draws a chart.
const ToolRenderChart Tool = "render_chart"

// RenderChartArgs are its arguments.
type RenderChartArgs struct {
	Dataset  string    `json:"dataset" jsonschema:"A dataset's name, or a top-level variable from run_js."`
	Type     ChartType `json:"type"`
	X        string    `json:"x" jsonschema:"The column along the x axis; a pie's labels; the raw values that a histogram counts."`
	Y        []string  `json:"y,omitempty" jsonschema:"Numeric columns: one for a pie or heatmap, none for a histogram."`
	Series   string    `json:"series,omitempty" jsonschema:"A column that splits one y into several series; a heatmap's second axis."`
	Format   Format    `json:"format,omitempty" jsonschema:"How y's values read, or a histogram's x: a reference's format for numbers, such as money, percent:0 or duration."`
	Y2       []string  `json:"y2,omitempty" jsonschema:"Numeric columns in another unit, drawn as lines on a second axis over a bar, stacked_bar, line or area chart."`
	Y2Format Format    `json:"y2_format,omitempty" jsonschema:"The format of y2."`
}

// ChartType is a kind of chart that render_chart draws.
type ChartType string

// The chart types.
const (
	ChartBar        ChartType = "bar"
	ChartStackedBar ChartType = "stacked_bar"
	ChartLine       ChartType = "line"
	ChartArea       ChartType = "area"
	ChartScatter    ChartType = "scatter"
	ChartPie        ChartType = "pie"
	ChartHistogram  ChartType = "histogram"
	ChartHeatmap    ChartType = "heatmap"
	ChartFunnel     ChartType = "funnel"
	ChartWaterfall  ChartType = "waterfall"
)

// Values lists the chart types.
func (ChartType) Values() []any {
	return enumOf(ChartBar, ChartStackedBar, ChartLine, ChartArea, ChartScatter, ChartPie, ChartHistogram, ChartHeatmap, ChartFunnel,
		ChartWaterfall)
}

// RenderChart declares the tool.
var RenderChart = declare[RenderChartArgs](Declaration{
	Name: ToolRenderChart, Noun: "Chart", Runs: InBrowser, Yields: YieldsDisplay,
	Command: &Command{
		Name: "/chart", Purpose: "Draw a chart", Syntax: "/chart dataset type x [y,…] [as format] [with y2,… [as format]] [by series]",
		Example: "Types: bar, stacked_bar, line, area, scatter, pie, histogram, heatmap, funnel, waterfall. Formats: money, percent, change, number:2, duration.",
		Parse:   parseChart,
	},
	Describe: func(Setting) string {
		return "Show the user a chart of an array of objects in the sandbox. It does not aggregate: first make one row for each x (and series), " +
			"in order. Nulls are gaps. Column names become its labels. Give a format to money, rates and durations, " +
			"and put a rate beside an amount in y2. A funnel takes its stages as x, first to last, and one y; it works out the shares. " +
			"A waterfall takes the groups as x and y: [before, after]; it works out each change and both totals, so give it no total row. " +
			"A heatmap writes each value in its cell: for a cohort table, x is the periods since the start and series is the cohort."
	},
})

// Title names the columns, in the words of the chart's own caption.
func (a RenderChartArgs) Title() string {
	if len(a.Y) == 0 {
		return spoken("Distribution of " + a.X)
	}
	if a.Type == ChartWaterfall && len(a.Y) == 2 {
		return spoken("Change in " + strings.TrimSuffix(a.Y[1], "_previous") + " by " + a.X)
	}
	return spoken(strings.Join(slices.Concat(a.Y, a.Y2), ", ") + " by " + a.X)
}

var innerCapital = regexp.MustCompile(`\p{Ll}\p{Lu}\p{Ll}`)

// spoken writes min_total or minTotal as "Min total".
func spoken(names string) string {
	words := []rune(innerCapital.ReplaceAllStringFunc(strings.ReplaceAll(names, "_", " "), func(joint string) string {
		letters := []rune(strings.ToLower(joint))
		return string(letters[:1]) + " " + string(letters[1:])
	}))
	words[0] = unicode.ToUpper(words[0])
	return string(words)
}

// Check leaves the columns to the browser, which has them.
func (a RenderChartArgs) Check() error {
	switch {
	case len(a.Y) == 0 && a.Type != ChartHistogram:
		return errors.New("a chart needs a y column after its x, unless it is a histogram")
	case len(a.Y2) > 0 && !slices.Contains([]ChartType{ChartBar, ChartStackedBar, ChartLine, ChartArea}, a.Type):
		return fmt.Errorf("a %s has no second axis; use bar, stacked_bar, line or area", a.Type)
	case len(a.Y2) == 0 && a.Y2Format != "":
		return errors.New("the second axis has a format but no column")
	}
	for _, format := range []Format{a.Format, a.Y2Format} {
		if format.Check() != nil || slices.Contains([]Format{"date", "datetime", "month"}, format) {
			return fmt.Errorf("%.80q is not a format for a chart's numbers; use money, money:USD, percent, change, number, number:2 or duration", format)
		}
	}
	return checkDataset(a.Dataset)
}

var (
	chartToken    = regexp.MustCompile(`(?s)"((?:[^"]|"")*)"|#(.*)|[^\s,]+`)
	errChartUsage = Problemf(ProblemInvalid, "Write /chart DATASET TYPE X Y, as in /chart orders line month total. Add more Y columns after commas, "+
		`"as money" for a format, "with COLUMN" for a second axis and "by COLUMN" for series. Put names with spaces in double quotes.`)
)

func parseChart(source string) (title string, _ Arguments, _ error) {
	// Each keyword starts a clause. The opening words are the clause "", and the second axis's format is "with as".
	clauses, clause := map[string][]string{}, ""
	for _, token := range chartToken.FindAllStringSubmatch(source, -1) {
		switch whole, keyword := token[0], strings.ToLower(token[0]); {
		case whole[0] == '#':
			title = token[2]
		case whole[0] == '"':
			clauses[clause] = append(clauses[clause], strings.ReplaceAll(token[1], `""`, `"`))
		case len(clauses[""]) >= 3 && slices.Contains([]string{"as", "with", "by"}, keyword):
			if _, second := clauses["with"]; second && keyword == "as" {
				keyword = "with as"
			}
			if _, repeated := clauses[keyword]; repeated {
				return "", nil, errChartUsage
			}
			clause, clauses[keyword] = keyword, nil
		default:
			clauses[clause] = append(clauses[clause], whole)
		}
	}
	words := clauses[""]
	if len(words) < 3 {
		return "", nil, errChartUsage
	}
	for keyword, rest := range clauses {
		if isList := keyword == "" || keyword == "with"; len(rest) == 0 || len(rest) > 1 && !isList {
			return "", nil, errChartUsage
		}
	}
	only := func(keyword string) string { return strings.Join(clauses[keyword], "") }
	return title, RenderChartArgs{
		Dataset: words[0], Type: ChartType(strings.ToLower(words[1])), X: words[2], Y: words[3:], Series: only("by"),
		Format: Format(only("as")), Y2: clauses["with"], Y2Format: Format(only("with as")),
	}, nil
}
