package app

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/readers"
	"reckon/connector/internal/store"
	"reckon/extension"
	"reckon/protocol"
)

// extension/tests/readers.spec.ts has the provider, the form in a real browser, and the figures against psql.

func noRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

type webPage struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    string
}

// says is the page without its markup's escapes.
func (p webPage) says() string { return html.UnescapeString(p.body) }

// browse is a browser's request, which posts a form if there is one.
func (f *fixture) browse(cookie, path string, form url.Values, headers ...string) webPage {
	f.Helper()
	page, err := f.browseUntil(f.Context(), cookie, path, form, headers...)
	require.NoError(f, err)
	return page
}

func (f *fixture) browseUntil(ctx context.Context, cookie, path string, form url.Values, headers ...string) (webPage, error) {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, _ := http.NewRequestWithContext(ctx, method, f.address+path, strings.NewReader(form.Encode()))
	headers = append(headers, "Content-Type", "application/x-www-form-urlencoded", "Cookie", "reckon_reader="+cookie)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Client{CheckRedirect: noRedirects, Transport: f.browser.HTTP.Transport}).Do(request)
	if err != nil {
		return webPage{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	_, body, _ := strings.Cut(string(text), "</head>")
	return webPage{response.StatusCode, response.Header, response.Cookies(), body}, err
}

func (f *fixture) cookie(grant access.Grant) string {
	f.Helper()
	page := f.browse("", "/r/sign-in", url.Values{"code": {f.code(grant)}})
	require.Len(f, page.cookies, 1, page.body)
	return page.cookies[0].Value
}

// published shares a report of a new owner's, and returns its page's path.
func (f *fixture) published(environment, title, rest string) string {
	f.Helper()
	owner, made := f.pair(access.Grant{User: "owner", Keys: []string{"*"}}), protocol.Report{}
	recipe := json.RawMessage(fmt.Sprintf(`{"reckon_report":5,"title":%q,"environment":%q,%s}`, title, environment, rest))
	require.NoError(f, owner.Do(f.Context(), http.MethodPost, "/v1/reports", recipe, &made))
	require.NoError(f, owner.Do(f.Context(), http.MethodPatch, "/v1/reports/"+made.Summary.ID, protocol.ReportChange{Shared: new(true)}, nil))
	return "/r/" + made.Summary.ID
}

func shownQuery(sql string) string {
	return fmt.Sprintf(`"blocks":[{"step":{"id":"s1","tool":"query","title":"Rows","args":{"sql":%q},"show":true}}]`, sql)
}

func (f *fixture) requirePage(status int, words string, page webPage) webPage {
	f.Helper()
	require.Equal(f, status, page.status, page.body)
	require.Contains(f, page.says(), words)
	require.Equal(f, "no-store", page.header.Get("Cache-Control"))
	require.Contains(f, page.header.Get("Content-Security-Policy"), "default-src 'none'; img-src data:;")
	require.NotContains(f, page.body, "<script")
	return page
}

func withoutChromium(cfg *config.Config) {
	cfg.Browser.Path = filepath.Join(cfg.DataDir, "no-chromium")
}

var director = access.Grant{User: "director", Reader: true}

func TestAReaderComesInWithACodeAndLeaves(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withoutChromium)
	const asked = "/r/abc?period=last_month&region=North"
	f.requirePage(401, `name="next" value="`+asked+`"`, f.browse("", asked, nil))
	require.Empty(t, f.audit(store.AuditRefused), "to arrive signed out is no refusal")
	f.requirePage(401, "That code is wrong", f.browse("", "/r/sign-in", url.Values{"code": {"AAAA-AAAA-AAAA"}}))

	// Neither the panel nor another site's form spends the code.
	code := f.code(director)
	status, text := f.raw(http.MethodPost, "/v1/pair", `{"code":"`+code+`"}`, "Origin", "chrome-extension://"+extension.ID)
	require.Equal(t, 403, status)
	require.Contains(t, text, "Open "+f.address+"/r in any browser")
	form := url.Values{"code": {strings.ToLower(code)}, "next": {asked}}
	f.requirePage(403, "another site", f.browse("", "/r/sign-in", form, "Sec-Fetch-Site", "same-site"))
	f.requirePage(403, "another site", f.browse("", "/r/sign-in", form, "Origin", "https://elsewhere.test"))

	entered := f.browse("", "/r/sign-in", form, "Origin", f.address)
	require.Equal(t, asked, entered.header.Get("Location"))
	require.Regexp(t, `^reckon_reader=\w+; Path=/r; Max-Age=\d+; HttpOnly; SameSite=Lax$`, entered.header.Get("Set-Cookie"))
	cookie := entered.cookies[0].Value
	f.requirePage(200, "No report has been shared", f.browse(cookie, "/r", nil, "Sec-Fetch-Site", "cross-site"))
	f.requirePage(404, "no page at this address", f.browse(cookie, "/r/No-Such", nil))

	for _, next := range []string{"https://other.test/r", "//other.test", `/\other.test`, "/r/../v1/session", "/r//other.test", "/r?\n"} {
		require.Equal(t, "/r", f.browse("", "/r/sign-in", url.Values{"code": {f.code(director)}, "next": {next}}).header.Get("Location"), next)
	}

	f.requirePage(403, "another site", f.browse(cookie, "/r/sign-out", url.Values{}, "Sec-Fetch-Site", "cross-site"))
	require.Equal(t, -1, f.browse(cookie, "/r/sign-out", url.Values{}).cookies[0].MaxAge)
	f.requirePage(401, "has ended", f.browse(cookie, "/r", nil))

	cookie = f.cookie(director)
	_, err := f.app.Store.RevokeUser(t.Context(), director.User)
	require.NoError(t, err)
	f.requirePage(401, "has ended", f.browse(cookie, "/r", nil))
}

