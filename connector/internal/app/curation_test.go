package app

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var curatorGrant = access.Grant{User: "curator", Curator: true}

func tableDraft(name, sql string, key ...string) protocol.DefinitionDraft {
	return protocol.DefinitionDraft{Environment: "shop", Name: name, Table: &protocol.ApprovedTable{SQL: sql, Key: key}}
}

func (f *fixture) definitions(browser *apitest.Client) []protocol.Definition {
	var listed protocol.Definitions
	require.NoError(f, browser.Do(f.Context(), http.MethodGet, "/v1/definitions?environment=shop", nil, &listed))
	return listed.Definitions
}

// named is the first of a name, which is the approved one if there is one.
func (f *fixture) named(browser *apitest.Client, name string) protocol.Definition {
	all := f.definitions(browser)
	at := slices.IndexFunc(all, func(d protocol.Definition) bool { return d.Name == name })
	require.GreaterOrEqual(f, at, 0, "no %s is listed", name)
	return all[at]
}

func (f *fixture) typedValue(text string) string {
	f.turn(text)
	steps := f.thread().Steps
	return string(steps[len(steps)-1].Value) + steps[len(steps)-1].Error
}

func TestADraftIsOfNoUseUntilACuratorApprovesWhatTheyRead(t *testing.T) {
	for name, url := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t).URL} {
		t.Run(name, func(t *testing.T) {
			f, ctx := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Store = url }), t.Context()
			curator, second := f.pair(curatorGrant), f.pair(access.Grant{User: "second"})
			draft := tableDraft("kept", "SELECT id FROM orders WHERE id > 1", "id")
			draft.Table.Replaces, draft.Table.Engine = []string{"orders"}, "forged"
			draft.Table.Header = &protocol.RowsHeader{Columns: []string{"forged"}}
			var stored protocol.Definition
			require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/definitions", draft, &stored))
			require.Equal(t, []any{"sqlite", true, false}, []any{stored.Table.Engine, stored.Table.Header == nil, stored.Shared})
			require.Empty(t, f.definitions(second))
			require.Contains(t, f.typedValue("/sql SELECT count(*) AS n FROM kept"), "no such table")
			require.NotContains(t, f.toldTo(f.browser, "shop"), "table kept")

			var trial protocol.DefinitionTrial
			approve := func(who *apitest.Client, read protocol.DefinitionDraft) error {
				return who.Do(ctx, http.MethodPost, "/v1/definitions/"+stored.ID+"/approval", protocol.DefinitionApproval{Draft: read}, &trial)
			}
			requireProblem(t, protocol.ProblemForbidden, approve(f.browser, draft))
			requireProblem(t, protocol.ProblemNotFound, approve(second, draft))
			share := func(shared bool) error {
				return curator.Do(ctx, http.MethodPatch, "/v1/definitions/"+stored.ID, protocol.DefinitionChange{Shared: &shared}, nil)
			}
			requireProblem(t, protocol.ProblemInvalid, share(true))
			edited := tableDraft("kept", "SELECT id FROM orders WHERE id > 2", "id")
			edited.ID, edited.Table.Replaces = stored.ID, []string{"orders"}
			requireProblem(t, protocol.ProblemNotFound, second.Do(ctx, http.MethodPost, "/v1/definitions", edited, nil))
			require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/definitions", edited, nil))
			requireProblem(t, protocol.ProblemConflict, approve(curator, draft))
			require.Empty(t, f.audit(store.AuditDefinitionTried))

			require.NoError(t, approve(curator, edited))
			require.Equal(t, []protocol.ReplacedTable{{Name: "orders", Rows: 3, LeftOut: 2}}, trial.Replaced)
			require.Equal(t, "UTC", trial.Conventions.Timezone)
			require.Len(t, f.audit(store.AuditDefinitionTried), 4, "the sample, the count, the key and the replaced table")
			require.Equal(t, edited.Table.SQL, f.audit(store.AuditDefinitionApproved)[0].SQL)
			approved := f.named(second, "kept")
			require.Equal(t, []any{"", 1, []string{"id"}}, []any{approved.Owner, approved.Version, approved.Table.Header.Columns})
			_, err := f.app.Store.Erase(ctx, "first")
			require.NoError(t, err)
			f.browser = second
			f.path = f.investigation()
			require.Contains(t, f.typedValue("/sql SELECT count(*) AS n FROM kept"), `{"n":1}`, "it outlives its author")

			require.NoError(t, share(false))
			require.Empty(t, f.definitions(second))
			require.NoError(t, approve(curator, edited))
			require.Equal(t, 2, f.named(second, "kept").Version)
			_, err = f.proposeAndApprove(curator, draft)
			require.NoError(t, err)
			require.Len(t, f.definitions(curator), 1)
			require.Equal(t, 3, f.named(second, "kept").Version)
		})
	}
}

