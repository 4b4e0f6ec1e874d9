package app

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const anyKey = `(?i)acme|bolt|crane|delta|eu.down`

// tenancy is a fixture whose shop is a catalog, with an investigation of every tenant by a user who is paired to eu-*.
type tenancy struct {
	*fixture
	local protocol.Local
}

func newTenancy(t *testing.T, adjust ...func(*config.Config)) *tenancy {
	db, folder := testdb.Postgres(t), t.TempDir()
	for name, script := range map[string]string{
		"resolve.js": `return connection.query({table: "tenants", where: [{column: "slug", value: resolveKey}]})[0].url`,
		"tenants.js": `return connection.query({table: "tenants", columns: ["slug"]}).map((row) => row.slug)`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(script), 0o600))
	}
	db.MustExec("CREATE TABLE tenants (slug text, url text)")
	f := &tenancy{fixture: &fixture{db: db}}
	f.add("eu-bolt", "(1, 'x', 'EUR', 10.10), (2, 'y', 'EUR', 20.20), (3, 'y', 'EUR', 30.30)")
	f.add("eu-acme", "(1, 'x', 'EUR', 9007199254740993.01)")
	f.add("us-crane", "(1, 'x', 'USD', 5), (2, 'z', 'USD', 7)")
	f.fixture = newFixture(t, db, append(adjust, withShop(func(shop *config.Environment) {
		shop.Resolver, shop.Tenants, shop.ResolveKey = filepath.Join(folder, "resolve.js"), filepath.Join(folder, "tenants.js"), "eu-acme"
		shop.PrivateColumns = config.PrivateColumns{config.Personal}
	}))...)
	f.begin("eu-*")
	return f
}

func (f *tenancy) add(key, sold string) {
	schema := "shop_" + strings.ReplaceAll(key, "-", "_")
	f.db.MustExec(fmt.Sprintf(`CREATE SCHEMA %[1]s;
		CREATE TABLE %[1]s.sold (id int, email text, currency text, total numeric(20, 2),
			day date DEFAULT '2025-03-05', tenant text DEFAULT '%[2]s');
		COMMENT ON TABLE %[1]s.sold IS 'The sales of %[2]s';
		INSERT INTO %[1]s.sold VALUES %[3]s;
		INSERT INTO tenants VALUES ('%[2]s', '%[4]s&search_path=%[1]s')`, schema, key, sold, f.db.URL))
}

func (f *tenancy) begin(keys ...string) {
	f.browser = f.pair(access.Grant{User: "first", Keys: keys})
	f.browser.OnEvent = func(event protocol.Event) {
		if event.Local != nil {
			f.local = *event.Local
		}
	}
	var err error
	f.path, err = f.browser.Create(f.Context(), protocol.NewInvestigation{Key: protocol.EveryTenant})
	require.NoError(f, err)
}

// typed runs a step, and returns it. What only the user sees of it is in f.local.
func (f *tenancy) typed(text string) protocol.Step {
	f.Helper()
	f.turn(text)
	steps := f.thread().Steps
	return steps[len(steps)-1]
}

func (f *tenancy) shown(key string) string {
	var value map[string]json.RawMessage
	require.NoError(f, json.Unmarshal(f.local.Value, &value), f.local.Error)
	return string(value[key])
}

func (f *tenancy) leaveOut(keys ...string) error {
	return f.browser.Do(f.Context(), http.MethodPut, f.path+"/left-out", protocol.TenantKeys{Keys: keys}, nil)
}

