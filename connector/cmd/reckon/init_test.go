package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// runTyping runs a command with the given lines as its input.
func runTyping(t *testing.T, lines []string, args ...string) (string, error) {
	var out strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(strings.Join(lines, "\r\n")))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestInitGoesFromPromptsToAWorkingCode(t *testing.T) {
	db, model := testdb.Postgres(t), modeltest.New(t, modeltest.OpenAI, modeltest.Say("OK"), modeltest.Say("OK"))
	reader, path := db.Reader(t), filepath.Join(t.TempDir(), "new", "reckon.toml")

	out, err := runTyping(t, []string{reader, "OpenAI", model.Config().BaseURL, modeltest.Model, modeltest.Key}, "init", "--config", path, "--json")

	require.NoError(t, err)
	require.Len(t, model.Requests(), 2, "a short message, and a long one")
	var result initResult
	require.NoError(t, json.Unmarshal([]byte(out), &result))
	require.Contains(t, result.AccountSQL, "GRANT SELECT")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, secret := range []string{reader, modeltest.Key} {
		require.NotContains(t, out+string(text), secret)
	}
	require.NoError(t, (&globals{configPath: path}).withStore(t.Context(), func(cfg *config.Config, records *store.Store) error {
		require.Equal(t, reader, cfg.Environments["prod"].Connection)
		info, err := os.Stat(cfg.EnvFile)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode())
		_, err = access.New(records, cfg).Pair(t.Context(), protocol.PairRequest{Code: result.Code})
		return err
	}))
}

func TestInitAsksForWhatChangesFigures(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	db := testdb.SQLite(t).URL
	for _, test := range []struct {
		lines, flags []string
		want         string
	}{
		{[]string{db, "none", "Europe/London", "gbp", "Sealed"}, nil, "Europe/London GBP sealed"},
		{[]string{db, "none", "EUR"}, []string{"--timezone", "Europe/Paris", "--privacy", "rows"}, "Europe/Paris EUR rows"},
		{[]string{db, "none"}, nil, "UTC  summaries"},
		{[]string{"unread"}, []string{"--connection", db, "--currency", "USD"}, "UTC USD summaries"},
		{[]string{db, "none", "London"}, nil, "a time zone is an IANA name, such as Europe/London or America/New_York"},
		{[]string{db, "none", "", "$"}, nil, "a currency is a code of three letters, or none"},
		{[]string{db, "none", "", "", "seald"}, nil, "privacy is summaries, sealed or rows"},
	} {
		path := filepath.Join(t.TempDir(), "reckon.toml")
		if _, err := runTyping(t, test.lines, append([]string{"init", "--config", path}, test.flags...)...); err != nil {
			require.EqualError(t, err, test.want)
			require.NoFileExists(t, path)
			continue
		}
		cfg, err := config.Load(path)
		require.NoError(t, err)
		env := cfg.Environments["prod"]
		require.Equal(t, test.want, fmt.Sprintf("%s %s %s", env.Timezone, env.Currency, env.Privacy))
	}
}

func TestInitKeepsAHeaderWithTheSecrets(t *testing.T) {
	model := modeltest.New(t, modeltest.Responses, modeltest.Say("OK"), modeltest.Say("OK"))
	path := filepath.Join(t.TempDir(), "reckon.toml")
	flags := []string{"init", "--config", path, "--connection", testdb.SQLite(t).URL, "--provider", "openai", "--api", "responses",
		"--base-url", model.Config().BaseURL + "?api-version=preview", "--model", modeltest.Model, "--header"}

	_, err := runTyping(t, nil, append(flags, "api-key="+modeltest.Key)...)
	require.ErrorContains(t, err, "a name, a colon and a value")
	require.NotContains(t, err.Error(), modeltest.Key)

	out, err := runTyping(t, nil, append(flags, "api-key: "+modeltest.Key)...)
	require.NoError(t, err)
	require.Equal(t, "api-version=preview", model.Last().Query)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), "api-key = '${RECKON_HEADER_1}'")
	require.NotContains(t, out+string(text), modeltest.Key)
}

func TestInitWaitsForALocalModelToLoadAndWarnsOfItsWindow(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.OpenAI, modeltest.Fail(503, "Loading model"))
	load := sync.OnceFunc(func() { time.Sleep(9 * time.Second) }) // longer than health allows
	model.Handle(func(request modeltest.Request) modeltest.Reply {
		load()
		return modeltest.Ollama(4096, "OK")(request)
	})
	path := filepath.Join(t.TempDir(), "reckon.toml")

	out, err := runTyping(t, nil, "init", "--config", path, "--connection", testdb.SQLite(t).URL,
		"--provider", "openai", "--base-url", model.Config().BaseURL, "--model", modeltest.Model, "--api-key", modeltest.Key)

	require.NoError(t, err)
	require.Regexp(t, `ok +model.reply.*\nwarn +model.window +.*only 4,096 tokens`, out)
	require.FileExists(t, path)
}

func TestInitLosesNothing(t *testing.T) {
	dir, db := t.TempDir(), testdb.SQLite(t)
	path := filepath.Join(dir, "reckon.toml")
	initWith := func(args ...string) error {
		_, err := runTyping(t, nil, append([]string{"init", "--config", path, "--connection"}, args...)...)
		return err
	}
	require.ErrorContains(t, initWith(db.URL+".gone"), "nothing was written")
	require.ErrorContains(t, initWith(db.URL, "--listen", ":7411"), "needs TLS")
	require.NoFileExists(t, path)

	require.NoError(t, os.WriteFile(path, []byte("# mine"), 0o600))
	require.ErrorContains(t, initWith(db.URL), "already exists")
	require.NoError(t, initWith(db.URL, "--force"))
	copies, err := filepath.Glob(path + ".*.bak")
	require.NoError(t, err)
	require.Len(t, copies, 1)
	kept, err := os.ReadFile(copies[0])
	require.NoError(t, err)
	require.Equal(t, "# mine", string(kept))
}

func TestHealthFailsWithAReport(t *testing.T) {
	t.Setenv("RECKON_BROWSER", "false")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	path := filepath.Join(t.TempDir(), "reckon.toml")

	out, err := runTyping(t, nil, "health", "--config", path, "--json")
	require.ErrorIs(t, err, errSilent)
	require.Contains(t, out, `"code":"config.file","status":"fail"`)

	_, err = runTyping(t, nil, "init", "--config", path, "--connection", testdb.SQLite(t).URL, "--listen", listener.Addr().String())
	require.NoError(t, err)
	out, err = runTyping(t, nil, "health", "--config", path)
	require.ErrorIs(t, err, errSilent)
	require.Contains(t, out, "FAIL  service.running")
	require.Regexp(t, "browser.headless +Chromium does not start", out, "it is tried with no service too")
}
