package protocol

// ToolListReports looks up saved reports.
const ToolListReports Tool = "list_reports"

// ListReportsArgs are its arguments.
type ListReportsArgs struct {
	Search string `json:"search,omitempty" jsonschema:"Part of a title."`
}

// ListReports declares it. An outside agent has a tool of this name that needs no investigation.
var ListReports = declare[ListReportsArgs](Declaration{
	Name: ToolListReports, Noun: "Search", Runs: OnConnector, Yields: YieldsSchema, OwnAgentOnly: true,
	Describe: func(Setting) string {
		return "List the user's saved reports, with their periods and parameters. A report is the team's agreed way to compute something."
	},
	Suits: func(setting Setting) bool { return setting.HasReports },
})

// Title says what is searched for.
func (a ListReportsArgs) Title() string {
	if a.Search == "" {
		return "List the reports"
	}
	return "Find reports matching " + a.Search
}

// Check takes any search.
func (ListReportsArgs) Check() error { return nil }
