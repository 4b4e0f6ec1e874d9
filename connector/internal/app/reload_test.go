package app

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/control"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// installed is a fixture whose configuration is in files, as IT has it.
type installed struct {
	*fixture
	dir, text string
	reader    *url.URL
}

func install(t *testing.T, top ...string) *installed {
	db := testdb.Postgres(t)
	db.MustExec(`CREATE TABLE orders (note text); INSERT INTO orders VALUES ('marker')`)
	s := &installed{fixture: &fixture{T: t, db: db, model: modeltest.New(t, modeltest.Anthropic)}, dir: t.TempDir()}
	s.model.Handle(func(modeltest.Request) modeltest.Reply { return modeltest.Say("OK") })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s.reader, err = url.Parse(db.Reader(t))
	require.NoError(t, err)
	agent := s.model.Config()
	s.text = fmt.Sprintf(`listen = %q
env_file = "reckon.env"
%s
[agent]
provider = %q
model = %q
base_url = %q
api_key = %q
[environments.shop]
connection = "${SHOP}"
notes_file = "notes.md"
privacy = "rows"
`, listener.Addr(), strings.Join(top, "\n"), agent.Provider, agent.Model, agent.BaseURL, agent.APIKey)
	s.write("reckon.toml", s.text)
	s.write("reckon.env", "SHOP="+s.reader.String())
	s.write("notes.md", "Totals are in pence.")
	s.renew("first.test")

	s.cfg = s.files()
	s.app, err = Open(t.Context(), s.cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	served := make(chan error)
	go func() { served <- s.app.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		require.NoError(t, <-served)
		require.NoError(t, s.app.Close())
	})
	health.AwaitService(t.Context(), s.cfg)
	if s.address = "http://" + s.cfg.Listen; s.cfg.TLSCert == "" {
		s.browser = s.pair(access.Grant{User: "first"})
		s.path = s.investigation()
	}
	return s
}

