package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ToolRenderTable shows a table.
const ToolRenderTable Tool = "render_table"

// RenderTableArgs are its arguments.
type RenderTableArgs struct {
	Dataset string        `json:"dataset" jsonschema:"A dataset's name, or a top-level variable from run_js."`
	Columns []TableColumn `json:"columns,omitempty" without:"previous,better" jsonschema:"The columns to show, in order; all of them if left out. With a pivot, how its own are shown."`
	Pivot   *Pivot        `json:"pivot,omitempty"`
}

// TableColumn says how one column is shown, in a table or as a card.
type TableColumn struct {
	Column string `json:"column"`
	Label  string `json:"label,omitempty"`
	Format Format `json:"format,omitempty" jsonschema:"As in a reference: money, percent, number:2, month."`
	Total  Total  `json:"total,omitempty" jsonschema:"sum or mean, over every row. Give none to a rate or a price."`
	// Previous and Better are a card's.
	Previous string `json:"previous,omitempty" jsonschema:"The column with the figure to compare with. Left out, it is NAME_previous."`
	Better   Better `json:"better,omitempty" jsonschema:"higher or lower. It colours the change."`
}

// Pivot spreads one column's values across the table.
type Pivot struct {
	Rows    string   `json:"rows" jsonschema:"The column whose values go down the side."`
	Columns string   `json:"columns" jsonschema:"The column whose values go across the top."`
	Value   string   `json:"value" jsonschema:"The column that fills the cells. Rows that share a cell are joined by its total."`
	Subrows []string `json:"subrows,omitempty" jsonschema:"More columns down the side, each within the one before. If the value has a total, each group gets a subtotal."`
}

// MaxSubrows bounds how deep a pivot's side goes.
const MaxSubrows = 4

// Total is how a column is summed up.
type Total string

// The totals. Both are exact, and skip nulls.
const (
	TotalSum  Total = "sum"
	TotalMean Total = "mean"
)

// TableFault is why a table was not made.
type TableFault string

// The faults that the agent can mend.
const (
	TableFaultNoDataset  TableFault = "no_dataset"
	TableFaultNoColumn   TableFault = "no_column"
	TableFaultWrongValue TableFault = "wrong_value"
	TableFaultSharedCell TableFault = "shared_cell"
	TableFaultTooWide    TableFault = "too_wide"
	// TableFaultSeveralRows is a dataset that is too long for cards.
	TableFaultSeveralRows TableFault = "several_rows"
	// TableFaultMeasureTotal is a total that the table's measure did not compute.
	TableFaultMeasureTotal TableFault = "measure_total"
	// TableFaultMixedCurrencies is a total of amounts beside a column of several currencies.
	TableFaultMixedCurrencies TableFault = "mixed_currencies"
)

// TableResult says how long a table is, or why there is none.
type TableResult struct {
	Rows  int        `json:"rows"`
	Fault TableFault `json:"fault,omitempty"`
	// Message names the fault's cause and its fix. It may hold data.
	Message string `json:"message,omitempty"`
}

// RenderTable declares the tool.
var RenderTable = declare[RenderTableArgs](Declaration{
	Name: ToolRenderTable, Noun: "Table", Runs: InBrowser, Yields: YieldsDisplay,
	Command: &Command{
		Name: "/table", Purpose: "Show a table", Syntax: "/table dataset [column [format] [sum|mean] [as label], …]",
		Example: "End with pivot ROWS,… by COLUMNS of VALUE for a pivot.", Parse: parseTable,
	},
	Describe: func(Setting) string {
		return "Show the user an array of objects in the sandbox as a table, with labels, formats, exact totals or a pivot. Rows keep their order. Add no total row of your own."
	},
})

// Title names what is shown.
func (a RenderTableArgs) Title() string {
	if p := a.Pivot; p != nil {
		return p.Value + " by " + strings.Join(append([]string{p.Rows}, p.Subrows...), ", ") + " and " + p.Columns
	}
	return "Table of " + a.Dataset
}

// Check leaves it to the browser whether the columns exist.
func (a RenderTableArgs) Check() error {
	var pivoted, listed []string
	if p := a.Pivot; p != nil {
		sides := append([]string{p.Rows, p.Columns}, p.Subrows...)
		pivoted = append(slices.Clone(sides), p.Value)
		if slices.Sort(sides); slices.Contains(pivoted, "") || len(slices.Compact(sides)) < len(pivoted)-1 {
			return errors.New("a pivot needs a column for its rows, another for its columns, and one for its value; name each side's only once")
		}
		if len(p.Subrows) > MaxSubrows {
			return fmt.Errorf("a pivot has at most %d columns down its side", MaxSubrows+1)
		}
	}
	for _, c := range a.Columns {
		switch {
		case slices.Contains(listed, c.Column):
			return fmt.Errorf("the column %.80q is listed twice", c.Column)
		case pivoted != nil && !slices.Contains(pivoted, c.Column):
			return fmt.Errorf("the pivot does not use the column %.80q; leave it out", c.Column)
		case c.Previous != "" || c.Better != "":
			return errors.New("only a card takes previous and better; leave them out")
		case c.Total != "" && c.Total != TotalSum && c.Total != TotalMean:
			return fmt.Errorf("%.80q is not a total; use sum or mean", c.Total)
		case c.Total != "" && pivoted != nil && c.Column != a.Pivot.Value:
			return errors.New("in a pivot, only the value takes a total")
		}
		if err := c.Format.Check(); err != nil {
			return err
		}
		listed = append(listed, c.Column)
	}
	return checkDataset(a.Dataset)
}