func TestAChangeThatWouldBreakAnotherDefinitionIsRefusedByName(t *testing.T) {
	f, ctx := withMetrics(t, testdb.SQLite(t)), t.Context()
	curator := f.pair(curatorGrant)
	f.approve(protocol.Definition{Name: "large", Table: &protocol.ApprovedTable{SQL: "SELECT * FROM sales WHERE total > 70050", Key: []string{"id"}}})
	f.approve(protocol.Definition{Name: "sold", Metric: &protocol.Metric{Ratio: []string{"order_count", "buyers"}}})
	const columns = "SELECT id, day, region, currency, total"
	for sql, says := range map[string]string{
		columns + " FROM sold": "This would break buyers. buyers fails with",
		columns + ", email AS buyer FROM sold, (SELECT 1 AS one UNION SELECT 2)": "This would break large. large fails with: Its key (id) repeats",
		"SELECT * FROM large": "reads itself (sales → large → sales)",
	} {
		_, err := f.proposeAndApprove(curator, tableDraft("sales", sql))
		require.ErrorContains(t, err, says)
	}
	_, err := f.proposeAndApprove(curator, tableDraft("buyers", "SELECT 1 AS one"))
	require.ErrorContains(t, err, "There is an approved metric buyers")
	sales := f.named(curator, "sales")
	require.Equal(t, 1, sales.Version)
	const needed = "buyers, large, order_count and revenue rest on sales"
	require.ErrorContains(t, curator.Do(ctx, http.MethodDelete, "/v1/definitions/"+sales.ID, nil, nil), needed)
	require.ErrorContains(t, curator.Do(ctx, http.MethodPatch, "/v1/definitions/"+sales.ID, protocol.DefinitionChange{Shared: new(false)}, nil), needed)
	require.ErrorContains(t, curator.Do(ctx, http.MethodDelete, "/v1/definitions/"+f.named(curator, "buyers").ID, nil, nil), "sold rests on buyers")

	_, err = f.proposeAndApprove(curator, tableDraft("sales", columns+", email AS buyer, 1 AS added FROM sold"))
	require.NoError(t, err)
	large := f.named(curator, "large")
	require.Equal(t, []any{1, true}, []any{large.Version, slices.Contains(large.Table.Header.Columns, "added")})
}

func TestDraftsAreBoundedAndDoNotCountAsWords(t *testing.T) {
	f, ctx := newFixture(t, testdb.SQLite(t)), t.Context()
	f.pair(access.Grant{User: "second"})
	for n := range protocol.MaxDrafts {
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/definitions", tableDraft(fmt.Sprint("t", n), "SELECT 1"), nil))
	}
	requireProblem(t, protocol.ProblemTooLarge, f.browser.Do(ctx, http.MethodPost, "/v1/definitions", tableDraft("more", "SELECT 1"), nil))
	f.turn("/remember Active means recent")
	moved, err := f.app.Store.Transfer(ctx, "first", "second")
	require.NoError(t, err)
	require.EqualValues(t, protocol.MaxDrafts+1, moved["definitions"])

	var file strings.Builder
	for n := range protocol.MaxApprovedTables + 1 {
		fmt.Fprintf(&file, "[tables.t%d]\nsql = 'SELECT 1'\n", n)
	}
	_, err = f.app.Definitions.Import(ctx, strings.NewReader(file.String()), definition.Import{Operator: "it", Environment: "shop"})
	requireProblem(t, protocol.ProblemTooLarge, err)
	require.Empty(t, f.audit(store.AuditDefinitionTried), "it is refused before anything runs")
}

