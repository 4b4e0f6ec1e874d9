package app

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/extension"
	"reckon/protocol"
)

// raw makes a request as the paired browser would, but for the given headers.
func (f *fixture) raw(method, path, body string, headers ...string) (int, string) {
	request, err := http.NewRequestWithContext(f.Context(), method, f.address+path, strings.NewReader(body))
	require.NoError(f, err)
	request.Header.Set("Authorization", "Bearer "+f.browser.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := f.browser.HTTP.Do(request)
	require.NoError(f, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(f, err)
	return response.StatusCode, string(text)
}

func TestAdmission(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Hosts = []string{"Reckon.test"} })
	for _, c := range []struct {
		path, header, value string
		want                int
	}{
		{"/v1/session", "Origin", "chrome-extension://" + extension.ID, 200},
		{"/v1/session", "Host", "localhost:7411", 200},
		{"/v1/session", "Host", "[::1]:7411", 200},
		{"/v1/session", "Host", "reckon.test", 200},
		{"/v1/session", "Authorization", "", 401},
		{"/v1/session", "Authorization", "Bearer wrong", 401},
		{"/v1/nowhere", "Authorization", "", 401},
		{"/healthz/../v1/session", "Authorization", "", 401},
		{"/open/reports/absent", "Authorization", "", 200},
		{"/open/../v1/session", "Authorization", "", 401},
		{"/open/reports/absent", "Host", "rebound.test", 403},
		{"/v1/session", "Origin", "https://page.test", 403},
		{"/v1/session", "Origin", "null", 403},
		{"/v1/session", "Origin", "chrome-extension://" + strings.Repeat("a", 32), 403},
		{"/v1/session", "Host", "rebound.test", 403},
		{"/v1/session", "Host", "localhost.rebound.test", 403},
		{"/v1/session", protocol.VersionHeader, "99", 409},
		{"/healthz", "Authorization", "", 200},
		{"/readyz", "Host", "192.0.2.1:7411", 200},
		{"/metrics", "Host", "rebound.test", 403},
	} {
		status, body := f.raw(http.MethodGet, c.path, "", c.header, c.value)
		require.Equal(t, c.want, status, "%+v: %s", c, body)
	}
}

func TestMetricsRevealNoData(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("/sql SELECT * FROM orders")
	_, metrics := f.raw(http.MethodGet, "/metrics", "", "Authorization", "")
	require.Contains(t, metrics, `tool="query"`)
	require.NotRegexp(t, "orders|first|shop|"+filepath.Base(f.path), metrics)
}

func TestCodesWorkOnceAndResistGuessing(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	pair := func(code string) error {
		_, err := apitest.Pair(t.Context(), f.browser.HTTP, code, f.address)
		return err
	}
	for range 15 {
		require.NoError(t, pair(f.code(access.Grant{User: "many"})), "right codes are not guesses")
	}
	code := f.code(access.Grant{User: "second"})
	require.NoError(t, pair(" "+strings.ToLower(strings.ReplaceAll(code, "-", " "))+"\n"))
	requireProblem(t, protocol.ProblemUnauthorized, pair(code))
	require.Eventually(t, func() bool { return strings.HasPrefix(pair("AAAA-AAAA-AAAA").Error(), "Too many") }, patience, often)
}

func TestNobodyReachesAnothersInvestigation(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withOther)
	f.untilBrowser(fetchOrders)
	before := f.thread()
	for name, grant := range map[string]access.Grant{
		"another user":                    {User: "second"},
		"the same user with other access": {User: "first", Environments: []string{"other"}},
	} {
		intruder := f.pair(grant)
		body := map[string]any{"driver": f.browser.Driver, "id": "m", "text": "/js 1", "title": "Mine", "outcome": "ok", "source": "orders", "format": "csv"}
		for _, route := range []string{
			"GET ", "PATCH ", "DELETE ", "POST /messages", "POST /resume", "POST /stop", "POST /exports", "POST /steps/s1/rows", "POST /steps/s1/result",
			"GET /shares", "PATCH /shares", "POST /runs", "POST /copies",
		} {
			method, suffix, _ := strings.Cut(route, " ")
			require.ErrorContains(t, intruder.Do(t.Context(), method, f.path+suffix, body, nil), "There is no such investigation", "%s: %s", name, route)
		}
		var history protocol.History
		require.NoError(t, intruder.Do(t.Context(), http.MethodGet, "/v1/investigations?search=go", nil, &history))
		require.Empty(t, history.Investigations, name)
	}
	require.Equal(t, before, f.thread())

	_, err := f.pair(access.Grant{User: "third", Environments: []string{"other"}}).Create(t.Context(), protocol.NewInvestigation{Environment: "shop"})
	requireProblem(t, protocol.ProblemForbidden, err)
}

func TestARevokedBrowserIsRefusedOnItsNextRequest(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	handed := f.untilBrowser(fetchOrders)
	_, err := f.app.Store.RevokeUser(t.Context(), "first")
	require.NoError(t, err)
	_, err = f.browser.Finish(t.Context(), f.path, handed)
	requireProblem(t, protocol.ProblemUnauthorized, err)
}