const (
	anyName   = `(?:"(?:[^"]|"")*"|[^\s,"#]+)`
	typedName = `(` + anyName + `)`
)

var (
	tableSyntax = regexp.MustCompile(`(?is)^(\S+)((?:"[^"]*"|[^"#])*?)` +
		`(?:\spivot\s+(` + anyName + `(?:\s*,\s*` + anyName + `)*)\s+by\s+` + typedName + `\s+of\s+` + typedName + `)?\s*(?:#(.*))?$`)
	columnItem   = regexp.MustCompile(`(?:"[^"]*"|[^",])+`)
	columnWord   = regexp.MustCompile(typedName)
	columnSyntax = regexp.MustCompile(`(?is)^` + typedName + `(?:\s+([\w:]+))??(?:\s+(sum|mean))?(?:\s+as\s+(.+))?$`)

	errTableUsage = Problemf(ProblemInvalid, "Write /table DATASET, and then any columns with commas between, as in "+
		"/table sales month month, revenue money sum as Net revenue. For a pivot, end with pivot region by month of revenue. "+
		"Put names with spaces in double quotes.")
)

func parseTable(source string) (title string, _ Arguments, _ error) {
	whole := tableSyntax.FindStringSubmatch(source)
	if whole == nil {
		return "", nil, errTableUsage
	}
	args := RenderTableArgs{Dataset: whole[1]}
	if whole[3] != "" {
		side := columnWord.FindAllString(whole[3], -1)
		args.Pivot = &Pivot{Rows: unquoted(side[0]), Columns: unquoted(whole[4]), Value: unquoted(whole[5])}
		for _, name := range side[1:] {
			args.Pivot.Subrows = append(args.Pivot.Subrows, unquoted(name))
		}
	}
	for _, item := range columnItem.FindAllString(whole[2], -1) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		words := columnSyntax.FindStringSubmatch(item)
		if words == nil || Format(words[2]).Check() != nil {
			return "", nil, mistakeIn(item)
		}
		args.Columns = append(args.Columns, TableColumn{
			Column: unquoted(words[1]), Format: Format(words[2]), Total: Total(strings.ToLower(words[3])), Label: unquoted(words[4]),
		})
	}
	return whole[6], args, nil
}

// mistakeIn names the fix for the first word that is out of place in one column's part of /table.
func mistakeIn(item string) error {
	words := columnWord.FindAllString(item, -1)
	var hasFormat, hasTotal bool
	for at := 1; at < len(words); at++ {
		word, before := words[at], strings.Join(words[:at], " ")
		lower := strings.ToLower(word)
		isFormat := Format(word).Check() == nil || Format(lower).Check() == nil
		isTotal := lower == string(TotalSum) || lower == string(TotalMean)
		comma := fmt.Sprintf("If it is a column, put a comma before it: %.80s, %.80s.", before, word)
		switch {
		case lower == "as":
			return Problemf(ProblemInvalid, "Write a label after as: %.80s as Net revenue.", before)
		case lower == "pivot":
			return errTableUsage
		case lower == "avg" || lower == "average":
			return Problemf(ProblemInvalid, "An average is called mean. Write %.80s mean.", before)
		case slices.Contains([]string{"count", "min", "max", "median"}, lower):
			return Problemf(ProblemInvalid, "A table's total is sum or mean, so compute %s in /sql or /js first. %s", lower, comma)
		case isFormat && Format(word).Check() != nil:
			return Problemf(ProblemInvalid, "Write the format in small letters: %.80s %s.", before, lower)
		case isFormat && hasTotal && !hasFormat:
			return Problemf(ProblemInvalid, "Put the format before the total: %.80s %s %s. %s", words[0], word, words[at-1], comma)
		case (isFormat && !hasFormat) || (isTotal && !hasTotal):
			hasFormat, hasTotal = hasFormat || isFormat, hasTotal || isTotal
		case hasFormat || hasTotal:
			return Problemf(ProblemInvalid, "%.80q is out of place, since a column has one format and one total. %s", word, comma)
		default:
			return Problemf(ProblemInvalid, "%v. %s %v", Format(word).Check(), comma, errTableUsage)
		}
	}
	return errTableUsage
}

func unquoted(name string) string {
	if len(name) < 2 || name[0] != '"' || name[len(name)-1] != '"' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
}
