package protocol

import (
	"errors"
	"slices"
	"strings"
)

// ToolDescribeTable reads tables' definitions.
const ToolDescribeTable Tool = "describe_table"

// DescribeTableArgs are its arguments.
type DescribeTableArgs struct {
	Table       string   `json:"table,omitempty" jsonschema:"One name, as it was listed."`
	Tables      []string `json:"tables,omitempty" jsonschema:"Several names, in place of table."`
	Search      string   `json:"search,omitempty" jsonschema:"For a very wide table: only the columns whose names hold one of these words."`
	Environment string   `json:"environment,omitempty" jsonschema:"Which environment's database. Left out, it is the first."`
}

// DescribeTable declares it.
var DescribeTable = declare[DescribeTableArgs](Declaration{
	Name: ToolDescribeTable, Noun: "Look-up", Runs: OnConnector, Yields: YieldsSchema,
	Describe: func(Setting) string {
		return "Get the columns, types, enum labels, keys, indexes and comments of tables or views. A ? marks a column that may be null."
	},
	Omit: withoutChoice,
})

// Names are the tables that were asked for, either way.
func (a DescribeTableArgs) Names() []string {
	return slices.DeleteFunc(append([]string{a.Table}, a.Tables...), func(name string) bool { return name == "" })
}

// Title names the tables.
func (a DescribeTableArgs) Title() string { return "Look at " + strings.Join(a.Names(), ", ") }

// Check leaves the names to the database.
func (a DescribeTableArgs) Check() error {
	if len(a.Names()) == 0 {
		return errors.New("a look-up needs its table, or a list of tables")
	}
	return nil
}
