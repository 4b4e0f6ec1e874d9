package resolver_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/resolver"
	"reckon/connector/internal/database/testdb"
)

const tenants = `
	CREATE TABLE tenants (id BIGINT, slug VARCHAR(20), "order" INTEGER, "odd""name" VARCHAR(20), url VARCHAR(80), secret VARCHAR(20));
	INSERT INTO tenants VALUES (9007199254740993, 'acme', 1, NULL, 'postgres://ann:Zq7-xK9@db/acme', 'Zq7-xK9'), (2, 'Bolt', 2, 'x', '', ''), (3, 'o''neil', 3, 'y', '', '')`

// findAcme leaves a row of secrets in `row`.
const findAcme = `const [row] = connection.query({table: "tenants", where: [{column: "slug", op: "=", value: resolveKey}]});` + "\n"

func newCatalog(t *testing.T, db *testdb.DB) database.Database {
	if db.Engine == "mysql" {
		db.MustExec("SET sql_mode = 'ANSI_QUOTES'; " + tenants)
	} else {
		db.MustExec(tenants)
	}
	return open(t, db.Reader(t))
}

func open(t *testing.T, url string) database.Database {
	target, err := engines.Parse(url, dsn.Options{})
	require.NoError(t, err)
	return engines.Open(target)
}

// script has time to spare, so that a slow machine fails no test.
func script(t *testing.T, catalog database.Database, source string) resolver.Resolver {
	path := filepath.Join(t.TempDir(), "resolve.js")
	require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	return resolver.Resolver{Path: path, Catalog: catalog, Timeout: 2 * time.Minute}
}

func TestQueries(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		got, err := script(t, newCatalog(t, db), `
			const orders = (...where) => connection.query({table: "tenants", columns: ["order"], where}).map((r) => r.order).sort().join("");
			const is = (column, op, value) => orders({column, op, value});
			const fails = (query) => { try { connection.query(query); return "ran"; } catch { return "failed"; } };
			return JSON.stringify({
				equal: [is("slug", "=", resolveKey), is("slug", undefined, "acme"), is("id", "eq", 9007199254740993n), is("slug", "!=", "acme")],
				ordered: [is("order", "<", 2), is("order", "<=", 2), is("order", ">", 2), is("order", "gte", 2)],
				patterns: [is("slug", "LIKE", "a%"), is("slug", "not like", "a%"), is("slug", "ilike", "bOLT")],
				lists: [is("order", "in", [1, 3]), is("slug", "not in", ["acme"]), is("order", "in", []), is("order", "not in", [])],
				nulls: [is('odd"name', "is null"), is('odd"name', "is not null"), is('odd"name', "=", null), is('odd"name', "<>", null)],
				both: orders({column: "order", op: ">", value: 1}, {column: "order", op: "<", value: 3}),
				limited: connection.query({table: "tenants", columns: ["*"], limit: 2}).length,
				row: connection.query({table: "tenants", columns: ["id", "order", 'odd"name'], where: [{column: "slug", value: "acme"}]}),
				injected: [
					is("slug", "=", "' OR 1=1 -- "),
					fails({table: "tenants WHERE 1=1 -- "}),
					fails({table: "tenants", columns: ['slug", "url']}),
					fails({table: "tenants", columns: ["slug\x60, \x60url"]}),
					fails({table: "tenants", where: [{column: "misspelt", value: "misspelt"}]}),
					fails({table: "tenants", where: [{column: "slug", op: "= '' OR slug <>", value: ""}]}),
				],
			});`).Resolve(t.Context(), "o'neil")
		require.NoError(t, err)
		require.JSONEq(t, `{
			"equal": ["3", "1", "1", "23"], "ordered": ["1", "12", "3", "23"], "patterns": ["1", "23", "2"],
			"lists": ["13", "23", "", "123"], "nulls": ["1", "23", "1", "23"], "both": "2", "limited": 2,
			"row": [{"id": "9007199254740993", "order": 1, "odd\"name": null}],
			"injected": ["", "failed", "failed", "failed", "failed", "failed"]}`, got)
	})
}

func TestScriptsThatWork(t *testing.T) {
	catalog := newCatalog(t, testdb.Postgres(t))
	broken := filepath.Join(t.TempDir(), "broken.map")
	require.NoError(t, os.WriteFile(broken, []byte("not a source map"), 0o600))
	for source, want := range map[string]string{
		"\ufeff// Saved on Windows.\r\n'use strict';\r\nreturn `a\r\n${resolveKey}`; // The end": "a\nacme",
		`return connection.query({table: "public.tenants"}).length + ""`:                         "3",
		"return Object.keys(globalThis).sort() + typeof require + typeof process":                "connection,resolveKeyundefinedundefined",
		"return eval('\"ok\"\\n//# sourceMappingURL=file://" + broken + "')":                     "ok",
		"for (let i = 0; i < 300; i++) new ArrayBuffer(1e6); return 'garbage is free'":           "garbage is free",
	} {
		got, err := script(t, catalog, source).Resolve(t.Context(), "acme")
		require.NoError(t, err, source)
		require.Equal(t, want, got)
	}
}