func TestTheTeamsWordHoldsOverAUsersOwnAndAWordCanBeProposed(t *testing.T) {
	f, ctx := withMetrics(t, testdb.SQLite(t)), t.Context()
	curator := f.pair(curatorGrant)
	f.turn("/remember An active customer is one with an order this year")
	require.NotContains(t, f.lastEntry().Text, "holds")
	f.turn(`/remember "Order count" means every row`)
	require.Contains(t, f.lastEntry().Text, "The team's metric order_count defines this too")
	const teams = "Active customers means an order in 90 days"
	_, err := f.app.Definitions.Add(ctx, "it", protocol.Definition{Environment: "shop", Owner: "it", Shared: true, Text: teams})
	require.NoError(t, err)
	own := f.definitions(f.browser)[5]
	require.Equal(t, "The team defines this too, and its definition holds: "+teams, own.Clash)
	require.Regexp(t, "The team has agreed.*"+teams+".*the team's holds.*an order this year", f.toldTo(f.browser, "shop"))

	path := "/v1/definitions/" + own.ID
	require.NoError(t, f.browser.Do(ctx, http.MethodPatch, path, protocol.DefinitionChange{Proposed: new(true)}, nil))
	require.Len(t, f.definitions(curator), 6)
	require.NotContains(t, f.toldTo(curator, "shop"), "an order this year")
	require.NoError(t, curator.Do(ctx, http.MethodDelete, path, nil, nil))
	require.Len(t, f.definitions(curator), 5)
	require.Len(t, f.definitions(f.browser), 7, "a word that is declined stays its owner's")
}

func TestTheAgentDraftsOnlyWhenAskedAndApprovesNothing(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Privacy = protocol.PrivacySealed }))
	propose := func(sql string) modeltest.Reply {
		return modeltest.Call("propose_definition", map[string]any{"name": "sales", "about": "All of them", "sql": sql, "per": []string{}})
	}
	tried := len(f.audit(store.AuditDefinitionTried))
	f.turn("How many?", propose("SELECT * FROM sold"), modeltest.Say("Fine."))
	require.NotContains(t, string(f.model.Requests()[0].Body), "propose_definition")
	require.Len(t, f.definitions(f.browser), 4)

	f.path = f.investigation()
	f.turn("/draft", propose("DELETE FROM sold"), propose("SELECT id FROM sold"), modeltest.Say("Drafted."))
	require.Contains(t, string(f.model.Last().Body), "# Drafting definitions")
	f.turn("Keep the email too", propose("SELECT id, email FROM sold"), modeltest.Say("Drafted again."))
	require.Equal(t, []protocol.Outcome{protocol.OutcomeFailed, protocol.OutcomeOK, protocol.OutcomeOK}, f.outcomes())
	require.Equal(t, "Draft definitions", f.thread().Investigation.Title)
	all := f.definitions(f.pair(curatorGrant))
	require.Len(t, all, 5)
	draft := all[4]
	require.Equal(t, []any{"SELECT id, email FROM sold", "first", true, true, false}, []any{draft.Table.SQL, draft.Owner, draft.ByModel, draft.Proposed, draft.Shared})
	require.Contains(t, f.named(f.browser, "sales").Table.SQL, "NOT deleted")
	require.Len(t, f.audit(store.AuditDefinitionTried), tried)
	require.NotContains(t, string(f.model.Last().Body), "marker-")
}

const salesReport = `{"reckon_report":1,"title":"Monthly sales","environment":"shop","period":{"name":"last_month"},
	"parameters":[{"name":"least","type":"number","value":"0"}],"blocks":[
	{"step":{"id":"s4","tool":"measure","title":"Orders","args":{"metrics":["order_count"]}}},
	{"step":{"id":"s7","tool":"query","title":"Large","args":{"sql":"SELECT max(buyer) AS who FROM sales WHERE total > :least AND day >= :from AND day < :until"}}},
	{"text":"Prose-marker: {{s4.rows[0].order_count}} orders, and {{s7.rows[0].who}}."}]}`

func (f *fixture) saveSalesReport() (saved protocol.Report) {
	require.NoError(f, f.browser.Do(f.Context(), http.MethodPost, "/v1/reports", json.RawMessage(salesReport), &saved))
	return saved
}

func runInMarch(id string) modeltest.Reply {
	march := map[string]string{"from": "2025-03-01", "to": "2025-03-31"}
	return modeltest.Call("run_report", map[string]any{"report": id, "period": march, "values": map[string]string{"least": "70500"}})
}

