package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/mcp"
	"reckon/connector/internal/outside"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// These have no Chromium and no model. extension/tests/mcp.spec.ts has the npm clients, the sandbox and the panel.
func newMCPFixture(t *testing.T, db *testdb.DB, adjust ...func(*config.Config)) *fixture {
	return newFixture(t, db, append(adjust, func(cfg *config.Config) {
		cfg.Agent, cfg.Browser.Path = nil, filepath.Join(cfg.DataDir, "no-chromium")
	})...)
}

type mcpClient struct {
	*sdk.ClientSession
	t *testing.T
}

type mcpReply struct {
	Investigation, Error, Schema string
	Briefing                     string
	Notices                      []string
	Result                       json.RawMessage
	Earlier                      []json.RawMessage `json:"earlier_results"`
	failed                       bool
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
}

func (f *fixture) agentToken(grant access.Grant) bearer {
	paired, err := f.app.Auth.PairAgent(f.Context(), grant)
	require.NoError(f, err)
	return bearer(paired.Token)
}

func (f *fixture) dial(transport sdk.Transport, revision string) mcpClient {
	client := sdk.NewClient(&sdk.Implementation{Name: "test-agent", Version: "1"}, nil)
	session, err := client.Connect(f.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	require.NoError(f, err)
	f.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, f.T}
}

func overHTTP(address string, token bearer) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: address, HTTPClient: &http.Client{Transport: token}}
}

func (f *fixture) agent(grant access.Grant, search string) mcpClient {
	return f.dial(overHTTP(f.address+"/mcp"+search, f.agentToken(grant)), "")
}

func (f *fixture) overStdio(choice mcp.Choice) sdk.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { _ = f.app.MCP.ServeStdio(f.Context(), access.Operator("first"), choice, serverIn, serverOut) }()
	return &sdk.IOTransport{Reader: clientIn, Writer: clientOut}
}

// call takes names and values in turn. It may be used from any goroutine.
func (c mcpClient) call(tool string, pairs ...any) (reply mcpReply) {
	arguments := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i].(string)] = pairs[i+1]
	}
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if assert.NoError(c.t, err) && assert.Len(c.t, result.Content, 1) {
		assert.Nil(c.t, result.StructuredContent)
		assert.NoError(c.t, json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), &reply))
		reply.failed = result.IsError
	}
	return reply
}

func (f *fixture) visit(id string) protocol.Thread {
	f.path = "/v1/investigations/" + id
	return f.thread()
}

func (f *fixture) sentTexts() (texts []string) {
	for _, record := range f.audit(store.AuditSent) {
		for _, part := range record.Sent {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

var firstUser = access.Grant{User: "first"}

func TestEveryRevisionGetsTheToolsThatNeedNoChromium(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Notes = "Notes are single letters." }))
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		for _, transport := range []sdk.Transport{f.overStdio(mcp.Choice{}), overHTTP(f.address+"/mcp", f.agentToken(firstUser))} {
			agent := f.dial(transport, revision)
			require.Equal(t, revision, agent.InitializeResult().ProtocolVersion)

			listed, err := agent.ListTools(t.Context(), nil)
			require.NoError(t, err)
			var names []string
			for _, tool := range listed.Tools {
				require.True(t, tool.Annotations.ReadOnlyHint, tool.Name)
				names = append(names, tool.Name)
			}
			require.ElementsMatch(t, []string{"find_tables", "describe_table", "query", "list_reports", "save_answer"}, names)

			before := len(f.sentTexts())
			first := agent.call("query", "sql", "SELECT count(*) AS n FROM orders")
			require.Contains(t, string(first.Result), `"rows":[{"n":3}]`)
			require.Contains(t, first.Briefing, "Notes are single letters.")
			require.NotContains(t, agent.InitializeResult().Instructions+first.Briefing, "run_js")
			require.Contains(t, f.sentTexts()[before], "Notes are single letters.")
		}
	}
}

