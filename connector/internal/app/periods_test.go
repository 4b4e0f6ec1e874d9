package app

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const countDays = "SELECT count(*) AS n FROM visits WHERE day >= :from AND day < :until"

func withVisits(t *testing.T, db *testdb.DB) *fixture {
	db.MustExec(`CREATE TABLE visits (day DATE); INSERT INTO visits VALUES ('2025-02-28'), ('2025-03-01'), ('2025-03-31'), ('2025-04-01')`)
	return newFixture(t, db)
}

func inDays(sql, dataset, from, to string) map[string]any {
	return map[string]any{"title": "Visits in {{period}}", "sql": sql, "dataset": dataset, "period": map[string]string{"from": from, "to": to}}
}

func TestAPeriodIsBoundAndTakenUpByTheStepsAfterIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f := withVisits(t, db)
		const both = "SELECT day, :days AS days FROM visits WHERE day >= :previous_from AND day < :until"
		f.model.Script(modeltest.Call("query", inDays(both, "visits", "2025-03-01", "2025-03-31")).And("run_js", js(`{"n": 1}`)),
			modeltest.Say("{{s2.n}} in {{period}}."))
		last, err := f.browser.Send(t.Context(), f.path, "March?")
		require.NoError(t, err)
		_, err = f.browser.Finish(t.Context(), f.path, last)
		require.NoError(t, err)

		steps := f.thread().Steps
		require.Equal(t, "Visits in March 2025", steps[0].Title)
		require.EqualValues(t, 3, *steps[0].Rows)
		require.Equal(t, &protocol.PeriodWords{Period: "March 2025", Previous: "February 2025"}, steps[1].PeriodWords)
		require.Equal(t, "s1", f.lastEntry().PeriodStep)
		started := f.audit(store.AuditStepStart)
		require.Equal(t, map[string]string{"days": "31", "previous_from": "2025-02-01", "until": "2025-04-01"}, started[0].Params)
		require.Equal(t, "28", started[1].Params["previous_days"])

		edit := protocol.Message{Driver: f.browser.Driver, ID: "edit", Replaces: "s1", Text: "/sql in 2025-04-01..2025-04-30 visits = " + both}
		last, err = f.browser.Events(t.Context(), f.path+"/messages", edit)
		require.NoError(t, err)
		_, err = f.browser.Finish(t.Context(), f.path, last)
		require.NoError(t, err)
		for _, step := range f.recompute(f.browser, f.path).Steps[2:] {
			require.Equal(t, "April 2025", step.PeriodWords.Period, step.ID)
		}
	})
}

func TestAFigureIsNeverLabelledWithAPeriodThatItDidNotRead(t *testing.T) {
	f := withVisits(t, testdb.SQLite(t))
	march, april := inDays(countDays, "", "2025-03-01", "2025-03-31"), inDays(countDays, "", "2025-04-01", "2025-04-30")
	f.turn("Go",
		modeltest.Call("query", inDays("SELECT count(*) FROM visits", "", "2025-03-01", "2025-03-31")),
		modeltest.Call("query", sql(countDays)),
		modeltest.Call("query", map[string]string{"sql": countDays, "period": "fortnight"}),
		modeltest.Call("query", march).And("query", april),
		modeltest.Say("{{s4.rows[0].n}} and {{s5.rows[0].n}} in {{period}}."),
		modeltest.Say("{{s5.rows[0].n}} in {{period}}."))
	thread := f.thread()
	for i, why := range []string{"its SQL does not read it", "reads :from, and has no period", `"fortnight" is not a period`} {
		require.Contains(t, thread.Steps[i].Error, why)
	}
	require.Contains(t, thread.Entries[len(thread.Entries)-2].Text, "{{period}}: the queries have different periods")
	require.Equal(t, "s5", f.lastEntry().PeriodStep)

	_, err := f.browser.Send(t.Context(), f.path, "/sql in 2025-04-01..2025-03-01 "+countDays)
	require.ErrorContains(t, err, "Swap the two")
}

