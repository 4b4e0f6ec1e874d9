package eval

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/headless"
)

// shown reads lines in which <VALUE> or <VALUE|TEXT> is a figure that a step computed.
func shown(answer string) (lines [][]headless.Part) {
	for text := range strings.SplitSeq(answer, "\n") {
		var parts []headless.Part
		for i, piece := range strings.Split(strings.ReplaceAll(text, ">", "<"), "<") {
			part := headless.Part{Text: piece}
			if value, written, formatted := strings.Cut(piece, "|"); i%2 == 1 {
				if part.Value, part.Text = json.RawMessage(value), strings.Trim(value, `"`); formatted {
					part.Text = written
				}
			}
			parts = append(parts, part)
		}
		lines = append(lines, parts)
	}
	return lines
}

func TestAnAnswerIsRightOnlyIfItShowsTheRightResultAndNoOtherNumber(t *testing.T) {
	for right, answers := range map[string]map[Verdict][]string{
		`[{"n": 30}]`: {
			Right:   {"There are <30>.", "There are 30.", "In the top 3: <30>, in s1, from 1 to 29 November 2026 (2026-11-01).", `<"30">`},
			Wrong:   {"<31>", "<300>", "<30.4>", "<-30>", "-30", "About thirty.", "<29> by 30 November", "<29> by November 30, 2026", "INV-30", ""},
			Unclear: {"<30> or <31>", "30 of 900", "<29>\n<30>\n<31>", "<30> and <3>"},
		},
		`[{"name": "Espresso, 1 kg", "total": 1200.5, "none": null}]`: {
			Right: {`<"Espresso, 1 kg">, with <1200.4999999|$1,200.50>`, "espresso, 1 kg\nIt sold $1,200.50.", `Espresso, 1 kg: <"$1,200.50">`},
			Wrong: {"Espresso, 1 kg: 1,200.51", "Espresso, 1 kg: 11,200.50", "Espresso, 1 kg: <120050>", "Decaf: <1200.5>", "<1200.5>"},
		},
		`[{"share": 0.153}]`: {
			Right: {"<0.15333|15%>", "<15.333>%", "15.3%", `<"15.3%">`},
			Wrong: {"<15.3>", "15%", "<0.154|15%>", "<0|0%>"},
		},
		`[{"percent": 15.3}]`:           {Right: {"<0.15333|15.3%>", "<15.3>%"}, Wrong: {"<0.16|16%>"}},
		`[{"sum": 22431.039999999997}]`: {Right: {"<22431.04>", "<22431.040000000012>"}, Wrong: {"<22431.05>", "22,431"}},
		`[{"id": {"$bigint": "9007199254740993"}}]`: {
			Right: {`<{"$bigint":"9007199254740993"}|9,007,199,254,740,993>`}, Wrong: {"<9007199254740992>"},
		},
		`[{"c": "CAD", "n": 10}, {"c": "USD", "n": 20}]`: {
			Right:   {`<"USD"><20>` + "\n" + `<"CAD"><10>`, "CAD: 10\nUSD: 20"},
			Wrong:   {"<30>", "CAD <10>", "<10>\n<20>"},
			Unclear: {"CAD <20>\nUSD <10>", "CAD <20> and USD <10>", "CAD <10>\nUSD <20>\nMXN <5>"},
		},
		`[{"month": "2025-03-01", "n": 1}, {"month": "2025-04-01", "n": 2}]`: {
			Right: {`<"2025-03"|Mar 2025><1>` + "\n" + `<"2025-04-01T00:00:00Z"|Apr 2025><2>`},
			Wrong: {`<"2025-02"|Feb 2025><1>` + "\n" + `<"2025-04"|Apr 2025><2>`},
		},
		`[{"name": "Tea"}, {"name": "Coffee"}]`: {
			Right: {"Coffee and tea."}, Wrong: {"Coffee and teapots."}, Unclear: {`<"Tea">, <"Coffee">, <"Milk">`},
		},
	} {
		var rows []Row
		require.NoError(t, json.Unmarshal([]byte(right), &rows))
		for want, texts := range answers {
			for _, answer := range texts {
				verdict, reason := judge("Of the top 3, how many?", rows, shown(answer))
				assert.Equal(t, want, verdict, "%s against %s: %s", answer, right, reason)
			}
		}
	}
}
