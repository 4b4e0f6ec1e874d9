package investigation

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestAChartIsPlacedOnlyWhole(t *testing.T) {
	steps := []store.Step{{Step: protocol.Step{ID: "s1", Tool: protocol.ToolRenderChart, Outcome: protocol.OutcomeOK, Withheld: true}}}
	_, correction := AnswerOf("{{s1}}", steps, 0)
	require.Empty(t, correction)
	_, correction = AnswerOf("{{s1.total}}", steps, 0)
	require.Contains(t, correction, "place it with {{s1}}")
}