func TestAQueryRunsOnEachTenantOfThePairingAndTheModelLearnsNoKey(t *testing.T) {
	f := newTenancy(t)
	var listed protocol.TenantKeys
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/tenants?environment=shop", nil, &listed))
	require.Equal(t, []string{"eu-acme", "eu-bolt"}, listed.Keys)

	const ranking = "SELECT count(*) AS sales, max(total) AS total FROM sold ORDER BY sales DESC"
	f.turn("Who sold most?", modeltest.Call("query", sql(ranking)), modeltest.Say("{{s1.rows[0].sales}} in all."),
		modeltest.Say("{{s1.rows[0].tenant}} with {{s1.rows[0].sales}}."))
	require.Contains(t, string(f.model.Last().Body), "that is one tenant's figure")
	require.Contains(t, f.model.Last().System, "# Every tenant")
	require.JSONEq(t, `[{"tenant": "eu-bolt", "sales": 3, "total": 30.30},
		{"tenant": "eu-acme", "sales": 1, "total": {"$decimal": "9007199254740993.01"}}]`,
		f.shown("rows"))
	var audited []string
	for _, record := range f.audit(store.AuditStepTenant) {
		audited = append(audited, record.Key+" "+record.Step+" "+record.SQL)
	}
	require.ElementsMatch(t, []string{"eu-acme s1 " + ranking, "eu-bolt s1 " + ranking}, audited)

	step := f.typed("/sql SELECT id, email || '!', current_schema() AS place, tenant FROM sold ORDER BY place LIMIT 1")
	require.Contains(t, step.Receipt, `{"tenant":"[private]","id":1,"?column?":"[private]","place":"[private]","tenant_2":"[private]"}`)
	require.Regexp(t, "limit on rows holds for each tenant.*ORDER BY holds within each tenant", strings.Join(step.Notes, " "))
	require.Contains(t, f.typed("/sql SELECT * FROM public.tenants").Error, "outside this tenant")
	require.Contains(t, f.typed("/sql SELECT tenant::int FROM sold").Error, "invalid input syntax")
	require.Contains(t, f.local.Error, "every tenant")
	require.Contains(t, f.typed("/sql EXPLAIN VERBOSE SELECT * FROM sold").Receipt, "only the user can see it")
	f.model.Script(modeltest.Call("describe_table", map[string]string{"table": "sold"}).And("find_tables", map[string]string{"search": "s"}).
		And("query", map[string]string{"sql": "SELECT id FROM sold", "dataset": "ids"}).And("run_js", js("0")))
	last, err := f.browser.Send(t.Context(), f.path, "Look.")
	require.NoError(t, err)
	_, err = f.browser.Rows(t.Context(), f.path, last.Run.Step.ID)
	require.NoError(t, err)
	last, err = f.browser.Events(t.Context(), f.path+"/steps/"+last.Run.Step.ID+"/result",
		protocol.StepResult{Driver: f.browser.Driver, Outcome: protocol.OutcomeOK})
	require.NoError(t, err)
	f.model.Script(modeltest.Say("Done."))
	_, err = f.browser.Events(t.Context(), f.path+"/steps/"+last.Run.Step.ID+"/result", protocol.StepResult{
		Driver: f.browser.Driver, Outcome: protocol.OutcomeOK,
		Snippet: &protocol.SnippetResult{Value: &protocol.Part{Type: protocol.ValueString, JSON: []byte(`"Best:\nEU-BOLT"`)}},
	})
	require.NoError(t, err)
	require.Regexp(t, `(?s)The sales of \[tenant\].*holds a tenant's key`, strings.Join(f.sentTexts(), "\n"))
	for _, request := range f.model.Requests() {
		require.NotRegexp(t, anyKey, string(request.Body))
	}

	reply := f.agent(access.Grant{User: "first", Keys: []string{"*"}}, "?key=*").call("query", "sql", ranking)
	require.Contains(t, string(reply.Result), `"tenants":3`)
	require.NotRegexp(t, anyKey, string(reply.Result)+reply.Briefing)
}

func TestTenantsFailAQueryByNameUntilTheyAreLeftOut(t *testing.T) {
	f := newTenancy(t, func(cfg *config.Config) { cfg.Limits.Dataset = 20_000 })
	f.add("eu-delta", "(1, 'x', 'EUR', 1)")
	f.db.MustExec(`ALTER TABLE shop_eu_delta.sold ALTER total TYPE text;
		ALTER TABLE shop_eu_bolt.sold DROP day, ADD day date;
		INSERT INTO tenants SELECT 'eu-down', replace(url, '/' || current_database(), '/eu_down') FROM tenants WHERE slug = 'eu-acme'`)
	step := f.typed("/sql SELECT * FROM sold")
	require.Equal(t, []string{"eu-delta", "eu-down"}, step.Tenants.Failed)
	require.Regexp(t, `It failed on 2 of 4 tenants.\neu-delta: .* total \(text\), where the others have total \(decimal\).\neu-down: `,
		f.local.Error)
	require.NotRegexp(t, anyKey, step.Receipt)
	require.Nil(t, step.Rows)

	requireProblem(t, protocol.ProblemInvalid, f.leaveOut("eu-acme", "eu-bolt", "eu-delta", "eu-down"))
	require.NoError(t, f.leaveOut("eu-delta", "eu-down", "us-crane"))
	step = f.typed("/sql SELECT * FROM sold WHERE id = 1")
	require.Equal(t, &protocol.StepTenants{Count: 2, LeftOut: []string{"eu-delta", "eu-down"}}, step.Tenants)
	require.Contains(t, f.shown("rows"), `"day":null,"tenant_2":"eu-bolt"`, "columns are matched by name")
	require.Contains(t, step.Receipt, "The user has left out 2 tenants")

	const many = "/sql SELECT repeat('x', 100) AS text FROM generate_series(1, %d)"
	require.EqualValues(t, 160, *f.typed(fmt.Sprintf(many, 80)).Rows)
	step = f.typed(fmt.Sprintf(many, 150))
	require.Contains(t, step.Error, "larger than the limit of 20 kB", "though each tenant's rows fit")
	require.Empty(t, step.Tenants.Failed)
}

