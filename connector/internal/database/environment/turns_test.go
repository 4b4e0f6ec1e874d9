package environment

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

// holdingSink keeps a query running until its context ends.
type holdingSink struct {
	ctx     context.Context
	started func()
}

func (s holdingSink) Columns(protocol.RowsHeader) error {
	s.started()
	<-s.ctx.Done()
	return s.ctx.Err()
}

func (holdingSink) Line([]byte, int) error { return nil }

// hold starts a query that lasts until it is stopped, and returns once it is running or waiting. Its later states go to the channel.
func hold(t *testing.T, db database.Database, user string) (first string, later <-chan string, stop func()) {
	states := make(chan string, 3)
	ctx, cancel := context.WithCancel(database.For(t.Context(), database.Caller{User: user, Waiting: func(waiting bool) {
		states <- map[bool]string{true: "waiting", false: "admitted"}[waiting]
	}}))
	var running sync.WaitGroup
	running.Go(func() {
		_, err := db.Query(ctx, database.Query{SQL: "SELECT 1", Timeout: time.Hour}, holdingSink{ctx, func() { states <- "running" }})
		if ctx.Err() == nil {
			states <- fmt.Sprint(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return <-states, states, stop
}

func stateOf(t *testing.T, db database.Database, user string) string {
	state, _, _ := hold(t, db, user)
	return state
}

func plainConfig(url string, queries int) *config.Config {
	return &config.Config{Limits: config.Limits{Queries: queries, Query: time.Hour}, Environments: map[string]config.Environment{"plain": {Connection: url}}}
}

func databaseOf(t *testing.T, registry *Registry, name, key string) database.Database {
	db, err := registry.Database(t.Context(), name, key)
	require.NoError(t, err)
	return db
}

func TestOneUsersSlowQueriesHoldUpNobodyElse(t *testing.T) {
	testdb.Each(t, func(t *testing.T, server *testdb.DB) {
		registry := New(plainConfig(server.URL, config.DefaultLimits.Queries))
		t.Cleanup(registry.Close)
		db := databaseOf(t, registry, "plain", "")
		_, _, stopFirst := hold(t, db, "analyst")
		require.Equal(t, "running", stateOf(t, db, "analyst"))
		require.Equal(t, "running", stateOf(t, db, "analyst"))
		state, fourth, _ := hold(t, db, "analyst")
		require.Equal(t, "waiting", state)
		for range 4 {
			require.Equal(t, "waiting", stateOf(t, db, "analyst"))
		}

		other := database.For(t.Context(), database.Caller{User: "support", Waiting: func(bool) { t.Fatal("the other user had to wait") }})
		_, err := db.Query(other, database.Query{SQL: "SELECT 1"}, nil)
		require.NoError(t, err)

		stopFirst()
		require.Equal(t, []string{"admitted", "running"}, []string{<-fourth, <-fourth})
	})
}

func TestQueriesAreBoundedPerDatabaseAndAcrossTenants(t *testing.T) {
	catalog := testdb.SQLite(t)
	registry := newRegistry(t, catalog, 1)
	var tenants []database.Database
	for i := range tenantShare + 1 {
		key := fmt.Sprint("tenant", i)
		setTenant(catalog, key, testdb.MySQL(t).URL)
		tenants = append(tenants, databaseOf(t, registry, "tenants", key))
	}
	// However many queue for the first tenant, the others are served.
	for i, db := range tenants[:tenantShare] {
		require.Equal(t, "running", stateOf(t, db, fmt.Sprint("user", i)))
		require.Equal(t, "waiting", stateOf(t, tenants[0], fmt.Sprint("latecomer", i)))
	}
	registry.turns.patience = time.Millisecond
	_, err := databaseOf(t, registry, "tenants", fmt.Sprint("tenant", tenantShare)).Query(t.Context(), database.Query{SQL: "SELECT 1"}, nil)
	require.Equal(t, database.FaultBusy, faultOf(err))
	require.ErrorContains(t, err, "this environment's tenants busy")
}

func TestTheNextRegistrySharesSlotsAndNothingElse(t *testing.T) {
	catalog := testdb.SQLite(t)
	old := newRegistry(t, catalog, 1)
	setTenant(catalog, "acme", newTenant(t, "postgres", 11).URL)
	before := databaseOf(t, old, "tenants", "acme")
	_, _, stop := hold(t, databaseOf(t, old, "plain", ""), "analyst")

	next := old.Next(&config.Config{Limits: config.Limits{Queries: 2, Query: time.Hour}, Environments: old.environments})
	t.Cleanup(next.Close)
	next.resolverTimeout = old.resolverTimeout
	plain := databaseOf(t, next, "plain", "")
	_, _, stopSecond := hold(t, plain, "support")
	state, later, stopThird := hold(t, plain, "finance")
	require.Equal(t, "waiting", state)
	stop()
	require.Equal(t, "admitted", <-later)
	stopSecond()
	stopThird()

	setTenant(catalog, "acme", newTenant(t, "mysql", 22).URL)
	requireFigure(t, databaseOf(t, next, "tenants", "acme"), "22")
	requireFigure(t, before, "11")
	old.Close()
	requireFigure(t, before, "22")
}
