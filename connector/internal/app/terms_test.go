package app

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func (f *fixture) begin(request protocol.NewInvestigation) {
	f.Helper()
	var err error
	f.path, err = f.browser.Create(f.Context(), request)
	require.NoError(f, err)
}

// readsNote has the model select a marked cell, and says whether that reached it by any way.
func (f *fixture) readsNote() bool {
	f.Helper()
	f.awaitOverview("")
	f.turn("Go", modeltest.Call("query", sql("SELECT note FROM orders")), modeltest.Say("Done."))
	return marked.Match(f.model.Last().Body)
}

func markedShop(t *testing.T, adjust ...func(*config.Config)) *fixture {
	f := newFixture(t, testdb.SQLite(t), adjust...)
	f.db.MustExec("UPDATE orders SET note = 'MARKER'")
	return f
}

func TestWhatTheUserSawBindsAfterALoosening(t *testing.T) {
	for name, change := range map[string]struct{ before, after func(*config.Environment) }{
		"privacy": {
			func(e *config.Environment) { e.Privacy = protocol.PrivacySealed },
			func(e *config.Environment) { e.Privacy = protocol.PrivacyRows },
		},
		"open_columns": {
			func(e *config.Environment) { e.Privacy = protocol.PrivacySealed },
			func(e *config.Environment) { e.OpenColumns = []string{"orders.note"} },
		},
		"private_columns": {
			func(e *config.Environment) { e.PrivateColumns = []string{"note"} },
			func(e *config.Environment) { e.PrivateColumns, e.OpenColumns = nil, []string{"orders.note"} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := markedShop(t, withShop(change.before))
			var session protocol.Session
			require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/session", nil, &session))
			seen := session.Environments[0]
			f.stop()
			withShop(change.after)(f.cfg)
			f.restart()

			require.False(t, f.readsNote(), "an investigation that had begun")
			f.begin(protocol.NewInvestigation{Privacy: seen.Privacy, Columns: &protocol.Columns{
				Open: map[string][]string{"shop": seen.OpenColumns}, Private: seen.PrivateColumns,
			}})
			require.False(t, f.readsNote(), "one begun from the old view")
			f.path = f.investigation()
			require.True(t, f.readsNote(), "one begun now")
		})
	}
}

func TestAUserCanSealButNotLoosen(t *testing.T) {
	f := markedShop(t, withShop(func(e *config.Environment) { e.PrivateColumns = []string{"note"} }))
	f.begin(protocol.NewInvestigation{Privacy: protocol.PrivacyRows, Columns: &protocol.Columns{Open: map[string][]string{"shop": {"orders.note"}}}})
	require.False(t, f.readsNote())
	begun := f.thread().Investigation
	require.Equal(t, []any{protocol.PrivacySummaries, protocol.Columns{Private: []string{"note"}}}, []any{begun.Privacy, begun.Columns})

	f.begin(protocol.NewInvestigation{Privacy: protocol.PrivacySealed})
	f.turn("Go", modeltest.Call("query", sql("SELECT id * 1001 AS n FROM orders")), modeltest.Say("Done."))
	require.NotContains(t, string(f.model.Last().Body), "2002")
	require.Contains(t, f.model.Last().System, "sealed")
	require.Equal(t, protocol.PrivacySealed, f.audit(store.AuditCreated)[2].Privacy)

	for _, odd := range []protocol.NewInvestigation{{Privacy: "Sealed"}, {Columns: &protocol.Columns{Private: []string{""}}}} {
		_, err := f.browser.Create(t.Context(), odd)
		requireProblem(t, protocol.ProblemInvalid, err)
	}
}

func TestAColumnThatBecomesPrivateIsNotSentAgain(t *testing.T) {
	f := markedShop(t)
	f.turn("/sql SELECT note FROM orders")
	f.stop()
	withShop(func(e *config.Environment) { e.PrivateColumns = []string{"note"} })(f.cfg)
	f.restart()
	_, err := f.browser.Turn(t.Context(), f.path, "And so?")
	require.ErrorContains(t, err, "note has become private")
	require.Empty(t, f.model.Requests())
}

func TestPrivateInOneEnvironmentWinsOverOpenInAnother(t *testing.T) {
	f := markedShop(t, withOther, withShop(func(e *config.Environment) { e.OpenColumns = []string{"orders.note"} }), func(cfg *config.Config) {
		other := cfg.Environments["other"]
		other.PrivateColumns = []string{"note"}
		cfg.Environments["other"] = other
	})
	require.True(t, f.readsNote())
	f.begin(protocol.NewInvestigation{Environment: "shop", Environments: []protocol.Source{{Environment: "other"}}})
	require.False(t, f.readsNote())
}

func TestAnInvestigationFromBeforeTheGroupsTakesThemUp(t *testing.T) {
	f := markedShop(t)
	f.db.MustExec("CREATE TABLE users AS SELECT 1 AS id, 'MARKER' AS email")
	f.turn("Go", modeltest.Call("describe_table", map[string]any{"tables": []string{"users"}}),
		modeltest.Call("query", sql("SELECT id FROM users")), modeltest.Say("Done."))
	require.Equal(t, []protocol.Outcome{protocol.OutcomeOK, protocol.OutcomeOK}, f.outcomes())
	clean, exposed := f.path, f.investigation()
	f.path = exposed
	f.turn("/sql SELECT * FROM users")
	configure := func(private ...string) {
		f.stop()
		withShop(func(e *config.Environment) { e.PrivateColumns = private })(f.cfg)
		f.restart()
	}
	configure(config.Personal, config.Secret)

	f.path = clean
	f.turn("And who?", modeltest.Call("query", sql("SELECT * FROM users")), modeltest.Say("Done."))
	require.Contains(t, f.model.Last().Results()[2], `"email":"[private]"`)

	f.path = exposed
	refused := func() {
		_, err := f.browser.Turn(t.Context(), exposed, "And so?")
		require.Regexp(t, `email has become private.*add private_columns = \[\]`, err)
	}
	refused()
	recompute := protocol.Message{Driver: f.browser.Driver, ID: "again", Recompute: true}
	_, err := f.browser.Events(t.Context(), exposed+"/messages", recompute)
	require.NoError(t, err)
	require.Equal(t, []protocol.Outcome{protocol.OutcomeOK, protocol.OutcomeOK}, f.outcomes())
	refused()
	for _, request := range f.model.Requests() {
		require.NotRegexp(t, marked, string(request.Body))
	}

	configure(config.Secret)
	f.turn("And so?", modeltest.Say("Done."))
	require.Regexp(t, marked, string(f.model.Last().Body))
}

func TestClosingAnOpenSecretHoldsForAnInvestigationThatHasBegun(t *testing.T) {
	f := markedShop(t, withShop(func(e *config.Environment) {
		e.PrivateColumns, e.OpenColumns = []string{config.Secret}, []string{"users.token"}
	}))
	f.db.MustExec("CREATE TABLE users AS SELECT 'MARKER' AS token")
	f.turn("/sql SELECT * FROM users")
	f.stop()
	withShop(func(e *config.Environment) { e.OpenColumns = nil })(f.cfg)
	f.restart()
	_, err := f.browser.Turn(t.Context(), f.path, "And so?")
	require.Regexp(t, `token has become private.*open_columns = \["TABLE.token"\]`, err)
}
