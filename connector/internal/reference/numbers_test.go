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
		require.Equal(t, want, OwnNumbers(text, "", Known{Words: known[:1], Code: known[1:]}), text)
	}
}

func TestNumbersAreReadAsTheLocalesReaderWould(t *testing.T) {
	known := Known{Words: []string{"Umsatz über 2.500 oder 7,25?"}, Code: []string{`{"from":"2026-11-01","total":590896.96,"rate":1.234,"n":[12,5,300]}`}}
	for _, c := range []struct {
		locale, text string
		want         []string
	}{
		{"de-DE", "590.896,96 € seit dem 01.11.2026 (1. November), über 2500 oder 2.500,00, zu 7,25 % und 1,234", nil},
		{"de-DE", "590,896.96 as the English write it", nil},
		{"de-DE", "12,5 % von 1.234 am 02.11.2026, und 12.300,5", []string{"12,5", "1.234", "02.11.2026", "12.300,5"}},
		{"", "590.896,96 am 01.11.2026 zu 1.234, und 12,5", []string{"12,5"}},
		{"fr-FR", "590 896,96 ou 590\u202f896,96, mais 12 300", []string{"12 300"}},
		{"de-CH", "590’896.96, nicht 12'300", []string{"12'300"}},
		{"en-IN", "5,90,896.96", nil},
		{"", "On day 12 300 were late", nil},
	} {
		require.Equal(t, c.want, OwnNumbers(c.text, c.locale, known), c.text)
	}
}

func TestTheModelsOwnNumbersAreMarked(t *testing.T) {
	const words = "The model's own: it cited no step for 9,000."
	filled, _ := Fill("About 9,000, not 19,000 or `9,000`.", nil, nil, "9,000")
	require.Equal(t, "About 9,000 †, not 19,000 or `9,000`.\n\n† "+words, filled)
	require.Equal(t, []Mark{{"9,000", "uncomputed", words}}, Marks("About 9,000.", nil, "9,000"))
}
