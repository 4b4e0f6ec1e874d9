package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// ToolReadFile makes a dataset of a file that the user gives the browser.
const ToolReadFile Tool = "read_file"

// MaxFileColumns bounds a file's columns, and MaxFileNameBytes the name of each, and its own.
const (
	MaxFileColumns   = 500
	MaxFileNameBytes = 1000
)

// MaxHeaderRows bounds the rows that together name a file's columns.
const MaxHeaderRows = 3

const maxEncodingBytes = 40

// ReadFileArgs are its arguments. They hold no cell.
type ReadFileArgs struct {
	Dataset string `json:"dataset"`
	// File and Sheet name what was attached. Once a replay's step has ended, they and Choices are of the file that it was given.
	File  string `json:"file"`
	Sheet string `json:"sheet,omitempty"`
	// Readings says how each column was read. A replay's file must have them all.
	Readings map[string]Reading `json:"readings"`
	// Choices are absent if the step never recorded any.
	Choices *FileChoices `json:"choices,omitempty"`
}

// FileChoices are what the user said in the preview. A replay starts from them, and asks about whatever else is in doubt.
type FileChoices struct {
	Encoding  string    `json:"encoding,omitempty"`
	Separator Separator `json:"separator,omitempty"`
	// Header is the number of the last row that names the columns, or 0 for none. HeaderRows is how many rows do.
	Header     *int `json:"header,omitempty"`
	HeaderRows int  `json:"header_rows,omitempty"`
	// KeepTotals is about the rows at either end that look like totals, balances or remarks.
	KeepTotals *bool `json:"keep_totals,omitempty"`
	KeepHidden *bool `json:"keep_hidden,omitempty"`
	// RepeatMerged gives a merged cell's value to every cell that it covers.
	RepeatMerged *bool                   `json:"repeat_merged,omitempty"`
	Columns      map[string]ColumnChoice `json:"columns,omitempty"`
}

// ColumnChoice is what the user said of one column.
type ColumnChoice struct {
	Reading Reading `json:"reading,omitempty"`
	// Empties reads the cells that do not fit as empty.
	Empties bool `json:"empties,omitempty"`
	// Negative is the mark of the amounts that are below zero.
	Negative Side `json:"negative,omitempty"`
	// Mixed says that the reading was chosen for amounts in several currencies.
	Mixed bool `json:"mixed,omitempty"`
}

// Separator parts the cells of a text file.
type Separator string

// The separators.
const (
	SeparatorComma     Separator = "comma"
	SeparatorSemicolon Separator = "semicolon"
	SeparatorTab       Separator = "tab"
	SeparatorBar       Separator = "bar"
	SeparatorNone      Separator = "none"
)

// Side is a side of a ledger.
type Side string

// The sides.
const (
	SideDebit  Side = "DR"
	SideCredit Side = "CR"
)

// Reading is a way to turn a column's cells into values.
type Reading string

// The readings. Those of numbers name the decimal mark, and those of dates the order of their parts, or the epoch of Excel's serial days.
// ReadingEmpty is of a column that had no value, so a replay's file decides its type.
const (
	ReadingEmpty       Reading = "empty"
	ReadingText        Reading = "text"
	ReadingBoolean     Reading = "boolean"
	ReadingNumberPoint Reading = "number_point"
	ReadingNumberComma Reading = "number_comma"
	ReadingDateDMY     Reading = "date_dmy"
	ReadingDateMDY     Reading = "date_mdy"
	ReadingDateYMD     Reading = "date_ymd"
	ReadingDate1900    Reading = "date_1900"
	ReadingDate1904    Reading = "date_1904"
)

var readings = []Reading{
	ReadingEmpty, ReadingText, ReadingBoolean, ReadingNumberPoint, ReadingNumberComma,
	ReadingDateDMY, ReadingDateMDY, ReadingDateYMD, ReadingDate1900, ReadingDate1904,
}

// ReadFile declares it.
var ReadFile = declare[ReadFileArgs](Declaration{Name: ToolReadFile, Noun: "File", Runs: InBrowser, Yields: YieldsValue, UserOnly: true})

// Title leaves out the file's name, which changes from run to run.
func (a ReadFileArgs) Title() string { return "Read " + a.Dataset }

// Check leaves the file to the browser.
func (a ReadFileArgs) Check() error {
	if len(a.Readings) > MaxFileColumns {
		return fmt.Errorf("a file can have at most %d columns; remove those that you do not need", MaxFileColumns)
	}
	for name, reading := range a.Readings {
		if !slices.Contains(readings, reading) {
			return fmt.Errorf("the column %.80q must be read as one of %v", name, readings)
		}
	}
	if !a.Choices.Valid() {
		return errors.New("its choices are not ones that the preview offers; attach the file again")
	}
	return checkDataset(a.Dataset)
}

// Valid says that the preview could have made these choices.
func (c *FileChoices) Valid() bool {
	if c == nil {
		return true
	}
	for name, column := range c.Columns {
		isRead := column.Reading == "" || slices.Contains(readings, column.Reading)
		if !isRead || len(name) > MaxFileNameBytes || !slices.Contains([]Side{"", SideDebit, SideCredit}, column.Negative) {
			return false
		}
	}
	separators := []Separator{"", SeparatorComma, SeparatorSemicolon, SeparatorTab, SeparatorBar, SeparatorNone}
	hasHeader := (c.Header == nil || *c.Header >= 0) && c.HeaderRows >= 0 && c.HeaderRows <= MaxHeaderRows
	return hasHeader && slices.Contains(separators, c.Separator) && len(c.Encoding) <= maxEncodingBytes && len(c.Columns) <= MaxFileColumns
}

// FileResult is the summary of a file that the browser has bound.
type FileResult struct {
	Name    string       `json:"name"`
	Rows    int64        `json:"rows"`
	Columns []FileColumn `json:"columns"`
	// Sample is the first MaxSampleRows rows as tagged JSON. It is absent when the Run is sealed.
	Sample [][]json.RawMessage `json:"sample,omitempty"`
	// LeftOut counts the totals and remarks that the user left out, and Totals the rows that look like totals and are in the dataset.
	LeftOut int `json:"left_out,omitempty"`
	Totals  int `json:"totals,omitempty"`
	// Hidden counts a workbook's hidden rows that the user left out.
	Hidden int `json:"hidden,omitempty"`
	// Sheet and Choices are how it was read, which the step keeps for the next replay.
	Sheet   string       `json:"sheet,omitempty"`
	Choices *FileChoices `json:"choices,omitempty"`
}

// FileColumn describes one column of a FileResult.
type FileColumn struct {
	Name   string     `json:"name"`
	Kind   ColumnKind `json:"kind"`
	Revive Revival    `json:"revive"`
	Nulls  int64      `json:"nulls"`
	// Emptied counts the cells that did not fit its type, and that the user chose to read as empty.
	Emptied int `json:"emptied,omitempty"`
}
