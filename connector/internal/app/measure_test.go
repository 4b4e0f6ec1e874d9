package app

import (
	"net/http"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// withMetrics has a shop in which March had 3 orders that count, by 2 buyers, and February had 1.
func withMetrics(t *testing.T, db *testdb.DB, adjust ...func(*config.Config)) *fixture {
	db.MustExec(`CREATE TABLE sold (id int, day DATE, region varchar(20), currency char(3), email varchar(20), total int, deleted boolean);
		INSERT INTO sold VALUES (1, '2025-02-10', 'marker-n', 'EUR', 'marker-a', 70001, false), (2, '2025-03-01', 'marker-n', 'EUR', 'marker-a', 70010, false),
		(3, '2025-03-31', 'marker-s', 'USD', 'marker-a', 70100, false), (4, '2025-03-31', 'marker-s', 'USD', 'marker-b', 71000, false),
		(5, '2025-03-15', 'marker-s', 'EUR', 'marker-c', 80000, true)`)
	f := newFixture(t, db, adjust...)
	f.approve(protocol.Definition{Name: "sales", Table: &protocol.ApprovedTable{
		SQL: "SELECT id, day, region, currency, email AS buyer, total FROM sold WHERE NOT deleted", Time: "day",
	}})
	f.approve(protocol.Definition{Name: "order_count", Metric: &protocol.Metric{Table: "sales", Value: "count(*)"}})
	f.approve(protocol.Definition{Name: "buyers", Metric: &protocol.Metric{Table: "sales", Value: "count(DISTINCT buyer)"}})
	f.approve(protocol.Definition{Name: "revenue", Metric: &protocol.Metric{Table: "sales", Value: "sum(total)", Format: "money", Per: []string{"currency"}}})
	return f
}

func (f *fixture) approve(definition protocol.Definition) {
	draft := protocol.DefinitionDraft{
		Environment: "shop", Name: definition.Name, Text: "About " + definition.Name, Table: definition.Table, Metric: definition.Metric,
	}
	_, err := f.proposeAndApprove(f.pair(curatorGrant), draft)
	require.NoError(f, err)
}

func (f *fixture) proposeAndApprove(curator *apitest.Client, draft protocol.DefinitionDraft) (trial protocol.DefinitionTrial, err error) {
	var stored protocol.Definition
	if err = curator.Do(f.Context(), http.MethodPost, "/v1/definitions", draft, &stored); err == nil {
		approval := protocol.DefinitionApproval{Key: draft.Key, Draft: draft}
		err = curator.Do(f.Context(), http.MethodPost, "/v1/definitions/"+stored.ID+"/approval", approval, &trial)
	}
	return trial, err
}

func inMarch(more map[string]any, metrics ...string) map[string]any {
	args := map[string]any{"metrics": metrics, "period": map[string]string{"from": "2025-03-01", "to": "2025-03-31"}}
	for name, value := range more {
		args[name] = value
	}
	return args
}

func answer(text string) map[string]string { return map[string]string{"text": text} }

func TestAQuestionThatAMetricAnswersTakesOneRequestAndRunsForAnotherMonth(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f, ctx := withMetrics(t, db), t.Context()
		const text = "{{s1.totals[0].buyers}} buyers in {{period}}, most in {{s1.rows[0].region}}."
		more := map[string]any{"by": []string{"region"}, "total": true, "where": []map[string]any{{"column": "total", "op": ">", "value": 5}}}
		require.Equal(t, protocol.StatusIdle, f.turn("Who bought?", modeltest.Call("measure", inMarch(more, "buyers")).And("answer", answer(text))))
		require.Len(t, f.model.Requests(), 1)
		require.Contains(t, string(f.model.Last().Body), "metric buyers = count(DISTINCT buyer) of sales: About buyers")
		require.Equal(t, text, f.lastEntry().Text)
		step := f.thread().Steps[0]
		require.JSONEq(t, `{"row_count": 2, "rows": [{"region": "marker-s", "buyers": 2}, {"region": "marker-n", "buyers": 1}], "totals": [{"buyers": 2}]}`, string(step.Value))
		require.Equal(t, &protocol.Measured{Step: "s1", Metrics: map[string]string{"buyers": "buyers"}, Filtered: "total"}, step.Measured)
		require.Equal(t, "Buyers by region, March 2025", step.Title)
		audited := f.audit(store.AuditStepStart)[0]
		require.Contains(t, audited.SQL, step.Statement+";\n")
		require.Equal(t, map[string]string{"v0": "5"}, audited.Params)

		var draft protocol.Draft
		var saved protocol.Report
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports/drafts", protocol.NewDraft{Investigation: path.Base(f.path)}, &draft))
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports", draft.Recipe, &saved))
		february := func() protocol.Step {
			var started protocol.ReportRun
			asked := protocol.NewRun{Period: &protocol.Period{Name: protocol.PeriodCustom, From: "2025-02-01", To: "2025-02-28"}}
			require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports/"+saved.Summary.ID+"/runs", asked, &started))
			var thread protocol.Thread
			_, err := f.browser.Events(ctx, "/v1/investigations/"+started.Investigation.ID+"/resume", protocol.Resume{Driver: f.browser.Driver})
			require.NoError(t, err)
			require.NoError(t, f.browser.Do(ctx, http.MethodGet, "/v1/investigations/"+started.Investigation.ID, nil, &thread))
			return thread.Steps[0]
		}
		step = february()
		require.Equal(t, []any{"Buyers by region, February 2025", int64(1)}, []any{step.Title, *step.Rows})
		require.Empty(t, step.Notes)
		f.approve(protocol.Definition{Name: "buyers", Metric: &protocol.Metric{Table: "sales", Value: "count(buyer)"}})
		require.Equal(t, []string{"The team has changed what buyers means since this was written. These figures follow today's definition."}, february().Notes)

		f.turn("And next?", modeltest.Say("Fine."))
		require.Equal(t, "Fine.", f.lastEntry().Text, "the provider takes a transcript that an answer ended")
	})
}

