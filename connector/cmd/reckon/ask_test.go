package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/terminal"
)

// shopConfig returns a function that runs commands on a small shop, one of whose cells holds an escape sequence.
func shopConfig(t *testing.T, model *modeltest.Server, privacy string) func(args ...string) (string, error) {
	db, agent, path := testdb.SQLite(t), model.Config(), filepath.Join(t.TempDir(), "reckon.toml")
	db.MustExec(`CREATE TABLE orders AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 8)
		SELECT id, 'marker-' || id || char(27) || '[2J' AS note FROM n`)
	text := fmt.Sprintf("[agent]\nprovider = %q\nmodel = %q\nbase_url = %q\napi_key = %q\n[environments.shop]\nconnection = %q\nprivacy = %q\n",
		agent.Provider, agent.Model, agent.BaseURL, agent.APIKey, db.URL, privacy)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return func(args ...string) (string, error) { return runTyping(t, nil, append(args, "--config", path)...) }
}

func TestAskFillsReferencesThatTheModelNeverSaw(t *testing.T) {
	model := modeltest.New(t, modeltest.Anthropic,
		modeltest.Call("query", `{"sql":"SELECT * FROM orders","dataset":"orders"}`), modeltest.Say("{{s1.row_count}}, ending with {{s1.rows[7].note}}."))
	out, err := shopConfig(t, model, "sealed")("ask", "How many?")
	require.NoError(t, err)
	require.Equal(t, `8, ending with marker-8\x1b[2J.`+"\n", out)
	require.Equal(t, []string{"describe_table", "find_tables", "query"}, model.Last().Tools)
	require.Contains(t, model.Last().Results()[0], "No dataset was delivered")
	require.NotContains(t, string(model.Last().Body), "marker")
}

func TestAskFillsInASampleOfAResultThatTheUserHasWhole(t *testing.T) {
	model := modeltest.New(t, modeltest.Anthropic,
		modeltest.Call("query", `{"sql":"SELECT id FROM orders"}`), modeltest.Say("From {{s1.sample[0].id}} to {{s1.rows[7].id}}."))
	out, err := shopConfig(t, model, "summaries")("ask", "Which ids?")
	require.NoError(t, err)
	require.Equal(t, "From 1 to 8.\n", out)
}

func TestAskMayReadRowsDirectly(t *testing.T) {
	model := modeltest.New(t, modeltest.OpenAI,
		modeltest.Call("run_js", `{"code":"1"}`), modeltest.Call("query", `{"sql":"SELECT * FROM orders","rows":true}`), modeltest.Say("Read."))
	out, err := shopConfig(t, model, "rows")("ask", "--json", "Read them")
	require.NoError(t, err)
	var answer terminal.Answer
	require.NoError(t, json.Unmarshal([]byte(out), &answer))
	require.Contains(t, answer.Steps[0].Error, "needs the browser")
	require.Equal(t, 8, strings.Count(model.Last().Results()[1], "marker-"))
}

func TestAskRunsTypedSQLAndTheAuditShowsIt(t *testing.T) {
	run := shopConfig(t, modeltest.New(t, modeltest.OpenAI), "summaries")
	out, err := run("ask", "/sql SELECT max(id) AS last\nFROM orders")
	require.NoError(t, err)
	require.Equal(t, "last\n----\n8\n", out)
	_, err = run("ask", "/sql DROP TABLE orders")
	require.EqualError(t, err, "the query failed")

	out, err = run("audit", "--since", "1h", "--released")
	require.NoError(t, err)
	require.Regexp(t, `(?m)step.end .* outcome=ok rows=1 receipt_bytes=\d+ sql="SELECT max\(id\) AS last\\nFROM orders" administrator=\S+$`, out)
	require.NotRegexp(t, `released|agent.sent`, out, "no question followed, so nothing went")
	out, err = run("audit", "--until", "1h")
	require.NoError(t, err)
	require.Empty(t, out)
}

func TestPairAndRevoke(t *testing.T) {
	run := shopConfig(t, modeltest.New(t, modeltest.OpenAI), "summaries")
	_, err := run("pair", "--env", "shpo")
	require.ErrorContains(t, err, "the config has: shop")
	code, err := run("pair", "--user", "support")
	require.NoError(t, err)
	require.Regexp(t, `^\w{4}-\w{4}-\w{4}\n$`, code)
	out, err := run("users", "revoke", "support", "--json")
	require.NoError(t, err)
	require.JSONEq(t, `{"browsers":0,"codes":1}`, out)
	_, err = run("users", "revoke", "support")
	require.ErrorContains(t, err, "reckon users list")
	_, err = run("users", "revok", "support")
	require.ErrorContains(t, err, `unknown command "revok"`)
}

func TestAnAuditExportThatCannotBeWrittenFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "reckon.toml")
	require.NoError(t, os.WriteFile(path, []byte("[environments.shop]\nconnection = 'sqlite:shop.db'"), 0o600))
	_, err := runTyping(t, nil, "pair", "--config", path)
	require.NoError(t, err)

	gone, out := io.Pipe()
	require.NoError(t, gone.Close())
	root := rootCommand()
	root.SetArgs([]string{"audit", "--json", "--config", path})
	root.SetOut(out)
	require.ErrorIs(t, root.ExecuteContext(t.Context()), io.ErrClosedPipe)
}

func TestMoments(t *testing.T) {
	now := time.Date(2025, 3, 10, 12, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"2025-03-01": "2025-02-28T23:00:00Z", "2025-03-01T09:00:00Z": "2025-03-01T09:00:00Z", "90m": "2025-03-10T09:30:00Z", "7d": "2025-03-03T11:00:00Z",
	} {
		moment, err := parseMoment("--since", text, now)
		require.NoError(t, err)
		require.Equal(t, want, moment.UTC().Format(time.RFC3339))
	}
	_, err := parseMoment("--since", "01/02/2025", now)
	require.ErrorContains(t, err, "write 2025-03-01")
}
