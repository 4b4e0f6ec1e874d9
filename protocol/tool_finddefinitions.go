package protocol

// ToolFindDefinitions looks up approved tables and metrics.
const ToolFindDefinitions Tool = "find_definitions"

// FindDefinitionsArgs are its arguments.
type FindDefinitionsArgs struct {
	Search      string `json:"search,omitempty" jsonschema:"Names, or words of what they are about."`
	Environment string `json:"environment,omitempty" jsonschema:"Which environment's database. Left out, it is the first."`
}

// FindDefinitions declares it.
var FindDefinitions = declare[FindDefinitionsArgs](Declaration{
	Name: ToolFindDefinitions, Noun: "Search", Runs: OnConnector, Yields: YieldsSchema,
	Describe: func(Setting) string { return "Read approved tables and metrics in full, with their SQL." },
	Suits:    func(setting Setting) bool { return setting.Definitions != "" },
	Omit:     withoutChoice,
})

// Title says what is searched for.
func (a FindDefinitionsArgs) Title() string {
	if a.Search == "" {
		return "List the definitions"
	}
	return "Find definitions matching " + a.Search
}

// Check takes any search.
func (FindDefinitionsArgs) Check() error { return nil }
