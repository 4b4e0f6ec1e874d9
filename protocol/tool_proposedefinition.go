package protocol

import (
	"errors"
	"reflect"
)

// ToolProposeDefinition stores a draft of a table or metric. It runs nothing, and only a curator can approve it.
const ToolProposeDefinition Tool = "propose_definition"

// ProposeDefinitionArgs are its arguments.
type ProposeDefinitionArgs struct {
	Name        string   `json:"name" jsonschema:"Small letters, digits and underscores. A table's must not be that of a real table."`
	About       string   `json:"about" source:"true" jsonschema:"What it counts and leaves out, and its unit, in a plain sentence or two."`
	SQL         string   `json:"sql,omitempty" source:"true" jsonschema:"For a table: the SELECT that makes its rows."`
	Key         []string `json:"key,omitempty" jsonschema:"For a table: the columns that tell its rows apart."`
	Time        string   `json:"time,omitempty" jsonschema:"For a table: the date or time column that puts a row in a period."`
	Replaces    []string `json:"replaces,omitempty" jsonschema:"For a table: the real tables that it is to be read in place of."`
	Table       string   `json:"table,omitempty" jsonschema:"For a metric: the approved or proposed table that it aggregates."`
	Value       string   `json:"value,omitempty" source:"true" jsonschema:"For a metric: one SQL aggregate, such as sum(total). Leave rounding to its format."`
	Ratio       []string `json:"ratio,omitempty" jsonschema:"In place of table and value: two metrics, a numerator and a denominator."`
	Format      Format   `json:"format,omitempty" jsonschema:"For a metric: money, percent, number or duration."`
	Per         []string `json:"per,omitempty" jsonschema:"For a metric: columns that it must never be summed across, such as currency."`
	Environment string   `json:"environment,omitempty" jsonschema:"Which environment's database. Left out, it is the first."`
}

// ProposeDefinition declares it.
var ProposeDefinition = declare[ProposeDefinitionArgs](Declaration{
	Name: ToolProposeDefinition, Noun: "Draft", Runs: OnConnector, Yields: YieldsSchema, OwnAgentOnly: true,
	Describe: func(Setting) string {
		return "Store a draft of one table or one metric, for a curator to review. It is not run. Proposing a name again replaces your draft of it."
	},
	Suits: func(setting Setting) bool { return setting.Drafting },
	Omit:  withoutChoice,
})

// Title names the draft.
func (a ProposeDefinitionArgs) Title() string { return "Draft " + a.Name }

// Check leaves the rest to the rules for any definition.
func (a ProposeDefinitionArgs) Check() error {
	if draft := a.Draft(); (draft.Table == nil) == (draft.Metric == nil) {
		return errors.New("give a table its sql, key, time and replaces, or a metric its table, value, ratio, format and per, but not both")
	}
	return nil
}

// Draft is what it proposes.
func (a ProposeDefinitionArgs) Draft() DefinitionDraft {
	draft := DefinitionDraft{Environment: a.Environment, Name: a.Name, Text: a.About}
	// A model may write an empty list for what it leaves out.
	list := func(names []string) []string { return append([]string(nil), names...) }
	if table := (ApprovedTable{SQL: a.SQL, Key: list(a.Key), Time: a.Time, Replaces: list(a.Replaces)}); !reflect.ValueOf(table).IsZero() {
		draft.Table = &table
	}
	metric := Metric{Table: a.Table, Value: a.Value, Ratio: list(a.Ratio), Format: a.Format, Per: list(a.Per)}
	if !reflect.ValueOf(metric).IsZero() {
		draft.Metric = &metric
	}
	return draft
}