func TestAnAnswerWrittenBlindIsUsedOnlyIfItFits(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Privacy = protocol.PrivacySealed }))
	count := modeltest.Call("measure", inMarch(nil, "order_count"))
	for says, reply := range map[string]modeltest.Reply{
		"its columns are order_count": count.And("answer", answer("{{s1.rows[0].orders}}")),
		"it has 1 rows":               count.And("answer", answer("{{s1.rows[1].order_count}}")),
		"must cite this reply's":      count.And("answer", answer("There were 3.")),
		"s1 is not a measure":         modeltest.Call("query", sql("SELECT count(*) AS n FROM sales")).And("answer", answer("{{s1.rows[0].n}}")),
		"split by currency":           modeltest.Call("measure", inMarch(nil, "revenue")).And("answer", answer("{{s1.rows[0].revenue}}")),
		"s1 did not succeed":          modeltest.Call("measure", inMarch(nil, "profit")).And("answer", answer("{{s1.rows}}")),
		"is not what this measure is compared with": modeltest.Call("measure", inMarch(map[string]any{"compare": "year_before", "total": true}, "buyers")).
			And("answer", answer("{{s1.rows[0].buyers_previous}} in {{previous_period}}")),
	} {
		f.path = f.investigation()
		f.turn("How many?", reply, modeltest.Say("Read again."))
		require.Equal(t, "Read again.", f.lastEntry().Text, says)
		require.Contains(t, f.thread().Steps[1].Receipt, says)
	}
	f.turn("By region?", modeltest.Call("measure", inMarch(map[string]any{"by": []string{"region"}, "total": true}, "revenue")), modeltest.Say("{{s3.totals}}"))
	require.Equal(t, "{{s3.totals}}", f.lastEntry().Text)
	for _, request := range f.model.Requests() {
		require.NotRegexp(t, `marker-|70010|141100`, string(request.Body))
	}

	// A row that is cut short is known from the data, so only an agent that may read rows is warned of it.
	f = withMetrics(t, testdb.SQLite(t))
	weekly := modeltest.Call("measure", inMarch(map[string]any{"every": "week"}, "buyers"))
	f.turn("How many?", weekly.And("answer", answer("{{s1.rows}}")), modeltest.Say("Read again."))
	require.Equal(t, "Read again.", f.lastEntry().Text)
	require.Contains(t, f.thread().Steps[1].Receipt, "s1 has a warning")
}

func TestOnlyWhatComesStraightFromAMeasureIsMarked(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.PrivateColumns = config.PrivateColumns{"email"} }))
	for _, typed := range []string{
		"/measure m = order_count by buyer", "/table m", "/sql m = SELECT buyer, count(*) AS order_count FROM sales GROUP BY 1", "/table m",
		"/measure m = order_count by region", `/js {"order_count": 3}`, "/table m", "/measure m = order_count by region", "/table m",
	} {
		f.turn(typed)
	}
	var marked []string
	for _, step := range f.thread().Steps {
		require.Equal(t, protocol.OutcomeOK, step.Outcome, step.Error)
		require.NotContains(t, step.Receipt, "marker-a", "a definition's alias does not open a private column")
		if step.Measured != nil {
			marked = append(marked, step.ID+" from "+step.Measured.Step)
		}
	}
	require.Equal(t, []string{"s1 from s1", "s2 from s1", "s5 from s5", "s8 from s8", "s9 from s8"}, marked)

	_, err := f.browser.Send(t.Context(), f.path, "/measure ordercount")
	require.ErrorContains(t, err, `There is no approved metric "ordercount"; choose from order_count`)
	f.db.MustExec("ALTER TABLE sold RENAME COLUMN deleted TO gone")
	f.turn("/measure order_count")
	require.Contains(t, f.thread().Steps[9].Error, "This ran the team's sales and order_count")
}
