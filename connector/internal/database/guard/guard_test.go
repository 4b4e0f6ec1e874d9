package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// refusals maps what the refusal must say to statements that earn it. "" is every engine.
var refusals = map[string]map[string][]string{
	"": {
		"is empty":      {"", " ; ", "/* a */ -- b"},
		"one statement": {"SELECT 1; SELECT 2", "COMMIT; DROP TABLE t", "SELECT ';' -- '\n; DELETE FROM t"},
		"only reads": {
			"DELETE FROM t", "(UPDATE t SET a = 1)", "'select'", "WITH a AS (SELECT 1) DELETE FROM t",
			"WITH a AS (SELECT 1), b (x) AS (DELETE FROM t RETURNING 1) SELECT 1", "EXPLAIN DELETE FROM t WHERE a",
			"WITH a AS (WITH b AS (SELECT 1) UPDATE t SET a = 1) SELECT 1", "WITH a AS MATERIALIZED ((DELETE FROM t)) SELECT 1",
		},
		"remove it, and the rows": {"SELECT 1 INTO t", "SELECT t.* INTO u FROM t", "SELECT 1. INTO t", "SELECT 1_0. INTO t", "SELECT t.as INTO u"},
		"locking clause":          {"SELECT * FROM t FOR UPDATE", "SELECT * FROM (SELECT 1 FROM t FOR/**/SHARE) u"},
		"never closed":            {"SELECT 'a", `SELECT "a`, "SELECT 1 /*/", "SELECT (1"},
		"closes nothing":          {"SELECT 1)"},
		"WITH name AS":            {"WITH", "WITH a SELECT 1"},
		"add a SELECT":            {"WITH a AS (SELECT 1)", "EXPLAIN"},
		":from has no value":      {"SELECT :from"},
		"NUL":                     {"SELECT 1 -- \x00", "SELECT '\xbf'"},
		"control character":       {"SELECT \x01 1"},
		"longer than":             {"SELECT " + strings.Repeat("1", protocol.MaxSourceBytes)},
		"nests parentheses":       {strings.Repeat("(", guard.MaxDepth+1)},
	},
	"postgres": {
		"pg_advisory_lock()": {
			"SELECT PG_Advisory_Lock(1)", `SELECT pg_catalog."pg_advisory_lock" /**/ (1)`, `SELECT U&"pg_\0061dvisory_loc\+00006b"(1)`,
			"SELECT (1::int8).pg_advisory_lock", "SELECT g.pg_advisory_lock FROM generate_series(1, 1) g",
			`SELECT '\', pg_advisory_lock(1) --'`, "SELECT 1 --\r, pg_advisory_lock(1)", "SELECT 1 AS a$$, pg_advisory_lock(1) --$$",
			"SELECT E'a'\n'\\'', pg_advisory_lock(1) --'", "SELECT /* /* */ ' */ pg_advisory_lock(1) --'",
			"SELECT * FROM crosstab('SELECT pg_advisory_lock(1)') AS t (a text)",
		},
		"crosstab()":     {"SELECT crosstab('SELECT ' || f)", `SELECT crosstab(E'SELECT \x41')`, "SELECT crosstab('SELECT a'\n'b')", "SELECT crosstab($$SELECT crosstab('SELECT 1')$$)"},
		"UESCAPE":        {`SELECT U&"pg_!0061dvisory_lock" UESCAPE '!' (1)`},
		"rows come back": {"SELECT 1 AS as INTO t", "SELECT 1into t"},
		"locking clause": {"TABLE t FOR NO KEY UPDATE", "TABLE t FOR KEY SHARE"},
		"only reads":     {"EXPLAIN (ANALYZE) DELETE FROM t", "EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1", "WITH a AS (SELECT 1) CYCLE x SET y USING z DELETE FROM t"},
		"placeholder $1": {"SELECT $1"},
		"never closed":   {"SELECT $a$ $b$", `SELECT E'\'`, `SELECT U&"a`},
		"hint":           {"/*+ Set(statement_timeout 0) */ SELECT 1"},
	},
	"mysql": {
		"get_lock()": {
			"SELECT `GET_LOCK` ('a', 0)", "SELECT 1--get_lock('a', 0)", `SELECT '\'', get_lock('a', 0) -- '`,
			"SELECT 1 # \r'\n, get_lock('a', 0) -- '", "SELECT /* /* */ get_lock('a', 0) -- */", "SHOW TABLES WHERE get_lock('a', 0)",
		},
		"rows come back": {"SELECT @a. INTO @b", "SELECT @as INTO @b"},
		"put a space":    {"SELECT get_lock 1.e('a', 0)", "SELECT 1.INTO @a", "SELECT @1e+1e5into @a", "SELECT @1e+1.into @a", "SELECT $1e+1e5into @a"},
		"backslash":      {`SELECT \NINTO @a`},
		"plain SQL":      {"SELECT 1 /*!50000 INTO @a */", "SELECT 1 /*M! INTO @a */"},
		"hint":           {"SELECT /*+ MAX_EXECUTION_TIME(0) */ 1"},
		"locking clause": {"SELECT * FROM t LOCK IN SHARE MODE"},
		"sequence":       {"SELECT NEXT VALUE FOR s"},
		"statistics":     {"ANALYZE TABLE t"},
		"its hash":       {"SHOW GRANTS", "show /**/ grants FOR CURRENT_USER()", "SHOW CREATE USER CURRENT_USER", "SHOW CREATE SERVER s"},
		"only reads":     {"ANALYZE DELETE FROM t", "DESC UPDATE t SET a = 1", "ANALYZE LOCAL TABLE t", "HANDLER t OPEN"},
		"placeholder ?":  {"SELECT ?"},
	},
	"sqlite": {
		"load_extension()": {"SELECT [load_extension]('a')", "SELECT \ufeffload_extension('a')"},
		"as a table":       {"PRAGMA query_only = 0", "PRAGMA table_info.query_only = 0"},
		"only reads":       {"EXPLAIN PRAGMA query_only = 0", "WITH a AS (SELECT 1) REPLACE INTO t SELECT 1"},
		"placeholder":      {"SELECT $a(');ATTACH 'a' AS a;--'", "SELECT @a", "SELECT :1", "SELECT ?1"},
		"CAST(":            {"SELECT 1::text"},
	},
	"trino": {
		"pass SQL to its source": {
			"SELECT * FROM TABLE(pg.system.query(query => 'a'))", `SELECT * FROM table /**/ ( "ES" . system."raw_query" /**/ ('a'))`,
			"SELECT * FROM TABLE(query('a'))", "SELECT * FROM TABLE(pg.system.sequence(1, 2))", "EXPLAIN SELECT * FROM TABLE(system.procedure('a'))",
			"SELECT * FROM TABLE(exclude_columns(TABLE(SELECT * FROM TABLE(system.query('a'))), DESCRIPTOR(a)))",
			`SELECT '\' FROM TABLE(system.query('a')) --'`, "SELECT 1 --\rFROM TABLE(system.query('a'))", "SELECT /* /* */ * FROM TABLE(system.query('a')) -- */",
		},
		"ai_gen()":      {"SELECT llm.ai.AI_GEN(note) FROM t"},
		"only reads":    {"EXPLAIN ANALYZE VERBOSE DELETE FROM t", "EXPLAIN (TYPE IO) INSERT INTO t VALUES 1", "EXPLAIN ANALYZE EXECUTE p", "REFRESH MATERIALIZED VIEW v"},
		"WITH name AS":  {"WITH SESSION query_max_run_time = '1d' SELECT 1", "WITH FUNCTION f() RETURNS int RETURN 1 SELECT f()"},
		"other names":   {"SHOW STATS FOR t"},
		"double quotes": {"SELECT `a`"},
		"single quotes": {"SELECT $$a$$"},
		"CAST(":         {"SELECT 1::text"},
	},
}

