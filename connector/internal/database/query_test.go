package database_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

func TestOrdinaryReads(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		db.MustExec("CREATE TABLE memo (title TEXT, updated_by TEXT, deleted_on TEXT); INSERT INTO memo VALUES ('drop off keys', 'ops', NULL)")
		reader := open(t, db.Reader(t))

		require.Equal(t, `["hand off keys","ops"]`, rowsOf(t, reader,
			"SELECT replace(title,'drop','hand') AS created_title, updated_by FROM memo WHERE deleted_on IS NULL;"))

		result, _ := query(t, reader, "/* weekly */ WITH few AS (SELECT n FROM d LIMIT 6) SELECT few.n, a.n FROM few, d a, d b")
		require.EqualValues(t, 600, result.Rows)
		require.False(t, result.Plan)

		result, rows := query(t, reader, "SELECT n FROM d WHERE n < 0")
		require.Empty(t, rows)
		require.Equal(t, "n", result.Columns[0].Name)
		require.Zero(t, result.Bytes)

		result, rows = query(t, reader, byEngine(db, "EXPLAIN (ANALYZE, COSTS OFF)", "EXPLAIN", "EXPLAIN QUERY PLAN", "EXPLAIN")+" SELECT count(title) FROM memo")
		require.True(t, result.Plan)
		require.Contains(t, rows, "memo")

		require.Contains(t, rowsOf(t, reader, byEngine(db, "SHOW transaction_read_only", "SHOW CREATE TABLE memo", "PRAGMA table_info(memo)", "DESCRIBE memo")),
			byEngine(db, "on", "CREATE TABLE `memo`", "deleted_on", "deleted_on"))
	})
}

func TestSQLiteVirtualTablesCanBeRead(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('late parcel');
		CREATE VIRTUAL TABLE zones USING rtree(id, x0, x1); INSERT INTO zones VALUES (1, 0, 5)`)
	require.Equal(t, `["late parcel",1,7,0]`, rowsOf(t, open(t, db.URL),
		"SELECT body, zones.id, value, user_version FROM notes('late'), zones, json_each('[7]'), pragma_user_version WHERE x0 < 1"))
}

func TestParameters(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE sale (n BIGINT, day DATE, who TEXT, price FLOAT8, paid BOOLEAN);
			INSERT INTO sale VALUES (9007199254740993, '2025-03-01', 'o''neil; --', 2.5, TRUE), (9007199254740992, '2025-03-01', 'o''neil; --', 2.5, TRUE)`)
		sink := &recorder{}
		_, err := open(t, db.URL).Query(t.Context(), database.Query{
			SQL:    "SELECT n FROM sale WHERE n = :n AND day BETWEEN :day AND :day AND who = :who AND price = :price AND paid = :paid AND COALESCE(:none, who) = who",
			Params: map[string]any{"n": int64(9007199254740993), "day": "2025-03-01", "who": "o'neil; --", "price": 2.5, "paid": true, "none": nil},
		}, sink)
		require.NoError(t, err)
		require.Equal(t, list(`[{"$bigint":"9007199254740993"}]`), sink.rows)
	})
}

func TestQueryErrors(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		reader := open(t, db.URL)
		code, _ := requireFault(t, failure(t, reader, "SELECT absent FROM d"), database.FaultQuery, "absent")
		require.Equal(t, byEngine(db, "42703 undefined_column", "1054 bad_field_error", "1 SQL logic error", "COLUMN_NOT_FOUND"), code)

		requireFault(t, failure(t, reader, "DELETE FROM d"), database.FaultRefused, "SELECT")

		lateFailure := byEngine(db, "1 / (9 - n)", "9223372036854775799 + n", "abs(-9223372036854775799 - n)")
		requireFault(t, failure(t, reader, "SELECT "+lateFailure+" FROM d"), database.FaultQuery, byEngine(db, "zero", "out of range", "overflow"))
	})
}

func TestAnErrorThatQuotesAHugeValueIsShortened(t *testing.T) {
	_, message := requireFault(t, failure(t, open(t, testdb.Postgres(t).URL), "SELECT repeat('é', 500000)::int"), database.FaultQuery, "invalid input syntax")
	require.Less(t, len(message), 2100)
	require.True(t, strings.HasSuffix(message, "é…"))
}