func TestAnOutsideAgentReadsWhatIsStoredAndAudited(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.OpenColumns = []string{"orders.note"} }))
	agent := f.agent(firstUser, "")
	first := agent.call("find_tables")
	id := first.Investigation
	require.Contains(t, first.Schema, `"a"`)
	require.Empty(t, agent.call("describe_table", "investigation", id, "table", "orders").Schema)
	replies := []mcpReply{
		agent.call("query", "investigation", id, "sql", "SELECT '<&>' AS odd", "rows", nil),
		agent.call("query", "investigation", id, "sql", "DELETE FROM orders"),
		agent.call("query", "investigation", id, "statement", "SELECT 1"),
	}
	thread := f.visit(id)
	require.Equal(t, "test-agent", thread.Investigation.Client)
	require.Contains(t, f.sentTexts(), first.Schema)
	for i, reply := range replies {
		require.Equal(t, i > 0, reply.failed)
		require.Equal(t, thread.Steps[i+2].Receipt, string(reply.Result))
		require.Contains(t, f.sentTexts(), string(reply.Result))
	}
	require.Equal(t, "MCP client test-agent", f.audit(store.AuditSent)[0].To)
	require.NotEmpty(t, f.audit(store.AuditStepStart)[0].Browser, "the pairing that asked")

	for want, arguments := range map[string][]any{
		"Give the investigation":  {"text", "Hello"},
		"The answer is empty":     {"investigation", id, "text", " "},
		"did not succeed":         {"investigation", id, "text", "{{s4.row_count}}"},
		"text has the wrong type": {"investigation", id, "text", 7},
		`unknown field "answer"`:  {"investigation", id, "answer", "Hello"},
		"must be text":            {"investigation", 7, "text", "Hello"},
		"at most 100000 bytes":    {"investigation", id, "text", strings.Repeat("x", protocol.MaxMessageBytes+1)},
	} {
		require.Contains(t, agent.call("save_answer", arguments...).Error, want)
	}
	require.False(t, agent.call("save_answer", "investigation", id, "text", "It is {{s3.rows[0].odd}}.", "title", "Odd?").failed)
	require.Equal(t, "It is {{s3.rows[0].odd}}.", f.lastEntry().Text)
	require.Equal(t, "Odd?", f.thread().Investigation.Title)
}

func TestAnMCPTokenSeesOnlyItsOwn(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), withOther)
	wide := f.agent(firstUser, "")
	both := wide.call("query", "sql", "SELECT 1", "environment", "other")
	require.False(t, both.failed)
	require.Contains(t, both.Briefing, "In other")
	inShop := f.agent(firstUser, "?env=shop").call("query", "sql", "SELECT 1").Investigation
	recipe := protocol.Recipe{Version: 1, Title: "Of the other", Environment: "other", Blocks: []protocol.Block{
		{Step: &protocol.RecipeStep{ID: "s1", Tool: protocol.ToolQuery, Title: "One", Args: protocol.Args{SQL: "SELECT 1"}}},
	}}
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, "/v1/reports", recipe, new(protocol.Report)))
	require.Contains(t, string(wide.call("list_reports").Result), recipe.Title)

	narrow := access.Grant{User: "first", Environments: []string{"shop"}}
	for _, agent := range []mcpClient{f.agent(narrow, ""), f.agent(firstUser, "?env=shop"), f.dial(f.overStdio(mcp.Choice{Environments: []string{"shop"}}), "")} {
		require.NotContains(t, agent.call("find_tables").Briefing, "In other")
		require.Contains(t, string(agent.call("query", "sql", "SELECT 1", "environment", "other").Result), "has no environment")
		require.JSONEq(t, `{"reports":[]}`, string(agent.call("list_reports").Result))
		require.False(t, agent.call("query", "sql", "SELECT 1", "investigation", inShop).failed)
		for _, id := range []string{both.Investigation, strings.TrimPrefix(f.path, "/v1/investigations/"), "nothing"} {
			require.Contains(t, agent.call("query", "sql", "SELECT 1", "investigation", id).Error, "no such investigation")
		}
	}
	colleague := f.agent(access.Grant{User: "second"}, "")
	require.Contains(t, colleague.call("save_answer", "text", "Hello", "investigation", inShop).Error, "no such investigation")

	token := f.agentToken(narrow)
	status := func(token bearer, path string) int {
		response, err := (&http.Client{Transport: token}).Post(f.address+path, "application/json", strings.NewReader("{}"))
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	require.Equal(t, http.StatusUnauthorized, status("wrong", "/mcp"))
	require.Equal(t, http.StatusForbidden, status(token, "/mcp?env=other"))
	require.Equal(t, http.StatusBadRequest, status(token, "/mcp?environment=shop"))
	require.Equal(t, http.StatusBadRequest, status(token, "/mcp?key=acme"))
	require.Equal(t, http.StatusForbidden, status(token, "/v1/investigations/"+inShop+"/resume"))
	require.Equal(t, http.StatusUnauthorized, status(token[len("mcp_"):], "/v1/investigations"))
	for origin, want := range map[string]int{f.address: http.StatusMethodNotAllowed, "http://localhost:1": http.StatusForbidden} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.address+"/mcp", nil)
		require.NoError(t, err)
		request.Header.Set("Origin", origin)
		response, err := token.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, want, response.StatusCode)
	}
	require.False(t, f.dial(overHTTP(f.address+"/mcp", bearer(f.browser.Token)), "").call("find_tables").failed, "a browser's token serves too")
}

