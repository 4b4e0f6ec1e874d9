package investigation

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestAChartIsPlacedOnlyWhole(t *testing.T) {
	steps := []store.Step{{Step: protocol.Step{ID: "s1", Tool: protocol.ToolRenderChart, Outcome: protocol.OutcomeOK, Withheld: true}}}
	require.Empty(t, brokenReferences("{{s1}}", steps))
	require.Contains(t, brokenReferences("{{s1.total}}", steps), "place it with {{s1}}")
}
