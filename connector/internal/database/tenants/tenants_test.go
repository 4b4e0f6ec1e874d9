package tenants

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/database/values"
)

// groupOf has a schema for each tenant, with a table t of these rows.
func groupOf(t *testing.T, rows ...string) (group *Group, asked *atomic.Int32, db *testdb.DB) {
	db, asked = testdb.Postgres(t), new(atomic.Int32)
	group = &Group{Width: 3, Audit: func(context.Context, string, database.Query) error {
		asked.Add(1)
		return nil
	}}
	group.Open = func(_ context.Context, key string) (database.Database, dsn.Target, error) {
		target, err := engines.Parse(db.URL+"&search_path="+key, dsn.Options{})
		return engines.Open(target), target, err
	}
	for i, own := range rows {
		key := fmt.Sprintf("k%02d", i)
		db.MustExec(fmt.Sprintf("CREATE SCHEMA %[1]s; CREATE VIEW %[1]s.t (id, n, at) AS VALUES %s", key, own))
		group.Keys = append(group.Keys, key)
	}
	group.Database, _, _ = group.Open(t.Context(), "k00")
	return group, asked, db
}

func TestTheTenantsRowsAreInTheOrderThatOneDatabaseWouldGiveThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := strings.Fields("NULL -1 0 0.5 10 9 9007199254740993 9007199254740992 'NaN' 'Infinity' '-Infinity'")
	times := strings.Fields("NULL '2025-03-01T10:00:00Z' '2025-03-01T10:00:00.5Z' '2025-03-01T10:00:01Z' '2024-12-31T00:00:00Z'")
	var tenants []string
	for tenant := range 4 {
		var rows []string
		for i := range 20 {
			number, at := numbers[random.IntN(len(numbers))], times[random.IntN(len(times))]
			rows = append(rows, fmt.Sprintf("(%d, %s::numeric, %s::timestamptz)", tenant*100+i, number, at))
		}
		tenants = append(tenants, strings.Join(rows, ", "))
	}
	group, _, db := groupOf(t, tenants...)
	for _, order := range []string{"n DESC NULLS LAST, id", "2 NULLS FIRST, 1 DESC", `"at", N desc nulls first, id;`} {
		var want, got []int
		require.NoError(t, db.Select(&want, "SELECT id FROM (TABLE k00.t UNION TABLE k01.t UNION TABLE k02.t UNION TABLE k03.t) AS t ORDER BY "+
			strings.NewReplacer("2 ", "n ", "1 ", "id ").Replace(order)))
		var table values.Table
		result, err := group.Query(t.Context(), database.Query{SQL: "SELECT * FROM t ORDER BY " + order}, &table)
		require.NoError(t, err)
		for _, row := range table.Rows {
			id, _ := strconv.Atoi(string(row[1]))
			require.Equal(t, fmt.Sprintf(`"k%02d"`, id/100), string(row[0]))
			got = append(got, id)
		}
		require.Equal(t, want, got, order)
		require.Empty(t, result.Notes)
		require.EqualValues(t, "decimal", result.Columns[2].Revive)
	}
}

func TestAQueryStopsEarly(t *testing.T) {
	group, asked, _ := groupOf(t, "(1, 1, 1)")
	for i := range 100 {
		group.Keys = append(group.Keys, "none"+strconv.Itoa(i))
	}
	_, err := group.Query(t.Context(), database.Query{SQL: "SELEKT 1"}, nil)
	failure, _ := errors.AsType[*database.Error](err)
	require.Contains(t, failure.Tenants.Account, "the others were not asked")
	require.Less(t, int(asked.Swap(0)), hopeless+group.Width)

	ctx, stop := context.WithCancel(t.Context())
	_, err = group.Query(database.For(ctx, database.Caller{Progress: func(done, _ int) {
		if done == 2 {
			stop()
		}
	}}), database.Query{SQL: "SELECT 1"}, nil)
	require.ErrorIs(t, err, context.Canceled)
	require.EqualValues(t, 1+group.Width, asked.Load())

	unaudited := errors.New("the store is full")
	group.Audit = func(context.Context, string, database.Query) error { return unaudited }
	group.Open = nil
	_, err = group.Query(t.Context(), database.Query{SQL: "SELECT 1"}, nil)
	require.ErrorIs(t, err, unaudited)
}

func TestKeysAreFoundHoweverTheyAreWritten(t *testing.T) {
	names := NamesOf("eu-acme", "eu-acme-2", "Bolt", "42", "müller.de")
	for text, want := range map[string]string{
		`shop_EU_Acme.orders, eu-acme-2`:    `shop_[tenant].orders, [tenant]`,
		`"a\nbolt\u003eMÜLLER.DE"`:          `"a\n[tenant]\u003e[tenant]"`,
		`{"n":42,"id":"42","s":"42.5"}`:     `{"n":42,"id":"[tenant]","s":"42.5"}`,
		`bolted, eu or acme and address_42`: `bolted, eu or acme and address_42`,
	} {
		require.Equal(t, want, names.Hide(text))
	}
	p := part{key: "42", target: dsn.Target{Database: "db7", User: "ann"}}
	require.Equal(t, "'[tenant]'@'host' may not read `[tenant]`.`orders` or [tenant].t",
		p.hide("'ann'@'host' may not read `db7`.`orders` or shop_42.t"))
}
