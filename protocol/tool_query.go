package protocol

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// ToolQuery runs SQL.
const ToolQuery Tool = "query"

// QueryArgs are its arguments.
type QueryArgs struct {
	SQL         string  `json:"sql" source:"true" jsonschema:"One SELECT, or an EXPLAIN of one."`
	Dataset     string  `json:"dataset,omitempty" jsonschema:"A JavaScript name. The whole result becomes an array of row objects of that name, for run_js and render_chart."`
	Period      *Period `json:"period,omitempty" jsonschema:"The days that the SQL reads as :from, :to, :until, :previous_from and :previous_until."`
	Rows        bool    `json:"rows,omitempty" jsonschema:"Read the rows yourself: all of them, or none if there are over 200 rows or 32000 bytes."`
	Environment string  `json:"environment,omitempty" jsonschema:"Which environment's database. Left out, it is the first."`
}

// Query declares it.
var Query = declare[QueryArgs](Declaration{
	Name: ToolQuery, Noun: "Query", Runs: OnConnector, Yields: YieldsValue, Queries: true,
	Command: &Command{
		Name: "/sql", Purpose: "Run a query", Syntax: "/sql [in period] [name =] SELECT …",
		Example: "With a name, every row is kept here for /js and /chart. After in last_month, read :from and :until.", Parse: parseQuery,
	},
	Describe: func(setting Setting) string {
		const opening = "Run one read-only SQL statement. You read back its row count and columns"
		if setting.Privacy == PrivacySealed {
			return opening + ", and no cells."
		}
		return fmt.Sprintf("%s, and a sample: the whole result if it has at most %d rows.", opening, MaxSampleRows)
	},
	Omit: func(setting Setting) []string {
		names := withoutChoice(setting)
		if !setting.Browser {
			names = append(names, "dataset")
		}
		if setting.Privacy != PrivacyRows {
			names = append(names, "rows")
		}
		return names
	},
})

// Title names the dataset, or else what the query selects.
func (a QueryArgs) Title() string {
	if a.Dataset == "" {
		return sqlSummary(a.SQL)
	}
	return "Fetch " + a.Dataset
}

// Check leaves the SQL to the guard.
func (a QueryArgs) Check() error { return checkDataset(a.Dataset) }

var (
	inPeriod   = regexp.MustCompile(`(?is)^in\s+(?:(\S+?)\s*\.\.\s*(\S+)|(\w+))\s+(.*)$`)
	namedQuery = regexp.MustCompile(`(?s)^([^\s=()'"]+)\s*=\s*(.*)$`)
	// A title is a comment that ends the first line. Quotes before it must be
	// paired, or it might be part of a string.
	sqlTitle = regexp.MustCompile(`^(?:[^'"\n]|'[^'\n]*'|"[^"\n]*")*?(?:^|\s)-- +([^\n]+)`)
)

// parseQuery keeps the source exactly as typed, comments included.
func parseQuery(source string) (string, Arguments, error) {
	args := QueryArgs{SQL: source}
	if in := inPeriod.FindStringSubmatch(source); in != nil {
		args.Period, args.SQL = &Period{Name: cmp.Or(PeriodName(strings.ToLower(in[3])), PeriodCustom), From: in[1], To: in[2]}, in[4]
	}
	if named := namedQuery.FindStringSubmatch(args.SQL); named != nil {
		args.Dataset, args.SQL = named[1], named[2]
	}
	return firstGroup(sqlTitle, args.SQL), args, nil
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
