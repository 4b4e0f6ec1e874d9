package database_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
	"reckon/scripts/testdb/dbserver"
)

func TestAMisspeltQuotedNameIsNeverABareZero(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec("CREATE TABLE t (qty INT); INSERT INTO t VALUES (5), (7)")
		reader := open(t, db.URL)
		const misspelt = `SELECT sum("qtty") FROM t`
		if db.Engine == "mysql" {
			require.Contains(t, requireFigure(t, "0", reader, db.URL, misspelt), "Truncated incorrect DOUBLE value: 'qtty'")
			result, _ := query(t, reader, misspelt)
			require.True(t, result.Notes[0].FromData, "a warning can quote a cell")
			return
		}
		requireFault(t, failure(t, reader, misspelt), database.FaultQuery, byEngine(db, "does not exist", "", "no such column: qtty", "cannot be resolved"))
		requireFault(t, failure(t, reader, `SELECT count(*) FROM t WHERE "qtty" > 9 ORDER BY 1`), database.FaultQuery, "qtty")
		require.Empty(t, requireFigure(t, "12", reader, db.URL, `SELECT sum("t"."qty")"a""b" FROM "t" WHERE "qty">=5 ORDER BY "a""b"`))
	})
}

func TestSQLiteViewsKeepTheirDoubleQuotedStrings(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE TABLE t (state, qty); INSERT INTO t VALUES ('paid', 5), ('due', 7); CREATE VIEW paid AS SELECT qty FROM t WHERE state = "paid"`)
	result, rows := query(t, open(t, db.URL), `SELECT sum("qty") FROM paid`)
	require.Equal(t, "[5]", rows)
	require.Equal(t, `sum("qty")`, result.Columns[0].Name)
}

func TestPostgresNotesABackslashThatItsClientsWouldEscape(t *testing.T) {
	db := testdb.Postgres(t)
	address := db.Reader(t)
	db.MustExec("ALTER ROLE " + parseURL(t, address).User.Username() + " SET standard_conforming_strings = off")
	require.Equal(t, "3", client(t, address, `SELECT length('a\tb')`))
	require.Contains(t, notesOf(t, open(t, address), `SELECT length('a\tb')`), "read it as an escape")
	require.Empty(t, requireFigure(t, "3", open(t, address), address, `SELECT length(E'a\tb')`))
}

func TestMySQLTimesComputedFromText(t *testing.T) {
	db := testdb.MySQL(t)
	db.MustExec("CREATE TABLE t (secs VARCHAR(20), f DOUBLE); INSERT INTO t VALUES ('1740823200.5', 3600.25)")
	reader := open(t, db.URL)
	require.Equal(t, "2025-03-01 10:00:00.500000", client(t, db.URL, "SELECT from_unixtime(secs) FROM t"))
	require.Equal(t, `["2025-03-01T10:00:00.500000Z","1970-01-01T01:00:00.250000Z"]`, rowsOf(t, reader, "SELECT from_unixtime(secs), from_unixtime(f) FROM t"))
	requireFigure(t, "01:00:00.250000", reader, db.URL, "SELECT sec_to_time(f) FROM t")
}

func TestACollationInTheStringIsObeyed(t *testing.T) {
	db := testdb.MySQL(t)
	db.MustExec(`SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci; CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (5), (7);
		CREATE VIEW sized AS SELECT n, CASE WHEN n > 2 THEN 'big' ELSE 'small' END AS size FROM t`)
	const sql = "SELECT SUM(n) FROM sized WHERE size = 'big'"
	require.Equal(t, "12", client(t, db.URL, "SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci; "+sql))
	require.Equal(t, "[12]", rowsOf(t, open(t, with(db.URL, "charset=utf8mb4&collation=utf8mb4_unicode_ci")), sql))
	requireFault(t, failure(t, open(t, db.URL), sql), database.FaultQuery, "collation= in the connection string")
	requireFault(t, failure(t, open(t, with(db.URL, "collation=nonesuch")), sql), database.FaultConnect, "Unknown collation: 'nonesuch'")
}

func TestASQLASCIIDatabase(t *testing.T) {
	db := testdb.Postgres(t)
	server, name := parseURL(t, db.URL), dbserver.UniqueName("ascii")
	db.MustExec("CREATE DATABASE " + name + " ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0")
	t.Cleanup(func() { db.MustExec("DROP DATABASE " + name + " WITH (FORCE)") })
	server.Path = "/" + name
	address := with(server.String(), "client_encoding=LATIN1")
	client(t, address, strings.ReplaceAll(`CREATE TABLE shops (name text, "année" int, tags text[]); COMMENT ON TABLE shops IS 'Les cafés';
		INSERT INTO shops VALUES ('Café', 2020, '{thé}'), ('Bar', 1999, NULL)`, "é", "\xe9"))
	require.Equal(t, "Caf\xe9", client(t, address, "SELECT max(name) FROM shops"))

	latin := open(t, address)
	tables, err := latin.FindTables(t.Context(), "cafés")
	require.NoError(t, err)
	require.Equal(t, "Les cafés", tables.Tables[0].Comment)
	sink := &recorder{}
	_, err = latin.Query(t.Context(), database.Query{SQL: `SELECT *, NULL AS n FROM shops WHERE name = 'Café' AND :tag = ANY (tags) AND "année" > 0`, Params: map[string]any{"tag": "thé"}}, sink)
	require.NoError(t, err)
	require.Equal(t, list("name", "année", "tags", "n"), sink.names)
	require.Equal(t, list(`["Café",2020,["thé"],null]`), sink.rows)
	requireFault(t, failure(t, latin, "SELECT max(name)::int FROM shops"), database.FaultQuery, `"Café"`)
	requireFault(t, failure(t, latin, "SELECT '東京'"), database.FaultRefused, "ISO 8859-1")

	unnamed := open(t, server.String())
	tables, err = unnamed.FindTables(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, "Les caf\uFFFDs", tables.Tables[0].Comment)
	require.Equal(t, `["Bar","東京"]`, rowsOf(t, unnamed, "SELECT min(name), '東京' FROM shops"))
	requireFault(t, failure(t, unnamed, "SELECT name FROM shops"), database.FaultQuery, "client_encoding=LATIN1")
	requireFault(t, failure(t, open(t, with(server.String(), "client_encoding=SJIS")), "SELECT 1"), database.FaultConnect, "one byte a character")

	require.Equal(t, `["Café 東京"]`, rowsOf(t, open(t, with(db.URL, "client_encoding=LATIN1")), "SELECT 'Café 東京'"), "any other database converts for itself")
}
