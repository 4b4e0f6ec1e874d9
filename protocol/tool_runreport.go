package protocol

// ToolRunReport adds a saved report's steps to the reply that calls it.
const ToolRunReport Tool = "run_report"

// RunReportArgs are its arguments.
type RunReportArgs struct {
	Report string            `json:"report" jsonschema:"An id from list_reports."`
	Period *Period           `json:"period,omitempty" jsonschema:"The days to cover. Left out, it is the report's own."`
	Values map[string]string `json:"values,omitempty" jsonschema:"Values for the report's parameters, each as text."`
}

// RunReport declares it. An outside agent has a tool of this name that starts an investigation.
var RunReport = declare[RunReportArgs](Declaration{
	Name: ToolRunReport, Noun: "Report", Runs: OnConnector, Yields: YieldsSchema, OwnAgentOnly: true,
	Describe: func(Setting) string {
		return "Run a saved report on today's data. Its steps join this conversation, after this reply's own: you read each result, " +
			"and cite it as any other. Use it when the user names a report, or asks what one answers."
	},
	Suits: func(setting Setting) bool { return setting.HasReports },
})

// Title is for a call that gave none.
func (RunReportArgs) Title() string { return "Run a report" }

// Check leaves the id to the store.
func (RunReportArgs) Check() error { return nil }