func TestHistoryPages(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	for range 52 {
		f.investigation()
	}
	var first, second protocol.History
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/investigations", nil, &first))
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/investigations?after="+first.Next, nil, &second))
	require.Len(t, first.Investigations, 50)
	require.Len(t, second.Investigations, 3)
	require.Equal(t, filepath.Base(f.path), second.Investigations[2].ID)
	require.Empty(t, second.Next)
}

func TestHistoryIsNarrowedBeforeItIsPaged(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withOther)
	narrowed := f.pair(access.Grant{User: "first", Environments: []string{"other"}})
	path, err := narrowed.Create(t.Context(), protocol.NewInvestigation{})
	require.NoError(t, err)
	for range 110 {
		f.investigation()
	}
	var history protocol.History
	require.NoError(t, narrowed.Do(t.Context(), http.MethodGet, "/v1/investigations", nil, &history))
	require.Len(t, history.Investigations, 1)
	require.Equal(t, filepath.Base(path), history.Investigations[0].ID)
	require.Empty(t, history.Next)
}

func TestHistoryFindsTheAgentsSQL(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.investigation()
	f.turn("Go", modeltest.Call("query", sql("SELECT max(note) FROM orders")), modeltest.Say("Done."))
	var history protocol.History
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/investigations?search=select+MAX(note)", nil, &history))
	require.Len(t, history.Investigations, 1)
	require.Equal(t, filepath.Base(f.path), history.Investigations[0].ID)
}

func TestHistoryFindsAFigureAsItWasShown(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.investigation()
	f.turn("Go", modeltest.Call("query", sql("SELECT 41000 + 234 AS n")), modeltest.Say("It is {{s1.rows[0].n|number:2}} in all."))
	require.Equal(t, []string{f.path}, f.listed(f.browser, "?search=41,234.00+all"))
	require.Empty(t, f.listed(f.browser, "?search=s1.rows"))
}

func TestAnEditKeepsATitleThatIsStillTrue(t *testing.T) {
	const first = "SELECT count(*) AS n FROM orders WHERE note = 'France'"
	for edit, kept := range map[string]bool{
		first + " AND id > 0":                                      true,
		strings.Replace(first, "France", "Spain", 1):               false,
		"in 2025-04-01..2025-04-30 " + first + " AND :from <= :to": false,
		"-- Mine\n" + first:                                        false,
	} {
		f := newFixture(t, testdb.SQLite(t))
		f.investigation()
		f.turn("Go", modeltest.Call("query", map[string]any{"sql": first, "title": "Orders from France"}), modeltest.Say("{{s1.rows[0].n}}"))
		message := protocol.Message{Driver: f.browser.Driver, ID: "edit", Replaces: "s1", Text: "/sql " + edit}
		_, err := f.browser.Events(t.Context(), f.path+"/messages", message)
		require.NoError(t, err)
		require.Equal(t, kept, f.thread().Steps[1].Title == "Orders from France", edit)
	}
}

func TestBadBodiesAreRefused(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	message := func(text string) string { return `{"driver":{"id":"d","sandbox":"s"},"id":"m","text":` + text + `}` }
	for body, want := range map[string]string{
		message(`"` + strings.Repeat("x", protocol.MaxBodyBytes) + `"`):      "at most 1000000 bytes",
		message(`"` + strings.Repeat("x", protocol.MaxMessageBytes+1) + `"`): "at most 100000 bytes",
		message(strings.Repeat("[", 400_000)):                                "nest at most 100 deep",
		message("\"caf\xe9\""):                                               "not UTF-8",
		message("7"):                                                         "must be text in quotes",
		message(`" "`):                                                       "empty",
		`{"id":"m","text":"hello"}`:                                          "driver.id",
	} {
		status, answer := f.raw(http.MethodPost, f.path+"/messages", body)
		require.Contains(t, []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge}, status)
		require.Contains(t, answer, want)
	}
	require.Empty(t, f.thread().Entries)
}

// overTLS is a fixture whose connector has a certificate, which its browser trusts.
func overTLS(t *testing.T) *fixture {
	// The standard library's test certificate names example.com and 127.0.0.1.
	lender := httptest.NewUnstartedServer(nil)
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}

	f := newFixture(t, testdb.SQLite(t))
	f.stop()
	f.cfg.TLSCert, f.cfg.TLSKey = write("CERTIFICATE", lender.Certificate().Raw), write("PRIVATE KEY", key)
	f.restart()
	f.address = strings.Replace(f.address, "http:", "https:", 1)
	f.browser.HTTP, f.browser.Addresses = lender.Client(), []string{f.address}
	return f
}

func TestATeamsConnectorServesTLSUnderItsCertificatesName(t *testing.T) {
	f := overTLS(t)
	f.turn("/sql orders = SELECT * FROM orders")
	require.Equal(t, []protocol.Outcome{"ok"}, f.outcomes())
	status, _ := f.raw(http.MethodGet, "/v1/session", "", "Host", "example.com")
	require.Equal(t, http.StatusOK, status)
}
