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
		if cited.Step == "s1" {
			source.Header.Kinds[1].Format = "money:EUR"
			source.Measured = &protocol.Measured{Step: "s1", Metrics: map[string]string{"revenue": "revenue"}}
		}
		return source
	}
	const words = "Approved: follows the team's definition of revenue."
	for text, want := range map[string]string{
		"{{s1.rows[0].revenue}} of {{s1.totals[0].revenue|number}}":                       "€1,234.50 ✓ of 2,000 ✓\n\n✓ " + words,
		"{{s1.rows[0].region}} {{s1.row_count}} {{s1.rows[0].revenue|sign:up/down/flat}}": "N 1 up",
		"{{s2.rows[0].revenue}}": "1234.5",
		"{{s1.rows}}":            "region  revenue\n------  -------\nN       €1,234.50\n\n✓ " + words,
		"{{s2.rows}}":            "region  revenue\n------  -------\nN       1234.5",
	} {
		filled, _ := Fill(text, nil, sourceOf)
		require.Equal(t, want, filled)
	}
	require.Equal(t, []Mark{{"{{s1.rows}}", "approved", words}}, Marks("{{s1.rows}} {{s2.rows}} {{s1.rows}} {{s1.rows[4].revenue}}", sourceOf))
}
