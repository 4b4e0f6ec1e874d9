package protocol

import (
	"cmp"
	"reflect"
	"slices"
)

// Tool names what a step does. Each is declared in a file of its own, tool_NAME.go.
type Tool string

// Place says who runs a tool.
type Place string

// A query that has a dataset runs on the connector, when the browser asks for its rows.
const (
	OnConnector Place = "connector"
	InBrowser   Place = "browser"
)

// Yield says what comes of a tool's step.
type Yield string

// The yields.
const (
	// YieldsSchema is for the agent alone. Replays and reports leave it out.
	YieldsSchema Yield = "schema"
	// YieldsValue can be cited.
	YieldsValue Yield = "value"
	// YieldsDisplay is always in view, and changes nothing.
	YieldsDisplay Yield = "display"
)

// Declaration is all that is said of a tool, other than how to run it and what of its result may be released.
type Declaration struct {
	Name Tool `json:"-"`
	// Noun is what users call its steps.
	Noun    string   `json:"noun"`
	Runs    Place    `json:"runs"`
	Yields  Yield    `json:"yields"`
	Command *Command `json:"command,omitempty"`
	// Queries says that its step is one SQL statement, whose rows it gives.
	Queries bool `json:"queries,omitempty"`
	// ReadsCode says that it reads the application's source, whose lines an answer may cite.
	ReadsCode bool `json:"reads_code,omitempty"`
	// OwnAgentOnly keeps it from outside agents.
	OwnAgentOnly bool `json:"-"`
	// Suits, if set, says whether the agent has a use for it in a setting.
	Suits func(Setting) bool `json:"-"`
	// UserOnly keeps it from every agent, which can neither see nor call it.
	UserOnly bool `json:"-"`
	// Describe tells the agent what it does. Omit, if set, names the arguments that are no use in a setting.
	Describe func(Setting) string   `json:"-"`
	Omit     func(Setting) []string `json:"-"`
	// Arguments is the struct from which its schema, validation and TypeScript come.
	Arguments reflect.Type `json:"-"`
	schema    argumentSchema
}

// Command is how a person types a tool's step.
type Command struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
	Syntax  string `json:"syntax"`
	Example string `json:"example"`
	// Parse reads what follows the name, and returns the step's title if that has one.
	Parse func(source string) (string, Arguments, error) `json:"-"`
}

// Arguments is a struct whose fields are a tool's arguments. A field is required
// unless it is omitempty, its jsonschema tag describes it to the agent, and a
// source tag raises its limit from a name's to MaxSourceBytes. A without tag
// names the members of a list's items that the agent is not told of.
type Arguments interface {
	// Title is for a step that was given none.
	Title() string
	// Check says what else is wrong, in words for whoever wrote them.
	Check() error
}

// Declared is a Declaration that keeps the type of its arguments.
type Declared[A Arguments] struct{ *Declaration }

// Read returns a step's arguments as the tool declares them.
func (d Declared[A]) Read(args Args) A { return d.typed(args).(A) }

var declarations []*Declaration

func declare[A Arguments](d Declaration) Declared[A] {
	d.Arguments = reflect.TypeFor[A]()
	d.schema = schemaOf(d.Arguments)
	declarations = append(declarations, &d)
	// The order must not vary, or providers' caches would miss.
	slices.SortFunc(declarations, func(a, b *Declaration) int { return cmp.Or(a.stage()-b.stage(), cmp.Compare(a.Name, b.Name)) })
	return Declared[A]{&d}
}

// Tools lists every tool.
func Tools() []*Declaration { return slices.Clone(declarations) }

// Declaration finds a tool's. For a name that a model made up, it is empty.
func (t Tool) Declaration() *Declaration {
	if at := slices.IndexFunc(declarations, func(d *Declaration) bool { return d.Name == t }); at >= 0 {
		return declarations[at]
	}
	return &Declaration{}
}

// Queries says whether a tool's step is one SQL statement.
func (t Tool) Queries() bool { return t.Declaration().Queries }

// ReadsCode says whether a tool reads the application's source.
func (t Tool) ReadsCode() bool { return t.Declaration().ReadsCode }

// stage lists tools in the order in which they are used.
func (d *Declaration) stage() int {
	return slices.Index([]Yield{YieldsSchema, YieldsValue, YieldsDisplay}, d.Yields)
}

// CanRun says whether a turn with this driver has someone to run a tool.
func (d Driver) CanRun(tool Tool) bool {
	if tool.Declaration().Runs != InBrowser {
		return true
	}
	return d.Sandbox != "" && (d.Tools == nil || slices.Contains(d.Tools, tool))
}

// Offers says whether the agent may call a tool in a setting.
func (s Setting) Offers(tool Tool) bool { return slices.Contains(s.Offered(), tool.Declaration()) }

// Offered lists the tools that the agent may call in a setting.
func (s Setting) Offered() []*Declaration {
	return slices.DeleteFunc(Tools(), func(d *Declaration) bool {
		return d.UserOnly || !slices.Contains(s.Tools, d.Name) || d.Suits != nil && !d.Suits(s)
	})
}