func TestRefusalsSayWhatToChange(t *testing.T) {
	for _, engine := range engines.All {
		for _, cases := range []map[string][]string{refusals[""], refusals[engine.Name]} {
			for want, statements := range cases {
				for _, sql := range statements {
					_, err := engine.Dialect.Check(sql, nil)
					require.ErrorContains(t, err, want, "%s: %.100s", engine.Name, sql)
				}
			}
		}
	}
}

// The servers that tests run on do not all have these, so only the guard sees them.
func TestSyntaxOfOtherVersionsIsAccepted(t *testing.T) {
	for engine, statements := range map[string][]string{
		"postgres": {"SELECT json_object('a':id, name:id, 'b' :id) FROM t", "SELECT 1_000.5"},
		"mysql": {
			"TABLE t", "VALUES ROW(1, 2)", "VALUES (1, 2)", "EXPLAIN ANALYZE FORMAT=TREE TABLE t", "ANALYZE FORMAT=JSON SELECT 1",
			"EXPLAIN EXTENDED SELECT 1", "SELECT * FROM t FOR SYSTEM_TIME ALL", "WITH RECURSIVE a (x) AS (SELECT 1) CYCLE x RESTRICT SELECT 1",
		},
		"trino": readQueries(t, "trino"),
	} {
		for _, sql := range statements {
			got, err := engines.Named(engine).Dialect.Check(sql, nil)
			require.NoError(t, err, sql)
			require.Equal(t, strings.TrimSpace(sql), got.SQL)
		}
	}
}

