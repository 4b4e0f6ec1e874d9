package protocol

import (
	"errors"
	"fmt"
)

// ToolReadCode reads a range of lines in the application's source.
const ToolReadCode Tool = "read_code"

// MaxCodeLines is the most that one step reads.
const MaxCodeLines = 200

// ReadCodeArgs are its arguments.
type ReadCodeArgs struct {
	Path        string `json:"path" jsonschema:"A file, as search_code named it."`
	From        int    `json:"from,omitempty" jsonschema:"The first line. Left out, it is 1."`
	To          int    `json:"to,omitempty" jsonschema:"The last line."`
	Environment string `json:"environment,omitempty" jsonschema:"Which environment's code. Left out, it is the first."`
}

// ReadCode declares it.
var ReadCode = declare[ReadCodeArgs](Declaration{
	Name: ToolReadCode, Noun: "Look-up", Runs: OnConnector, Yields: YieldsSchema, ReadsCode: true,
	Describe: func(Setting) string {
		return fmt.Sprintf("Read up to %d lines of a file in the application's source code.", MaxCodeLines)
	},
	Suits: hasCode,
	Omit:  withoutChoice,
})

// Excerpt is lines of a file that follow one another, as the agent was given them.
type Excerpt struct {
	Path string `json:"path"`
	// First is the number of the first line, counting from 1.
	First int      `json:"first"`
	Lines []string `json:"lines"`
}

// Title names the file and the lines.
func (a ReadCodeArgs) Title() string {
	switch {
	case a.To > 0:
		return fmt.Sprintf("Read %s, lines %d to %d", a.Path, max(a.From, 1), a.To)
	case a.From > 1:
		return fmt.Sprintf("Read %s, from line %d", a.Path, a.From)
	}
	return "Read " + a.Path
}

// Check leaves the path to the checkout.
func (a ReadCodeArgs) Check() error {
	if a.From < 0 || a.To < 0 || a.To > 0 && a.To < a.From {
		return errors.New("lines count from 1, and to cannot come before from")
	}
	return nil
}
