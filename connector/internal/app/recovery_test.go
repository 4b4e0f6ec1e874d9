package app

import (
	"context"
	"net/http"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestEveryInterruptedCallGetsAResult(t *testing.T) {
	for name, interrupt := range map[string]func(*fixture){
		"stop": func(f *fixture) {
			require.NoError(f, f.browser.Do(f.Context(), http.MethodPost, f.path+"/stop", nil, nil))
		},
		"restart": (*fixture).restart,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t))
			f.untilBrowser(modeltest.Call("query", sql("SELECT 1")).And("run_js", js("2")).And("run_js", js("3")))
			interrupt(f)
			f.turn("Something else", modeltest.Say("Fine."))
			require.Equal(t, []protocol.Outcome{"ok", "interrupted", "interrupted"}, f.outcomes())
			require.Contains(t, f.model.Last().Results()[1], `"outcome":"interrupted"`)
			require.Len(t, f.audit(store.AuditStepEnd), 3)
		})
	}
}

func TestRetriesAreHarmless(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.model.Script(fetchOrders, modeltest.Say("Three."))
	message := protocol.Message{Driver: f.browser.Driver, ID: "once", Text: "Go"}
	for range 2 {
		last, err := f.browser.Events(t.Context(), f.path+"/messages", message)
		require.NoError(t, err)
		require.Equal(t, "s1", last.Run.Step.ID)
	}
	_, err := f.browser.Rows(t.Context(), f.path, "s1")
	require.NoError(t, err)
	_, err = f.browser.Rows(t.Context(), f.path, "s1")
	require.ErrorContains(t, err, "never runs twice")
	for range 2 {
		last, err := f.browser.Events(t.Context(), f.path+"/steps/s1/result", protocol.StepResult{Driver: f.browser.Driver, Outcome: "ok"})
		require.NoError(t, err)
		require.Equal(t, protocol.StatusIdle, last.End)
	}
	require.Len(t, f.thread().Entries, 3)
	require.Len(t, f.audit(store.AuditStepStart), 1)
}

func TestADatasetCountsOnlyOnceBothSidesAgree(t *testing.T) {
	for name, c := range map[string]struct {
		readRows bool
		claimed  protocol.Outcome
	}{"never read": {false, "ok"}, "read but not bound": {true, "failed"}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t))
			f.untilBrowser(fetchOrders)
			if c.readRows {
				_, err := f.browser.Rows(t.Context(), f.path, "s1")
				require.NoError(t, err)
			}
			f.model.Script(modeltest.Say("Sorry."))
			_, err := f.browser.Events(t.Context(), f.path+"/steps/s1/result", protocol.StepResult{Driver: f.browser.Driver, Outcome: c.claimed})
			require.NoError(t, err)
			require.Contains(t, f.model.Last().Results()[0], "No rows were loaded")
			require.NotContains(t, f.model.Last().Results()[0], "row_count")
		})
	}
}

func TestASecondWindowWaitsOrStops(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	handed := f.untilBrowser(modeltest.Call("run_js", js("1")))
	second := *f.browser
	second.Driver.ID = "second"
	_, err := second.Send(t.Context(), f.path, "Me too")
	requireProblem(t, protocol.ProblemBusy, err)
	_, err = second.Finish(t.Context(), f.path, handed)
	requireProblem(t, protocol.ProblemBusy, err)

	require.NoError(t, second.Do(t.Context(), http.MethodPost, f.path+"/stop", nil, nil))
	status, err := f.browser.Finish(t.Context(), f.path, handed)
	require.NoError(t, err)
	require.Equal(t, protocol.StatusIdle, status)
	require.Equal(t, []protocol.Outcome{"interrupted"}, f.outcomes())
}

