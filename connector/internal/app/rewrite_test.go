package app

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestTheAgentChangesARecipeWithoutSeeingItsValues(t *testing.T) {
	f := withVisits(t, testdb.SQLite(t))
	var recipe protocol.Recipe
	require.NoError(t, json.Unmarshal([]byte(`{"reckon_report": 5, "title": "Visits by O'Hara", "environment": "shop", "last_step": 7,
		"quoted": ["O'Hara", "Initech"], "parameters": [{"name": "who", "type": "text", "value": "Umbrella"}], "blocks": [
		{"step": {"id": "s1", "tool": "query", "title": "One", "args": {"sql": "SELECT 'Initech' AS n"}, "expected": {"columns": ["n"]}}},
		{"step": {"id": "s2", "tool": "measure", "title": "Two", "args": {"metrics": ["m"], "where": [{"column": "c", "value": ["Hooli"]}]}}},
		{"text": "Top 3", "keep": ["3"]}]}`), &recipe))
	ask := func(recipe protocol.Recipe, replies ...modeltest.Reply) (got protocol.Recipe, _ error) {
		f.model.Script(replies...)
		asked := protocol.NewRewrite{Recipe: recipe, Request: "add a count"}
		return got, f.browser.Do(t.Context(), http.MethodPost, "/v1/reports/rewrites", asked, &got)
	}
	query := func(id, sql string) string {
		return `{"step": {"id": "` + id + `", "tool": "query", "title": "One", "args": {"sql": "` + sql + `"}}}`
	}

	got, err := ask(recipe, modeltest.Call("query", map[string]any{"sql": "SELECT 'Vande' || 'lay' AS n"}),
		modeltest.Say(`{"title": "All of ⟦3⟧", "blocks": [`+query("s1", "SELECT '⟦1⟧' AS n")+`,
		{"step": {"id": "s2", "tool": "measure", "title": "Two", "args": {"metrics": ["m"], "where": [{"column": "c", "value": ["⟦2⟧"]}]}}},
		{"text": "Top 3"}, `+query("s3", "SELECT 2 AS n")+`, {"text": "Vandelay: {{s3.rows[0].n}}", "beside": true}]}`))
	require.NoError(t, err)
	sent := f.audit(store.AuditQuestion)[0].Text
	require.NotRegexp(t, "Hara|Initech|Hooli|Umbrella", sent)
	require.Regexp(t, `(?s)args of render_chart.*add a count.*"parameters":\["who"\]`, sent)
	require.Equal(t, "All of O'Hara", got.Title)
	require.Equal(t, recipe.Blocks, got.Blocks[:3], "what the model was not shown is put back")
	require.Equal(t, recipe.Parameters, got.Parameters)
	require.Equal(t, "s8", got.Blocks[3].Step.ID, "s3 was once another step")
	require.Equal(t, protocol.Block{Text: "Vandelay: {{s8.rows[0].n}}", Beside: true}, got.Blocks[4])
	require.Equal(t, []string{"Initech", "O'Hara", "Vandelay"}, got.Quoted)

	for reply, refusal := range map[string]string{
		"There is no such metric.":                                            "says: “There is no such metric.”",
		`{"blocks": [` + query("s1", "SELECT '⟦3⟧'") + `]}`:                   "quotation mark",
		`{"blocks": [` + query("s1", "SELECT '⟦9⟧'") + `]}`:                   "a value that the report does not",
		`{"blocks": [` + query("s1", "SELECT 1") + `, {"text": "{{s5.n}}"}]}`: "cites a step that the report does not have",
		`{"blocks": [` + query("s9", "1") + `,` + query("s9", "2") + `]}`:     "two steps called s9",
	} {
		_, err := ask(recipe, modeltest.Say(reply))
		require.ErrorContains(t, err, refusal)
	}

	blank := protocol.Recipe{Version: protocol.RecipeVersion, Title: "New", Environment: "shop"}
	got, err = ask(blank, modeltest.Say(`{"blocks": [`+query("s1", "SELECT 1")+`]}`))
	require.NoError(t, err)
	require.Len(t, got.Blocks, 1)
}