func TestTheAgentListsAndRunsASavedReport(t *testing.T) {
	for _, privacy := range []protocol.Privacy{protocol.PrivacySummaries, protocol.PrivacySealed} {
		f := withMetrics(t, testdb.SQLite(t), withOther, withShop(func(shop *config.Environment) { shop.Privacy = privacy }),
			func(cfg *config.Config) { cfg.Limits.Steps = 2 })
		require.NotContains(t, f.toldTo(f.browser, "shop"), "run_report")
		id := f.saveSalesReport().Summary.ID
		require.NotContains(t, f.toldTo(f.browser, "other"), "run_report")

		const text = "{{s3.rows[0].order_count}} orders in {{period}}."
		f.turn("Run the sales report for March", modeltest.Call("list_reports", map[string]any{"search": "SALES"}), runInMarch(id), modeltest.Say(text))
		require.Equal(t, []any{text, "s3"}, []any{f.lastEntry().Text, f.lastEntry().PeriodStep}, "its steps do not count against the turn's")
		steps, told := f.thread().Steps, string(f.model.Last().Body)
		require.Contains(t, steps[0].Receipt, id)
		require.Equal(t, slices.Repeat([]protocol.Outcome{protocol.OutcomeOK}, 4), f.outcomes())
		require.Equal(t, "s3", steps[2].Measured.Step)
		if privacy == protocol.PrivacySealed {
			require.NotContains(t, told, "marker")
			continue
		}
		require.Contains(t, told, "Prose-marker: {{s3.rows[0].order_count}} orders, and {{s4.rows[0].who}}.")
		require.Contains(t, told, `\"order_count\":3`)
		require.Contains(t, told, "marker-b")
		f.turn("Who bought most?", modeltest.Say("{{s4.rows[0].who}}"))
		var draft protocol.Draft
		require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, "/v1/reports/drafts", protocol.NewDraft{Investigation: f.thread().Investigation.ID}, &draft))
		require.Equal(t, []protocol.Parameter{{Name: "least", Type: protocol.ParameterNumber, Value: "70500"}}, draft.Recipe.Parameters)

		for browser, environment := range map[*apitest.Client]string{f.browser: "other", f.pair(access.Grant{User: "second"}): "shop"} {
			var err error
			f.browser = browser
			f.path, err = browser.Create(t.Context(), protocol.NewInvestigation{Environment: environment})
			require.NoError(t, err)
			f.turn("Run it", runInMarch(id), modeltest.Say("I cannot."))
			require.Equal(t, []protocol.Outcome{protocol.OutcomeFailed}, f.outcomes())
		}
	}
}

func TestAHandwrittenReportSaysWhenADefinitionHasChangedUntilItIsSavedAgain(t *testing.T) {
	f, ctx := withMetrics(t, testdb.SQLite(t)), t.Context()
	saved := f.saveSalesReport()
	warned := func() (count int) {
		var started protocol.ReportRun
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports/"+saved.Summary.ID+"/runs", protocol.NewRun{}, &started))
		_, err := f.browser.Events(ctx, "/v1/investigations/"+started.Investigation.ID+"/resume", protocol.Resume{Driver: f.browser.Driver})
		require.NoError(t, err)
		for _, step := range f.visit(started.Investigation.ID).Steps {
			count += strings.Count(strings.Join(step.Notes, " "), "The team has changed what sales means")
		}
		return count
	}
	require.Zero(t, warned())
	f.approve(protocol.Definition{Name: "sales", Table: &protocol.ApprovedTable{SQL: "SELECT *, email AS buyer FROM sold", Time: "day"}})
	require.Equal(t, 2, warned())
	require.NoError(t, f.browser.Do(ctx, http.MethodPatch, "/v1/reports/"+saved.Summary.ID, protocol.ReportChange{Shared: new(true)}, nil))
	require.Equal(t, 2, warned())
	require.NoError(t, f.browser.Do(ctx, http.MethodPatch, "/v1/reports/"+saved.Summary.ID, protocol.ReportChange{Recipe: &saved.Recipe}, nil))
	require.Zero(t, warned())
}

func TestAnMCPClientGetsTheDefinitionsFirstAndCanMeasure(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t))
	f.saveSalesReport()
	agent := f.agent(firstUser, "")
	require.Regexp(t, `(?s)^[^#]*# Approved definitions.*metric revenue = sum\(total\) of sales.*# Method`, agent.call("find_tables").Briefing)
	listed, err := agent.ListTools(t.Context(), nil)
	require.NoError(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	require.Subset(t, names, []string{"measure", "find_definitions", "list_reports"})
	require.NotContains(t, names, "propose_definition")
	require.Contains(t, string(agent.call("measure", "metrics", []string{"order_count"}).Result), `"rows":[{"order_count":4}]`)
	require.Contains(t, string(agent.call("find_definitions", "search", "revenue").Result), "WHERE NOT deleted")
}

