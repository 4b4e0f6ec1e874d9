package investigation

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestTypedSteps(t *testing.T) {
	for text, want := range map[string]protocol.Step{
		"/sql orders = SELECT * FROM orders": {Title: "Fetch orders", Args: protocol.Args{Dataset: "orders", SQL: "SELECT * FROM orders"}},
		"/SQL o=SELECT 1 -- One\nFROM t":     {Title: "One", Args: protocol.Args{Dataset: "o", SQL: "SELECT 1 -- One\nFROM t"}},
		"/sql\nSELECT a = b FROM t":          {Title: "B from t", Args: protocol.Args{SQL: "SELECT a = b FROM t"}},
		"/sql SELECT 'a -- b'":               {Title: "Select a value", Args: protocol.Args{SQL: "SELECT 'a -- b'"}},
		"/js // Count\nrows.length":          {Title: "Count", Args: protocol.Args{Code: "// Count\nrows.length"}},
		"/chart o line month total":          {Title: "Total by month", Args: protocol.Args{Dataset: "o", Type: "line", X: "month", Y: []string{"total"}}},
		"/chart o histogram days":            {Title: "Distribution of days", Args: protocol.Args{Dataset: "o", Type: "histogram", X: "days", Y: []string{}}},
		`/chart o bar "by" a, "b #2" by who # Both`: {Title: "Both", Args: protocol.Args{
			Dataset: "o", Type: "bar", X: "by", Y: []string{"a", "b #2"}, Series: "who",
		}},
		`/chart o bar dueMonth net_sales as money:EUR with growth,"as" AS change by who`: {Title: "Net sales, growth, as by due month", Args: protocol.Args{
			Dataset: "o", Type: "bar", X: "dueMonth", Y: []string{"net_sales"}, Series: "who",
			Format: "money:EUR", Y2: []string{"growth", "as"}, Y2Format: "change",
		}},
		"/chart o heatmap age kept by cohort as percent": {Title: "Kept by age", Args: protocol.Args{
			Dataset: "o", Type: "heatmap", X: "age", Y: []string{"kept"}, Series: "cohort", Format: "percent",
		}},
	} {
		step, err := parseTyped(text)
		require.NoError(t, err, text)
		require.Equal(t, want.Title, step.Title, text)
		require.Equal(t, want.Args, step.Args, text)
	}
}

func TestTypedMistakesNameTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"/sql":                                  "needs its sql",
		"/sql class = SELECT 1":                 "cannot name a dataset",
		"/sql late-orders = SELECT 1":           "cannot name a dataset",
		"/select 1":                             "The typed steps are /measure, /sql, /js, /cards, /chart and /table",
		"/chart o line":                         "Write /chart DATASET TYPE X Y",
		"/chart o line x y by":                  "Write /chart DATASET TYPE X Y",
		"/chart o donut x y":                    "not a type of chart; choose from bar, stacked_bar, line,",
		"/chart o line x y as":                  "Write /chart DATASET TYPE X Y",
		"/chart o line x y as money as percent": "Write /chart DATASET TYPE X Y",
		"/chart o line x y as dollars":          "not a format for a chart's numbers; use money,",
		"/chart o line x y with z as month":     "not a format for a chart's numbers",
		"/chart o pie x y with z":               "a pie has no second axis",
		"/chart o line x":                       "a y column",
		"/js " + strings.Repeat("1;", 40_000):   "at most 64000 bytes",
	} {
		_, err := parseTyped(text)
		require.ErrorContains(t, err, want)
	}
	require.False(t, isTyped("/var/log is full; why?"))
}

func TestAnyColumnNameCanBeQuoted(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), []string{"a", " ", ",", `"`, "#", "by", "é", "\n"}
	name := func() (plain, quoted string) {
		for range 1 + random.IntN(5) {
			plain += pieces[random.IntN(len(pieces))]
		}
		return plain, `"` + strings.ReplaceAll(plain, `"`, `""`) + `"`
	}
	for range 500 {
		x, quotedX := name()
		y, quotedY := name()
		series, quotedSeries := name()
		step, err := parseTyped("/chart d bar " + quotedX + " " + quotedY + " by " + quotedSeries)
		require.NoError(t, err)
		require.Equal(t, protocol.Args{Dataset: "d", Type: "bar", X: x, Y: []string{y}, Series: series}, step.Args)
	}
}

func TestToolCalls(t *testing.T) {
	for _, c := range []struct{ tool, arguments, invalid string }{
		{"find_tables", ``, ""},
		{"query", `{"sql":"SELECT 1","dataset":null,"title":null}`, ""},
		{"render_chart", `{"dataset":"d","type":"bar","x":"a","y":"b"}`, ""},
		{"render_chart", `{"dataset":"d","type":"bar","x":"a","y":["b","c"]}`, ""},
		{"render_chart", `{"dataset":"d","type":"bar","x":"a","y":7}`, "y has the wrong type"},
		{"query", `{"sql":"SELECT`, "not a JSON object"},
		{"query", `{"query":"SELECT 1"}`, `no argument "query"; it takes title, sql, dataset, period, rows`},
		{"query", `{"sql":"SELECT 1","params":{}}`, `no argument "params"`},
		{"run_js", `{}`, "needs its code"},
		{"shell", `{}`, `there is no tool "shell"`},
	} {
		step := StepFromCall(protocol.ToolCall{Name: c.tool, Arguments: c.arguments})
		require.Contains(t, step.Invalid, c.invalid)
		require.Equal(t, c.invalid == "", step.Invalid == "", step.Invalid)
		require.NotEmpty(t, step.Title)
	}
}

func TestEveryConnectorToolHasARunner(t *testing.T) {
	for _, tool := range protocol.Tools() {
		require.Equal(t, tool.Runs == protocol.OnConnector && tool.Name != protocol.ToolAnswer, runners[tool.Name] != nil, tool.Name)
	}
}