func TestTheAgentIsToldOfALostSandbox(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("/sql orders = SELECT * FROM orders")
	f.browser.Driver.Sandbox = "reopened"
	f.untilBrowser(modeltest.Call("run_js", js("for(;;);")))
	require.Contains(t, string(f.model.Last().Body), "must be queried again: orders.")

	f.browser.Driver.Sandbox = "replaced"
	f.model.Script(modeltest.Say("Sorry."))
	_, err := f.browser.Events(t.Context(), f.path+"/steps/s2/result", protocol.StepResult{Driver: f.browser.Driver, Outcome: "killed"})
	require.NoError(t, err)
	require.Regexp(t, `killed at the 5s time limit. All sandbox state was cleared: variables and functions must be defined again\."`, f.model.Last().Results()[0])
}

func sleepers(t *testing.T, db *testdb.DB) (count int) {
	require.NoError(t, db.Get(&count, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%AS sleeper' AND pid <> pg_backend_pid()`))
	return count
}

const slowQuery = "SELECT count(*) FROM generate_series(1, 1e5) a, generate_series(1, 1e5) AS sleeper"

func TestAQueryEndsOnTheServer(t *testing.T) {
	for _, text := range []string{"/sql " + slowQuery, "/sql slow = " + slowQuery} {
		for _, how := range []string{"stop on another replica", "the browser leaves", "delete"} {
			t.Run(how+text[:9], func(t *testing.T) {
				f := newFixture(t, testdb.Postgres(t), func(cfg *config.Config) { cfg.Limits.Query = 2 * patience })
				_, replica, _ := start(t, f.cfg)
				driving := *f.browser
				f.browser.Addresses = []string{replica}
				ctx, leave := context.WithCancel(t.Context())
				defer leave()
				go func() { _, _ = driving.Turn(ctx, f.path, text) }()
				require.Eventually(t, func() bool { return sleepers(t, f.db) == 1 }, patience, often)

				switch how {
				case "the browser leaves":
					leave()
				case "delete":
					require.NoError(t, f.browser.Do(ctx, http.MethodDelete, f.path, nil, nil))
				default:
					require.NoError(t, f.browser.Do(ctx, http.MethodPost, f.path+"/stop", nil, nil))
				}
				require.Eventually(t, func() bool { return sleepers(t, f.db) == 0 && len(f.audit(store.AuditStepEnd)) == 1 }, patience, often)
				require.Equal(t, protocol.OutcomeInterrupted, f.audit(store.AuditStepEnd)[0].Outcome)
			})
		}
	}
}

func TestATurnAlternatesBetweenConnectorsOnOnePostgresStore(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Store = testdb.Postgres(t).URL })
	_, replica, _ := start(t, f.cfg)
	f.browser.Addresses = append(f.browser.Addresses, replica)
	f.turn("Go", fetchOrders, modeltest.Call("run_js", js(`{"n":3}`)), fetchOrders, modeltest.Say("{{s2.n}}"))
	require.Equal(t, []protocol.Outcome{"ok", "ok", "ok"}, f.outcomes())
	require.Equal(t, "{{s2.n}}", f.lastEntry().Text)
}

func TestNoAuditRecordMeansNoStep(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	records := sqlx.MustOpen("sqlite", f.cfg.DataDir+"/"+store.FileName)
	defer records.Close()
	records.MustExec(`CREATE TRIGGER broken BEFORE INSERT ON audit BEGIN SELECT RAISE(FAIL, 'no room'); END`)
	_, err := f.browser.Send(t.Context(), f.path, "/js 1")
	requireProblem(t, protocol.ProblemInternal, err)
	require.Empty(t, f.thread().Entries)
}

func TestShutdownLetsATurnFinish(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.model.Handle(func(modeltest.Request) modeltest.Reply {
		go f.stop()
		probe := *f.browser
		for probe.Do(t.Context(), http.MethodGet, "/healthz", nil, nil) == nil {
			t.Log("still listening")
		}
		return modeltest.Say("Just in time.")
	})
	driving := *f.browser
	_, err := driving.Turn(t.Context(), f.path, "Go")
	require.NoError(t, err)
	f.restart()
	require.Equal(t, "Just in time.", f.lastEntry().Text)
}
