package report

import (
	"encoding/json"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/metrics"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var (
	ana    = access.Identity{Grant: access.Grant{User: "ana", Keys: []string{"*"}}}
	ben    = access.Identity{Grant: access.Grant{User: "ben"}}
	driver = protocol.Driver{ID: "driver", Sandbox: "sandbox"}
)

func newService(t *testing.T, storeURL, connection string) *Service {
	shop := config.Environment{Name: "shop", Connection: connection, Privacy: protocol.PrivacySummaries, Timezone: time.UTC}
	tenants := shop
	tenants.Name, tenants.Resolver, tenants.ResolveKey = "tenants", "resolve.js", "acme"
	cfg := &config.Config{
		DataDir: t.TempDir(), Store: storeURL, Limits: config.DefaultLimits,
		Environments: map[string]config.Environment{"shop": shop, "tenants": tenants},
	}
	records, err := store.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, records.Close()) })
	databases := environment.New(cfg)
	return &Service{Config: cfg, Store: records, Databases: databases, Investigations: &investigation.Service{
		Config: cfg, Store: records, Databases: databases, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler),
	}}
}

func onEachStore(t *testing.T, test func(*testing.T, *Service)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newService(t, "", testdb.SQLite(t).URL)) })
	t.Run("postgres", func(t *testing.T) { test(t, newService(t, testdb.Postgres(t).URL, testdb.SQLite(t).URL)) })
}

func requireProblem(t *testing.T, code protocol.ProblemCode, err error) {
	t.Helper()
	var problem *protocol.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code, problem.Message)
}

// firstRow runs a report of one query, and returns the first row that the user is shown.
func firstRow(t *testing.T, s *Service, who access.Identity, id string, request protocol.NewRun) string {
	t.Helper()
	run, err := s.Run(t.Context(), who, id, request)
	require.NoError(t, err)
	var value struct{ Rows []json.RawMessage }
	caller := investigation.Caller{Identity: who, Investigation: run.Investigation.ID, Emit: func(event protocol.Event) {
		if event.Local != nil {
			require.Empty(t, event.Local.Error)
			require.NoError(t, json.Unmarshal(event.Local.Value, &value))
		}
	}}
	require.NoError(t, s.Investigations.Resume(t.Context(), caller, protocol.Resume{Driver: driver}))
	require.NotEmpty(t, value.Rows)
	return string(value.Rows[0])
}

func TestSharing(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *Service) {
		ctx := t.Context()
		saved, err := s.Create(ctx, ana, recipeOf(queryBlock("s7", "SELECT 1 AS n")))
		require.NoError(t, err)
		id := saved.Summary.ID
		listed := func(who access.Identity) []protocol.ReportSummary {
			list, err := s.List(ctx, who)
			require.NoError(t, err)
			return list.Reports
		}
		requireHidden := func(who access.Identity) {
			require.Empty(t, listed(who))
			_, err := s.Get(ctx, who, id)
			requireProblem(t, protocol.ProblemNotFound, err)
			_, err = s.Run(ctx, who, id, protocol.NewRun{})
			requireProblem(t, protocol.ProblemNotFound, err)
			_, err = s.Change(ctx, who, id, protocol.ReportChange{Shared: new(true)})
			requireProblem(t, protocol.ProblemNotFound, err)
			requireProblem(t, protocol.ProblemNotFound, s.Delete(ctx, who, id))
		}
		require.Equal(t, []protocol.ReportSummary{saved.Summary}, listed(ana))
		requireHidden(ben)

		_, err = s.Change(ctx, ana, id, protocol.ReportChange{Shared: new(true)})
		require.NoError(t, err)
		edited, err := s.Change(ctx, ana, id, protocol.ReportChange{Recipe: new(recipeOf(queryBlock("s1", "SELECT 2 AS n")))})
		require.NoError(t, err)
		require.Equal(t, []protocol.ReportSummary{edited.Summary}, listed(ben), "an edit keeps it shared")
		require.JSONEq(t, `{"n":2}`, firstRow(t, s, ben, id, protocol.NewRun{}))
		_, err = s.Change(ctx, ben, id, protocol.ReportChange{Shared: new(false)})
		requireProblem(t, protocol.ProblemForbidden, err)
		requireProblem(t, protocol.ProblemForbidden, s.Delete(ctx, ben, id))
		for _, user := range []string{"ana", "cy"} {
			requireHidden(access.Identity{Grant: access.Grant{User: user, Environments: []string{"tenants"}}})
		}

		_, err = s.Change(ctx, ana, id, protocol.ReportChange{Shared: new(false)})
		require.NoError(t, err)
		requireHidden(ben)
		require.NoError(t, s.Delete(ctx, ana, id))
		requireHidden(ana)
	})
}

