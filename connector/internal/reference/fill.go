package reference

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"reckon/protocol"
)

var periodPattern = regexp.MustCompile(`\{\{ *(period|previous_period) *\}\}`)

// Fill returns text for a terminal, with each reference replaced by its value or by the reason that it has none,
// and the references that have none. The period's words may be nil. Own are the model's own numbers, which are marked.
func Fill(
	text string, period *protocol.PeriodWords, sourceOf func(Reference) StepValue, own ...string,
) (filled string, unfilled []Reference) {
	var out strings.Builder
	prose := func(text string) {
		text = replaceNumbers(text, func(number string) string {
			if slices.Contains(own, number) {
				return number + " " + markSigns[uncomputed]
			}
			return number
		})
		out.WriteString(Harmless(periodPattern.ReplaceAllStringFunc(text, func(written string) string {
			switch {
			case period == nil:
				unfilled = append(unfilled, Reference{Text: written})
				return "[" + written + ": no step was given a period]"
			case strings.Contains(written, "previous"):
				return period.Previous
			}
			return period.Period
		}), "\n\t"))
	}
	legend := marking{{kind: uncomputed}: own}
	end := 0
	for _, r := range Find(text) {
		prose(text[end:r.Start])
		end = r.End
		source := sourceOf(r)
		shown, rows, err := r.show(source)
		marks := r.marking(source, rows)
		switch {
		case err != nil:
			unfilled = append(unfilled, r)
			out.WriteString(Harmless(fmt.Sprintf("[%s: %v]", r.Text, err), ""))
		case rows == nil:
			out.WriteString(Harmless(shown, ""))
			for _, line := range marks.held() {
				out.WriteString(" " + markSigns[line.kind])
				legend[line] = withNames(legend[line], marks[line]...)
			}
		default:
			if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
				out.WriteByte('\n')
			}
			out.WriteString(rows.aligned() + marks.lines())
			if end < len(text) && text[end] != '\n' {
				out.WriteByte('\n')
			}
		}
	}
	prose(text[end:])
	// A table's line may explain a sign already.
	maps.DeleteFunc(legend, func(line markLine, about []string) bool {
		return strings.Contains(out.String(), marking{line: about}.lines())
	})
	return out.String() + legend.lines(), unfilled
}

// aligned has no final newline.
func (t *table) aligned() string {
	rule := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		rule[i] = strings.Repeat("-", utf8.RuneCountInString(column))
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Columns, rule}, t.Rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Harmless(cell, "")
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush()
	return strings.TrimSuffix(out.String(), "\n")
}

// Harmless spells out, as \x1b, the characters that would command a terminal
// or reorder a line, except those in keep.
func Harmless(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