func TestNewInvestigationsDoNotRenewTheBudget(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Release = 1000 })
	agent := f.agent(firstUser, "")
	var last mcpReply
	given := 0
	for i := 0; !last.failed && i < 50; i++ {
		last = agent.call("query", "sql", fmt.Sprintf("SELECT 'cell-%d' AS c, * FROM orders", i))
		given += len(last.Result)
	}
	require.InDelta(t, 850, given, 150)
	require.Contains(t, last.Error, "Allow more")
	held := f.visit(last.Investigation)
	require.Equal(t, protocol.StatusPaused, held.Investigation.Status)
	require.NotContains(t, f.sentTexts(), held.Steps[0].Receipt)

	started, created := len(f.audit(store.AuditStepStart)), len(f.audit(store.AuditCreated))
	require.Contains(t, agent.call("find_tables").Error, last.Investigation)
	require.Contains(t, agent.call("save_answer", "investigation", last.Investigation, "text", "Hello").Error, "Allow more")
	require.Len(t, f.audit(store.AuditStepStart), started)
	require.Len(t, f.audit(store.AuditCreated), created)
	require.Equal(t, "mcp query", f.audit(store.AuditRefused)[0].Route)
	require.False(t, f.agent(access.Grant{User: "second"}, "").call("query", "sql", "SELECT 1").failed)

	// Stop is no way round it.
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, f.path+"/stop", nil, new(protocol.Thread)))
	require.True(t, agent.call("find_tables", "investigation", last.Investigation).failed)
	_, err := f.browser.Events(t.Context(), f.path+"/resume", protocol.Resume{Driver: f.browser.Driver, Grant: true})
	require.NoError(t, err)
	next := agent.call("query", "investigation", last.Investigation, "sql", "SELECT 1")
	require.Equal(t, []json.RawMessage{json.RawMessage(held.Steps[0].Receipt)}, next.Earlier)
	require.Contains(t, f.sentTexts(), held.Steps[0].Receipt)
	require.False(t, agent.call("query", "sql", "SELECT 1").failed)
}

func TestParallelCallsOnTwoReplicasEachGetTheirOwnResult(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Store = testdb.Postgres(t).URL })
	_, second, _ := start(t, f.cfg)
	agents := []mcpClient{f.agent(firstUser, ""), f.dial(overHTTP(second+"/mcp", f.agentToken(firstUser)), "")}
	id := agents[0].call("find_tables").Investigation
	var calls sync.WaitGroup
	for i := range 12 {
		calls.Go(func() {
			reply := agents[i%2].call("query", "investigation", id, "sql", fmt.Sprintf("SELECT %d AS n", i))
			assert.Contains(t, string(reply.Result), fmt.Sprintf(`[{"n":%d}]`, i), reply.Error)
		})
	}
	calls.Wait()
	thread := f.visit(id)
	require.Len(t, thread.Steps, 13)
	require.Equal(t, protocol.StatusIdle, thread.Investigation.Status)
}

