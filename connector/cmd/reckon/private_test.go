package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
)

func TestInitAndHealthNameThePrivateColumns(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE TABLE customers (id integer, "E-mail" text, payout_iban text, dateOfBirth date, has_email integer, country text)`)
	path := filepath.Join(t.TempDir(), "reckon.toml")
	t.Setenv("RECKON_BROWSER", "false") // Health would start the real one each time.
	run := func(args ...string) string {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(append(args, "--config", path))
		// Health fails for want of a running service.
		_ = root.ExecuteContext(t.Context())
		return strings.Join(strings.Fields(out.String()), " ")
	}
	const byDefault = "3 column names are private: E-mail, dateOfBirth, payout_iban; with private_columns = [], only secrets are"
	require.Contains(t, run("init", "--connection", db.URL, "--provider", "none", "--listen", "127.0.0.1:0"), byDefault)
	require.Contains(t, run("health"), byDefault)

	written, err := os.ReadFile(path)
	require.NoError(t, err)
	for line, saying := range map[string]string{
		`private_columns = ["@personal", "country"]`: "4 column names are private",
		`private_columns = ["email"]`: `1 column name is private: others that look personal, ` +
			`which "@personal" would add: dateOfBirth, payout_iban`,
		`private_columns = ["emial"]`: "the private column emial is not there",
		`private_columns = []`:        "0 column names are private",
	} {
		require.NoError(t, os.WriteFile(path, regexp.MustCompile(`# private_columns.*`).ReplaceAll(written, []byte(line)), 0o600))
		require.Contains(t, run("health"), saying)
	}
}

func TestSecretAndPersonalColumnsArePrivateUntilTheConfigurationSaysOtherwise(t *testing.T) {
	cell := regexp.MustCompile(`cell-\w+`)
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE users (plan text, email text, has_email text, password_hash text, api_key text);
			INSERT INTO users VALUES ('cell-plan', 'cell-email', 'cell-has', 'cell-hash', 'cell-key');
			CREATE TABLE address (city text, api_key text);
			INSERT INTO address VALUES ('cell-city', 'cell-other')`)
		for line, more := range map[string][]string{
			"":                                 nil,
			"private_columns = []":             {"cell-email"},
			"private_columns = ['diagnosis']":  {"cell-email"},
			"open_columns = ['users.api_key']": {"cell-key"},
		} {
			model := modeltest.New(t, modeltest.OpenAI, modeltest.Call("query", `{"sql":"SELECT * FROM users"}`),
				modeltest.Call("query", `{"sql":"SELECT address.city, api_key AS k FROM address"}`), modeltest.Say("{{s1.rows[0].password_hash}}"))
			agent, path := model.Config(), filepath.Join(t.TempDir(), "reckon.toml")
			text := fmt.Sprintf("[agent]\nprovider = %q\nmodel = %q\nbase_url = %q\napi_key = %q\n[environments.shop]\nconnection = %q\n%s",
				agent.Provider, agent.Model, agent.BaseURL, agent.APIKey, db.URL, line)
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			run := func(args ...string) string {
				out, err := runTyping(t, nil, append(args, "--config", path)...)
				require.NoError(t, err)
				return out
			}
			require.Contains(t, run("ask", "Who is there?"), "cell-hash", "the user sees every cell")
			backup := filepath.Join(t.TempDir(), "backup.db")
			run("backup", backup)
			stored, err := os.ReadFile(backup)
			require.NoError(t, err)
			for place, text := range map[string]string{
				"receipts": strings.Join(model.Last().Results(), ""), "model": string(model.Last().Body),
				"audit": run("audit", "--json"), "backup": string(stored),
			} {
				for _, want := range append([]string{"cell-plan", "cell-has", "cell-city"}, more...) {
					require.Contains(t, cell.FindAllString(text, -1), want, "%s, with %q", place, line)
				}
				for _, private := range []string{"cell-email", "cell-hash", "cell-key", "cell-other"} {
					require.Equal(t, slices.Contains(more, private), strings.Contains(text, private), "%s in %s, with %q", private, place, line)
				}
			}
		}
	})
}

func TestAskCanBeSealed(t *testing.T) {
	model := modeltest.New(t, modeltest.OpenAI, modeltest.Call("query", `{"sql":"SELECT * FROM orders"}`), modeltest.Say("{{s1.rows}}"))
	out, err := shopConfig(t, model, "rows")("ask", "--sealed", "Which orders?")
	require.NoError(t, err)
	require.Contains(t, out, "marker-")
	require.NotContains(t, string(model.Last().Body), "marker-")
}
