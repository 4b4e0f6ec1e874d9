package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
)

// readerOfAnything gives what each engine's reader suspects of any text, on the shop's tables, and the shop's queries.
func readerOfAnything(t testing.TB) (suspect func(sql string) []Suspicion, queries []string) {
	schema, err := newSubject(t, testdb.SQLite(t), "testdata/shop.schema.sql").db.Schema(t.Context(), nil)
	require.NoError(t, err)
	known := map[string]*database.Table{}
	for i, table := range schema.Tables {
		known[table.Name] = &schema.Tables[i]
	}
	for _, p := range readPairs(t, "testdata/shop.pairs.sql") {
		queries = append(queries, p.careless, p.careful)
	}
	return func(sql string) (all []Suspicion) {
		for _, engine := range engines.All {
			all = append(all, Schema{Engine: engine, Table: func(name string) *database.Table { return known[name] }}.Suspect(sql, true)...)
		}
		return all
	}, queries
}

func FuzzSuspect(f *testing.F) {
	suspect, queries := readerOfAnything(f)
	for _, sql := range queries {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) { require.NotPanics(t, func() { suspect(sql) }) })
}

func TestMangledQueriesAreRead(t *testing.T) {
	suspect, queries := readerOfAnything(t)
	random, suspected := rand.New(rand.NewPCG(24, 1)), 0
	tokensOfAny := func() (texts []string) {
		tokens, _ := engines.Named("postgres").Dialect.Tokens(queries[random.IntN(len(queries))])
		for _, token := range tokens {
			texts = append(texts, token.Text)
		}
		return texts
	}
	for range 1000 {
		words, others := tokensOfAny(), append(tokensOfAny(), strings.Fields(":: / * . ( ) , between not in on using natural as with case end")...)
		for range 1 + random.IntN(4) {
			at, from := random.IntN(len(words)+1), random.IntN(len(others))
			words = slices.Replace(words, at, min(len(words), at+random.IntN(4)), others[from:min(len(others), from+random.IntN(4))]...)
		}
		sql := strings.Join(words, " ")
		require.NotPanics(t, func() { suspected += min(1, len(suspect(sql))) }, sql)
	}
	require.Greater(t, suspected, 150, "the checks were reached")
}

func TestAQueryThatDoublesAtEachStepIsGivenUp(t *testing.T) {
	suspect, _ := readerOfAnything(t)
	chain := func(steps int) string {
		sql := "WITH t0 AS (SELECT id AS n FROM orders)"
		for i := range steps {
			sql += fmt.Sprintf(", t%d AS (SELECT a.n + b.n AS n FROM t%d a, t%[2]d b)", i+1, i)
		}
		return sql + fmt.Sprintf(" SELECT sum(n) / 2 FROM t%d", steps)
	}
	require.NotEmpty(t, suspect(chain(3)))
	require.Empty(t, suspect(chain(60)))
}
