package schedule_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestAScheduleKeepsItsTenantOrStops(t *testing.T) {
	f := configure(t, "", nil)
	var tenants []any
	for _, amount := range []int{7340021, 55} {
		db := testdb.Postgres(t)
		db.MustExec(fmt.Sprintf(`CREATE TABLE payouts AS SELECT 'only' AS payee, %d AS amount, 1 AS late, date '2020-01-01' AS made`, amount))
		tenants = append(tenants, db.URL)
	}
	f.write("resolve.js", fmt.Sprintf("return { first: %q, second: %q }[resolveKey];", tenants...))
	f.write("reckon.toml", f.read("reckon.toml")+fmt.Sprintf("[environments.tenants]\nconnection = %q\nresolver = 'resolve.js'\nresolve_key = 'second'\n", f.shop.URL))
	f.start()
	f.owner = f.pairWith(access.Grant{User: "owner", Keys: []string{"*"}})
	recipe := payouts()
	recipe.Environment = "tenants"
	f.report = f.save(recipe)
	added := f.add(onlyWebhook)
	require.Empty(t, f.list(f.pairWith(access.Grant{User: "owner", Keys: []string{"first"}})).Schedules, "a browser that may not use the tenant")

	f.reload("resolve_key = 'second'", "resolve_key = 'first'")
	f.run(added.ID)
	require.Contains(t, f.hooks.all()[0].text, "1 were late, of payouts worth 55.")

	require.NoError(t, f.owner.Do(t.Context(), http.MethodDelete, "/v1/session", nil, nil))
	f.backdate(added.ID, day)
	f.ended(added.ID, numbering(2))
	require.Contains(t, f.hooks.all()[1].text, "owner may no longer use the tenant second of tenants.")
	requireNoData(t, fmt.Sprint(f.hooks.all()))
}

func TestAScheduleOfEveryTenantKeepsToItsOwnersPatternsOrStops(t *testing.T) {
	f := configure(t, "", nil)
	db := testdb.Postgres(t)
	for schema, amount := range map[string]int{"eu1": 100, "eu2": 20, "us1": 3} {
		db.MustExec(fmt.Sprintf(`CREATE SCHEMA %[1]s;
			CREATE TABLE %[1]s.payouts AS SELECT text 'p%[2]d' AS payee, %[2]d AS amount, 1 AS late, date '2020-01-01' AS made`, schema, amount))
	}
	f.write("resolve.js", fmt.Sprintf("return %q + resolveKey;", db.URL+"&search_path="))
	f.write("tenants.js", `return ["eu1", "eu2", "us1"];`)
	f.write("reckon.toml", f.read("reckon.toml")+
		fmt.Sprintf("[environments.tenants]\nconnection = %q\nresolver = 'resolve.js'\ntenants = 'tenants.js'\n", f.shop.URL))
	f.start()
	f.owner = f.pairWith(access.Grant{User: "owner", Keys: []string{"eu*"}})
	recipe := payouts()
	recipe.Environment, recipe.Key = "tenants", protocol.EveryTenant
	f.report = f.save(recipe)
	added := f.add(onlyWebhook)
	f.pairWith(access.Grant{User: "owner", Keys: []string{"eu1", "us1"}})
	f.run(added.ID)
	require.Contains(t, f.hooks.all()[0].text, "2 were late, of payouts worth 120.")

	db.MustExec("DROP TABLE eu2.payouts")
	f.run(added.ID)
	require.Contains(t, f.hooks.all()[1].text, "It gave no result on eu2.")

	require.NoError(t, f.owner.Do(t.Context(), http.MethodDelete, "/v1/session", nil, nil))
	f.backdate(added.ID, day)
	f.ended(added.ID, numbering(3))
	require.Contains(t, f.hooks.all()[2].text, "owner may no longer use all of the tenants eu* of tenants.")
}

func TestSchedulesAreHandedOnAndErasedWithAUsersWork(t *testing.T) {
	f := newFixture(t)
	added, successor := f.add(onlyWebhook), f.pair("successor")
	_, err := f.app.Store.Transfer(t.Context(), "owner", "successor")
	require.NoError(t, err)
	_, err = f.app.Store.RevokeUser(t.Context(), "owner")
	require.NoError(t, err)
	f.owner = successor
	require.Equal(t, protocol.RunDelivered, f.run(added.ID).Outcome)
	require.Contains(t, f.hooks.all()[0].text, "Scheduled in Reckon by successor.")

	_, err = f.app.Store.Erase(t.Context(), "successor")
	require.NoError(t, err)
	_, err = f.app.Store.Schedule(t.Context(), added.ID)
	require.ErrorIs(t, err, store.ErrNotFound)
	runs, err := f.app.Store.ScheduleRuns(t.Context(), added.ID, 1)
	require.NoError(t, err)
	require.Empty(t, runs)
}
