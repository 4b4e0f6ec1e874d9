package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

// stepOf reads "sql NAME" as a query into NAME, "chart NAME" as a chart of it, and the rest as a snippet.
func stepOf(text string) protocol.Step {
	if dataset, ok := strings.CutPrefix(text, "sql "); ok {
		return protocol.Step{Tool: protocol.ToolQuery, Args: protocol.Args{SQL: "SELECT 1", Dataset: dataset}}
	}
	if dataset, ok := strings.CutPrefix(text, "chart "); ok {
		return protocol.Step{Tool: protocol.ToolRenderChart, Args: protocol.Args{Dataset: dataset, Type: "bar", X: "x", Y: []string{"y"}}}
	}
	return protocol.Step{Tool: protocol.ToolRunJS, Args: protocol.Args{Code: text}}
}

// In each case, the last step needs just the steps marked +.
func TestTraceFindsWhatAStepNeeds(t *testing.T) {
	for name, script := range map[string][]string{
		"its dataset":              {"-sql users", "+sql orders", "-orders.length", "orders[0]"},
		"the latest query":         {"-sql orders", "+sql orders", "chart orders"},
		"a chain":                  {"+sql orders", "+late = orders.filter(o => o.late)", "+const top = late.slice(0, 3)", "chart top"},
		"the latest declaration":   {"+sql orders", "-const n = 1", "+const n = orders.length", "({ n })"},
		"nothing that it declares": {"-const n = 1", "const n = 2; n"},
		"what it redeclares from":  {"+let n = 1", "let n = n + 1; n"},
		"a compound assignment":    {"+let n = 1", "+n += 2", "+n++", "n"},
		"a conditional assignment": {"+n = 1", "+if (Math.random() > 2) n = 2", "n"},
		"destructuring":            {"+const { a, b: [c] } = { a: 1, b: [2] }", "c"},
		"var inside a block":       {"+{ var n = 1 }", "n"},
		"a loop's start":           {"+n = 3", "let sum = 0; for (let i = n; i > 0; i--) sum += i; sum"},
		"a template":               {"+n = 3", "`${n}`"},
		"an optional chain":        {"+sql orders", "+orders?.forEach(o => { o.x = 1 })", "orders?.[0]?.x"},
		"top-level await":          {"+n = 3", "-m = 4", "return await n"},
		"no property or string":    {"-total = 1", "+sql orders", "orders.map(o => ({ total: o.total, note: 'total' }))"},
		"changed rows":             {"+sql orders", "+for (const o of orders) o.delay = 1", "chart orders"},
		"a sort in place":          {"+sql orders", "+orders.sort((a, b) => a.n - b.n)[0]", "orders[0]"},
		"no sort of a copy":        {"+sql orders", "-[...orders].sort()", "-orders.map(o => o.n).sort()", "orders[0]"},
		"no local tally":           {"+sql orders", "-const by = {}; for (const o of orders) by[o.k] = 1; by", "orders[0]"},
		"a change through an alias": {
			"+sql orders", "+late = orders.filter(o => o.late)", "+late.forEach(o => Object.assign(o, { flag: 1 }))", "orders[0].flag",
		},
		"no change to other data": {"+sql orders", "-sql users", "-users.forEach(u => { delete u.name })", "orders[0]"},
		"a list filled later":     {"+found = []", "+sql orders", "+found.push(...orders)", "chart found"},
		"what a helper reads":     {"+function count() { return orders.length }", "+sql orders", "count()"},
		"a helper's helper":       {"+const a = () => b()", "+const b = () => orders", "+sql orders", "a()"},
		"a helper that mutates":   {"+function mark(rows) { rows[0].x = 1 }", "+sql orders", "+mark(orders)", "chart orders"},
		"a helper that assigns":   {"+let n = 0; function bump() { n++ }", "+bump()", "n"},
		"a class":                 {"+class Box { get n() { return size } }", "+size = 2", "new Box().n"},
		"a prototype":             {"+Array.prototype.total = function () { return 1 }", "[].total()"},
		"a built-in's new method": {"+Math.twice = n => n * 2", "Math.twice(2)"},
		"a write to globalThis":   {"+sql orders", "+globalThis['n'] = orders.length", "n"},
		"all, for eval":           {"+sql orders", "-chart orders", "+n = 1", "eval('n')"},
		"all, if unparsed":        {"+sql orders", "+n = 1", "n +"},
		"all, if tangled":         {"+sql orders", strings.Repeat("(a = ", 40) + "1" + strings.Repeat(") => 1", 40)},
		"all, if tangled in a way that a comment hides": {
			"+sql orders", strings.Repeat("(a = ", 40) + "1" + strings.Repeat(")/* x */ => 1", 40),
		},
		"no more for many plain arrows": {"-sql orders", strings.Repeat("[].map(o => 1).map(([k, { v }], i) => 1).map(() => 1);", 20)},
		"all, if deep":                  {"+sql orders", strings.Repeat("[", 51) + strings.Repeat("]", 51)},
	} {
		t.Run(name, func(t *testing.T) {
			last := len(script) - 1
			var steps []protocol.Step
			for _, line := range script[:last] {
				steps = append(steps, stepOf(line[1:]))
			}
			needs := trace(append(steps, stepOf(script[last]))).needs[last]
			for i, line := range script[:last] {
				require.Equal(t, line[0] == '+', needs.Bit(i) == 1, line)
			}
		})
	}
}
