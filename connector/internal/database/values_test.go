package database_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

// valueCase stores literals in a column of one type, and reads them back in order.
type valueCase struct {
	columnType string
	literals   []string
	// want is the cells, and form is the column's kind and revival.
	want, form string
}

func list(literals ...string) []string { return literals }

func checkValues(t *testing.T, db *testdb.DB, setup string, cases []valueCase) {
	reader := open(t, db.Reader(t))
	for i, c := range cases {
		t.Run(c.columnType, func(t *testing.T) {
			statements := fmt.Sprintf("%s CREATE TABLE t%d (n INT, v %s);", setup, i, c.columnType)
			for n, literal := range append(c.literals, "NULL") {
				statements += fmt.Sprintf("INSERT INTO t%d VALUES (%d, %s);", i, n, literal)
			}
			db.MustExec(statements)
			result, rows := query(t, reader, fmt.Sprintf("SELECT v FROM t%d ORDER BY n", i))
			require.Equal(t, "["+c.want+" null]", strings.ReplaceAll(rows, "] [", " "))
			column := result.Columns[0]
			require.Equal(t, c.form, fmt.Sprint(column.Kind, " ", column.Revive))
			require.EqualValues(t, 1, column.Nulls)
		})
	}
}

func TestPostgresValues(t *testing.T) {
	db := testdb.Postgres(t)
	db.MustExec(`CREATE TYPE mood AS ENUM ('ok', 'so so'); CREATE DOMAIN cents AS bigint; CREATE DOMAIN price AS cents;
		CREATE TYPE pair AS (a int, b text)`)
	// None of the server's own preferences may show in a value.
	for _, setting := range list("TimeZone = 'Asia/Kolkata'", "DateStyle = 'German'", "extra_float_digits = -5", "bytea_output = escape", "IntervalStyle = iso_8601") {
		db.MustExec(fmt.Sprintf("DO $d$ BEGIN EXECUTE 'ALTER DATABASE ' || current_database() || $s$ SET %s$s$; END $d$", setting))
	}
	checkValues(t, db, "", []valueCase{
		{"int", list("-2147483648", "0"), `-2147483648 0`, "integer plain"},
		{"bigint", list("9007199254740991", "-9007199254740992"), `9007199254740991 {"$bigint":"-9007199254740992"}`, "integer bigint"},
		{"price", list("9223372036854775807"), `{"$bigint":"9223372036854775807"}`, "integer bigint"},
		{"numeric(12,2)", list("19.9", "-0.01"), `19.90 -0.01`, "decimal plain"},
		{"numeric", list("0.1", "40506070809.10203041", "'NaN'"), `0.1 {"$decimal":"40506070809.10203041"} {"$number":"NaN"}`, "decimal decimal"},
		{"float8", list("'NaN'", "'-Infinity'", "2.5", "'-0'", "0.30000000000000004", "1e300"),
			`{"$number":"NaN"} {"$number":"-Infinity"} 2.5 {"$number":"-0"} 0.30000000000000004 1e+300`, "float tagged"},
		{"float4", list("0.1", "16777216"), `0.1 1.6777216e+07`, "float plain"},
		{"boolean", list("true", "false"), `true false`, "boolean plain"},
		{"bit(10)", list("B'1000000001'", "B'0000000000'"), `513 0`, "integer plain"},
		{"varbit", list("B'0010'"), `"0010"`, "text plain"},
		{"timestamp", list("'2025-03-09 02:30:00.123456'", "'2025-03-09 02:30:00.5'", "'0001-01-01'", "'infinity'", "'0044-03-15 12:00 BC'", "'10000-01-01'"),
			`"2025-03-09T02:30:00.123456Z" "2025-03-09T02:30:00.500000Z" "0001-01-01T00:00:00.000000Z" "infinity" "0044-03-15 12:00:00 BC" "10000-01-01 00:00:00"`, "timestamp plain"},
		{"timestamptz", list("'2025-03-09 02:30:00+05:30'", "'1800-01-01 00:00Z'", "'-infinity'"),
			`"2025-03-08T21:00:00.000000Z" "1800-01-01T00:00:00.000000Z" "-infinity"`, "timestamp plain"},
		{"date", list("'2024-02-29'", "'0044-03-15 BC'", "'infinity'"), `"2024-02-29" "0044-03-15 BC" "infinity"`, "date plain"},
		{"time", list("'24:00'", "'09:15:00.25'"), `"24:00:00" "09:15:00.25"`, "text plain"},
		{"timetz", list("'09:15+05:30'"), `"09:15:00+05:30"`, "text plain"},
		{"interval", list("'1 month 2 days 3 hours'"), `"1 mon 2 days 03:00:00"`, "text plain"},
		{"bytea", list(`'\xC0FFEE00'`, "''"), `"wP/uAA==" ""`, "binary plain"},
		{"text", list(`E'a"b\\c\n\x01'`, "'é😀'", "''", `'{"$bigint":"1"}'`), `"a\"b\\c\n\u0001" "é😀" "" "{\"$bigint\":\"1\"}"`, "text plain"},
		{"char(3)", list("'a'"), `"a  "`, "text plain"},
		{"uuid", list("'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'"), `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`, "text plain"},
		{"mood", list("'so so'"), `"so so"`, "text plain"},
		{"pair", list("(1, 'x y')"), `"(1,\"x y\")"`, "text plain"},
		{"int4range", list("'[1,5)'"), `"[1,5)"`, "text plain"},
		{"json", list(`E'{ "a" :\n[1, 2.50] }'`, `'"x"'`), `{"a":[1,2.50]} "x"`, "json plain"},
		{"jsonb", list(`'{"id": 9007199254740993, "r": 0.12345678901234567891}'`, `'{"$bigint": "7"}'`),
			`{"r":{"$decimal":"0.12345678901234567891"},"id":{"$bigint":"9007199254740993"}} {"$object":{"$bigint":"7"}}`, "json tagged"},
		{"int[]", list("'{{1,NULL},{3,4}}'", "'{}'", "'[0:1]={5,6}'"), `[[1,null],[3,4]] [] [5,6]`, "json plain"},
		{"text[]", list(`ARRAY['NULL', NULL, '', 'a,"b"\', '{}']`), `["NULL",null,"","a,\"b\"\\","{}"]`, "json plain"},
		{"mood[]", list(`'{ok,"so so"}'`), `["ok","so so"]`, "json plain"},
		{"price[]", list("'{1,9007199254740993}'"), `[1,{"$bigint":"9007199254740993"}]`, "json tagged"},
		{"timestamptz[]", list(`'{"2025-01-01 01:00+01"}'`), `["2025-01-01T00:00:00.000000Z"]`, "json plain"},
		{"bytea[]", list(`ARRAY['\xC0FFEE'::bytea]`), `["wP/u"]`, "json plain"},
		{"jsonb[]", list(`ARRAY['{"a": "b\"c"}'::jsonb, '1']`), `[{"a":"b\"c"},1]`, "json plain"},
		{"box[]", list("'{(1,1),(0,0);(2,2),(1,1)}'"), `["(1,1),(0,0)","(2,2),(1,1)"]`, "json plain"},
	})
	reader := open(t, db.URL)
	result, _ := query(t, reader, "SELECT 'ok'::mood, '{}'::mood[], 1::int8, '{}'::int[]")
	for i, name := range list("mood", "mood[]", "int8", "int4[]") {
		require.Equal(t, name, result.Columns[i].Type)
	}
	require.Equal(t, `[{"$decimal":"40506070809.10203042"}]`,
		rowsOf(t, reader, "SELECT sum(a::numeric(24,8)) FROM (VALUES (40506070809.10203041), (0.00000001)) v (a)"))
	require.Equal(t, "[] []", rowsOf(t, reader, "SELECT FROM generate_series(1, 2)"))
}