func TestOnACatalogADefinitionRunsWithinTheUsersTenant(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		ts.Run("INSERT INTO {globex}.orders VALUES (2, 'secret')")
		globex := strings.ReplaceAll(ts.Acme, ts.Fill("{acme}"), ts.Fill("{globex}"))
		ts.MustExec("INSERT INTO tenants (slug, url) VALUES ('globex', '" + globex + "')")
		f := newFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) {
			shop.Connection, shop.Resolver, shop.ResolveKey, shop.SharedSchemas = ts.Connection, ts.Resolver, "acme", []string{}
		}))
		curator := f.pair(access.Grant{User: "curator", Curator: true, Keys: []string{"*"}})
		f.approve(protocol.Definition{Name: "sales", Table: &protocol.ApprovedTable{SQL: "SELECT id FROM orders", Key: []string{"id"}}})
		f.approve(protocol.Definition{Name: "order_count", Metric: &protocol.Metric{Table: "sales", Value: "count(*)"}})
		require.Equal(t, "acme", f.audit(store.AuditDefinitionTried)[0].Key)
		require.Contains(t, f.typedValue("/measure order_count"), `{"order_count":1}`)

		theirs := tableDraft("theirs", ts.Fill("SELECT * FROM {globex}.orders"))
		_, err := f.proposeAndApprove(curator, theirs)
		requireProblem(t, protocol.ProblemDatabase, err)
		theirs.Key = "globex"
		requireProblem(t, protocol.ProblemForbidden, f.browser.Do(t.Context(), http.MethodPost, "/v1/definitions/trials", theirs, nil))
		trial, err := f.proposeAndApprove(curator, theirs)
		require.NoError(t, err)
		require.EqualValues(t, 2, trial.Rows)
		f.turn("/sql SELECT * FROM theirs")
		require.Equal(t, []protocol.Outcome{protocol.OutcomeOK, protocol.OutcomeFailed}, f.outcomes(), "approval on one tenant opens nothing to another")

		f.browser = curator
		f.path, err = curator.Create(t.Context(), protocol.NewInvestigation{Environment: "shop", Key: "globex"})
		require.NoError(t, err)
		require.Contains(t, f.typedValue("/measure order_count"), `{"order_count":2}`)
	})
}

func TestHealthNamesADefinitionThatTheSchemaHasBroken(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f := withMetrics(t, db, func(cfg *config.Config) { cfg.Agent = nil })
		check := func() protocol.Check {
			checks := health.OwnConnections(t.Context(), f.cfg, f.app.Store)
			return checks[slices.IndexFunc(checks, func(c protocol.Check) bool { return c.Code == "database.definitions" })]
		}
		db.MustExec("CREATE TABLE digits (n int); CREATE TABLE rates (rate int); INSERT INTO rates VALUES (2)")
		f.approve(protocol.Definition{Name: "costly", Table: &protocol.ApprovedTable{
			SQL: "SELECT a.n, sum(b.n + c.n + d.n + e.n) AS total FROM digits a, digits b, digits c, digits d, digits e GROUP BY a.n",
		}})
		f.approve(protocol.Definition{Name: "rated", Metric: &protocol.Metric{Table: "costly", Value: "sum(total) * (SELECT max(rate) FROM rates)"}})
		f.approve(protocol.Definition{Name: "everything", Table: &protocol.ApprovedTable{SQL: "SELECT * FROM orders"}})
		f.approve(protocol.Definition{Name: "large", Table: &protocol.ApprovedTable{SQL: "SELECT id FROM sales WHERE total > 5"}})
		db.MustExec("INSERT INTO digits VALUES (0)" + strings.Repeat(", (1)", 500))
		require.Equal(t, "8 approved definitions fit the schema", check().Detail, "reading costly would never end")

		db.MustExec(`ALTER TABLE sold RENAME COLUMN deleted TO gone; DROP TABLE rates; ALTER TABLE orders DROP COLUMN note;
			CREATE TABLE costly (n int)`)
		found := check()
		require.Equal(t, protocol.CheckFailed, found.Status)
		require.Regexp(t, `^4 definitions no longer fit the schema: costly \(the database has a table called costly.*`+
			`everything \(it no longer has the column note\), rated \(.*rates.*sales \(.*deleted`, found.Detail)
	})
}
