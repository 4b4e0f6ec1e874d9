package app

import (
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// withBilling adds a MariaDB database whose orders differ from the shop's.
func withBilling(t *testing.T, privacy protocol.Privacy) func(*config.Config) {
	db := testdb.MySQL(t)
	db.MustExec("CREATE TABLE orders (id integer, payer text)")
	db.MustExec("INSERT INTO orders VALUES (1, 'MARKER-billing')")
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	return func(cfg *config.Config) {
		cfg.Environments["billing"] = config.Environment{
			Name: "billing", Connection: db.URL, Privacy: privacy, Timezone: tokyo, Currency: "JPY", Notes: "Amounts include tax.",
		}
	}
}

// startWith gives the fixture an investigation of the shop and others, with any tenant.
func (f *fixture) startWith(others ...protocol.Source) {
	f.browser = f.pair(access.Grant{User: "first", Keys: []string{"*"}})
	var err error
	f.path, err = f.browser.Create(f.Context(), protocol.NewInvestigation{Environment: "shop", Environments: others})
	require.NoError(f, err)
}

func rowCounts(thread protocol.Thread) (counts []int64) {
	for _, step := range thread.Steps {
		if step.Rows != nil {
			counts = append(counts, *step.Rows)
		}
	}
	return counts
}

var billing = protocol.Source{Environment: "billing"}

func TestEachStepRunsOnItsOwnEnvironment(t *testing.T) {
	f := newFixture(t, testdb.Postgres(t), withBilling(t, protocol.PrivacyRows), withOther)
	f.turn("Alone?", modeltest.Say("Yes."))
	require.NotContains(t, string(f.model.Requests()[0].Body), `"environment"`)

	f.startWith(billing)
	f.turn("/remember@billing Paid means settled.")
	require.Equal(t, "Remembered for billing: Paid means settled.", f.lastEntry().Text)
	on := func(environment, name, value string) map[string]string {
		return map[string]string{"environment": environment, name: value}
	}
	f.turn("Do they agree?",
		fetchOrders.And("query", on("billing", "sql", "SELECT `payer` FROM orders")).And("describe_table", on("billing", "table", "orders")).
			And("find_tables", on("billing", "search", "ord")).And("run_js", js("1")).And("query", on("other", "sql", "SELECT 1")),
		modeltest.Say("No."))
	thread := f.thread()
	require.Equal(t, protocol.PrivacySummaries, thread.Investigation.Privacy)
	require.Equal(t, protocol.Conventions{Timezone: "Asia/Tokyo", Currency: "JPY"}, thread.Investigation.Environments[0].Conventions)
	require.Equal(t, []int64{3, 1}, rowCounts(thread))
	require.Contains(t, thread.Steps[2].Receipt, "payer")
	require.Equal(t, `this investigation has no environment "other"; it has shop and billing`, thread.Steps[5].Error)

	request := f.model.Requests()[1]
	require.Contains(t, string(request.Body), `"environment"`)
	require.Regexp(t, `(?s)In shop: [^\n]*PostgreSQL.*In billing: [^\n]*MariaDB.*Asia/Tokyo.*JPY.*## shop\n.*note text.*## billing\n.*payer text`+
		`.*notes on billing:\s+Amounts include tax.*- Paid means settled.\s+The administrator's notes on shop`, request.System)

	var audited [][]string
	for _, record := range f.audit(store.AuditStepStart) {
		audited = append(audited, append([]string{record.Environment}, protocol.Sources(record.Environments).Names()...))
	}
	require.Equal(t, [][]string{{"shop"}, {"billing"}, {"billing"}, {"billing"}, {"shop", "billing"}}, audited)

	f.turn("/sql@billing zone = SELECT HOUR(FROM_UNIXTIME(0)) AS hour")
	require.Contains(t, f.thread().Steps[6].Receipt, `"hour":9`)
	for _, text := range []string{"/sql@other SELECT 1", "/sql@ SELECT 1", "/js@billing 1", "/remember@other Paid means paid."} {
		_, err := f.browser.Send(t.Context(), f.path, text)
		requireProblem(t, protocol.ProblemInvalid, err)
	}
	require.Equal(t, []int64{3, 1, 1, 3, 1}, rowCounts(f.recompute(f.browser, f.path)))
}

func TestTheStrictestSettingsCoverEveryEnvironment(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withBilling(t, protocol.PrivacySealed), withOther)
	f.db.MustExec("UPDATE orders SET note = 'MARKER-shop'")
	f.startWith(billing)
	f.turn("/sql@billing SELECT * FROM orders")
	f.turn("And the shop?", fetchOrders.And("run_js", js(`"MARKER-joined"`)), modeltest.Say("Done."))
	require.Equal(t, []int64{1, 3}, rowCounts(f.thread()))
	kept, err := json.Marshal([]any{f.thread(), f.audit(store.AuditStepEnd), f.model.Requests()[1].Results(), f.model.Requests()[1].Messages[0]})
	require.NoError(t, err)
	require.NotRegexp(t, "MARKER-(shop|billing)", string(kept))
	require.NotContains(t, f.thread().Steps[2].Receipt, "MARKER")
	require.ErrorContains(t, f.browser.Do(t.Context(), http.MethodPost, f.path+"/exports", protocol.Export{Source: "s2", Format: "csv"}, nil), "turned off for billing")

	f.startWith(protocol.Source{Environment: "other"})
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, f.path+"/exports", protocol.Export{Source: "s1", Format: "csv"}, nil))
	require.Equal(t, []protocol.Source{{Environment: "other"}}, f.audit(store.AuditExport)[0].Environments)
	f.stop()
	other := f.cfg.Environments["other"]
	other.Privacy = protocol.PrivacySealed
	f.cfg.Environments["other"] = other
	f.restart()
	_, err = f.browser.Send(t.Context(), f.path, "/sql SELECT 1")
	require.ErrorContains(t, err, "The privacy of other is now sealed")
}

