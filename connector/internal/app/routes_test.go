package app

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// An answer is what the owner, another user, the owner once narrowed to another environment,
// the owner once revoked, and nobody get. refusedTool is a tool's refusal inside MCP's 200.
type answers [5]int

const refusedTool = -1

var (
	roles = [5]string{"the owner", "another user", "a narrowed user", "a revoked user", "nobody"}

	public    = func(status int) answers { return answers{status, status, status, status, status} }
	paired    = func(status int) answers { return answers{status, status, status, 401, 401} }
	ownerOnly = func(status int) answers { return answers{status, 404, 404, 401, 401} }
	inShop    = func(status int) answers { return answers{status, status, 403, 401, 401} }
)

const (
	driver = `"driver":{"id":"$DRIVER","sandbox":"$SANDBOX"}`
	recipe = `{"reckon_report":1,"title":"$TITLE","environment":"shop","blocks":[{"step":{"id":"s1","tool":"query","title":"One","args":{"sql":"SELECT 1"},"show":true}}]}`
	table  = `{"environment":"shop","name":"ones","table":{"sql":"SELECT 1 AS one"}}`
	weekly = `{"report":"$REPORT","cron":"0 8 * * 1","webhooks":["team"]}`
)

func tool(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

var routeTable = []struct {
	route, body string
	want        answers
}{
	{"GET /healthz", "", public(200)},
	{"GET /readyz", "", public(200)},
	{"GET /metrics", "", public(200)},
	{"GET /open/reports/$REPORT", "", public(200)},
	{"POST /v1/pair", `{"code":"$CODE"}`, public(200)},
	{"GET /v1/sign-in", "", public(200)},
	{"POST /v1/sign-in/start", "{}", public(400)},
	{"POST /v1/sign-in/finish", "{}", public(400)},
	// The request inside a socket is admitted by itself: see socket_test.go.
	{"GET /v1/socket", "", public(426)},

	// The report is private. See readers_test.go for one that is shared.
	{"GET /r", "", paired(200)},
	{"GET /r/", "", paired(200)},
	{"GET /r/$REPORT", "", paired(404)},
	{"GET /r/$REPORT/kept", "", paired(404)},
	{"GET /r/$REPORT/kept/$KEPT", "", paired(404)},
	{"POST /r/sign-in", "", public(401)},
	{"GET /r/sign-in/start", "", public(400)},
	{"GET /r/sign-in/finish", "", public(401)},
	{"POST /r/sign-out", "", paired(303)},

	{"GET /v1/session", "", paired(200)},
	{"DELETE /v1/session", "", paired(204)},
	{"GET /v1/health", "", paired(200)},
	{"GET /v1/tables?environment=shop", "", inShop(200)},
	{"GET /v1/tenants?environment=shop", "", inShop(400)}, // It is for a catalog: see tenants_test.go.

	{"GET /v1/investigations", "", paired(200)},
	{"POST /v1/investigations", `{"environment":"shop"}`, inShop(200)},
	{"GET /v1/investigations/$DONE", "", ownerOnly(200)},
	{"PATCH /v1/investigations/$DONE", `{"title":"Renamed"}`, ownerOnly(200)},
	{"DELETE /v1/investigations/$DONE", "", ownerOnly(204)},
	{"PUT /v1/investigations/$DONE/left-out", `{"keys":[]}`, ownerOnly(200)},
	{"GET /v1/investigations/$DONE/schema", "", ownerOnly(200)},
	{"GET /v1/investigations/$DONE/sent", "", ownerOnly(200)},
	{"POST /v1/investigations/$DONE/exports", `{"format":"csv","source":"orders"}`, ownerOnly(204)},
	{"POST /v1/investigations/$DONE/messages", `{` + driver + `,"id":"m","text":"/sql SELECT 2"}`, ownerOnly(200)},
	{"POST /v1/investigations/$DONE/resume", `{` + driver + `}`, ownerOnly(200)},
	{"POST /v1/investigations/$BUSY/stop", "", ownerOnly(200)},
	{"POST /v1/investigations/$BUSY/steps/s1/rows", `{` + driver + `}`, ownerOnly(200)},
	{"POST /v1/investigations/$BUSY/steps/s1/result", `{` + driver + `,"outcome":"failed"}`, ownerOnly(200)},
	{"POST /v1/investigations/$DONE/steps/s1/behind", "{}", ownerOnly(400)}, // It is for a measure: see behind_test.go.
	{"GET /v1/investigations/$DONE/shares", "", ownerOnly(200)},
	{"PATCH /v1/investigations/$DONE/shares", `{"user":"first","shared":true}`, ownerOnly(200)},
	{"POST /v1/investigations/$DONE/runs", "", ownerOnly(400)}, // It is for a colleague: see sharing_test.go.
	{"POST /v1/investigations/$DONE/copies", "", ownerOnly(200)},

	{"GET /v1/reports", "", paired(200)},
	{"POST /v1/reports", recipe, inShop(200)},
	{"POST /v1/reports/drafts", `{"investigation":"$DONE"}`, ownerOnly(200)},
	{"POST /v1/reports/reviews", recipe, paired(200)},
	{"POST /v1/reports/rewrites", `{"recipe":` + recipe + `}`, inShop(409)}, // There is no model: see periods_test.go.
	{"POST /v1/reports/trials", recipe, inShop(200)},
	{"GET /v1/reports/$REPORT", "", ownerOnly(200)},
	{"PATCH /v1/reports/$REPORT", `{"shared":true}`, ownerOnly(200)},
	{"DELETE /v1/reports/$REPORT", "", ownerOnly(204)},
	{"POST /v1/reports/$REPORT/runs", "{}", ownerOnly(200)},
	{"POST /v1/reports/$REPORT/filters", "{}", ownerOnly(200)},
	{"GET /v1/reports/$REPORT/timetable?cron=0+8+*+*+1", "", ownerOnly(200)},

	{"GET /v1/schedules", "", paired(200)},
	{"POST /v1/schedules", weekly, ownerOnly(200)},
	{"PUT /v1/schedules/$SCHEDULE", weekly, ownerOnly(200)},
	{"DELETE /v1/schedules/$SCHEDULE", "", ownerOnly(204)},
	{"POST /v1/schedules/$SCHEDULE/runs", "", ownerOnly(200)},

	{"POST /v1/investigations/$DONE/kept", `{"title":"Kept","page":"<p>"}`, ownerOnly(200)},
	{"GET /v1/kept", "", paired(200)},
	{"GET /v1/kept?report=$REPORT", "", ownerOnly(200)},
	{"GET /v1/kept?investigation=$DONE", "", ownerOnly(200)},
	{"GET /v1/kept/$KEPT", "", ownerOnly(200)},
	{"DELETE /v1/kept/$KEPT", "", ownerOnly(204)},

	// What a curator may do with feedback is in feedback_test.go.
	{"GET /v1/investigations/$DONE/feedback", "", ownerOnly(200)},
	{"POST /v1/investigations/$DONE/feedback", `{"seq":1}`, ownerOnly(400)},
	{"POST /v1/investigations/$DONE/feedback/1/shares", "", paired(404)},
	{"DELETE /v1/investigations/$DONE/feedback/1", "", paired(404)},
	{"GET /v1/curation?environment=shop", "", inShop(200)},
	{"POST /v1/test-questions", `{"environment":"shop","question":"Why?","sql":"SELECT 1"}`, inShop(204)},
	{"DELETE /v1/test-questions/1?environment=shop", "", inShop(404)},
	{"PATCH /v1/exemptions", `{"environment":"shop","exemption":{"code":"left_in","column":"a.b"},"off":true}`, inShop(204)},

	{"GET /v1/definitions?environment=shop", "", inShop(200)},
	{"POST /v1/definitions", table, inShop(200)},
	{"POST /v1/definitions", `{"id":"$DEFINITION",` + table[1:], answers{400, 404, 403, 401, 401}},
	{"POST /v1/definitions/trials", table, inShop(200)},
	{"POST /v1/definitions/$DEFINITION/approval", "{}", ownerOnly(400)}, // A draft is for every curator: see curation_test.go.
	{"PATCH /v1/definitions/$DEFINITION", `{"shared":false}`, ownerOnly(204)},
	{"DELETE /v1/definitions/$DEFINITION", "", ownerOnly(204)},

	{"GET /mcp", "", paired(405)},
	{"DELETE /mcp", "", paired(405)},
	{"POST /mcp", tool("list_reports", `{}`), paired(200)},
	{"POST /mcp", tool("query", `{"sql":"SELECT 1","environment":"shop"}`), answers{200, 200, refusedTool, 401, 401}},
	{"POST /mcp", tool("query", `{"sql":"SELECT 1","investigation":"$OUTSIDE"}`), answers{200, refusedTool, refusedTool, 401, 401}},
	{"POST /mcp", tool("save_answer", `{"text":"Saved.","investigation":"$OUTSIDE"}`), answers{200, refusedTool, refusedTool, 401, 401}},
	{"POST /mcp", tool("run_report", `{"report":"$REPORT"}`), answers{200, refusedTool, refusedTool, 401, 401}},
}

// private is in all that the owner has, and must be in no answer to anyone else.
const private = "private-words"

// belongings are one of each kind of record, made by a new user.
type belongings struct {
	*fixture
	owner string
	names *strings.Replacer
}

func (f *fixture) belongings() belongings {
	own := *f
	b := belongings{fixture: &own, owner: store.NewID()}
	grant := access.Grant{User: b.owner, Curator: true}
	b.browser = f.pair(grant)
	b.browser.HTTP.CheckRedirect = noRedirects
	create := func(route, body string) string {
		status, text := b.raw(http.MethodPost, route, body)
		require.Equal(f, http.StatusOK, status, text)
		var made struct {
			ID      string
			Summary struct{ ID string }
		}
		require.NoError(f, json.Unmarshal([]byte(text), &made))
		return made.ID + made.Summary.ID
	}
	b.path = b.investigation()
	b.turn("/sql SELECT '" + private + "'")
	b.turn("/remember Active means " + private)
	var kept protocol.Definitions
	require.NoError(f, f.pair(access.Grant{User: b.owner}).Do(f.Context(), http.MethodGet, "/v1/definitions?environment=shop", nil, &kept))
	busy := b.investigation()
	_, err := b.browser.Send(f.Context(), busy, "/sql orders = SELECT '"+private+"'")
	require.NoError(f, err)
	// On a slow machine its lease would end before the table does, which would pass for a change.
	_, err = f.app.Store.Change(f.Context(), path.Base(busy), func(c *store.Change) error {
		c.Lease.Expires = time.Now().Add(time.Hour)
		return nil
	})
	require.NoError(f, err)
	report := create("/v1/reports", strings.Replace(recipe, "$TITLE", private, 1))
	outside := b.dial(overHTTP(f.address+"/mcp?env=shop", bearer(b.browser.Token)), "").call("query", "sql", "SELECT '"+private+"'")
	require.Empty(f, outside.Error)
	b.names = strings.NewReplacer(
		"$DONE", path.Base(b.path), "$BUSY", path.Base(busy), "$OUTSIDE", outside.Investigation, "$REPORT", report, "$TITLE", "Another",
		"$SCHEDULE", create("/v1/schedules", strings.Replace(weekly, "$REPORT", report, 1)), "$DEFINITION", kept.Definitions[0].ID,
		"$KEPT", create(b.path+"/kept", `{"title":"`+private+`","page":"`+private+`"}`),
		"$DRIVER", b.browser.Driver.ID, "$SANDBOX", b.browser.Driver.Sandbox,
	)
	return b
}

// try makes a request with a token, which may be none.
func (b belongings) try(token, route, body string, headers ...string) (int, string) {
	method, address, _ := strings.Cut(b.names.Replace(route), " ")
	if address == "/v1/pair" {
		body = strings.Replace(body, "$CODE", b.code(access.Grant{User: "first"}), 1)
	}
	if token != "" {
		token = "Bearer " + token
	}
	status, text := b.raw(method, address, b.names.Replace(body),
		append(headers, "Authorization", token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")...)
	if strings.Contains(text, `"isError":true`) {
		status = refusedTool
	}
	return status, text
}

// holdings are all that the owner can read, to show that nobody else changed any of it.
func (b belongings) holdings(token string) (all []string) {
	for _, route := range []string{"investigations/$DONE", "investigations/$DONE/shares", "investigations/$BUSY", "investigations/$OUTSIDE", "reports/$REPORT", "schedules", "kept", "definitions?environment=shop"} {
		status, text := b.try(token, "GET /v1/"+route, "")
		require.Equal(b, http.StatusOK, status, text)
		all = append(all, text)
	}
	return all
}

func TestEveryRouteAsEveryKindOfCaller(t *testing.T) {
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(chat.Close)
	for role, name := range roles {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t), withOther, func(cfg *config.Config) {
				cfg.Agent, cfg.Webhooks, cfg.Browser.MaxRuns = nil, map[string]config.Webhook{"team": {URL: chat.URL, Format: config.FormatSlack}}, 2
			})
			b := f.belongings()
			// A curator would also see what the others propose.
			before := b.holdings(f.pair(access.Grant{User: b.owner}).Token)
			for _, c := range routeTable {
				status, text := b.try(b.tokenOf(role), c.route, c.body)
				assert.Equal(t, c.want[role], status, "%s %s: %s", c.route, c.body, text)
				if role > 0 {
					assert.NotContains(t, text, private, c.route)
				} else if !strings.HasPrefix(c.route, "GET") {
					b = f.belongings() // The owner's requests change things.
				}
			}
			if role > 0 {
				require.Equal(t, before, b.holdings(f.pair(access.Grant{User: b.owner}).Token))
			}
		})
	}
}

