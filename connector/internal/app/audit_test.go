package app

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// throughProxy adds to each request what a browser and a proxy would.
type throughProxy struct{ forwardedFor string }

func (p throughProxy) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "Chrome/140")
	r.Header.Set("X-Forwarded-For", p.forwardedFor)
	r.Close = true
	return http.DefaultTransport.RoundTrip(r)
}

func TestQuestionsAndAnswersOutliveTheirInvestigation(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.browser.HTTP = &http.Client{Transport: throughProxy{"made up, 192.0.2.7"}}
	f.turn("Has card 4111 paid?", modeltest.Call("query", sql("SELECT count(*) AS n FROM orders")), modeltest.Say("{{s1.rows[0].n}} times."))
	require.NoError(t, f.browser.Do(t.Context(), http.MethodDelete, f.path, nil, nil))

	require.Equal(t, "Has card 4111 paid?", f.audit(store.AuditQuestion)[0].Text)
	require.Equal(t, "{{s1.rows[0].n}} times.", f.audit(store.AuditAnswer)[0].Text)
	require.Equal(t, f.model.Last().Results(), f.audited(protocol.SentReceipt))
	browser := f.audit(store.AuditPaired)[0].Browser
	for _, event := range []store.AuditEvent{store.AuditQuestion, store.AuditSent, store.AuditStepStart, store.AuditStepEnd, store.AuditAnswer, store.AuditDeleted} {
		record := f.audit(event)[0]
		require.Equal(t, store.Origin{Address: "127.0.0.1", ForwardedFor: "192.0.2.7", Client: "Chrome/140"}, record.Origin, event)
		require.Equal(t, []string{"first", browser}, []string{record.User, record.Browser}, event)
	}
}

func TestEachKindOfRefusalIsAudited(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withOther, withShop(func(e *config.Environment) { e.Export = false }))
	ctx, narrowed, second, leaver := t.Context(), f.pair(access.Grant{User: "narrowed", Environments: []string{"other"}}), f.pair(access.Grant{User: "second"}), f.pair(access.Grant{User: "leaver"})
	_, err := f.app.Store.RevokeUser(ctx, "leaver")
	require.NoError(t, err)
	stranger := &apitest.Client{HTTP: f.browser.HTTP, Addresses: f.browser.Addresses, Token: "SECRET-TOKEN"}

	for i, try := range []struct {
		by           *apitest.Client
		method, path string
		body         any
		user, reason string
	}{
		{narrowed, http.MethodPost, "/v1/investigations", protocol.NewInvestigation{Environment: "shop"}, "narrowed", `"shop" is not an environment`},
		{narrowed, http.MethodGet, f.path, nil, "narrowed", "an environment or a tenant key"},
		{second, http.MethodGet, f.path + "/sent", nil, "second", "another user's"},
		{second, http.MethodDelete, f.path, nil, "second", "another user's"},
		{f.browser, http.MethodPost, f.path + "/exports", protocol.Export{Source: "orders", Format: "csv"}, "first", "Downloads are turned off"},
		{stranger, http.MethodPost, "/v1/pair", protocol.PairRequest{Code: "SECRET-CODE"}, "", "code is wrong"},
		{stranger, http.MethodGet, "/v1/session", nil, "", "not paired"},
		{leaver, http.MethodGet, "/v1/session", nil, "leaver", "revoked"},
	} {
		require.Error(t, try.by.Do(ctx, try.method, try.path, try.body, nil))
		records := f.audit(store.AuditRefused)
		require.Len(t, records, i+1, try.reason)
		record := records[i]
		require.Equal(t, []string{try.user, try.method + " " + try.path, "127.0.0.1"}, []string{record.User, record.Route, record.Address})
		require.Contains(t, record.Reason, try.reason)
		require.NotContains(t, record.Reason+record.Subject, "SECRET")
	}

	before := len(f.audit(store.AuditRefused))
	requireProblem(t, protocol.ProblemNotFound, f.browser.Do(ctx, http.MethodGet, "/v1/investigations/none", nil, nil))
	_, err = f.browser.Turn(ctx, f.path, " ")
	requireProblem(t, protocol.ProblemInvalid, err)
	require.Len(t, f.audit(store.AuditRefused), before, "a mistake is no refusal")
}

func TestStrangersCannotFillTheAuditLog(t *testing.T) {
	const tries = 300
	f := newFixture(t, testdb.SQLite(t))
	stranger := &apitest.Client{HTTP: &http.Client{Transport: throughProxy{strings.Repeat("x", 5000)}}, Addresses: f.browser.Addresses}
	for range tries {
		requireProblem(t, protocol.ProblemUnauthorized, stranger.Do(t.Context(), http.MethodGet, "/v1/"+strings.Repeat("y", 5000), nil, nil))
	}
	_, err := f.browser.Create(t.Context(), protocol.NewInvestigation{Environment: "payroll"})
	requireProblem(t, protocol.ProblemForbidden, err)
	f.restart()

	records, dropped := f.audit(store.AuditRefused), 0
	for _, record := range f.audit(store.AuditDropped) {
		dropped += record.Dropped
	}
	require.Len(t, records, 20+1)
	require.Equal(t, tries-20, dropped)
	require.Equal(t, "first", records[20].User, "a flood hides no user's refusal")
	require.Less(t, len(records[0].Route+records[0].ForwardedFor), 700)
}
