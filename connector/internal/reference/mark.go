package reference

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// Mark is what a reader should know of where a figure came from. Its rules and words are those of the panel's document/marks.ts.
type Mark struct {
	// Reference is as it was written.
	Reference string `json:"reference"`
	Kind      string `json:"kind"`
	Text      string `json:"text"`
}

const approvedSign = "✓"

// Marks lists those of a text's figures.
func Marks(text string, sourceOf func(Reference) StepValue) (marks []Mark) {
	for _, r := range Find(text) {
		source := sourceOf(r)
		_, rows, err := r.show(source)
		metrics := r.metrics(source, rows)
		if mark := (Mark{r.Text, "approved", approvedWords(metrics)}); err == nil && metrics != nil && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return marks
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

func approvedWords(metrics []string) string {
	return fmt.Sprintf("Approved: follows the team's %s of %s.", english.PluralWord(len(metrics), "definition", ""), english.WordSeries(metrics, "and"))
}

// approvedLine stands under a table, or at the end of a text to explain its signs.
func approvedLine(metrics []string) string {
	if metrics == nil {
		return ""
	}
	return "\n\n" + approvedSign + " " + approvedWords(metrics)
}
