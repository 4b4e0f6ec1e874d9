package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// table is one section of a document. Reading a key is what makes it valid,
// so there is no separate list of keys to keep in step.
type table struct {
	doc    *document
	path   []string
	values map[string]any
	known  []string
	// faulted keys have had their one mistake reported.
	faulted map[string]bool
	missing map[string]string
}

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// CheckName says whether name may be an environment's or a connector's.
func CheckName(name string) error {
	if utf8.RuneCountInString(name) > maxNameLength || !namePattern.MatchString(name) {
		return fmt.Errorf("a name is up to %d letters, digits, dots, dashes and underscores", maxNameLength)
	}
	return nil
}

func (d *document) table(path []string, values map[string]any) *table {
	t := &table{doc: d, path: path, values: values, faulted: map[string]bool{}, missing: map[string]string{}}
	d.tables = append(d.tables, t)
	return t
}

func (t *table) has(key string) bool {
	_, ok := t.values[key]
	return ok
}

func (t *table) pathTo(key string) []string { return append(slices.Clone(t.path), key) }

// reject records what is wrong with key, in a sentence that continues from its name.
func (t *table) reject(key, format string, args ...any) {
	if t.faulted[key] {
		return
	}
	t.faulted[key] = true
	name := dotted(t.pathTo(key))
	line, written := t.doc.lines[name]
	if !written {
		line = t.doc.lines[dotted(t.path)]
	}
	t.doc.mistakes = append(t.doc.mistakes, &Mistake{t.doc.path, line, name + " " + fmt.Sprintf(format, args...)})
}

// require notes that key must be present. If it was only misspelt, the misspelling is what gets reported.
func (t *table) require(key, advice string) {
	if value, ok := t.values[key]; !ok {
		t.missing[key] = advice
	} else if text, isText := value.(string); isText && t.doc.variables.isBlank(text) {
		t.reject(key, "is empty. %s", advice)
	}
}

// get reads key as a T; want describes one.
func get[T any](t *table, key, want string) (T, bool) {
	t.known = append(t.known, key)
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.reject(key, "must be %s", want)
	}
	return value, ok
}

func (t *table) section(key string) *table {
	values, _ := get[map[string]any](t, key, "a section: ["+dotted(t.pathTo(key))+"]")
	return t.doc.table(t.pathTo(key), values)
}

// each visits the sections [key.NAME], of which there must be one or more.
func (t *table) each(key, advice string, visit func(name string, section *table)) {
	parent := t.section(key)
	t.require(key, advice)
	if t.has(key) && len(parent.values) == 0 {
		t.reject(key, "is empty. %s", advice)
	}
	for _, name := range slices.Sorted(maps.Keys(parent.values)) {
		if err := CheckName(name); err != nil {
			parent.reject(name, "cannot be used: %v", err)
		} else if _, ok := get[map[string]any](parent, name, "inside a named section: ["+key+".NAME]"); ok {
			visit(name, parent.section(name))
		}
	}
}

func (t *table) rejectUnknown() {
	read := map[string]bool{}
	for _, key := range t.known {
		read[key] = true
	}
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if read[key] || t.faulted[key] {
			continue
		}
		if len(t.doc.mistakes) >= maxMistakes {
			t.reject(key, "is not a known key")
		} else if home := t.doc.homeOf(key); home != "" {
			t.reject(key, "is not a known key here. It belongs %s", home)
		} else {
			meant := nearest(key, t.known)
			delete(t.missing, meant)
			t.reject(key, "is not a known key. The nearest is %q", meant)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.missing)) {
		t.reject(key, "is missing. %s", t.missing[key])
	}
}

// homeOf says where a misplaced key is valid. A top-level key added at the end of a file lands in its last section.
func (d *document) homeOf(key string) string {
	for _, t := range d.tables {
		switch {
		case !slices.Contains(t.known, key):
		case len(t.path) == 0:
			return "at the top of the file, above the first section"
		default:
			return "under [" + dotted(t.path) + "]"
		}
	}
	return ""
}

func nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), maxNameLength)])
	return slices.MinFunc(candidates, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}