func TestASnippetNeverReadsOnePeriodsDaysBesideAnothersRows(t *testing.T) {
	f := withVisits(t, testdb.SQLite(t))
	march := func(dataset string) any { return inDays(countDays, dataset, "2025-03-01", "2025-03-31") }
	year := inDays(countDays, "year", "2024-04-01", "2025-03-31")
	reads, ignores := map[string]string{"code": `{"days": "params.days"}`}, map[string]string{"code": `{"n": 1}`}
	f.turn("Go",
		modeltest.Call("query", march("month")).And("query", year).And("run_js", reads),
		modeltest.Call("run_js", reads),
		modeltest.Call("run_js", ignores),
		modeltest.Call("query", march("year")).And("run_js", reads),
		modeltest.Say("Done."))
	f.turn("And April?",
		modeltest.Call("query", inDays(countDays, "april", "2025-04-01", "2025-04-30")).And("run_js", reads),
		modeltest.Say("Done."))
	steps := f.thread().Steps
	require.Len(t, steps, 9)
	for i, step := range steps {
		if i == 2 || i == 3 {
			require.Contains(t, step.Error, "params: the queries have different periods")
		} else {
			require.Equal(t, protocol.OutcomeOK, step.Outcome, step.ID)
		}
	}
}

func TestAnEditMendsASnippetWhoseColumnWasRenamed(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.turn("/sql orders = SELECT * FROM orders")
	f.turn(`/js {"note": 1}`)
	f.db.MustExec(`ALTER TABLE orders RENAME COLUMN note TO remark`)
	lastOutcome := func() protocol.Outcome { return f.outcomes()[len(f.outcomes())-1] }
	edit := func(code string) protocol.Outcome {
		last, err := f.browser.Events(t.Context(), f.path+"/messages", protocol.Message{Driver: f.browser.Driver, ID: store.NewID(), Replaces: "s2", Text: "/js " + code})
		require.NoError(t, err)
		_, err = f.browser.Finish(t.Context(), f.path, last)
		require.NoError(t, err)
		return lastOutcome()
	}
	f.recompute(f.browser, f.path)
	require.Equal(t, protocol.OutcomeSkipped, lastOutcome())
	require.Equal(t, protocol.OutcomeSkipped, edit(`{"note": 2}`), "it still reads the old name")
	require.Equal(t, protocol.OutcomeOK, edit(`{"remark": 2}`))
	f.recompute(f.browser, f.path)
	require.Equal(t, protocol.OutcomeOK, lastOutcome())
}

func TestTheAgentRewritesARecipeAndNothingElse(t *testing.T) {
	f := withVisits(t, testdb.SQLite(t))
	recipe := protocol.Recipe{Version: 1, Title: "Visits in March", Environment: "shop", Blocks: []protocol.Block{
		{Step: &protocol.RecipeStep{ID: "s4", Tool: protocol.ToolQuery, Title: "Count", Show: true, Args: protocol.Args{SQL: "SELECT '2025-03'"}}},
		{Text: "March had {{s4.rows[0].n}}."},
	}}
	rewrite := func(id, sql string) (got protocol.Recipe, _ error) {
		f.model.Script(modeltest.Say("```json\n" + `{"title": "Visits in {{period}}", "period": {"from": "2025-03-01", "to": "2025-03-31"}, "blocks": [
			{"step": {"id": "` + id + `", "tool": "query", "title": "Count", "args": {"environment": "other", "sql": "` + sql + `"}}},
			{"text": "{{period}} had {{s4.rows[0].n}}."}]}` + "\n```"))
		return got, f.browser.Do(t.Context(), http.MethodPost, "/v1/reports/rewrites", protocol.NewRewrite{Recipe: recipe}, &got)
	}
	_, err := rewrite("s1", countDays)
	require.ErrorContains(t, err, "does not have the same steps")
	_, err = rewrite("s4", "SELECT 1")
	require.ErrorContains(t, err, "None of its steps reads the period")
	got, err := rewrite("s4", countDays)
	require.NoError(t, err)
	require.Equal(t, &protocol.RecipeStep{ID: "s4", Tool: protocol.ToolQuery, Title: "Count", Show: true, Args: protocol.Args{SQL: countDays}}, got.Blocks[0].Step)
	require.Equal(t, &protocol.Period{Name: protocol.PeriodCustom, From: "2025-03-01", To: "2025-03-31"}, got.WrittenFor)
	require.Contains(t, f.audit(store.AuditQuestion)[0].Text, "March had {{s4.rows[0].n}}.")
}