func TestBehindAProxyTheCookieIsSecure(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.PublicURL = "https://reckon.test" })
	entered := f.browse("", "/r/sign-in", url.Values{"code": {f.code(director)}}, "Origin", "https://reckon.test")
	require.True(t, entered.cookies[0].Secure)
	f.requirePage(403, "does not answer to that host", f.browse(entered.cookies[0].Value, "/r", nil, "Host", "elsewhere.test"))
}

func TestAReaderComesInOverTLS(t *testing.T) {
	f := overTLS(t)
	form := url.Values{"code": {f.code(director)}, "next": {"/r?from=mail"}}
	f.requirePage(403, "another site", f.browse("", "/r/sign-in", form, "Origin", "https://elsewhere.test"))
	entered := f.browse("", "/r/sign-in", form, "Origin", f.address, "Sec-Fetch-Site", "same-origin")
	require.Equal(t, "/r?from=mail", entered.header.Get("Location"))
	require.Regexp(t, `^reckon_reader=\w+; Path=/r; Max-Age=\d+; HttpOnly; Secure; SameSite=Lax$`, entered.header.Get("Set-Cookie"))
	cookie := entered.cookies[0].Value
	f.requirePage(200, "No report has been shared", f.browse(cookie, "/r", nil))
	require.True(t, f.browse(cookie, "/r/sign-out", url.Values{}, "Origin", f.address).cookies[0].Secure)
	f.requirePage(401, "has ended", f.browse(cookie, "/r", nil))
}

func TestADropDownHasNoOtherTenantsValues(t *testing.T) {
	ts := testdb.NewTenants(t, "postgres")
	ts.Run(`CREATE TABLE {acme}.sites AS SELECT 'Leeds' AS name; CREATE TABLE {globex}.sites AS SELECT 'secret site' AS name;
		GRANT SELECT ON {acme}.sites, {globex}.sites TO {account}`)
	globex := strings.Replace(ts.Acme, ts.Fill("{acme}"), ts.Fill("{globex}"), 1)
	ts.MustExec(`INSERT INTO tenants (slug, url) VALUES ('globex', '` + globex + `')`)
	f := newFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) {
		shop.Connection, shop.Resolver, shop.ResolveKey = ts.Connection, ts.Resolver, "globex"
	}))
	withChoices := func(sql string) string {
		const site = `"key":"globex","parameters":[{"name":"site","type":"text","optional":true,"choices":{"sql":%q}}],`
		bySite := shownQuery("SELECT name FROM sites WHERE name = coalesce(:site, name)")
		return f.published("shop", "Sites", fmt.Sprintf(site, ts.Fill(sql))+bySite)
	}
	sites := withChoices("SELECT name FROM sites")
	theirs := f.cookie(access.Grant{User: "theirs", Reader: true, Keys: []string{"globex"}})
	f.requirePage(200, `<option value="secret site">`, f.browse(theirs, sites, nil))

	cookie := f.cookie(access.Grant{User: "director", Reader: true, Keys: []string{"acme"}})
	open := func(status int, words, path string) {
		t.Helper()
		require.NotRegexp(t, "secret|globex", f.requirePage(status, words, f.browse(cookie, path, nil)).body)
	}
	open(200, `<option value="Leeds">`, sites)
	open(400, `<option value="Leeds">`, sites+"?site=York")
	require.NotContains(t, f.requirePage(403, "may not read that tenant", f.browse(cookie, sites+"?key=globex&site=York", nil)).body, "secret")
	open(503, "could not be read", withChoices("SELECT name FROM {globex}.sites"))
	open(503, "could not be read", withChoices("SELECT slug FROM tenants"))
}

