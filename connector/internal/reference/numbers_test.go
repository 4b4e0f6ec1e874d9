package reference

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestANumberIsTheModelsOwnOnlyIfNothingElseHasIt(t *testing.T) {
	known := []string{"Top 10 over 1,500?", `{"sql":"… day >= '2025-03-01' AND late > 14 AND id IN (100,200)"}`, `{"total":1234.5}`}
	for text, want := range map[string][]string{
		"About 9,000, or 12.5% of €70k, and 9,000 again.":               {"9,000", "12.5%", "70k"},
		"The top 10 over 1500, 14 days late, from March 1, 2025 or 200": nil,
		"It came to 1,234.50 on 2025-03-01, and not on 2025-03-09.":     {"2025-03-09"},
		"It came to 1,234 or 140.":                                      {"1,234", "140"},
		"{{s7.rows[8].n|number:6}} in Q4, for INV-77 in step s9":        nil,
		"7. Air\n8) Rail\n### 9. Road\n- 66 by sea":                     {"66"},
		"`LIMIT 55`\n```sql\nSELECT 56\n```\n/remember big is 57":       nil,
		"合计88件": {"88"},
	} {
		require.Equal(t, want, OwnNumbers(text, known...), text)
	}
}

func TestTheModelsOwnNumbersAreMarked(t *testing.T) {
	const words = "The model's own: no step computed 9,000."
	filled, _ := Fill("About 9,000, not 19,000 or `9,000`.", nil, nil, "9,000")
	require.Equal(t, "About 9,000 †, not 19,000 or `9,000`.\n\n† "+words, filled)
	require.Equal(t, []Mark{{"9,000", "uncomputed", words}}, Marks("About 9,000.", nil, "9,000"))
}
