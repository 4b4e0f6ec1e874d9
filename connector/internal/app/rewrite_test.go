package app

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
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

func TestNoLiteralOfARecipeReachesTheModel(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) {
		shop.Privacy, shop.PrivateColumns = protocol.PrivacySealed, config.PrivateColumns{"born"}
	}))
	step := func(id string, tool protocol.Tool, title string, args protocol.Args) protocol.Block {
		return protocol.Block{Step: &protocol.RecipeStep{ID: id, Tool: tool, Title: title, Args: args}}
	}
	where := []protocol.Filter{{Column: "c", Op: "in", Value: []byte(`[770001,"1984-03-02"]`)}}
	recipe := protocol.Recipe{Version: protocol.RecipeVersion, Title: "Orders of Marker O'Hara", Environment: "shop", Blocks: []protocol.Block{
		step("s1", protocol.ToolQuery, "Customer 770002", protocol.Args{SQL: "SELECT sum(note = 'markerco') AS markerco -- marker's\n" +
			"FROM orders WHERE note = 'Marker O''Hara' AND id = 770002 AND day >= '2025-03-01' GROUP BY 2 LIMIT 25"}),
		step("s2", protocol.ToolQuery, "Born", protocol.Args{SQL: "SELECT id FROM people WHERE born = '1984-03-03'"}),
		step("s3", protocol.ToolRunJS, "Sum", protocol.Args{Code: "rows.filter(r => /marker'/.test(r.a) && r.n / 770003 > 1 && " +
			"r.b !== `marker ${r.c}`) // marker"}),
		step("s4", protocol.ToolMeasure, "Measure", protocol.Args{Metrics: []string{"m"}, Where: where}),
		{Text: "For markerco: {{s1.rows[0].markerco}}"},
	}}
	ask := func(request, reply string) (got protocol.Recipe, sent string, _ error) {
		f.model.Script(modeltest.Say(reply))
		err := f.browser.Do(t.Context(), http.MethodPost, "/v1/reports/rewrites", protocol.NewRewrite{Recipe: recipe, Request: request}, &got)
		require.NotRegexp(t, `(?i)marker|Hara|77000|1984`, string(f.model.Last().Body))
		questions := f.audit(store.AuditQuestion)
		lines := strings.Split(strings.TrimSpace(questions[len(questions)-1].Text), "\n")
		return got, lines[len(lines)-1], err
	}

	_, sent, _ := ask("", "No.")
	require.Contains(t, sent, "day >= '2025-03-01'", "the model must read a date in order to move it")
	_, sent, _ = ask("change nothing", "No.")
	require.NotContains(t, sent, "2025")
	require.Contains(t, sent, "GROUP BY 2 LIMIT 25")
	got, _, err := ask("change nothing", sent)
	require.NoError(t, err)
	require.Equal(t, recipe.Title, got.Title)
	require.Equal(t, recipe.Blocks, got.Blocks)
}