func TestAPairingMustAllowEachEnvironmentAndKey(t *testing.T) {
	f, ctx := newFixture(t, testdb.SQLite(t), withTenants(t)), t.Context()
	eu := protocol.Source{Environment: "tenants", Key: "eu-acme"}
	f.startWith(eu)
	f.turn("/sql@tenants SELECT * FROM eu_orders")
	require.Equal(t, "eu-acme", f.audit(store.AuditStepEnd)[0].Key)
	f.colleague(access.Grant{User: "second", Keys: []string{"eu-*"}})

	for _, grant := range []access.Grant{{Environments: []string{"shop"}}, {Keys: []string{"us-*"}}, {}} {
		grant.User = "third"
		_, err := f.pair(grant).Create(ctx, protocol.NewInvestigation{Environment: "shop", Environments: []protocol.Source{eu}})
		requireProblem(t, protocol.ProblemForbidden, err)
		require.ErrorContains(t, err, "tenants: ")
		_, err = f.share("third", true)
		requireProblem(t, protocol.ProblemForbidden, err)
		for _, grant.User = range []string{"first", "second"} {
			narrow := f.pair(grant)
			require.NotContains(t, append(f.listed(narrow, ""), f.listed(narrow, "?shared=true")...), f.path)
			body := map[string]any{"driver": narrow.Driver, "id": "m", "text": "/js 1", "source": "s1", "format": "csv"}
			for _, route := range [][2]string{{"GET"}, {"GET", "/schema"}, {"POST", "/messages"}, {"POST", "/exports"}, {"POST", "/runs"}, {"POST", "/copies"}} {
				err := narrow.Do(ctx, route[0], f.path+route[1], body, nil)
				require.ErrorContains(t, err, "no such investigation", route)
			}
		}
	}
	second := f.pair(access.Grant{User: "second", Keys: []string{"eu-*"}})
	for _, route := range []string{"/runs", "/copies"} {
		require.Equal(t, []int64{0, 0}, rowCounts(f.recompute(second, f.derive(second, f.path+route))))
	}

	for code, others := range map[protocol.ProblemCode][]protocol.Source{
		protocol.ProblemInvalid: {eu, eu}, protocol.ProblemForbidden: {billing}, protocol.ProblemTooLarge: slices.Repeat([]protocol.Source{eu}, protocol.MaxEnvironments),
	} {
		_, err := f.browser.Create(ctx, protocol.NewInvestigation{Environment: "shop", Environments: others})
		requireProblem(t, code, err)
	}
}

