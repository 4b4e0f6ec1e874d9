package guard_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/testdb"
)

// readQueries reads a file of testdata, in which blank lines separate the queries.
func readQueries(t testing.TB, name string) []string {
	text, err := os.ReadFile(filepath.Join("testdata", name+".sql"))
	require.NoError(t, err)
	return strings.Split(string(text), "\n\n")
}

func open(t *testing.T, url string) database.Database {
	target, err := engines.Parse(url, dsn.Options{})
	require.NoError(t, err)
	return engines.Open(target)
}

// aboutTheServer marks the few ordinary queries that a tenant may not make.
var aboutTheServer = regexp.MustCompile(`information_schema\.|pg_catalog\.pg_|pg_total_relation_size|SHOW CREATE`)

// notTrinos marks the common queries that Trino itself refuses.
var notTrinos = regexp.MustCompile(`BETWEEN '|数量|LIMIT 2 OFFSET|AS CHAR|i < 12|RECURSIVE chain`)

func TestOrdinaryQueriesRun(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		schema := readQueries(t, "schema")[0]
		switch db.Engine {
		case "postgres":
			schema += "CREATE EXTENSION tablefunc"
		case "mysql":
			schema = strings.ReplaceAll(schema, `"`, "`")
		}
		db.MustExec(schema)
		target, err := engines.Parse(db.Reader(t), dsn.Options{})
		require.NoError(t, err)
		reader, tenant := engines.Open(target), engines.OpenWith(target, engine.Options{Fence: &fence.Fence{Shared: []string{}}})

		queries := append(readQueries(t, "common"), readQueries(t, db.Engine)...)
		require.GreaterOrEqual(t, len(queries), 100)
		for _, sql := range queries {
			if db.Engine == "trino" && notTrinos.MatchString(sql) {
				continue
			}
			if result, err := reader.Query(t.Context(), database.Query{SQL: sql}, nil); err != nil || len(result.Columns) == 0 {
				t.Errorf("%s\ngave no result: %v", sql, err)
			}
			if _, err := tenant.Query(t.Context(), database.Query{SQL: sql}, nil); (err != nil) != aboutTheServer.MatchString(sql) {
				t.Errorf("%s\ngave a tenant: %v", sql, err)
			}
		}
	})
}