func (s *installed) write(name, text string) {
	assert.NoError(s, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s *installed) edit(from, to string) {
	assert.Contains(s, s.text, from)
	s.write("reckon.toml", strings.Replace(s.text, from, to, 1))
}

func (s *installed) renew(name string) {
	certificate, key := selfSigned(s.T, name)
	s.write("tls.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

func selfSigned(t *testing.T, name string) (certificate, key []byte) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().AddDate(1, 0, 0)}
	certificate, err = x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err = x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return certificate, key
}

func (s *installed) files() *config.Config {
	cfg, err := config.Load(filepath.Join(s.dir, "reckon.toml"))
	require.NoError(s, err)
	return cfg
}

func (s *installed) reload() error {
	connector, err := control.Find(s.cfg)
	if err != nil {
		return err
	}
	return connector.Reload(s.Context(), "it")
}

// complaints are what `reckon health` would print, by code, of all but the browser.
func (s *installed) complaints() map[string]string {
	s.Setenv("RECKON_BROWSER", "false") // The real one would take seconds each time.
	found := map[string]string{}
	for _, c := range health.Run(s.Context(), health.Subject{Config: s.files()}).Checks {
		if c.Remedy != "" && c.Code != "browser.headless" {
			found[c.Code] = fmt.Sprintf("%s: %s / %s", c.Status, c.Detail, c.Remedy)
		}
	}
	return found
}

func withPassword(address *url.URL, password string) string {
	changed := *address
	changed.User = url.UserPassword(address.User.Username(), password)
	return changed.String()
}

func (s *installed) rotate() {
	s.db.MustExec("ALTER ROLE " + s.reader.User.Username() + " PASSWORD 'rotated'")
	s.write("reckon.env", "SHOP="+withPassword(s.reader, "rotated"))
}

// whileThinking runs a turn whose first reply, a query, comes after meanwhile.
func (s *installed) whileThinking(meanwhile func()) {
	var once sync.Once
	s.model.Handle(func(modeltest.Request) (reply modeltest.Reply) {
		reply = modeltest.Say("Done.")
		once.Do(func() {
			meanwhile()
			reply = modeltest.Call("query", sql("SELECT note FROM orders"))
		})
		return reply
	})
	require.Equal(s, protocol.StatusIdle, s.turn("What is there?"))
}

func TestHealthReportsWhatTheServiceCanDoAfterARotation(t *testing.T) {
	s := install(t)
	require.Empty(t, s.complaints())
	s.rotate()
	found := s.complaints()
	require.Regexp(t, "^fail: .*rejected the login.* / The files have a setting that works.*reckon reload", found["database.login"])
	require.Regexp(t, "^warn: .*reckon.env / .*reckon reload", found["service.config"])
	require.NoError(t, s.reload())
	require.Empty(t, s.complaints())

	s.write("reckon.env", "SHOP="+withPassword(s.reader, "mistyped"))
	require.Regexp(t, "^fail: with the changed files, .*rejected the login", s.complaints()["database.login"])
}

func TestChangedNotesAreNoticedAndReloaded(t *testing.T) {
	s := install(t)
	s.write("notes.md", "Totals are in pounds.")
	require.Contains(t, s.complaints()["service.config"], "notes.md")
	require.NoError(t, s.reload())
	require.Empty(t, s.complaints())
	s.turn("Which unit?")
	require.Contains(t, string(s.model.Last().Body), "in pounds")
	reloaded := s.audit(store.AuditReloaded)[0]
	require.Equal(t, []string{"it", "notes.md"}, []string{reloaded.Administrator, filepath.Base(reloaded.Subject)})
}

func TestATurnUnderWayTakesTheNewPassword(t *testing.T) {
	s := install(t)
	s.whileThinking(func() {
		s.rotate()
		assert.NoError(t, s.reload())
	})
	require.Equal(t, []protocol.Outcome{protocol.OutcomeOK}, s.outcomes())
	require.Contains(t, s.model.Last().Results()[0], "marker")
	require.Equal(t, "Done.", s.lastEntry().Text)
}

func TestATurnUnderWaySendsNoMoreOnceItsPrivacyIsTightened(t *testing.T) {
	s := install(t)
	s.whileThinking(func() {
		s.edit(`"rows"`, `"sealed"`)
		assert.NoError(t, s.reload())
	})
	require.Contains(t, s.lastEntry().Text, "now sealed")
	require.Len(t, s.model.Requests(), 1)
	require.NotContains(t, s.outcomes(), protocol.OutcomeOK)
}

func TestAWrongConfigurationLeavesTheOldInUse(t *testing.T) {
	s := install(t)
	for why, edit := range map[string][2]string{
		"not valid TOML":           {"[agent]", "[agent"},
		"names no file":            {"notes.md", "gone.md"},
		"rejected the login":       {"${SHOP}", withPassword(s.reader, "hunter2")},
		"did not accept the key":   {modeltest.Key, "hunter2"},
		"listen needs a restart":   {s.cfg.Listen, "localhost:7"},
		"data_dir needs a restart": {"[agent]", "data_dir = 'other'\n[agent]"},
		"store needs a restart":    {"[agent]", fmt.Sprintf("store = %q\n[agent]", s.db.URL)},
		"off needs a restart":      {"[agent]", "tls_cert = 'tls.pem'\ntls_key = 'tls.pem'\n[agent]"},
	} {
		s.edit(edit[0], edit[1])
		err := s.reload()
		require.ErrorContains(t, err, why)
		require.NotContains(t, err.Error(), "hunter2")
		require.Same(t, s.app, s.app.Current())
	}
	s.turn("/sql SELECT 1")
	require.Equal(t, []protocol.Outcome{protocol.OutcomeOK}, s.outcomes())
}

func TestADatabaseThatIsAlreadyDownHoldsUpNoReload(t *testing.T) {
	s := install(t)
	s.rotate()
	s.write("reckon.env", "SHOP="+withPassword(s.reader, "mistyped"))
	require.NoError(t, s.reload())
}

func TestARenewedCertificateIsServedAfterAReload(t *testing.T) {
	s := install(t, "tls_cert = 'tls.pem'", "tls_key = 'tls.pem'")
	served := func() []string {
		conn, err := tls.Dial("tcp", s.cfg.Listen, &tls.Config{InsecureSkipVerify: true})
		require.NoError(t, err)
		defer conn.Close()
		return conn.ConnectionState().PeerCertificates[0].DNSNames
	}
	s.write("tls.pem", "half written")
	require.ErrorContains(t, s.reload(), "PEM certificate")
	require.Equal(t, []string{"first.test"}, served())
	s.renew("second.test")
	require.NoError(t, s.reload())
	require.Equal(t, []string{"second.test"}, served())
}

func TestTheStoresPasswordCanBeRotated(t *testing.T) {
	records := testdb.Postgres(t)
	account, err := url.Parse(records.Reader(t))
	require.NoError(t, err)
	role := account.User.Username()
	records.MustExec("GRANT ALL ON SCHEMA public TO " + role)
	s := install(t, fmt.Sprintf("store = %q", account))

	s.edit(account.String(), withPassword(account, "rotated"))
	require.ErrorContains(t, s.reload(), "new login does not work")
	records.MustExec("ALTER ROLE " + role + " PASSWORD 'rotated'")
	require.NoError(t, s.reload())
	records.MustExec("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = $1", role)
	require.Eventually(t, func() bool { return s.browser.Do(t.Context(), http.MethodGet, s.path, nil, nil) == nil }, patience, often)
}

func TestOnlyAReaderOfDataDirCanReload(t *testing.T) {
	s := install(t)
	connector, err := control.Find(s.cfg)
	require.NoError(t, err)
	connector.Secret = "guessed"
	require.ErrorContains(t, connector.Reload(t.Context(), "stranger"), "not this connector's")
	require.Same(t, s.app, s.app.Current())
	ways, _ := filepath.Glob(filepath.Join(s.cfg.DataDir, "control-*"))
	info, err := os.Stat(ways[0])
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}
