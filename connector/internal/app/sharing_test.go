package app

import (
	"encoding/json"
	"net/http"
	"path"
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

func (f *fixture) share(user string, shared bool) (sharing protocol.Sharing, _ error) {
	err := f.browser.Do(f.Context(), http.MethodPatch, f.path+"/shares", protocol.SharingChange{User: user, Shared: shared}, &sharing)
	return sharing, err
}

// colleague pairs a user, and shares the investigation with them.
func (f *fixture) colleague(grant access.Grant) *apitest.Client {
	browser := f.pair(grant)
	_, err := f.share(grant.User, true)
	require.NoError(f, err)
	return browser
}

// derive posts to a route that makes an investigation from another, and returns its path.
func (f *fixture) derive(browser *apitest.Client, route string) string {
	var made protocol.Investigation
	require.NoError(f, browser.Do(f.Context(), http.MethodPost, route, nil, &made))
	return "/v1/investigations/" + made.ID
}

func (f *fixture) listed(browser *apitest.Client, query string) (paths []string) {
	var history protocol.History
	require.NoError(f, browser.Do(f.Context(), http.MethodGet, "/v1/investigations"+query, nil, &history))
	for _, investigation := range history.Investigations {
		paths = append(paths, "/v1/investigations/"+investigation.ID)
	}
	return paths
}

func (f *fixture) unread(browser *apitest.Client) []string {
	var session protocol.Session
	require.NoError(f, browser.Do(f.Context(), http.MethodGet, "/v1/session", nil, &session))
	return session.Unread
}

func (f *fixture) recompute(browser *apitest.Client, at string) (thread protocol.Thread) {
	last, err := browser.Events(f.Context(), at+"/messages", protocol.Message{Driver: browser.Driver, ID: store.NewID(), Recompute: true})
	require.NoError(f, err)
	_, err = browser.Finish(f.Context(), at, last)
	require.NoError(f, err)
	require.NoError(f, browser.Do(f.Context(), http.MethodGet, at, nil, &thread))
	return thread
}

func TestAColleagueReadsRunsAndCopiesUntilItIsUnshared(t *testing.T) {
	for name, storeURL := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t).URL} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Store = storeURL })
			f.turn("How many?", fetchOrders, modeltest.Say("{{s1.row_count}}"))
			second, ctx := f.colleague(access.Grant{User: "second"}), t.Context()
			before := f.thread()
			require.Equal(t, 1, before.Investigation.SharedWith)
			require.Equal(t, []string{f.path}, f.listed(second, "?shared=true&search=orders"))
			require.Empty(t, f.listed(second, ""))

			require.Equal(t, []string{path.Base(f.path)}, f.unread(second))
			require.Empty(t, f.unread(f.browser))
			var read protocol.Thread
			require.NoError(t, second.Do(ctx, http.MethodGet, f.path, nil, &read))
			require.Empty(t, f.unread(second))
			require.Equal(t, &protocol.Shared{Owner: "first", Original: path.Base(f.path)}, read.Investigation.Shared)
			require.Equal(t, before.Steps, read.Steps)
			require.NoError(t, second.Do(ctx, http.MethodPost, f.path+"/exports", protocol.Export{Source: "s1", Format: "csv"}, nil))
			body := map[string]any{"driver": second.Driver, "id": "m", "text": "/js 1", "title": "Mine", "user": "second"}
			for _, route := range [][2]string{{"PATCH"}, {"DELETE"}, {"POST", "/messages"}, {"POST", "/resume"}, {"POST", "/stop"}} {
				requireProblem(t, protocol.ProblemForbidden, second.Do(ctx, route[0], f.path+route[1], body, nil))
			}
			requireProblem(t, protocol.ProblemNotFound, second.Do(ctx, http.MethodPatch, f.path+"/shares", body, nil))

			f.db.MustExec("DELETE FROM orders WHERE id = 3")
			run := f.derive(second, f.path+"/runs")
			again := f.recompute(second, run).Steps[1]
			require.Equal(t, "s1", again.Recomputes)
			require.EqualValues(t, 2, *again.Rows)
			_, err := second.Send(ctx, run, "And why?")
			requireProblem(t, protocol.ProblemInvalid, err)
			requireProblem(t, protocol.ProblemInvalid, second.Do(ctx, http.MethodGet, run+"/shares", nil, nil))
			require.Len(t, f.model.Requests(), 2)
			require.Empty(t, f.listed(second, ""))

			copied, kept := f.derive(second, f.path+"/copies"), f.derive(second, f.path+"/runs")
			require.Equal(t, kept, f.derive(second, kept+"/copies"))
			require.Equal(t, before, f.thread(), "nothing that a colleague does changes the original")

			sharing, err := f.share("second", false)
			require.NoError(t, err)
			require.Equal(t, protocol.Sharing{With: []string{}, Eligible: []string{"second"}}, sharing)
			require.Empty(t, f.listed(second, "?shared=true"))
			for _, route := range [][2]string{{"GET", f.path}, {"POST", f.path + "/runs"}, {"POST", f.path + "/copies"}, {"GET", run}, {"POST", run + "/copies"}} {
				requireProblem(t, protocol.ProblemNotFound, second.Do(ctx, route[0], route[1], nil, nil))
			}
			require.ElementsMatch(t, []string{copied, kept}, f.listed(second, ""))
			f.model.Script(modeltest.Say("Still {{s1.row_count}}."))
			_, err = second.Turn(ctx, copied, "And why?")
			require.NoError(t, err)
			asked, err := json.Marshal(f.model.Last().Messages)
			require.NoError(t, err)
			require.Regexp(t, `How many\?.*sandbox restarted.*And why\?`, string(asked))

			var trail []string
			require.NoError(t, f.app.Store.ReadAudit(ctx, store.AuditFilter{Investigation: path.Base(f.path)}, func(r store.AuditRecord) error {
				if r.Event != store.AuditRefused {
					trail = append(trail, r.User+" "+string(r.Event)+" "+r.Subject)
				}
				return nil
			}))
			require.Equal(t, []string{
				"first investigation.shared second", "second investigation.read ", "second export s1", "second investigation.run " + path.Base(run),
				"second investigation.copied " + path.Base(copied), "second investigation.run " + path.Base(kept),
				"second investigation.copied " + path.Base(kept), "first investigation.unshared second",
			}, trail[len(trail)-8:])
			require.Equal(t, "second", f.audit(store.AuditStepStart)[1].User)
		})
	}
}

