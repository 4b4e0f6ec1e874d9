package gate

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/tenants"
	"reckon/protocol"
)

// blank takes the place of a private column's cell.
var blank = json.RawMessage(`"[private]"`)

// Private is what the gate knows of private columns. It goes by names, so it stops accidents and not intent.
type Private struct {
	Patterns config.PrivateColumns
	// Open are entries of open_columns. Each takes its column out of the groups, in a statement that names its table.
	Open    []string
	Sandbox PrivateState
	// Tenants are the keys that * stands for. They are private by their values too, in whatever column.
	Tenants []string
}

// PrivateState is what a sandbox may hold of private columns, since it was last empty.
type PrivateState struct {
	// Columns are its datasets' private ones, under the names that they were given.
	Columns []string `json:"columns,omitempty"`
	// Read is set once a snippet has named one, after which any variable may hold its cells.
	Read bool `json:"read,omitempty"`
}

// AfterDataset is the state once a dataset with these private columns is bound.
func (p Private) AfterDataset(columns []string) PrivateState {
	all := slices.Concat(p.Sandbox.Columns, columns)
	slices.Sort(all)
	return PrivateState{slices.Compact(all), p.Sandbox.Read}
}

// AfterSnippet is the state once a snippet has started.
func (p Private) AfterSnippet(code string) PrivateState {
	return PrivateState{p.Sandbox.Columns, p.readBy(code)}
}

func (p Private) inSandbox() bool { return len(p.Sandbox.Columns) > 0 }

// sandboxMatcher knows the names that private cells have in the sandbox. Where there are none, no name is private.
func (p Private) sandboxMatcher() func(string) bool {
	if !p.inSandbox() {
		return func(string) bool { return false }
	}
	covers := p.Patterns.Matcher(p.Open...)
	return func(name string) bool {
		_, held := slices.BinarySearch(p.Sandbox.Columns, name)
		return held || covers(name)
	}
}

// readBy says whether a snippet can reach private cells by name.
func (p Private) readBy(code string) bool {
	quotes := func(name string) bool {
		return slices.ContainsFunc([]string{`"`, "'", "`"}, func(quote string) bool { return strings.Contains(code, quote+name+quote) })
	}
	return p.Sandbox.Read || slices.ContainsFunc(p.Sandbox.Columns, quotes) || mentions(code, p.sandboxMatcher())
}

func mentions(text string, covers func(string) bool) bool {
	return slices.ContainsFunc(identifier.FindAllString(text, -1), covers)
}

// keyInJSON finds an object's keys and the first of each pair, also in JSON that is quoted within text.
var keyInJSON = regexp.MustCompile(`"([^"\\]+)\\*"\s*:|\[\\*"([^"\\]+)\\*",`)

func hasKey(text string, covers func(string) bool) bool {
	return slices.ContainsFunc(keyInJSON.FindAllStringSubmatch(text, -1), func(match []string) bool { return covers(match[1] + match[2]) })
}

// NamesIn lists all that could be a column's name in SQL, a snippet or a receipt.
func NamesIn(text string) []string {
	names := identifier.FindAllString(text, -1)
	for _, match := range keyInJSON.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// secrecy is what is private in one query's result.
type secrecy struct {
	columns []string
	// touched is set if the query reads a private column at all, so that the server's own words may quote it.
	touched bool
}

func (s secrecy) covers(column string) bool { return slices.Contains(s.columns, column) }

// beyondTenant says that a result has a private column of its statement's own.
func (s secrecy) beyondTenant(result *database.Result) bool {
	return len(s.columns) > 1 || len(s.columns) == 1 && result.Tenants == nil
}

// of finds the columns that have a private name, are computed from one that has, or hold JSON with such a key.
func (p Private) of(sql Lineage, result *database.Result) secrecy {
	found := secrecy{touched: sql.Touches}
	if len(p.Patterns) == 0 && len(p.Tenants) == 0 {
		return found
	}
	covers, keys := p.Patterns.Matcher(sql.open...), tenants.NamesOf(p.Tenants...)
	// added is how many columns come before the statement's own.
	added := 0
	if result.Tenants != nil {
		added = 1
	}
	for at, column := range result.Columns {
		holds := func(row []json.RawMessage) bool { return hasKey(string(row[at]), covers) || keys.In(string(row[at])) }
		traced := sql.gives(column.Name, at-added, len(result.Columns)-added, covers)
		if at < added {
			// A plan names the tenant's schema.
			found.columns, found.touched = append(found.columns, column.Name), found.touched || result.Plan
		} else if !result.Plan && (covers(column.Name) || traced || slices.ContainsFunc(result.Head, holds) || repeatsKey(result, at)) {
			found.columns, found.touched = append(found.columns, column.Name), true
		}
	}
	return found
}

// blanked is the result with no cell of a private column. A null is blanked too.
func (s secrecy) blanked(result *database.Result) *database.Result {
	public := *result
	public.Head = make([][]json.RawMessage, len(result.Head))
	for i, row := range result.Head {
		public.Head[i] = slices.Clone(row)
	}
	for at, column := range result.Columns {
		if s.covers(column.Name) {
			for _, row := range public.Head {
				row[at] = blank
			}
		}
	}
	return &public
}

// mayQuote says whether a note could hold a private cell.
func (s secrecy) mayQuote(note database.Note) bool {
	return note.FromData && (s.touched && note.Column == "" || s.covers(note.Column))
}

func (s secrecy) note() string {
	return fmt.Sprintf("%s: private. The user sees these cells where you cite them. A snippet that names such a column is sealed, and so are those after it.",
		strings.Join(counted(s.columns, maxErrorBytes), ", "))
}

// withoutPrivate marks each part of a snippet's result that is, or has, a key with a private name.
func (p Private) withoutPrivate(result protocol.SnippetResult) protocol.SnippetResult {
	if !p.inSandbox() {
		return result
	}
	covers := p.sandboxMatcher()
	marked := func(parts ...protocol.Part) []protocol.Part {
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i].Private = covers(part.Key) || hasKey(string(part.JSON), covers)
		}
		return parts
	}
	result.Keys, result.Logs = marked(result.Keys...), marked(result.Logs...)
	if result.Value != nil {
		result.Value = &marked(*result.Value)[0]
	}
	if thrown := result.Error; thrown != nil && hasKey(thrown.Name+thrown.Message, covers) {
		result.Error = &protocol.SnippetError{Name: oneOf(errorNames, thrown.Name, "Error"), Message: "It quotes a private column, so only the user can see its message.", Line: thrown.Line}
	}
	return result
}
