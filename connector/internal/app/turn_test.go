package app

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestATurnUsesEveryTool(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f := newFixture(t, db)
		status := f.turn("How many?",
			modeltest.Call("find_tables", "{}").And("describe_table", `{"table":"orders"}`),
			fetchOrders.And("run_js", js(`{"n":3}`)).And("render_chart", `{"dataset":"orders","type":"bar","x":"note","y":"id"}`),
			modeltest.Say("{{s4.n}} of {{s3.row_count}}."))
		require.Equal(t, protocol.StatusIdle, status)
		require.Equal(t, []protocol.Outcome{"ok", "ok", "ok", "ok", "ok"}, f.outcomes())

		thread := f.thread()
		var receipts []string
		for _, step := range thread.Steps {
			receipts = append(receipts, step.Receipt)
		}
		require.Equal(t, receipts, f.model.Last().Results())
		require.EqualValues(t, len(strings.Join(receipts, "")), thread.Investigation.SentBytes)
		require.EqualValues(t, 3, thread.Investigation.RowsFetched)
		require.Equal(t, "How many?", thread.Investigation.Title)
		require.Len(t, f.audit(store.AuditStepStart), 5)
		require.Equal(t, receipts[3], f.audit(store.AuditStepEnd)[3].Released)
	})
}

func TestAfterAFailureTheRestAreSkipped(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go",
		modeltest.Call("query", sql("SELECT nothing_here")).And("run_js", js("1")),
		modeltest.Call("query", `{"query":"SELECT 1"}`).And("find_tables", "{}"),
		modeltest.Say("Sorry."))
	require.Equal(t, []protocol.Outcome{"failed", "skipped", "failed", "skipped"}, f.outcomes())
	require.Contains(t, f.model.Last().Results()[1], "because s1 did not succeed")
	require.Contains(t, f.model.Last().Results()[2], "it takes title, sql, dataset, period, rows")
	require.Len(t, f.audit(store.AuditStepStart), 1)
}

func TestTheAgentIsToldOfEachDatasetThatAFailureRemoves(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go",
		modeltest.Call("query", `{"dataset":"invalid"}`).And("query", `{"sql":"SELECT 1","dataset":"skipped"}`),
		modeltest.Call("query", `{"sql":"SELECT 1","dataset":"Math"}`),
		modeltest.Say("Sorry."))
	results := f.model.Last().Results()
	require.Contains(t, results[0], "any earlier rows named invalid are gone")
	require.Contains(t, results[1], "any earlier rows named skipped are gone")
	require.NotContains(t, results[2], "are gone", "no dataset can have had that name")
}

func TestATurnHasAStepLimit(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Steps = 2 })
	again := modeltest.Call("query", sql("SELECT 1"))
	f.turn("Go", again, again, modeltest.Call("query", sql("SELECT 2")))
	require.Equal(t, protocol.ProblemStepLimit, f.lastEntry().Code)
	require.Len(t, f.audit(store.AuditStepStart), 2)

	f.turn("Carry on", again, again, modeltest.Say("Done."))
	require.Equal(t, "Done.", f.lastEntry().Text)
}

func TestAModelThatRepeatsItselfIsStopped(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	again, other := modeltest.Call("query", sql("SELECT 1")), modeltest.Call("query", sql("SELECT 2"))
	f.turn("Go", again, again, other, again, again, again)
	require.Contains(t, f.lastEntry().Text, "kept making the same call")
	require.Len(t, f.audit(store.AuditStepStart), 5)

	f.turn("Carry on", again, modeltest.Say("Done."))
	require.Equal(t, "Done.", f.lastEntry().Text)
}

func TestTheBudgetPausesUntilGranted(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Release = 1000 })
	page := modeltest.Call("run_js", js(`"`+strings.Repeat("x", 600)+`"`))
	require.Equal(t, protocol.StatusPaused, f.turn("Go", page, page))
	require.Equal(t, protocol.StatusPaused, f.turn("Asking again is no way round"))
	last, err := f.browser.Events(t.Context(), f.path+"/resume", protocol.Resume{Driver: f.browser.Driver})
	require.NoError(t, err)
	require.Equal(t, protocol.StatusPaused, last.End)
	require.Len(t, f.model.Last().Results(), 1)
	require.Equal(t, 1, f.thread().Investigation.SentSteps)

	f.model.Script(modeltest.Say("Done."))
	for range 2 {
		_, err = f.browser.Events(t.Context(), f.path+"/resume", protocol.Resume{Driver: f.browser.Driver, Grant: true})
		require.NoError(t, err)
	}
	require.Len(t, f.model.Last().Results(), 2)
	require.Len(t, f.audit(store.AuditGrant), 1, "a second click grants nothing")
	require.EqualValues(t, 2000, f.thread().Investigation.Budget)
}

