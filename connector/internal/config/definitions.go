package config

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"reckon/protocol"
)

// maxDefinitionsFileBytes holds as many definitions as an environment can, each as long as it can be.
const maxDefinitionsFileBytes = 20_000_000

// DefinitionsFile is a team's words, tables, metrics, test questions and exemptions, as they are kept in TOML.
type DefinitionsFile struct {
	Words []string
	// Named are the tables and metrics.
	Named      []protocol.Definition
	Tests      []protocol.TestQuestion
	Exemptions []protocol.Exemption
	doc        *document
}

// ReadDefinitions checks the form of a file, and not what it says. The path is only for its mistakes.
func ReadDefinitions(path string, file io.Reader) (DefinitionsFile, error) {
	text, err := decodeText(path, file, maxDefinitionsFileBytes)
	if err != nil {
		return DefinitionsFile{}, err
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return DefinitionsFile{}, syntaxMistake(path, text, err, `SQL of several lines between ''' and '''`)
	}
	f := DefinitionsFile{doc: &document{path: path, lines: keyLines([]byte(text))}}
	top := f.doc.table(nil, values)
	f.Words = top.verbatimList("words")
	top.eachDefinition("tables", func(name string, t *table) {
		t.require("sql", "Give the SELECT that makes its rows")
		f.Named = append(f.Named, protocol.Definition{Name: name, Text: t.verbatim("about"), Table: &protocol.ApprovedTable{
			SQL: t.verbatim("sql"), Key: t.verbatimList("key"), Time: t.verbatim("time"), Replaces: t.verbatimList("replaces"),
		}})
	})
	tables, _ := values["tables"].(map[string]any)
	top.eachDefinition("metrics", func(name string, t *table) {
		metric := protocol.Definition{Name: name, Text: t.verbatim("about"), Metric: &protocol.Metric{
			Table: t.verbatim("table"), Value: t.verbatim("value"), Ratio: t.verbatimList("ratio"),
			Format: protocol.Format(t.verbatim("format")), Per: t.verbatimList("per"),
		}}
		if f.Named = append(f.Named, metric); tables[name] != nil {
			f.Reject(metric, errors.New("a table and a metric cannot share a name; choose another"))
		}
	})
	top.eachDefinition("tests", func(question string, t *table) {
		f.Tests = append(f.Tests, protocol.TestQuestion{
			Question: question, SQL: t.verbatim("sql"), Measure: t.verbatim("measure"), Period: t.verbatim("period"), Key: t.verbatim("tenant"),
		})
	})
	unchecked := top.section("unchecked")
	for _, code := range protocol.ColumnChecks {
		for _, column := range unchecked.verbatimList(string(code)) {
			f.Exemptions = append(f.Exemptions, protocol.Exemption{Code: code, Column: column})
		}
	}
	return f, f.doc.finish()
}

// Reject records what is wrong with a definition, at its line if the file has it.
func (f DefinitionsFile) Reject(definition protocol.Definition, err error) {
	switch {
	case definition.Table != nil:
		f.RejectAt(err, "tables", definition.Name)
	case definition.Metric != nil:
		f.RejectAt(err, "metrics", definition.Name)
	default:
		f.RejectAt(err, "words")
	}
}

// RejectAt records what is wrong with a key or a section.
func (f DefinitionsFile) RejectAt(err error, path ...string) {
	name := dotted(path)
	f.doc.mistakes = append(f.doc.mistakes, &Mistake{f.doc.path, f.doc.lines[name], name + ": " + err.Error()})
}

// Err has what was rejected, in the order of the file.
func (f DefinitionsFile) Err() error { return f.doc.err() }

func (t *table) eachDefinition(key string, visit func(name string, section *table)) {
	parent := t.section(key)
	for _, name := range slices.Sorted(maps.Keys(parent.values)) {
		if _, ok := get[map[string]any](parent, name, "inside a named section: ["+key+".NAME]"); ok {
			visit(name, parent.section(name))
		}
	}
}

// verbatim leaves ${NAME} as it is, since a definition goes to the model.
func (t *table) verbatim(key string) string {
	text, _ := get[string](t, key, "text in quotes")
	return text
}

func (t *table) verbatimList(key string) (texts []string) {
	const want = `a list of texts in quotes, as in ["one", "another"]`
	items, _ := get[[]any](t, key, want)
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			t.reject(key, "must be %s", want)
		}
		texts = append(texts, text)
	}
	return texts
}

// WriteDefinitions writes what ReadDefinitions reads, in an order that keeps a diff small.
func WriteDefinitions(w io.Writer, definitions []protocol.Definition, tests []protocol.TestQuestion, off []protocol.Exemption) error {
	type section struct {
		About    string          `toml:"about,omitempty"`
		SQL      string          `toml:"sql,omitempty,multiline"`
		Key      []string        `toml:"key,omitempty"`
		Time     string          `toml:"time,omitempty"`
		Replaces []string        `toml:"replaces,omitempty"`
		Table    string          `toml:"table,omitempty"`
		Value    string          `toml:"value,omitempty"`
		Ratio    []string        `toml:"ratio,omitempty"`
		Format   protocol.Format `toml:"format,omitempty"`
		Per      []string        `toml:"per,omitempty"`
		Measure  string          `toml:"measure,omitempty"`
		Period   string          `toml:"period,omitempty"`
		Tenant   string          `toml:"tenant,omitempty"`
	}
	file := struct {
		Words   []string            `toml:"words,omitempty,multiline"`
		Tables  map[string]section  `toml:"tables,omitempty"`
		Metrics map[string]section  `toml:"metrics,omitempty"`
		Tests   map[string]section  `toml:"tests,omitempty"`
		Off     map[string][]string `toml:"unchecked,omitempty"`
	}{Tables: map[string]section{}, Metrics: map[string]section{}, Tests: map[string]section{}, Off: map[string][]string{}}
	for _, e := range off {
		file.Off[string(e.Code)] = append(file.Off[string(e.Code)], e.Column)
	}
	for _, q := range tests {
		file.Tests[q.Question] = section{SQL: q.SQL, Measure: q.Measure, Period: q.Period, Tenant: q.Key}
	}
	for _, d := range definitions {
		switch t, m := d.Table, d.Metric; {
		case t != nil:
			file.Tables[d.Name] = section{About: d.Text, SQL: t.SQL, Key: t.Key, Time: t.Time, Replaces: t.Replaces}
		case m != nil:
			file.Metrics[d.Name] = section{About: d.Text, Table: m.Table, Value: m.Value, Ratio: m.Ratio, Format: m.Format, Per: m.Per}
		default:
			file.Words = append(file.Words, d.Text)
		}
	}
	return toml.NewEncoder(w).Encode(file)
}