func TestStdioHasACurrentInvestigation(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t))
	agent := f.dial(f.overStdio(mcp.Choice{}), "")
	ids := make([]string, 6)
	var calls sync.WaitGroup
	for i := range ids {
		calls.Go(func() { ids[i] = agent.call("query", "sql", "SELECT 1").Investigation })
	}
	calls.Wait()
	require.Len(t, f.visit(ids[0]).Steps, len(ids))

	next := agent.call("find_tables", "investigation", "new").Investigation
	require.NotEqual(t, ids[0], next)
	require.Equal(t, ids[0], agent.call("find_tables", "investigation", ids[0]).Investigation)
	require.Equal(t, next, agent.call("find_tables").Investigation)

	require.NoError(t, f.browser.Do(t.Context(), http.MethodDelete, "/v1/investigations/"+next, nil, nil))
	after := agent.call("find_tables")
	require.False(t, after.failed)
	require.Contains(t, after.Notices[0], "deleted")
}

func TestACancelledCallEndsItsQuery(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Query = 10 * patience })
	for i, agent := range []mcpClient{f.agent(firstUser, ""), f.dial(f.overStdio(mcp.Choice{}), "")} {
		id := agent.call("find_tables").Investigation
		ctx, cancel := context.WithCancel(t.Context())
		endless := "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
		go func() {
			_, _ = agent.CallTool(ctx, &sdk.CallToolParams{Name: "query", Arguments: map[string]any{"sql": endless, "investigation": id}})
		}()
		require.Eventually(t, func() bool { return len(f.audit(store.AuditStepStart)) == 3*i+2 }, patience, often)
		cancel()
		next := agent.call("query", "investigation", id, "sql", "SELECT 1")
		require.False(t, next.failed, next.Error)
		require.Contains(t, string(next.Earlier[0]), "interrupted")
		f.visit(id)
		require.Equal(t, []protocol.Outcome{protocol.OutcomeOK, protocol.OutcomeInterrupted, protocol.OutcomeOK}, f.outcomes())
	}
}

func TestAKeyChoosesTheTenant(t *testing.T) {
	f := newMCPFixture(t, testdb.Postgres(t), func(cfg *config.Config) {
		tenants := cfg.Environments["shop"]
		script := fmt.Sprintf(`if (resolveKey === "eu-gone") throw new Error("db7.internal"); return %q`, tenants.Connection)
		tenants.Name, tenants.Resolver, tenants.ResolveKey = "tenants", filepath.Join(cfg.DataDir, "resolve.js"), "us-crane"
		require.NoError(t, os.WriteFile(tenants.Resolver, []byte(script), 0o600))
		cfg.Environments["tenants"] = tenants
	})
	grant := access.Grant{User: "first", Keys: []string{"eu-*"}}
	ask := func(search string) protocol.Investigation {
		return f.visit(f.agent(grant, search).call("find_tables").Investigation).Investigation
	}
	f.browser = f.pair(grant)
	require.Equal(t, []string{"shop"}, ask("").Sources().Names(), "the default key is not this token's")
	require.Equal(t, []string{"shop", "tenants"}, ask("?key=eu-fern").Sources().Names())
	fern := ask("?env=tenants&key=eu-fern")
	require.Equal(t, "eu-fern", fern.Key)
	require.Contains(t, f.agent(grant, "?env=tenants&key=eu-moss").call("find_tables", "investigation", fern.ID).Error, "no such investigation")

	for search, want := range map[string]string{"?key=us-crane": "does not allow", "?env=tenants": "Choose a tenant key", "?key=eu-gone": "Check the tenant key"} {
		response, err := (&http.Client{Transport: f.agentToken(grant)}).Post(f.address+"/mcp"+search, "application/json", strings.NewReader("{}"))
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, cmp.Or(err, response.Body.Close()))
		require.Contains(t, string(body), want)
		require.NotContains(t, string(body), "db7")
	}
}

func TestCallsPastALimitAreRefused(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t))
	outsider := outside.Agent{Identity: access.Operator("first")}
	for range outside.MaxInvestigations - 1 {
		_, err := f.app.MCP.Investigations.Begin(t.Context(), outsider, protocol.NewInvestigation{})
		require.NoError(t, err)
	}
	agent := f.agent(firstUser, "")
	last := agent.call("find_tables")
	require.False(t, last.failed)
	require.Contains(t, agent.call("find_tables").Error, "300 investigations in an hour")
	require.False(t, agent.call("find_tables", "investigation", last.Investigation).failed)
	_, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: "query", Arguments: sql(strings.Repeat(" ", protocol.MaxBodyBytes))})
	require.ErrorContains(t, err, "Too Large")
}