func TestAReportGrantsNothingBeyondThePairing(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *Service) {
		recipe := recipeOf(queryBlock("s1", "SELECT 1"))
		recipe.Environment, recipe.Key = "tenants", "globex"
		_, err := s.Create(t.Context(), access.Identity{Grant: access.Grant{User: "cy", Environments: []string{"shop"}}}, recipe)
		requireProblem(t, protocol.ProblemForbidden, err)

		saved, err := s.Create(t.Context(), ana, recipe)
		require.NoError(t, err)
		shared, err := s.Change(t.Context(), ana, saved.Summary.ID, protocol.ReportChange{Shared: new(true)})
		require.NoError(t, err)
		require.Equal(t, "globex", shared.Recipe.Key)
		seen, err := s.Get(t.Context(), ben, saved.Summary.ID)
		require.NoError(t, err)
		require.Empty(t, seen.Recipe.Key)
		_, err = s.Run(t.Context(), ben, saved.Summary.ID, protocol.NewRun{Key: "globex"})
		requireProblem(t, protocol.ProblemForbidden, err)
	})
}

func TestARunIsInNoHistoryAndGoesWithTheSharing(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *Service) {
		ctx := t.Context()
		saved, err := s.Create(ctx, ana, recipeOf(queryBlock("s1", "SELECT 1 AS n")))
		require.NoError(t, err)
		_, err = s.Change(ctx, ana, saved.Summary.ID, protocol.ReportChange{Shared: new(true)})
		require.NoError(t, err)
		run, err := s.Run(ctx, ben, saved.Summary.ID, protocol.NewRun{})
		require.NoError(t, err)
		trial, err := s.Try(ctx, ben, saved.Recipe, false)
		require.NoError(t, err)
		history, err := s.Investigations.History(ctx, ben, "", "", false)
		require.NoError(t, err)
		require.Empty(t, history.Investigations)
		_, err = s.Investigations.Thread(ctx, ben, run.Investigation.ID)
		require.NoError(t, err)

		_, err = s.Change(ctx, ana, saved.Summary.ID, protocol.ReportChange{Shared: new(false)})
		require.NoError(t, err)
		_, err = s.Investigations.Thread(ctx, ben, run.Investigation.ID)
		requireProblem(t, protocol.ProblemNotFound, err)
		caller := investigation.Caller{Identity: ben, Investigation: run.Investigation.ID, Emit: func(protocol.Event) {}}
		requireProblem(t, protocol.ProblemNotFound, s.Investigations.Resume(ctx, caller, protocol.Resume{Driver: driver}))

		require.NoError(t, s.Store.Purge(ctx, config.Retention{}, time.Now().AddDate(0, 0, 8)))
		_, err = s.Investigations.Thread(ctx, ben, trial.Investigation.ID)
		requireProblem(t, protocol.ProblemNotFound, err)
	})
}

func TestASaveErasesNeitherAnotherEditNorAKeyThatItCannotSee(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *Service) {
		ctx, recipe := t.Context(), recipeOf(queryBlock("s1", "SELECT 1"))
		recipe.Environment, recipe.Key = "tenants", "globex"
		saved, err := s.Create(ctx, ana, recipe)
		require.NoError(t, err)
		id, narrow := saved.Summary.ID, access.Identity{Grant: access.Grant{User: "ana", Keys: []string{"eu-*"}}}
		seen, err := s.Get(ctx, narrow, id)
		require.NoError(t, err)
		require.True(t, seen.KeyWithheld)
		_, err = s.Run(ctx, narrow, id, protocol.NewRun{})
		require.EqualError(t, err, "Choose a tenant key. You may use: eu-*.")

		seen.Recipe.Title = "First"
		_, err = s.Change(ctx, narrow, id, protocol.ReportChange{Recipe: &seen.Recipe, Base: &seen.Summary.UpdatedAt})
		require.NoError(t, err)
		_, err = s.Change(ctx, ana, id, protocol.ReportChange{Recipe: &recipe, Base: &saved.Summary.UpdatedAt})
		requireProblem(t, protocol.ProblemConflict, err)
		now, err := s.Get(ctx, ana, id)
		require.NoError(t, err)
		require.Equal(t, []string{"First", "globex"}, []string{now.Recipe.Title, now.Recipe.Key})
	})
}