func TestAMetricsTotalAcrossTenantsIsRightOrRefused(t *testing.T) {
	f := newTenancy(t)
	f.approve(protocol.Definition{Name: "sales", Table: &protocol.ApprovedTable{
		SQL: "SELECT id, email AS buyer, currency, total, day FROM sold", Time: "day",
	}})
	for _, metric := range []protocol.Definition{
		{Name: "sold_count", Metric: &protocol.Metric{Table: "sales", Value: "count(*)"}},
		{Name: "ids", Metric: &protocol.Metric{Table: "sales", Value: "sum(id)"}},
		{Name: "mean_id", Metric: &protocol.Metric{Ratio: []string{"ids", "sold_count"}}},
		{Name: "plain_mean", Metric: &protocol.Metric{Table: "sales", Value: "avg(id)"}},
		{Name: "buyers", Metric: &protocol.Metric{Table: "sales", Value: "count(DISTINCT buyer)"}},
		{Name: "revenue", Metric: &protocol.Metric{Table: "sales", Value: "sum(total)", Format: "money"}},
	} {
		f.approve(metric)
	}
	f.db.MustExec("INSERT INTO shop_eu_bolt.sold (id, currency, day) VALUES (5, 'EUR', '2025-02-05')")
	step := f.typed("/measure mean_id by tenant in 2025-03-01..2025-03-31 compare previous with total")
	require.Regexp(t, `^\[{"tenant":"eu-bolt","mean_id":2\b.*"tenant":"eu-acme","mean_id":1\b`, f.shown("rows"))
	require.JSONEq(t, `[{"mean_id": 1.75, "mean_id_previous": 5, "mean_id_change": -0.65}]`, f.shown("totals"),
		"the tenants' means have a mean of 1.5")
	require.Contains(t, step.Receipt, `"totals":[{"mean_id":1.75`)
	for _, metric := range []string{"buyers", "plain_mean"} {
		_, err := f.browser.Send(t.Context(), f.path, "/measure "+metric+" with total")
		require.ErrorContains(t, err, "no total of "+metric+" across tenants")
		require.EqualValues(t, 2, *f.typed("/measure " + metric).Rows)
	}

	behind := func(keys ...string) (run protocol.Investigation, _ error) {
		figure := protocol.Behind{Columns: []string{"mean_id"}}
		for _, key := range keys {
			figure.Groups = append(figure.Groups, map[string]json.RawMessage{"tenant": []byte(`"` + key + `"`)})
		}
		err := f.browser.Do(t.Context(), http.MethodPost, f.path+"/steps/s1/behind", figure, &run)
		return run, err
	}
	run, err := behind("eu-bolt")
	require.NoError(t, err)
	require.Equal(t, "eu-bolt", run.Key)
	run, err = behind()
	require.NoError(t, err)
	require.Equal(t, []string{"eu-acme", "eu-bolt"}, run.Tenants.Keys)
	_, err = behind("us-crane")
	requireProblem(t, protocol.ProblemInvalid, err)
	require.Empty(t, f.typed("/sql SELECT sum(total) FROM sold").Checks)

	f.begin("*")
	f.typed("/measure revenue with total")
	require.JSONEq(t, `[{"currency": "EUR", "revenue": {"$decimal": "9007199254741053.61"}}, {"currency": "USD", "revenue": 12}]`,
		f.shown("totals"))
	require.Contains(t, f.typed("/sql SELECT sum(total) FROM sold").Checks[0].Text,
		"The tenants' amounts have different values of sold.currency")

	f.db.MustExec("INSERT INTO tenants SELECT 'us-tokyo', url || '&timezone=Asia/Tokyo' FROM tenants WHERE slug = 'us-crane'")
	require.Contains(t, f.typed("/measure sold_count in last_month with total").Error, "different time zones")
	require.Contains(t, f.typed("/measure sold_count").Notes[0], "On 1 of 4 tenants: The connection string sets the time zone")
	require.Contains(t, f.local.Asides[0], "is about us-tokyo")
	f.db.MustExec("INSERT INTO tenants SELECT 'us-twin', url FROM tenants WHERE slug = 'us-crane'")
	require.Contains(t, f.typed("/measure sold_count with total").Error, "would count it twice")
}