func TestAReportKeepsEachStepsSource(t *testing.T) {
	onPostgres := func(cfg *config.Config) { cfg.Store = testdb.Postgres(t).URL }
	f, ctx := newFixture(t, testdb.SQLite(t), withBilling(t, protocol.PrivacyRows), withTenants(t), onPostgres), t.Context()
	draft := func() protocol.Recipe {
		var made protocol.Draft
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports/drafts", protocol.NewDraft{Investigation: path.Base(f.path)}, &made))
		return made.Recipe
	}
	f.turn("/sql@shop SELECT * FROM orders")
	require.Empty(t, draft().Blocks[0].Step.Args.Environment)

	eu := protocol.Source{Environment: "tenants", Key: "eu-acme"}
	f.startWith(billing, eu)
	f.turn("/sql SELECT * FROM orders")
	f.turn("/sql@billing SELECT `id` FROM orders WHERE NOW() >= '2025-03-01' OR NOW() < '2025-04-01' # it's MariaDB's comment")
	f.turn("/sql@tenants SELECT * FROM eu_orders")
	recipe := draft()
	require.Equal(t, []protocol.Source{billing, eu}, recipe.Environments)
	var review protocol.Review
	require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports/reviews", recipe, &review))
	require.NotNil(t, review.Dates, "its dates are found, though only MariaDB can read its comment")

	var saved protocol.Report
	recipe.Version = 1
	require.NoError(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports", recipe, &saved))
	require.Equal(t, []string{"billing", "tenants"}, saved.Summary.Environments)
	at := "/v1/reports/" + saved.Summary.ID
	require.NoError(t, f.browser.Do(ctx, http.MethodPatch, at, protocol.ReportChange{Shared: new(true)}, nil))
	run := func(request protocol.NewRun) (thread protocol.Thread) {
		var started protocol.ReportRun
		require.NoError(t, f.browser.Do(ctx, http.MethodPost, at+"/runs", request, &started))
		run := "/v1/investigations/" + started.Investigation.ID
		_, err := f.browser.Events(ctx, run+"/resume", protocol.Resume{Driver: f.browser.Driver})
		require.NoError(t, err)
		require.NoError(t, f.browser.Do(ctx, http.MethodGet, run, nil, &thread))
		return thread
	}
	require.Equal(t, []int64{3, 1, 0}, rowCounts(run(protocol.NewRun{})))
	require.Equal(t, protocol.OutcomeFailed, run(protocol.NewRun{Keys: map[string]string{"tenants": "us-crane"}}).Steps[2].Outcome, "that tenant has no such table")

	narrow := f.pair(access.Grant{User: "second", Environments: []string{"shop", "tenants"}, Keys: []string{"*"}})
	var listed protocol.Reports
	require.NoError(t, narrow.Do(ctx, http.MethodGet, "/v1/reports", nil, &listed))
	require.Empty(t, listed.Reports)
	requireProblem(t, protocol.ProblemNotFound, narrow.Do(ctx, http.MethodGet, at, nil, nil))
	requireProblem(t, protocol.ProblemNotFound, narrow.Do(ctx, http.MethodPost, at+"/runs", protocol.NewRun{}, nil))
	requireProblem(t, protocol.ProblemForbidden, narrow.Do(ctx, http.MethodPost, "/v1/reports", recipe, nil))
	requireProblem(t, protocol.ProblemForbidden, narrow.Do(ctx, http.MethodPost, "/v1/reports/trials", recipe, nil))

	keyless := f.pair(access.Grant{User: "first"})
	var seen, kept protocol.Report
	require.NoError(t, keyless.Do(ctx, http.MethodGet, at, nil, &seen))
	require.True(t, seen.KeyWithheld)
	require.Empty(t, seen.Recipe.Environments[1].Key)
	requireProblem(t, protocol.ProblemForbidden, keyless.Do(ctx, http.MethodPost, at+"/runs", protocol.NewRun{Keys: map[string]string{"tenants": "eu-acme"}}, nil))
	require.NoError(t, keyless.Do(ctx, http.MethodPatch, at, protocol.ReportChange{Recipe: &seen.Recipe}, nil))
	require.NoError(t, f.browser.Do(ctx, http.MethodGet, at, nil, &kept))
	require.Equal(t, eu, kept.Recipe.Environments[1])

	recipe.Environments = nil
	require.ErrorContains(t, f.browser.Do(ctx, http.MethodPost, "/v1/reports", recipe, nil), `Block 2: it reads "billing"`)
}
