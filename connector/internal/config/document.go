package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Mistake is one thing wrong in a file. It never quotes a value, which might be a secret.
type Mistake struct {
	Path string
	// Line is zero when what is wrong is something absent.
	Line    int
	Message string
}

func (m *Mistake) Error() string {
	if m.Line == 0 {
		return m.Path + ": " + m.Message
	}
	return fmt.Sprintf("%s, line %d: %s", m.Path, m.Line, m.Message)
}

const (
	maxMistakes = 10
	// maxNameLength bounds a key, and the name of an environment or connector.
	maxNameLength = 64
)

// document is a TOML file being read. It gathers mistakes, so that one run reports them all.
type document struct {
	path      string
	envFile   string
	files     map[string]string
	lines     map[string]int
	variables variables
	tables    []*table
	mistakes  []*Mistake
}

// open finds and parses a file, reads its env_file and returns its top level.
func open(path string) (*table, error) {
	path, err := locate(path)
	if err != nil {
		return nil, err
	}
	text, err := readText(path, maxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w. Run `reckon init` to write one", err)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%w. Run this as the file's owner, or with sudo", err)
	case err != nil:
		return nil, err
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return nil, syntaxMistake(path, text, err, pathAdvice)
	}
	doc := &document{path: path, files: map[string]string{}, lines: keyLines([]byte(text))}
	doc.noteFile(path)
	top := doc.table(nil, values)
	if doc.envFile = top.file("env_file"); doc.envFile != "" {
		if doc.variables, err = readVariables(doc.envFile); err != nil {
			return nil, err
		}
	}
	// Without its env_file, every ${NAME} would be reported too.
	return top, doc.err()
}

const pathAdvice = `a Windows path in single quotes: 'C:\Reckon\data'`

// syntaxMistake uses its own words, because the parser's can quote the value.
func syntaxMistake(path, text string, err error, advice string) error {
	mistake := &Mistake{Path: path, Message: `this is not valid TOML. Write key = "value" with straight quotes, and ` + advice}
	var line string
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		mistake.Line, _ = decodeErr.Position()
		line = strings.Split(text, "\n")[mistake.Line-1]
	}
	switch {
	case strings.Contains(err.Error(), "already"):
		mistake.Message = "this key or section appears twice. Remove one"
	case strings.HasPrefix(line, "```"):
		mistake.Message = "this is a Markdown fence, copied along with the text. Remove both ``` lines"
	case strings.ContainsRune(line, '\u00a0'):
		mistake.Message = "this is not valid TOML, and has a no-break space, as text copied from a web page may. Type its spaces again"
	}
	return mistake
}

// keyLines finds the line on which each key of a valid document first appears.
func keyLines(text []byte) map[string]int {
	lines := map[string]int{}
	line, counted := 1, 0
	var record func(parent []string, node *unstable.Node) []string
	record = func(parent []string, node *unstable.Node) []string {
		path := slices.Clone(parent)
		for parts := node.Key(); parts.Next() && len(path) < maxKeyDepth; {
			for ; counted < int(parts.Node().Raw.Offset); counted++ {
				if text[counted] == '\n' {
					line++
				}
			}
			path = append(path, string(parts.Node().Data))
			lines[dotted(path)] = cmp.Or(lines[dotted(path)], line)
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); children.Next(); {
				record(path, children.Node())
			}
		}
		return path
	}
	var parser unstable.Parser
	var section []string
	repeats := map[string]int{}
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			record(section, node)
		} else {
			section = record(nil, node)
			if node.Kind == unstable.ArrayTable {
				// Each [[section]] is known by its place, from 1.
				repeats[dotted(section)]++
				section = append(section, strconv.Itoa(repeats[dotted(section)]))
				lines[dotted(section)] = line
			}
		}
	}
	return lines
}

// maxKeyDepth is that of the deepest real key, sso.groups.1.name.
const maxKeyDepth = 4

// dotted names a key in full. No real name is long enough to be shortened.
func dotted(path []string) string {
	parts := make([]string, len(path))
	for i, part := range path {
		parts[i] = part[:min(len(part), maxNameLength)]
	}
	return strings.Join(parts, ".")
}

// finish reports the keys that nothing read, with every other mistake.
func (d *document) finish() error {
	for _, table := range d.tables {
		table.rejectUnknown()
	}
	return d.err()
}

func (d *document) err() error {
	slices.SortStableFunc(d.mistakes, func(a, b *Mistake) int { return a.Line - b.Line })
	var errs []error
	for _, mistake := range d.mistakes[:min(len(d.mistakes), maxMistakes)] {
		errs = append(errs, mistake)
	}
	if more := len(d.mistakes) - maxMistakes; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}