func TestMySQLValues(t *testing.T) {
	db := testdb.MySQL(t)
	checkValues(t, db, "SET SESSION sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+05:30';", []valueCase{
		{"BIGINT UNSIGNED", list("1", "7300000000000000001", "7300000000000000002", "18446744073709551615"),
			`1 {"$bigint":"7300000000000000001"} {"$bigint":"7300000000000000002"} {"$bigint":"18446744073709551615"}`, "integer bigint"},
		{"BIGINT", list("-9223372036854775808"), `{"$bigint":"-9223372036854775808"}`, "integer bigint"},
		{"INT(5) ZEROFILL", list("42"), `42`, "integer plain"},
		{"BOOLEAN", list("TRUE", "2"), `1 2`, "integer plain"},
		{"YEAR", list("2025", "0"), `2025 0`, "integer plain"},
		{"BIT(1)", list("b'0'", "b'1'"), `0 1`, "integer plain"},
		{"BIT(10)", list("b'1000000001'", "b'0'"), `513 0`, "integer plain"},
		{"BIT(64)", list("18446744073709551615"), `{"$bigint":"18446744073709551615"}`, "integer bigint"},
		{"BIT(8)", list("53", "5"), `53 5`, "integer plain"},
		{"DECIMAL(8,2) ZEROFILL", list("12.5", "0"), `12.50 0.00`, "decimal plain"},
		{"DECIMAL(24,8)", list("40506070809.10203041", "-1"), `{"$decimal":"40506070809.10203041"} -1.00000000`, "decimal decimal"},
		{"FLOAT", list("0.1", "1234567", "16777216"), `0.1 1234567 16777216`, "float plain"},
		{"DOUBLE", list("0.30000000000000004", "1e300"), `0.30000000000000004 1e+300`, "float plain"},
		{"DATETIME", list("'0000-00-00 00:00:00'", "'0001-01-01 00:00:00'", "'2022-05-00 08:00:00'", "'2022-02-31 08:00:00'"),
			`"0000-00-00 00:00:00" "0001-01-01T00:00:00.000000Z" "2022-05-00 08:00:00" "2022-02-31 08:00:00"`, "timestamp plain"},
		{"DATETIME(6)", list("'2025-03-09 02:30:00.123456'"), `"2025-03-09T02:30:00.123456Z"`, "timestamp plain"},
		{"TIMESTAMP(3) NULL", list("'2025-03-09 02:30:00.5'"), `"2025-03-08T21:00:00.500000Z"`, "timestamp plain"},
		{"DATE", list("'2024-02-29'", "'0000-00-00'"), `"2024-02-29" "0000-00-00"`, "date plain"},
		{"TIME", list("'-838:59:59'"), `"-838:59:59"`, "text plain"},
		{"BLOB", list("x'C0FFEE00'", "''"), `"wP/uAA==" ""`, "binary plain"},
		{"BINARY(2)", list("'a'"), `"YQA="`, "binary plain"},
		{"VARCHAR(9) CHARACTER SET latin1", list("'é'"), `"é"`, "text plain"},
		{"VARCHAR(9) COLLATE utf8mb4_bin", list("'42'", "'😀'"), `"42" "😀"`, "text plain"},
		{"LONGTEXT COLLATE utf8mb4_bin", list(`'{"a":1}'`), `"{\"a\":1}"`, "text plain"},
		{"ENUM('a','b')", list("'b'"), `"b"`, "text plain"},
		{"SET('a','b')", list("'a,b'"), `"a,b"`, "text plain"},
		{"JSON", list("'7'", `'{"id": 9007199254740993}'`, `'["x", true]'`), `7 {"id":{"$bigint":"9007199254740993"}} ["x",true]`, "json tagged"},
	})
	reader := open(t, db.URL)
	require.Equal(t, `[{"a":1},"[1]",null]`, rowsOf(t, reader, "SELECT JSON_OBJECT('a', 1), '[1]', NULL -- a note"))
	require.Equal(t, `[{"n":0},0] [{"n":1},1]`, rowsOf(t, reader, "WITH w AS (SELECT n FROM t5) SELECT JSON_OBJECT('n', n), n FROM w ORDER BY n LIMIT 2"))
	require.Equal(t, `[513,513,513,513,513]`, rowsOf(t, reader,
		"SELECT MAX(v), COALESCE(MAX(v), MIN(v)), IF(TRUE, MAX(v), MIN(v)), (SELECT v FROM t6 WHERE n = 0), MAX(v) + 0 FROM t6"))
	require.Equal(t, `[0,1,0]`, rowsOf(t, reader, "SELECT MIN(v), MAX(v), COALESCE(MIN(v), MAX(v)) FROM t5"))
}