func TestOneGrantCoversAllThatIsWaiting(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Release = 1000 })
	require.Equal(t, protocol.StatusPaused, f.turn("Go", modeltest.Call("run_js", js(`"`+strings.Repeat("x", 3500)+`"`))))
	f.model.Script(modeltest.Say("Done."))
	last, err := f.browser.Events(t.Context(), f.path+"/resume", protocol.Resume{Driver: f.browser.Driver, Grant: true})
	require.NoError(t, err)
	require.Equal(t, protocol.StatusIdle, last.End)
	granted := f.thread().Investigation
	require.Equal(t, granted.ReleasedBytes+1000, granted.Budget)
	require.Equal(t, granted.Budget, f.audit(store.AuditGrant)[0].Budget)
}

func TestABrokenReferenceGoesBackOnce(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go", modeltest.Call("run_js", js(`{"late":37}`)), modeltest.Say("{{s1.late}} {{s1.lat}} {{s9}}"), modeltest.Say("{{s1.still_wrong}}"))
	messages := f.model.Last().Messages
	require.Regexp(t, `resolve:\n- \{\{s1.lat\}\}: .+\n- \{\{s9\}\}: there is no such step\n`, messages[len(messages)-1].Text)
	require.Equal(t, "{{s1.still_wrong}}", f.lastEntry().Text)
}

func TestReferencesAreNoOracleForWithheldValues(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withShop(func(e *config.Environment) { e.Privacy = protocol.PrivacySealed }))
	f.turn("Go", modeltest.Call("query", sql("SELECT * FROM orders")), modeltest.Say("{{s1.rows[0].note.length}} {{s1.rows[7]}}"))
	require.Len(t, f.model.Requests(), 2)
}

func TestAHugeCellIsShortenedAndLaterTurnsWork(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go", modeltest.Call("query", sql("SELECT printf('%.*c', 1000000, 'x') AS huge")), modeltest.Say("Long."))
	f.turn("And now?", modeltest.Say("Fine."))
	require.Contains(t, f.model.Last().Results()[0], "shortened from 1000000 characters")
	require.Less(t, len(f.model.Last().Body), 100_000)
}

func TestAModelFailureIsRecordedAndTheNextQuestionWorks(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go", modeltest.Fail(http.StatusUnauthorized, "invalid x-api-key"))
	require.Equal(t, protocol.ProblemModelKey, f.lastEntry().Code)
	f.turn("Again", modeltest.Say("Fine."))
	require.Equal(t, "Fine.", f.lastEntry().Text)
}

func TestTypedStepsNeedNoModel(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Agent = nil })
	f.turn("/sql orders = SELECT * FROM orders")
	f.turn("/sql DELETE FROM orders")
	require.Equal(t, []protocol.Outcome{"ok", "failed"}, f.outcomes())
	require.Zero(t, f.thread().Investigation.SentBytes)
	_, err := f.browser.Send(t.Context(), f.path, "A question")
	requireProblem(t, protocol.ProblemNoModel, err)
}

func TestRecomputeReleasesNoCellAgain(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("Go", modeltest.Call("find_tables", "{}"), fetchOrders.And("run_js", js(`"figure"`)), modeltest.Say("{{s3}}"))
	last, err := f.browser.Events(t.Context(), f.path+"/messages", protocol.Message{Driver: f.browser.Driver, ID: "r", Recompute: true})
	require.NoError(t, err)
	_, err = f.browser.Finish(t.Context(), f.path, last)
	require.NoError(t, err)
	again := f.thread().Steps[3:]
	require.Equal(t, []string{"s2", "s3"}, []string{again[0].Recomputes, again[1].Recomputes})
	require.NotRegexp(t, `"a"|figure`, again[0].Receipt+again[1].Receipt)
}

func TestStricterPrivacyStopsOldTranscripts(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("/sql SELECT * FROM orders")
	f.stop()
	withShop(func(e *config.Environment) { e.Privacy = protocol.PrivacySealed })(f.cfg)
	f.restart()
	_, err := f.browser.Send(t.Context(), f.path, "What was that?")
	require.ErrorContains(t, err, "is now sealed")
	require.Len(t, f.thread().Steps, 1)
}

func TestExportsAreAuditedOrRefused(t *testing.T) {
	for _, allowed := range []bool{true, false} {
		f := newFixture(t, testdb.SQLite(t), withShop(func(e *config.Environment) { e.Export = allowed }))
		err := f.browser.Do(t.Context(), http.MethodPost, f.path+"/exports", protocol.Export{Source: "orders", Format: "csv", Rows: 3}, nil)
		require.Equal(t, allowed, err == nil)
		require.Equal(t, allowed, len(f.audit(store.AuditExport)) == 1)
	}
}

func TestTheAgentIsOfferedOnlyWhatTheBrowserCanRun(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.browser.Driver.Tools = []protocol.Tool{protocol.ToolRunJS, "unknown"}
	chart := map[string]string{"dataset": "orders", "type": "histogram", "x": "id"}
	f.turn("Go", fetchOrders.And("render_chart", chart), modeltest.Say("No chart."))
	require.Contains(t, string(f.model.Requests()[0].Body), `"name":"run_js"`)
	require.NotRegexp(t, `"name":"(render_chart|unknown)"`, string(f.model.Requests()[0].Body))
	require.Contains(t, f.thread().Steps[1].Error, "not among the tools")
}
