package reference

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestOnlyAMeasuresOwnCellsAreApproved(t *testing.T) {
	sourceOf := func(cited Reference) StepValue {
		source := StepValue{
			Value:  json.RawMessage(`{"row_count": 1, "rows": [{"region": "N", "revenue": 1234.5}], "totals": [{"revenue": 2000}]}`),
			Header: &protocol.RowsHeader{Columns: []string{"region", "revenue"}, Kinds: []protocol.ColumnKind{{}, {}}},
		}
		if cited.Step != "s2" {
			source.Header.Kinds[1].Format = "money:EUR"
			source.Measured = &protocol.Measured{Step: "s1", Metrics: map[string]string{"revenue": "revenue"}}
		}
		if cited.Step == "s3" {
			source.Measured.Filtered = "country"
		}
		return source
	}
	const words = "Approved: follows the team's definition of revenue."
	for text, want := range map[string]string{
		"{{s1.rows[0].revenue}} of {{s1.totals[0].revenue|number}}":                       "€1,234.50 ✓ of 2,000 ✓\n\n✓ " + words,
		"{{s1.rows[0].region}} {{s1.row_count}} {{s1.rows[0].revenue|sign:up/down/flat}}": "N 1 up",
		"{{s3.rows[0].revenue}} of {{s1.totals[0].revenue|number}}": "€1,234.50 ✓ of 2,000 ✓\n\n✓ " + words +
			"\n\n✓ Approved: follows the team's definition of revenue, filtered by country.",
		"{{s2.rows[0].revenue}}": "1234.5",
		"{{s1.rows}}":            "region  revenue\n------  -------\nN       €1,234.50\n\n✓ " + words,
		"{{s2.rows}}":            "region  revenue\n------  -------\nN       1234.5",
	} {
		filled, _ := Fill(text, nil, sourceOf)
		require.Equal(t, want, filled)
	}
	require.Equal(t, []Mark{{"{{s1.rows}}", "approved", words}}, Marks("{{s1.rows}} {{s2.rows}} {{s1.rows}} {{s1.rows[4].revenue}}", sourceOf))
}

func TestEveryFigureOfACheckedStepIsDoubtful(t *testing.T) {
	sourceOf := func(cited Reference) StepValue {
		doubts := map[string][]string{"s1": {"Rows repeat.", "Of \x1b."}}
		return StepValue{Value: json.RawMessage(`{"row_count": 1, "rows": [{"n": 5}]}`), Doubts: doubts[cited.Step]}
	}
	const line = "\n\n⚠ Doubtful: Rows repeat. Of \\x1b."
	for text, want := range map[string]string{
		"{{s1.rows[0].n}} in {{s1.row_count}}, or {{s2.rows[0].n}}": "5 ⚠ in 1 ⚠, or 5" + line,
		"{{s1.row_count}}{{s1.rows}}":                               "1 ⚠\nn\n-\n5" + line,
		"{{s1.rows}}":                                               "n\n-\n5" + line,
	} {
		filled, _ := Fill(text, nil, sourceOf)
		require.Equal(t, want, filled)
	}
	want := []Mark{{"{{s1.rows}}", "doubtful", "Doubtful: Rows repeat. Of \x1b."}}
	require.Equal(t, want, Marks("{{s1.rows}} {{s2.rows}} {{s1.none}}", sourceOf))
}
