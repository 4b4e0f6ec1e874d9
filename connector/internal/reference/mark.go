package reference

import (
	"cmp"
	"fmt"
	"maps"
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

// marking has, for each line of a legend, what some figures' marks are about.
type marking map[markLine][]string

// markLine keeps a filtered figure apart from the whole, which has the same metric's name.
type markLine struct{ kind, filtered string }

// Marks lists those of a text's figures, and of the model's own numbers in it.
func Marks(text string, sourceOf func(Reference) StepValue, own ...string) (marks []Mark) {
	for _, r := range Find(text) {
		source := sourceOf(r)
		_, rows, err := r.show(source)
		found := r.marking(source, rows)
		for _, line := range found.held() {
			if mark := (Mark{r.Text, line.kind, line.words(found[line])}); err == nil && !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
	}
	for _, number := range own {
		marks = append(marks, Mark{number, uncomputed, markLine{kind: uncomputed}.words([]string{number})})
	}
	return marks
}

// DoubtLine is the mark of a figure that rests on steps with these checks, in words.
func DoubtLine(doubts []string) string {
	return strings.TrimSpace(marking{{kind: doubtful}: doubts}.lines())
}

func (r Reference) marking(source StepValue, rows *table) marking {
	found := marking{{kind: doubtful}: source.Doubts}
	if metrics := r.metrics(source, rows); metrics != nil {
		found[markLine{approved, source.Measured.Filtered}] = metrics
	}
	return found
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

func (m marking) held() []markLine {
	lines := slices.SortedFunc(maps.Keys(m), func(a, b markLine) int {
		return cmp.Or(slices.Index(markKinds, a.kind)-slices.Index(markKinds, b.kind), cmp.Compare(a.filtered, b.filtered))
	})
	return slices.DeleteFunc(lines, func(line markLine) bool { return len(m[line]) == 0 })
}

func (l markLine) words(about []string) string {
	switch l.kind {
	case doubtful:
		return "Doubtful: " + strings.Join(about, " ")
	case uncomputed:
		return "The model's own: it cited no step for " + english.WordSeries(about, "and") + "."
	}
	definitions := english.PluralWord(len(about), "definition", "")
	words := fmt.Sprintf("Approved: follows the team's %s of %s", definitions, english.WordSeries(about, "and"))
	if l.filtered != "" {
		words += ", filtered by " + l.filtered
	}
	return words + "."
}

// lines stand under a table, or at the end of a text to explain its signs.
func (m marking) lines() string {
	var out strings.Builder
	for _, line := range m.held() {
		out.WriteString("\n\n" + markSigns[line.kind] + " " + Harmless(line.words(m[line]), ""))
	}
	return out.String()
}