func TestOneUsersReportsAreLimited(t *testing.T) {
	s := newService(t, "", testdb.SQLite(t).URL)
	var err error
	for range MaxReports + 1 {
		require.NoError(t, err)
		_, err = s.Create(t.Context(), ana, recipeOf(queryBlock("s1", "SELECT 1")))
	}
	requireProblem(t, protocol.ProblemTooLarge, err)
}

func TestParametersOnEachEngine(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE orders (day DATE, total INTEGER, customer VARCHAR(20));
			INSERT INTO orders VALUES ('2025-02-28', 5, 'a'), ('2025-03-01', 9, 'a'), ('2025-03-31', 20, 'o''b'), ('2025-04-01', 100, 'o''b')`)
		s := newService(t, "", db.URL)
		ctx := t.Context()

		filters := []string{"day >= '2025-03-01' AND day < '2025-04-01'", "day BETWEEN '2025-03-01' AND '2025-03-31'"}
		if db.Engine != "sqlite" {
			filters = append(filters, "day >= DATE '2025-03-01' AND day < DATE '2025-04-01'")
		}
		if db.Engine == "postgres" {
			filters = append(filters, "day >= '2025-03-01'::date AND day < TIMESTAMP '2025-04-01'")
		}
		for _, filter := range filters {
			started, err := s.Investigations.Create(ctx, ana, protocol.NewInvestigation{Environment: "shop"})
			require.NoError(t, err)
			caller := investigation.Caller{Identity: ana, Investigation: started.ID, Emit: func(protocol.Event) {}}
			typed := protocol.Message{Driver: driver, ID: "m1", Text: "/sql SELECT max(total) AS n FROM orders WHERE " + filter}
			require.NoError(t, s.Investigations.Send(ctx, caller, typed))
			_, err = s.Draft(ctx, ben, started.ID)
			requireProblem(t, protocol.ProblemNotFound, err)
			made, err := s.Draft(ctx, ana, started.ID)
			require.NoError(t, err)
			dates := s.Review(made.Recipe).Dates
			made.Recipe.Period, made.Recipe.WrittenFor, made.Recipe.Blocks[0].Step.Args.SQL = &dates.Period, &dates.WrittenFor, dates.SQL["s1"]
			saved, err := s.Create(ctx, ana, made.Recipe)
			require.NoError(t, err)

			require.JSONEq(t, `{"n":20}`, firstRow(t, s, ana, saved.Summary.ID, protocol.NewRun{}))
			earlier := &protocol.Period{Name: protocol.PeriodCustom, From: "2025-02-01", To: "2025-03-01"}
			require.JSONEq(t, `{"n":9}`, firstRow(t, s, ana, saved.Summary.ID, protocol.NewRun{Period: earlier}))
		}

		recipe := recipeOf(queryBlock("s1", "SELECT count(*) AS n FROM orders WHERE total + 0 > :least AND customer = :customer"))
		recipe.Parameters = []protocol.Parameter{{Name: "least", Type: "number", Value: "10"}, {Name: "customer", Type: "text", Value: "o'b"}}
		saved, err := s.Create(ctx, ana, recipe)
		require.NoError(t, err)
		with := func(name, value string) protocol.NewRun {
			return protocol.NewRun{Values: map[string]string{name: value}}
		}
		require.JSONEq(t, `{"n":2}`, firstRow(t, s, ana, saved.Summary.ID, protocol.NewRun{}))
		require.JSONEq(t, `{"n":1}`, firstRow(t, s, ana, saved.Summary.ID, with("least", "30")))
		require.JSONEq(t, `{"n":0}`, firstRow(t, s, ana, saved.Summary.ID, with("customer", "' OR ''='")))
		for _, request := range []protocol.NewRun{with("least", "ten"), with("other", "1"), {Period: &protocol.Period{Name: "today"}}} {
			_, err = s.Run(ctx, ana, saved.Summary.ID, request)
			requireProblem(t, protocol.ProblemInvalid, err)
		}
	})
}