func TestSQLiteValues(t *testing.T) {
	checkValues(t, testdb.SQLite(t), "", []valueCase{
		{"INTEGER", list("1", "-9223372036854775808"), `1 {"$bigint":"-9223372036854775808"}`, "integer bigint"},
		{"REAL", list("0.1", "9e999", "1e300"), `0.1 {"$number":"Infinity"} 1e+300`, "float tagged"},
		{"NUMERIC(10,2)", list("2.00", "2.50"), `2 2.5`, "float plain"},
		{"NUMERIC", list("0.5", "9007199254740993"), `0.5 {"$bigint":"9007199254740993"}`, "mixed tagged"},
		{"DATETIME", list("'14/08/2023 09:15'", "'2023-08-14'", "1692004500"), `"14/08/2023 09:15" "2023-08-14" 1692004500`, "mixed plain"},
		{"TIMESTAMP", list("'2025-03-09 02:30:00.120+05:30'"), `"2025-03-09 02:30:00.120+05:30"`, "text plain"},
		{"BOOLEAN", list("TRUE"), `1`, "integer plain"},
		{"BLOB", list("x'C0FFEE00'", "x''"), `"wP/uAA==" ""`, "binary plain"},
		{"TEXT", list("'a' || char(0) || 'b'", "''", `'{"a":1}'`), `"a\u0000b" "" "{\"a\":1}"`, "text plain"},
	})
}