// Each of these callers has the owner's own name. They get what anyone does from a public route, and some what the
// owner does under /r. Elsewhere they are refused, whatever route is added, but for the exceptions.
func TestEveryRouteAsAReaderOrWithTheCookie(t *testing.T) {
	b := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
		cfg.Agent, cfg.Webhooks = nil, map[string]config.Webhook{"team": {URL: "http://127.0.0.1:1", Format: config.FormatSlack}}
	}).belongings()
	reader := func() string { return b.pair(access.Grant{User: b.owner, Reader: true}).Token }
	cookie := func() string { return b.cookie(access.Grant{User: b.owner, Curator: true}) }
	lent := func() string {
		who, err := b.app.Auth.Identify(t.Context(), reader())
		require.NoError(t, err)
		token, end := b.app.Auth.Lend(who.Reading())
		t.Cleanup(end)
		return token
	}
	before := b.holdings(b.pair(access.Grant{User: b.owner}).Token)
	for _, caller := range []struct {
		name       string
		token      func() string
		inCookie   bool
		opensPages bool
		refusal    int
		exceptions map[string]int
	}{
		{"a reader", reader, false, true, 403, map[string]int{"DELETE /v1/session": 204}},
		{"the cookie", cookie, true, true, 401, nil},
		{"the cookie's token as a bearer's", cookie, false, true, 403, nil},
		{"the token lent to a reader's run", lent, false, false, 403, map[string]int{
			"GET /v1/session": 200,
			// It may drive a report's run, and these are none.
			"GET /v1/investigations/$DONE": 404, "POST /v1/investigations/$DONE/resume": 404, "POST /v1/investigations/$DONE/exports": 404,
			"POST /v1/investigations/$BUSY/stop": 404, "POST /v1/investigations/$BUSY/steps/s1/rows": 404,
			"POST /v1/investigations/$BUSY/steps/s1/result": 404,
		}},
	} {
		for _, c := range routeTable {
			want := caller.refusal
			if c.want == public(c.want[0]) || caller.opensPages && strings.Contains(c.route, " /r") {
				want = c.want[0]
			}
			bearer, headers := caller.token(), []string(nil)
			if caller.inCookie {
				bearer, headers = "", []string{"Cookie", "reckon_reader=" + bearer}
			}
			status, text := b.try(bearer, c.route, c.body, headers...)
			assert.Equal(t, cmp.Or(caller.exceptions[c.route], want), status, "%s: %s: %.300s", caller.name, c.route, text)
			assert.NotContains(t, text, private, c.route)
		}
	}
	require.Equal(t, before, b.holdings(b.pair(access.Grant{User: b.owner}).Token))
}