func TestWhatCannotBeOpenedSaysWhy(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withoutChromium, withOther, withShop(func(shop *config.Environment) { shop.Export = false }))
	locked := f.published("shop", "Locked", shownQuery("SELECT 1"))
	open := f.published("other", "Sales <b>in</b> {{period}}", `"period":{"from":"2025-03-01","to":"2025-03-31"},`+shownQuery("SELECT :from"))
	cookie := f.cookie(director)

	list := f.requirePage(200, "Sales <b>in</b> March 2025", f.browse(cookie, "/r", nil))
	require.NotContains(t, list.body, "Locked")
	require.NotContains(t, list.body, "<b>in")
	f.requirePage(403, "Exports are turned off for shop", f.browse(cookie, locked, nil))
	f.requirePage(503, "browser.path", f.browse(cookie, open, nil))
	f.requirePage(404, "no such report", f.browse(cookie, "/r/nosuch", nil))
	outsider := f.cookie(access.Grant{User: "other", Reader: true, Environments: []string{"shop"}})
	f.requirePage(404, "no such report", f.browse(outsider, open, nil))
	require.Equal(t, open+"?period=today", f.browse(cookie, open+"?period=today&from=2025-03-01&to=2025-03-31", nil).header.Get("Location"))
}

func TestAReadersPagesInTheConnectorsBrowser(t *testing.T) {
	acme, birch := testdb.Postgres(t), testdb.Postgres(t)
	acme.MustExec(`CREATE TABLE sites AS SELECT '<img src=//acme.test>' AS name`)
	birch.MustExec(`CREATE TABLE sites AS SELECT 'of-birch' AS name`)
	resolver := filepath.Join(t.TempDir(), "resolve.js")
	require.NoError(t, os.WriteFile(resolver, fmt.Appendf(nil, `return resolveKey === "acme" ? %q : %q`, acme.URL, birch.URL), 0o600))
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
		tenants := cfg.Environments["shop"]
		tenants.Name, tenants.Resolver, tenants.ResolveKey = "tenants", resolver, "birch"
		cfg.Environments["tenants"], cfg.Limits.RunJS, cfg.Browser.MaxRuns = tenants, 10*patience, 2
	})
	cookie := f.cookie(access.Grant{User: "director", Reader: true, Keys: []string{"acme"}})
	open := func(status int, words, path string) webPage {
		t.Helper()
		return f.requirePage(status, words, f.browse(cookie, path, nil))
	}

	// The report was saved for another tenant.
	sites := f.published("tenants", "Sites of {{key}}", `"key":"birch",`+shownQuery("SELECT name FROM sites"))
	own := open(200, "<img src=//acme.test>", sites)
	require.NotContains(t, own.body, "<img src=//")
	require.NotContains(t, own.body+open(200, "Sites of", "/r").body, "birch")
	require.NotContains(t, open(403, "You may not read that tenant", sites+"?key=birch").body, "of-birch")
	require.Equal(t, "birch", f.audit(store.AuditRefused)[0].Key)
	started, exported := f.audit(store.AuditStepStart)[0], f.audit(store.AuditExport)[0]
	require.Equal(t, []string{"director", "acme", "127.0.0.1"}, []string{started.User, started.Key, started.Address})
	require.Equal(t, []string{"director", "page", "Sites of acme"}, []string{exported.User, exported.Format, exported.Subject})
	both := f.cookie(access.Grant{User: "group", Reader: true, Keys: []string{"acme", "cedar"}})
	f.requirePage(400, `<option value="cedar">`, f.browse(both, sites, nil))
	f.requirePage(200, `<option value="acme" selected>`, f.browse(both, sites+"?key=acme", nil))

	// Nothing quotes SQL: no error and no check, even in a run that was kept.
	const quotesSQL = `hidden_words|Doubtful: `
	broken := f.published("shop", "Broken", shownQuery("SELECT hidden_words FROM orders"))
	require.NotContains(t, open(500, "This run failed", broken).body, "hidden_words")
	doubted := f.published("shop", "Doubted", shownQuery("SELECT id / 2 AS half FROM orders"))
	open(200, "Doubtful: A check found a likely mistake", doubted)
	for path, words := range map[string]string{broken: "failed", doubted: "Doubtful"} {
		who := access.Operator("owner")
		result, err := f.app.Headless.RunReport(t.Context(), who, func(ctx context.Context) (protocol.ReportRun, error) {
			return f.app.Reports.Run(ctx, who, strings.TrimPrefix(path, "/r/"), protocol.NewRun{})
		}, nil)
		require.NoError(t, err)
		kept, err := result.Keep(t.Context())
		require.NoError(t, err)
		result.Close()
		whole, err := f.app.Kept.Open(t.Context(), who, kept)
		require.NoError(t, err)
		require.Regexp(t, quotesSQL, whole.Page)
		shown := html.UnescapeString(open(200, words, path+"/kept/"+kept).says())
		require.NotRegexp(t, quotesSQL, strings.ReplaceAll(shown, "Doubtful: A check found a likely mistake", ""))
		open(404, "no such kept run", sites+"/kept/"+kept)
	}
	const choices = `"parameters":[{"name":"note","type":"text","value":"a","choices":{"sql":"%s"}}],`
	byNote := shownQuery("SELECT id FROM orders WHERE note = :note")
	unlisted := f.published("shop", "Unlisted", fmt.Sprintf(choices, "SELECT hidden_words FROM orders")+byNote)
	require.NotContains(t, open(503, "could not be read", unlisted).body, "hidden_words")

	notes := f.published("shop", "Notes", fmt.Sprintf(choices, "SELECT note FROM orders")+byNote)
	open(200, `<option value="b" selected>`, notes+"?note=b&utm_source=mail")
	open(400, `<option value="c">`, notes+"?note=z")
	open(400, `no parameter "ntoe"`, notes+"?ntoe=b")
	open(400, "more than once", notes+"?note=a&note=b")
	open(400, "No step of this report reads a period", notes+"?period=last_month")

	// Readers have one place here. One who leaves gives it up, and one who is revoked is out before the end.
	endless := f.published("shop", "Endless", `"blocks":[{"step":{"id":"s1","tool":"run_js","title":"Spin","args":{"code":"for (;;);"}}}]`)
	spin := func(ctx context.Context, cookie string) <-chan webPage {
		before, ended := len(f.audit(store.AuditStepStart)), make(chan webPage, 1)
		go func() {
			page, _ := f.browseUntil(ctx, cookie, endless, nil)
			ended <- page
		}()
		require.Eventually(t, func() bool { return len(f.audit(store.AuditStepStart)) > before }, patience, often)
		return ended
	}
	ctx, leave := context.WithCancel(t.Context())
	spin(ctx, cookie)
	leave()
	open(200, "Notes", notes)
	ended := spin(t.Context(), both)
	_, err := f.app.Store.RevokeUser(t.Context(), "group")
	require.NoError(t, err)
	f.requirePage(401, "has ended", <-ended)

	var last webPage
	for i := 0; i < 2*readers.PagesPerMinute && last.status != 429; i++ {
		last = f.browse(cookie, notes+"?note=a&note=b", nil)
	}
	f.requirePage(429, "more than 30 reports in a minute", last)
	seconds, err := strconv.Atoi(last.header.Get("Retry-After"))
	require.NoError(t, err)
	require.Positive(t, seconds)
}
