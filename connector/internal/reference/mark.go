package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Mark is what a reader should know of where a figure came from. Its rules and words are those of the panel's document/marks.ts.
type Mark struct {
	// Reference is as it was written.
	Reference string `json:"reference"`
	Kind      string `json:"kind"`
	Text      string `json:"text"`
}

// The kinds of mark. An approved figure is about the metrics that it shows, and a doubtful one about its checks' texts.
const (
	approved = "approved"
	doubtful = "doubtful"
	// An uncomputed one is a number that the model typed, and is about itself.
	uncomputed = "uncomputed"
)

var (
	markKinds = []string{approved, doubtful, uncomputed}
	markSigns = map[string]string{approved: "✓", doubtful: "⚠", uncomputed: "†"}
)

// marking has, for each kind, what some figures' marks are about.
type marking map[string][]string

// Marks lists those of a text's figures, and of the model's own numbers in it.
func Marks(text string, sourceOf func(Reference) StepValue, own ...string) (marks []Mark) {
	for _, r := range Find(text) {
		source := sourceOf(r)
		_, rows, err := r.show(source)
		found := r.marking(source, rows)
		for _, kind := range found.kinds() {
			if mark := (Mark{r.Text, kind, found.words(kind)}); err == nil && !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
	}
	for _, number := range own {
		marks = append(marks, Mark{number, uncomputed, marking{uncomputed: {number}}.words(uncomputed)})
	}
	return marks
}

// DoubtLine is the mark of a figure that rests on steps with these checks, in words.
func DoubtLine(doubts []string) string {
	return strings.TrimSpace(marking{doubtful: doubts}.lines())
}

func (r Reference) marking(source StepValue, rows *table) marking {
	return marking{approved: r.metrics(source, rows), doubtful: source.Doubts}
}

// metrics names those that r shows just as a measure gave them. Rows are its table, if it is one.
func (r Reference) metrics(source StepValue, rows *table) (names []string) {
	if source.Measured == nil || len(r.Path) == 0 || !slices.Contains([]any{"rows", "sample", "totals"}, r.Path[0]) {
		return nil
	}
	var columns []string
	switch {
	case rows != nil && len(r.Path) == 2:
		for _, pair := range rows.Rows {
			columns = append(columns, pair[0])
		}
	case rows != nil:
		columns = rows.Columns
	// A word that is picked by a figure is the writer's own.
	case len(r.Path) == 3 && !r.selects():
		columns = []string{fmt.Sprint(r.Path[2])}
	}
	for _, column := range columns {
		if metric, found := source.Measured.Metrics[column]; found {
			names = withNames(names, metric)
		}
	}
	return names
}

func withNames(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (m marking) kinds() []string {
	return slices.DeleteFunc(slices.Clone(markKinds), func(kind string) bool { return len(m[kind]) == 0 })
}

func (m marking) words(kind string) string {
	about := m[kind]
	switch kind {
	case doubtful:
		return "Doubtful: " + strings.Join(about, " ")
	case uncomputed:
		return "The model's own: it cited no step for " + english.WordSeries(about, "and") + "."
	}
	definitions := english.PluralWord(len(about), "definition", "")
	return fmt.Sprintf("Approved: follows the team's %s of %s.", definitions, english.WordSeries(about, "and"))
}

// lines stand under a table, or at the end of a text to explain its signs.
func (m marking) lines() string {
	var out strings.Builder
	for _, kind := range m.kinds() {
		out.WriteString("\n\n" + markSigns[kind] + " " + Harmless(m.words(kind), ""))
	}
	return out.String()
}
