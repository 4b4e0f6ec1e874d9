package app

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// filtered saves a report whose measure and query both count the orders of a region.
func (f *fixture) filtered(parameter string) (id string, _ error) {
	var saved protocol.Report
	err := f.browser.Do(f.Context(), http.MethodPost, "/v1/reports", json.RawMessage(fmt.Sprintf(`{
		"reckon_report": 5, "title": "Orders in {{params.region}}", "environment": "shop", "parameters": [%s], "blocks": [
		{"step": {"id": "s1", "tool": "measure", "title": "Measured",
			"args": {"metrics": ["order_count"], "where": [{"column": "region", "param": "region"}]}}},
		{"step": {"id": "s2", "tool": "query", "title": "Queried",
			"args": {"sql": "SELECT count(*) AS order_count FROM sales WHERE :region IS NULL OR region = :region"}}}]}`, parameter)), &saved)
	return saved.Summary.ID, err
}

// runIn gives a run, and the value of each of its steps.
func (f *fixture) runIn(id, region string) (run protocol.ReportRun, values []string, _ error) {
	asked := protocol.NewRun{Values: map[string]string{"region": region}}
	if err := f.browser.Do(f.Context(), http.MethodPost, "/v1/reports/"+id+"/runs", asked, &run); err != nil {
		return run, nil, err
	}
	f.browser.OnEvent = func(event protocol.Event) {
		if event.Local != nil {
			values = append(values, event.Local.Error+string(event.Local.Value))
		}
	}
	_, err := f.browser.Events(f.Context(), "/v1/investigations/"+run.Investigation.ID+"/resume", protocol.Resume{Driver: f.browser.Driver})
	return run, values, err
}

func TestADropDownFiltersMeasuresAndQueriesAlike(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f := withMetrics(t, db)
		id, err := f.filtered(`{"name": "region", "type": "text", "optional": true, "choices": {"table": "sales", "column": "region"}}`)
		require.NoError(t, err)
		for region, orders := range map[string]int{"": 4, "marker-s": 2} {
			run, values, err := f.runIn(id, region)
			require.NoError(t, err)
			want := fmt.Sprintf(`{"row_count":1,"rows":[{"order_count":%d}]}`, orders)
			require.Equal(t, []string{want, want}, values)
			require.Equal(t, []protocol.RunFilter{
				{Name: "region", Label: "Region", Type: "text", Value: region, Optional: true, Choices: []string{"marker-n", "marker-s"}},
			}, run.Filters)
			require.Equal(t, map[string]string{"": "Orders in All", "marker-s": "Orders in marker-s"}[region], run.Recipe.Title)
		}
		_, _, err = f.runIn(id, "france")
		require.EqualError(t, err, `"france" is not one of the choices for Region. Choose one from its list on the report's page.`)
		require.Len(t, f.audit(store.AuditStepStart), 4, "no step ran for it")
		require.Len(t, f.audit(store.AuditChoices), 3)
		for _, record := range f.audit(store.AuditStepStart) {
			require.NotContains(t, record.SQL, "marker-s", "a value is bound")
		}
	})
}

func TestChoicesAreCheckedAndReachNoModel(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t))
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
	for choices, says := range map[string]string{
		`["North", 7]`:          `"" is not one of the choices for Region. Choose North or 7.`,
		`["North", "North"]`:    "a repeated value",
		`[]`:                    "a list, a query, or an approved table and its column",
		`{"query": "SELECT 1"}`: `Write the choices of the parameter "region" as`,
		`{"sql": "SELECT 1", "environment": "x"}`: "not one of the report's environments",
		`{"table": "sold", "column": "region"}`:   `There is no approved table "sold"`,
		`{"table": "sales", "column": "regoin"}`:  `no column "regoin"; it has region`,
		`"DELETE FROM sold"`:                      "The choices of Region could not be read.",
		`"SELECT region, id FROM sales"`:          "must have one column",
		`"` + endless + `"`:                       "at most 1000",
		`"SELECT nothing_there FROM sales"`:       "Their query failed.",
	} {
		id, err := f.filtered(`{"name": "region", "type": "text", "choices": ` + choices + `}`)
		if err == nil {
			_, _, err = f.runIn(id, "North")
		}
		require.ErrorContains(t, err, says)
	}
	_, err := f.filtered(`{"name": "area", "type": "text"}`)
	require.ErrorContains(t, err, `filtered by "region", which is no parameter`)

	id, err := f.filtered(`{"name": "region", "type": "text", "value": "gone", "label": "Area", "choices": "SELECT region FROM sales ORDER BY 1 DESC"}`)
	require.NoError(t, err)
	var offered protocol.RunFilters
	require.NoError(t, f.browser.Do(f.Context(), http.MethodPost, "/v1/reports/"+id+"/filters", protocol.NewRun{}, &offered))
	require.Equal(t, []string{"marker-s", "marker-n"}, offered.Filters[0].Choices, "a page whose own value has gone still has its list")

	f.turn("Run it", modeltest.Call("list_reports", map[string]any{}), modeltest.Call("run_report", map[string]any{"report": id}), modeltest.Say("No."))
	require.Contains(t, string(f.model.Last().Body), "is not one of the choices for Area")
	require.NotRegexp(t, `marker-|ORDER BY 1 DESC`, string(f.model.Last().Body))
}

func TestMoneyHasNoSignBesideAnotherCurrency(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Currency = "EUR" }))
	const many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
	for query, currency := range map[string]string{
		"SELECT total FROM sales": "EUR",
		"SELECT total, lower(currency) AS currency FROM sales WHERE id < 3 UNION ALL SELECT 1, NULL": "EUR",
		"SELECT total, currency AS currencyCode FROM sales WHERE id > 2":                             "",
		many + "SELECT i, CASE WHEN i = 2999 THEN 'USD' ELSE 'EUR' END AS order_ccy FROM n":          "",
	} {
		f.path = f.investigation()
		f.turn("/sql " + query)
		require.Equal(t, currency, f.thread().Steps[0].Conventions.Currency, query)
	}
}