func TestInvalidUTF8IsAnError(t *testing.T) {
	db := open(t, testdb.SQLite(t).URL)
	requireFault(t, failure(t, db, "SELECT CAST(x'436166E9' AS TEXT) AS shop"), database.FaultQuery, `Column "shop" holds text that is not valid UTF-8`)
}

func TestRepeatedColumnNames(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE shelf (id INT, name VARCHAR(20)); CREATE TABLE jar (id INT, shelf_id INT, name VARCHAR(20));
			INSERT INTO shelf VALUES (7, 'top'); INSERT INTO jar VALUES (31, 7, 'honey')`)
		sink := &recorder{}
		_, err := open(t, db.URL).Query(t.Context(), database.Query{SQL: "SELECT * FROM shelf JOIN jar ON jar.shelf_id = shelf.id"}, sink)
		require.NoError(t, err)
		require.Equal(t, list("id", "name", "id_2", "shelf_id", "name_2"), sink.names)
		require.Equal(t, list(`[7,"top",31,7,"honey"]`), sink.rows)
	})
}

func TestAComputedBitIsRightOrRefused(t *testing.T) {
	db := testdb.New(t, "mysql")
	db.MustExec(`CREATE TABLE flags (id INT, b BIT(8), w BIT(16)); INSERT INTO flags VALUES (1, 5, 12), (2, 53, 12594), (3, 200, 0);
		CREATE VIEW filled AS SELECT id, COALESCE(b) AS b FROM flags`)
	reader := open(t, db.URL)
	require.Equal(t, "[5,12] [53,12594] [200,0]", rowsOf(t, reader, "SELECT b, w FROM flags ORDER BY id"))
	for _, from := range list("COALESCE(b)%s FROM flags", "IFNULL(w, w)%s FROM flags", "GREATEST(b, b)%s FROM flags", "MAX(b)%s FROM flags", "b%s FROM filled",
		"IF(id, b, b)%s FROM flags", "NULLIF(b, 0)%s FROM flags", "CASE WHEN id THEN b END%s FROM flags", "(SELECT b)%s FROM flags",
		"MAX(b) OVER ()%s FROM flags", "c%s FROM (SELECT id, COALESCE(b) AS c FROM flags) d") {
		for id := 1; id <= 3; id++ {
			sql := fmt.Sprintf("SELECT %s WHERE id = %d", from, id)
			want := "[" + client(t, db.URL, fmt.Sprintf(sql, " + 0")) + "]"
			require.Equal(t, want, rowsOf(t, reader, fmt.Sprintf(sql, " + 0")), sql)
			if err := failure(t, reader, fmt.Sprintf(sql, "")); err != nil {
				requireFault(t, err, database.FaultQuery, "Add + 0")
			} else {
				require.Equal(t, want, rowsOf(t, reader, fmt.Sprintf(sql, "")), sql)
			}
		}
	}
}