func TestARunSaysWhenItIsBehindAndItsCopyIsWhole(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("How many?", fetchOrders, modeltest.Say("{{s1.row_count}}"))
	second := f.colleague(access.Grant{User: "second"})
	run := f.derive(second, f.path+"/runs")
	require.False(t, f.recompute(second, run).Investigation.Shared.Behind)

	f.turn("And later?", modeltest.Say("No change."))
	require.True(t, f.recompute(second, run).Investigation.Shared.Behind)
	var copied protocol.Thread
	require.NoError(t, second.Do(t.Context(), http.MethodGet, f.derive(second, run+"/copies"), nil, &copied))
	require.Equal(t, f.thread().Entries, copied.Entries)
}

func TestAShareReachesNoFurtherThanThePairing(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withTenants(t))
	f.browser = f.pair(access.Grant{User: "first", Keys: []string{"*"}})
	var err error
	f.path, err = f.browser.Create(t.Context(), protocol.NewInvestigation{Environment: "tenants", Key: "eu-acme"})
	require.NoError(t, err)

	for _, narrow := range []access.Grant{{Keys: []string{"us-*"}}, {Environments: []string{"shop"}, Keys: []string{"*"}}, {}} {
		narrow.User = "narrow"
		f.pair(narrow)
		for _, user := range []string{"narrow", "nobody", "first"} {
			_, err := f.share(user, true)
			requireProblem(t, protocol.ProblemForbidden, err)
		}

		narrow.User = "second"
		require.Equal(t, []string{f.path}, f.listed(f.colleague(access.Grant{User: "second", Keys: []string{"eu-*"}}), "?shared=true"))
		narrowed := f.pair(narrow)
		require.Empty(t, f.listed(narrowed, "?shared=true"))
		require.Empty(t, f.unread(narrowed))
		for _, route := range [][2]string{{"GET"}, {"GET", "/schema"}, {"POST", "/runs"}, {"POST", "/copies"}} {
			requireProblem(t, protocol.ProblemNotFound, narrowed.Do(t.Context(), route[0], f.path+route[1], nil, nil))
		}
	}
	require.Len(t, f.audit(store.AuditShared), 1)
}

func TestACopyOfATurnUnderWayIsStoppedAndTheOriginalIsNot(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	handed := f.untilBrowser(fetchOrders)
	second := f.colleague(access.Grant{User: "second"})
	run := f.derive(second, f.path+"/runs")
	var copied protocol.Thread
	require.NoError(t, second.Do(t.Context(), http.MethodGet, f.derive(second, f.path+"/copies"), nil, &copied))
	require.Equal(t, protocol.StatusIdle, copied.Investigation.Status)
	require.Equal(t, protocol.OutcomeInterrupted, copied.Steps[0].Outcome)

	f.model.Script(modeltest.Say("Done."))
	_, err := f.browser.Finish(t.Context(), f.path, handed)
	require.NoError(t, err)
	require.Equal(t, []protocol.Outcome{"ok"}, f.outcomes())
	require.NoError(t, f.browser.Do(t.Context(), http.MethodDelete, f.path, nil, nil))
	requireProblem(t, protocol.ProblemNotFound, second.Do(t.Context(), http.MethodGet, run, nil, nil))
}