func TestFailuresAreExplainedWithoutSecrets(t *testing.T) {
	catalog := newCatalog(t, testdb.Postgres(t))
	for source, want := range map[string]string{
		"\r\nreturn 1 +;":    "resolve.js has a syntax error on line 2: Unexpected token ;",
		"let a;\nlet a;":     "syntax error on line 2: Identifier 'a' has already been declared",
		"\n\nreturn missing": "failed on line 3: ReferenceError: missing is not defined",
		"\xff\xfer\x00":      "not UTF-8",
		"return 42":          "returned a number",
		"return {}":          "returned an object",
		"resolveKey":         `returned nothing for "acme"`,

		"throw new Error(`${resolveKey} is suspended`)":                       "line 1: Error: acme is suspended",
		findAcme + "throw new Error('cannot use ' + row.url)":                 "line 2: its message is hidden",
		findAcme + "throw `bad login ${row.secret} ${row.secret.slice(0,3)}`": "bad login [hidden] [hidden]",
		findAcme + "throw JSON.stringify([row.secret])":                       "[hidden]",
		findAcme + "row[row.secret]()":                                        "has no member [hidden]",
		"throw 'Host=db;Password=Zq7'":                                        "its message is hidden",

		findAcme + "connection.query({table: 'tenants', where: [{column: 'id', value: row.secret}]})": "invalid input syntax",
		"connection.query({table: 'tenant'})":                                   `line 1: Error: connection.query: relation "tenant" does not exist`,
		"connection.query('SELECT 1')":                                          "pass {table, columns, where, limit}",
		"connection.query({table: 'tenants', filter: []})":                      "pass {table, columns, where, limit}",
		"connection.query({table: 'tenants', where: [{column: 'slug'}]})":       "where[0] needs a string, number or boolean",
		"connection.query({table: 'tenants', where: [{column: 'a', op: '~'}]})": "unknown op; use =, !=",

		"for (;;) try { connection.query() } catch {}":        "more than 100 queries",
		"return 'x'.repeat(2e6)":                              "more than 1000000 bytes",
		strings.Repeat(" ", resolver.MaxScriptBytes+1):        "larger than 256000 bytes",
		"const f = () => f(); f()":                            "Maximum call stack size exceeded",
		"const f = () => [1].map(f); f()":                     "Maximum call stack size exceeded",
		"for (const a = []; ; ) a.push(new ArrayBuffer(1e6))": "128 MB of memory",
		"new Uint8Array(1e9).fill(1); for (;;);":              "128 MB of memory",
		"const a = []; a.push(a); a.flat(Infinity)":           "one that contains itself",
		"throw { toString() { throw 1 } }":                    "crashed",
	} {
		_, err := script(t, catalog, source).Resolve(t.Context(), "acme")
		require.ErrorContains(t, err, want, "%.100s", source)
		require.NotRegexp(t, "Zq7|xK9", err.Error())
	}
}

func TestAnUnknownTenantIsNamedHoweverTheScriptEnds(t *testing.T) {
	catalog := newCatalog(t, testdb.SQLite(t))
	for _, ending := range []string{"return row.url", "return row?.url", "if (!row) throw new Error('gone')"} {
		_, err := script(t, catalog, findAcme+ending).Resolve(t.Context(), "nobody")
		require.ErrorContains(t, err, `found no tenant "nobody"`)
	}
}

func TestWhatGojaCannotInterruptIsKilled(t *testing.T) {
	for _, source := range []string{"for (;;);", `/^(?=a)(a+)+\1$/.test("a".repeat(60) + "b")`, "[].indexOf.call({length: 2 ** 53 - 1}, 1)"} {
		endless := script(t, nil, source)
		endless.Timeout = 300 * time.Millisecond
		_, err := endless.Resolve(t.Context(), "acme")
		require.ErrorContains(t, err, "was stopped after 300ms", source)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := script(t, nil, "for (;;);").Resolve(ctx, "acme")
	require.Equal(t, context.DeadlineExceeded, err)
}

func TestAScriptCannotHideThatTheCatalogIsClosed(t *testing.T) {
	closed := open(t, testdb.Postgres(t).URL+"&password=wrong")
	_, err := script(t, closed, "try { connection.query({table: 't'}) } catch {} return 'fallback'").Resolve(t.Context(), "acme")
	var failure *database.Error
	require.ErrorAs(t, err, &failure)
	require.Equal(t, database.FaultLogin, failure.Fault)
	require.ErrorContains(t, err, "could not read the catalog")
}

func TestAListOfKeys(t *testing.T) {
	catalog := newCatalog(t, testdb.SQLite(t))
	keys, err := script(t, catalog, `return connection.query({table: "tenants"}).map((row) => row.id)`).List(t.Context())
	require.NoError(t, err)
	require.Equal(t, []string{"9007199254740993", "2", "3"}, keys)
	for _, source := range []string{`return connection.query({table: "tenants"})`, `return ["a", null]`, `return "a"`, `return [1.5]`} {
		_, err = script(t, catalog, source).List(t.Context())
		require.ErrorContains(t, err, "the tenants script resolve.js must return an array of keys")
	}
}
