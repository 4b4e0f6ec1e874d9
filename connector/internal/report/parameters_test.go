package report

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func TestAPageSaysWhichQueriesItsFilterLeavesWhole(t *testing.T) {
	s := newService(t, "", testdb.SQLite(t).URL)
	recipe := recipeOf(queryBlock("s1", "SELECT 2024 + 0 = :year AS same"), queryBlock("s2", "SELECT 1"))
	recipe.Parameters = []protocol.Parameter{{
		Name: "year", Type: protocol.ParameterText, Optional: true, Choices: &protocol.ParameterChoices{SQL: "SELECT 2024"},
	}}
	for year, notes := range map[string][]string{"": nil, "2024": {"“Was s2” is not filtered by Year."}} {
		run, err := s.RunRecipe(t.Context(), ana, recipe, protocol.NewRun{Values: map[string]string{"year": year}})
		require.NoError(t, err)
		require.Equal(t, notes, run.Notes)
	}

	recipe.Blocks = recipe.Blocks[:1]
	saved, err := s.Create(t.Context(), ana, recipe)
	require.NoError(t, err)
	picked := protocol.NewRun{Values: map[string]string{"year": "2024"}}
	require.JSONEq(t, `{"same": 1}`, firstRow(t, s, ana, saved.Summary.ID, picked), "a choice that is a number is bound as one")
}
