package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const twoEnvironments = "[environments.shop]\nconnection = 'sqlite:shop.db'\n[environments.payroll]\nconnection = 'sqlite:shop.db'\n"

// team is an administrator's terminal.
type team struct {
	*testing.T
	path string
}

func newTeam(t *testing.T) team {
	m := team{t, filepath.Join(t.TempDir(), "reckon.toml")}
	m.configure(twoEnvironments)
	return m
}

func (m team) configure(text string) { require.NoError(m, os.WriteFile(m.path, []byte(text), 0o600)) }

func (m team) try(command string) (stdout, stderr string, _ error) {
	var out, notes strings.Builder
	root := rootCommand()
	root.SetArgs(append(strings.Fields(command), "--config", m.path))
	root.SetIn(strings.NewReader(""))
	root.SetOut(&out)
	root.SetErr(&notes)
	err := root.ExecuteContext(m.Context())
	return out.String(), notes.String(), err
}

func (m team) run(command string) (stdout, stderr string) {
	m.Helper()
	stdout, stderr, err := m.try(command)
	require.NoError(m, err)
	return stdout, stderr
}

func (m team) requireFails(command, want string) {
	m.Helper()
	_, _, err := m.try(command)
	require.ErrorContains(m, err, want)
}

// pair uses a new code, and returns what the administrator was told of it.
func (m team) pair(flags string) (stderr string) {
	code, stderr := m.run("pair " + flags)
	require.NoError(m, (&globals{configPath: m.path}).withStore(m.Context(), func(cfg *config.Config, records *store.Store) error {
		_, err := access.New(records, cfg).Pair(m.Context(), protocol.PairRequest{Code: code})
		return err
	}))
	return stderr
}

func (m team) browsers() (listed []listedBrowser) {
	out, _ := m.run("users list --json")
	require.NoError(m, json.Unmarshal([]byte(out), &listed))
	return listed
}

func TestANarrowerCodeSaysWhatIsStillWiderAndHowToNarrowIt(t *testing.T) {
	m := newTeam(t)
	require.NotContains(t, m.pair("--user User0 --curator"), "more access")
	m.run("pair --user user0 --curator")
	told := m.pair("--user user0 --env shop")
	require.Contains(t, told, "as User0.")
	require.Contains(t, told, "browser "+m.browsers()[0].ID+" (environments all, keys default) and 1 unused code")

	_, command, _ := strings.Cut(told, "run: reckon ")
	m.run(command)
	for _, browser := range m.browsers() {
		require.Equal(t, store.Scope{Environments: []string{"shop"}}, browser.Scope)
	}
	require.NotContains(t, m.pair("--user user0 --env shop"), "more access")
	out, _ := m.run("pair --user user0 --json")
	require.Contains(t, out, `"warnings":["This code gives more access`)

	m.run("users set USER0 --key eu-*")
	require.Equal(t, store.Scope{Environments: []string{"shop"}, Keys: []string{"eu-*"}}, m.browsers()[0].Scope)
	m.requireFails("users set user0 --env shpo", "the config has: payroll, shop")
	m.requireFails("users set user0", "at least one of the flags")
	m.requireFails("users set user1 --env shop", "has no paired browser")
}

func TestAMistakeInTheConfigBlocksNoRevocation(t *testing.T) {
	m := newTeam(t)
	m.pair("--user first")
	m.pair("--user second")
	m.configure("listen = 127.0.0.1\n" + twoEnvironments + "[oops")
	m.requireFails("pair", "not valid TOML")
	out, notes := m.run("users revoke first")
	require.Equal(t, "Revoked first. Browsers: 1. Unused codes: 0.\n", out)
	require.Contains(t, notes, "line 1")
	m.run("users set second --env shop")
	require.Len(t, m.browsers(), 1)
	require.Equal(t, []string{"shop"}, m.browsers()[0].Environments)

	m.configure("data_dir = 'elsewhere'\n[oops")
	m.requireFails("users revoke second", "not valid TOML")
	require.NoDirExists(t, filepath.Join(filepath.Dir(m.path), "elsewhere"))
}

func TestALeaversWorkIsHandedOnOrErased(t *testing.T) {
	m := newTeam(t)
	m.pair("--user first")
	m.pair("--user second")
	m.run("definitions add --env shop --user FIRST Active")
	m.requireFails("users transfer first secnod", `there is no user "secnod"`)
	m.requireFails("users transfer first First", "name a colleague")
	out, _ := m.run("users transfer First second")
	require.Contains(t, out, "Gave the work of first to second. Definitions: 1. Investigations: 0.")
	out, _ = m.run("users erase second --json")
	require.Contains(t, out, `"definitions":1`)
	require.Len(t, m.browsers(), 1)
	out, _ = m.run("users list --people")
	require.Regexp(t, `second +revoked`, out)
	out, _ = m.run("audit --user SECOND")
	require.Contains(t, out, "user.erased")
}

func TestAReleasedStoreWithTwoSpellingsOfAName(t *testing.T) {
	m := newTeam(t)
	dump, err := os.ReadFile("../../../extension/tests/released/c1ef5c9.sqlite.sql")
	require.NoError(t, err)
	folder := filepath.Join(filepath.Dir(m.path), "data")
	require.NoError(t, os.Mkdir(folder, 0o700))
	released := sqlx.MustOpen("sqlite", filepath.Join(folder, store.FileName))
	released.MustExec(string(dump) + `; DELETE FROM browsers; UPDATE reports SET owner = 'User0';
		INSERT INTO browsers VALUES ('a', 'a', 'User0', '{}', '', 1, 1), ('b', 'b', 'user0', '{}', '', 1, 1)`)
	require.NoError(t, released.Close())
	m.requireFails("users list", "run `reckon serve` once")
	require.NoError(t, store.Upgrade(t.Context(), &config.Config{DataDir: folder}))

	_, notes := m.run("users list")
	require.Contains(t, notes, `reckon users transfer "User0" "user0"`)
	m.requireFails("pair --user USER0", "kept as different people")
	m.requireFails("users erase USER0", "kept as different people")
	out, _ := m.run("users revoke user0")
	require.Contains(t, out, "Browsers: 2", "a revocation misses no spelling")
	out, _ = m.run("users transfer User0 user0")
	require.Contains(t, out, "are now one user, user0. Definitions: 0. Investigations: 0. Kept runs: 0. Reports: 1.")
	require.Contains(t, m.pair("--user User0"), "as user0.")
}

func TestARestoreWarnsThatTheRevokedCanSignIn(t *testing.T) {
	m, backup := newTeam(t), filepath.Join(t.TempDir(), "backup")
	require.NoError(t, (&globals{configPath: m.path}).withStore(t.Context(), func(_ *config.Config, records *store.Store) error {
		_, err := records.SignIn(t.Context(), store.SignIn{Account: store.Account{Issuer: "i", Subject: "1"}, Name: "leaver", Groups: []string{"g"}})
		return err
	}))
	m.run("backup " + backup)
	m.configure("data_dir = 'new'\n" + twoEnvironments + "[sso]\nissuer = 'https://login.test'\nclient_id = 'c'\n[[sso.groups]]\nname = 'g'\nenvironments = ['shop']")
	_, notes := m.run("restore " + backup)
	require.Contains(t, notes, "can sign in again")
	require.Regexp(t, `leaver +allowed`, notes)
	require.Empty(t, m.browsers())
}
