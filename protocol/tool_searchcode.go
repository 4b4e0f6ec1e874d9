package protocol

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// ToolSearchCode finds lines in the application's source.
const ToolSearchCode Tool = "search_code"

// SearchCodeArgs are its arguments.
type SearchCodeArgs struct {
	Search      string `json:"search,omitempty" jsonschema:"Words that one line must all hold, in any case. Plain text, and no pattern. Leave out to list a folder."`
	Path        string `json:"path,omitempty" jsonschema:"Only this folder or file, such as app/models."`
	Environment string `json:"environment,omitempty" jsonschema:"Which environment's code. Left out, it is the first."`
}

// SearchCode declares it.
var SearchCode = declare[SearchCodeArgs](Declaration{
	Name: ToolSearchCode, Noun: "Search", Runs: OnConnector, Yields: YieldsSchema, ReadsCode: true,
	Describe: func(Setting) string {
		return "Search the application's source code, and get the matching lines with their files and numbers."
	},
	Suits: hasCode,
	Omit:  withoutChoice,
})

func hasCode(setting Setting) bool { return len(setting.Code) > 0 }

// Title says what is searched for, and where.
func (a SearchCodeArgs) Title() string {
	where := "the code"
	if a.Path != "" {
		where += " in " + a.Path
	}
	if strings.TrimSpace(a.Search) == "" {
		return "List " + where
	}
	return fmt.Sprintf("Search %s for %s", where, a.Search)
}

// Check refuses what no line can hold.
func (a SearchCodeArgs) Check() error {
	if strings.ContainsFunc(strings.TrimSpace(a.Search), func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return errors.New("a search is one line of text; make a call for each line")
	}
	return nil
}