// tokenOf makes a new one each time, since one route unpairs.
func (b belongings) tokenOf(role int) string {
	token := b.pair(access.Grant{User: b.owner, Curator: true}).Token
	switch roles[role] {
	case "another user":
		return b.pair(access.Grant{User: "first", Curator: true}).Token
	case "a narrowed user":
		require.NoError(b, b.app.Store.SetScope(b.Context(), b.owner, func(scope *store.Scope) { scope.Environments = []string{"other"} }))
	case "a revoked user":
		_, err := b.app.Store.RevokeUser(b.Context(), b.owner)
		require.NoError(b, err)
	case "nobody":
		return ""
	}
	return token
}

func TestTheTableHasEveryRoute(t *testing.T) {
	variable := regexp.MustCompile(`\{[^/]*\}`)
	routes := newFixture(t, testdb.SQLite(t)).app.server().Routes()
	require.Contains(t, routes, "POST /mcp")
	for _, route := range routes {
		pattern := regexp.MustCompile("^" + variable.ReplaceAllLiteralString(route, `(\$[A-Z]+|s?1|reports)`) + `(\?|$)`)
		found := false
		for _, c := range routeTable {
			found = found || pattern.MatchString(c.route)
		}
		assert.True(t, found, "%s is not in routeTable: say there who may use it", route)
	}
}