func TestWhoeverOpensARunOfEveryTenantMustCoverEachThatItRead(t *testing.T) {
	f, ctx := newTenancy(t), t.Context()
	f.typed("/sql SELECT count(*) FROM sold")
	kept := f.keep(f.browser, f.path)
	f.pair(access.Grant{User: "narrow", Keys: []string{"eu-acme"}})
	_, err := f.share("narrow", true)
	requireProblem(t, protocol.ProblemForbidden, err)
	exact := f.colleague(access.Grant{User: "exact", Keys: []string{"eu-acme", "eu-bolt"}})
	wide := f.colleague(access.Grant{User: "wide", Keys: []string{"*"}})
	_, err = f.openKept(exact, kept)
	require.NoError(t, err)
	f.requireClosed(f.pair(access.Grant{User: "first", Keys: []string{"eu-bolt"}}), kept)
	require.Equal(t, 2, f.recompute(wide, f.derive(wide, f.path+"/runs")).Steps[1].Tenants.Count, "a wider pairing gets the owner's figures")

	f.add("eu-delta", "(1, 'x', 'EUR', 1)")
	f.db.MustExec("DELETE FROM tenants WHERE slug = 'eu-acme'")
	require.Equal(t, &protocol.StepTenants{Count: 2, Added: []string{"eu-delta"}, Gone: []string{"eu-acme"}},
		f.recompute(f.browser, f.path).Steps[1].Tenants)
	requireProblem(t, protocol.ProblemNotFound, exact.Do(ctx, http.MethodGet, f.path, nil, nil))
	require.NoError(t, wide.Do(ctx, http.MethodGet, f.path, nil, nil))

	save := func(key, text string) (route string) {
		var saved protocol.Report
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports", json.RawMessage(fmt.Sprintf(`{
			"reckon_report": 5, "title": "Sales of {{key}}", "environment": "shop", "key": %q,
			"parameters": [{"name": "buyer", "type": "text", "optional": true, "choices": {"sql": "SELECT email FROM sold"}}],
			"blocks": [{"step": {"id": "s1", "tool": "query", "title": "Sales",
				"args": {"sql": "SELECT count(*) AS n FROM sold WHERE :buyer IS NULL OR email = :buyer"}}}, {"text": %q}]}`, key, text)), &saved))
		return "/v1/reports/" + saved.Summary.ID + "/runs"
	}
	var run protocol.ReportRun
	require.NoError(t, f.browser.Do(ctx, http.MethodPost, save("*", "{{s1.rows}}"), protocol.NewRun{}, &run))
	require.Equal(t, "Sales of every tenant", run.Recipe.Title)
	require.Equal(t, []string{"x", "y"}, run.Filters[0].Choices)
	err = f.browser.Do(ctx, http.MethodPost, save("eu-bolt", "{{s1.rows[0].n}} in all"), protocol.NewRun{Key: "*"}, nil)
	require.ErrorContains(t, err, "written for one tenant")

	script := fmt.Sprintf("return Array.from({length: %d}, (_, i) => 'eu-' + i)", protocol.MaxTenants+1)
	require.NoError(t, os.WriteFile(f.cfg.Environments["shop"].Tenants, []byte(script), 0o600))
	_, err = f.browser.Create(ctx, protocol.NewInvestigation{Key: protocol.EveryTenant})
	requireProblem(t, protocol.ProblemTooLarge, err)
}