func TestOnlyAnExplainedQueryIsAPlan(t *testing.T) {
	for sql, want := range map[string]bool{"DESC t": false, "EXPLAIN db.t": false, "DESC SELECT 1": true, "ANALYZE SELECT 1": true, "SELECT 1": false} {
		got, err := engines.Named("mysql").Dialect.Check(sql, nil)
		require.NoError(t, err)
		require.Equal(t, want, got.Plan, sql)
	}
}

func TestParametersAreBound(t *testing.T) {
	params := map[string]any{"a": "'; DROP TABLE t", "to": 2, "unused": 3}
	a, to := params["a"], params["to"]
	for _, c := range []struct {
		engine, sql, want string
		args              []any
	}{
		{"postgres", "SELECT :to::int, x=:a, :to; -- :a", "SELECT $1::int, x=$2, $1", []any{to, a}},
		{"postgres", `SELECT ':a', ":a", $$:a$$, x::a /* :a */`, `SELECT ':a', ":a", $$:a$$, x::a`, nil},
		{"postgres", "SELECT x[1:a], x[:a], x[i :a], x[f(1):a]", "SELECT x[1:a], x[:a], x[i :a], x[f(1):a]", nil},
		{"postgres", "SELECT ARRAY[:a, :to], ARRAY[[:a]], x[(:to)], x[1 + :to] LIMIT :to", "SELECT ARRAY[$1, $2], ARRAY[[$1]], x[($2)], x[1 + $2] LIMIT $2", []any{a, to}},
		{"postgres", "SELECT DISTINCT ON (x) :a", "SELECT DISTINCT ON (x) $1", []any{a}},
		{"mysql", "SELECT @n:=:a, `:a`, :to, :a # :a", "SELECT @n:=?, `:a`, ?, ?", []any{a, to, a}},
		{"trino", "SELECT json_object('k':x, y:x), ARRAY[:a] LIMIT :to", "SELECT json_object('k':x, y:x), ARRAY[?] LIMIT ?", []any{a, to}},
		{"sqlite", "SELECT [:a] FROM t WHERE x BETWEEN :a AND :to", "SELECT [:a] FROM t WHERE x BETWEEN ? AND ?", []any{a, to}},
	} {
		got, err := engines.Named(c.engine).Dialect.Check(c.sql, params)
		require.NoError(t, err, c.sql)
		require.EqualExportedValues(t, guard.Statement{SQL: c.want, Args: c.args, Tokens: got.Tokens}, got)
	}
}
