package protocol

import "regexp"

// ToolRunJS runs a snippet in the sandbox.
const ToolRunJS Tool = "run_js"

// RunJSArgs are its arguments.
type RunJSArgs struct {
	Code string `json:"code" source:"true" jsonschema:"End with an object of named figures, in parentheses: ({late, rate, top})"`
	// Period is what its params tell of. The connector gives it that of the latest query.
	Period *Period `json:"period,omitempty"`
}

var jsTitle = regexp.MustCompile(`^// *([^\n]+)`)

// RunJS declares it.
var RunJS = declare[RunJSArgs](Declaration{
	Name: ToolRunJS, Noun: "Calculation", Runs: InBrowser, Yields: YieldsValue,
	Command: &Command{
		Name: "/js", Purpose: "Calculate on its rows", Syntax: "/js expression", Example: "Such as exact.sum(orders.map(o => o.total))",
		Parse: func(source string) (string, Arguments, error) {
			return firstGroup(jsTitle, source), RunJSArgs{Code: source}, nil
		},
	},
	Describe: func(Setting) string {
		return "Run JavaScript over the datasets, in a sandbox in the user's browser. Use it for every calculation. The step's value is that of the last expression."
	},
	Omit: func(Setting) []string { return []string{"period"} },
})

// Title names what the code yields.
func (a RunJSArgs) Title() string { return codeSummary(a.Code) }

// Check leaves the code to the sandbox.
func (RunJSArgs) Check() error { return nil }
