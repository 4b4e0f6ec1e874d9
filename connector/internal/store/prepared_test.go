package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
)

func TestAConnectionPreparesEachStatementOnceAndKeepsOnlySoMany(t *testing.T) {
	s := openAt(t, &config.Config{Store: testdb.Postgres(t).URL})
	require.NoError(t, s.write(t.Context(), func(tx statements) error {
		number := func(query string, args ...any) (n int) {
			require.NoError(t, tx.get(&n, query, args...))
			return n
		}
		for n := range 3 {
			require.Equal(t, n, number(`SELECT ?::int AS again`, n))
		}
		require.Equal(t, 3, number(`SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE statement LIKE '%AS again'`))

		for n := range 2 * maxPrepared {
			require.Equal(t, n+1, number(fmt.Sprintf(`SELECT ?::int + %d`, n), 1))
		}
		require.Equal(t, maxPrepared, number(`SELECT count(*) FROM pg_prepared_statements`))
		return nil
	}))
}
