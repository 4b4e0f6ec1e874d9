package caveat_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/caveat"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func run(t *testing.T, db *testdb.DB, sql string) (database.Database, *database.Result) {
	t.Helper()
	target, err := engines.Parse(db.URL, dsn.Options{})
	require.NoError(t, err)
	opened := engines.Open(target)
	result, err := opened.Query(t.Context(), database.Query{SQL: sql}, nil)
	require.NoError(t, err, sql)
	return opened, result
}

// spans are those of a dataset. A warning is marked with a !.
func spans(t *testing.T, db *testdb.DB, sql string, now time.Time) string {
	t.Helper()
	return spansOf(t, db, sql, caveat.Asked{Kept: true}, now)
}

func spansOf(t *testing.T, db *testdb.DB, sql string, asked caveat.Asked, now time.Time) string {
	t.Helper()
	opened, result := run(t, db, sql)
	var err error
	asked.SQL, err = opened.Tokens(sql)
	require.NoError(t, err)
	var texts []string
	for _, note := range caveat.Spans(asked, result, now) {
		require.True(t, note.FromData)
		texts = append(texts, map[bool]string{false: "! "}[note.Aside]+note.Text)
	}
	return strings.Join(texts, "\n")
}

func TestAggregatesOfNoRowsAreMarked(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec("CREATE TABLE orders (id INT, country VARCHAR(9), total DECIMAL(8,2)); INSERT INTO orders VALUES (0, 'UK', 0.5), (1, 'USA', 2)")
		for sql, marked := range map[string]bool{
			"SELECT count(*), SUM(total) FROM orders WHERE country = 'Britain'":                           true,
			"SELECT 2024 AS y, 'a, b', coalesce(round(avg(total), 2), 0.00) FROM orders WHERE id > 5":     true,
			"SELECT max(country) FROM orders WHERE id > 5":                                                true,
			"SELECT id, sum(CASE WHEN country = 'Britain' THEN total ELSE 0 END) FROM orders GROUP BY id": true,
			"WITH t AS (SELECT 'x' AS k, sum(total) AS s FROM orders WHERE id > 5) SELECT * FROM t":       true,
			"SELECT 7, (SELECT count(*) FROM orders WHERE id > 5)":                                        true,
			"SELECT count(*), sum(id) FROM orders WHERE country = 'UK'":                                   false,
			"SELECT sum(total) FROM orders WHERE country = 'UK'":                                          false,
			"SELECT count(*) FROM orders WHERE id > 5 UNION ALL SELECT count(*) FROM orders":              false,
			"SELECT id, 'count(' FROM orders WHERE id = 0":                                                false,
			"SELECT country FROM orders WHERE total = (SELECT min(total) FROM orders)":                    false,
			"SELECT id FROM orders WHERE total = (SELECT min(total) FROM orders)":                         false,
			"SELECT country, count(*) FROM orders WHERE id > 5 GROUP BY country":                          false,
		} {
			opened, result := run(t, db, sql)
			tokens, err := opened.Tokens(sql)
			require.NoError(t, err)
			require.Equal(t, marked, len(caveat.EmptyAggregates(tokens, result)) == 1, sql)
		}
	})
}

func TestSpansSayWhenTheLastPeriodIsIncomplete(t *testing.T) {
	later, inMay := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(1998, 5, 6, 9, 0, 0, 0, time.UTC)
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE orders (placed DATE, shipped DATE, label VARCHAR(7), note VARCHAR(30)); INSERT INTO orders VALUES
			('1998-04-30', NULL, '1998-04', '1998-04-30 called'), ('1998-05-06', '1998-05-10', '1998-05', '1998-05-06 wrote'),
			('1998-03-02', '1998-03-04', '1998-03', NULL), ('1998-04-06', '1998-04-07', '1998-04', NULL)`)
		april7 := map[bool]string{true: "DATE "}[db.Engine == "trino"] + "'1998-04-07'"
		const may = "! placed runs from 1998-03-02 to 1998-05-06. Its last month is incomplete (6 of 31 days), as is its last week (3 of 7 days)."
		const labels = "label runs from 1998-03 to 1998-05."
		for sql, want := range map[string]string{
			"SELECT placed, shipped, note FROM orders":                       may + "\nshipped runs from 1998-03-04 to 1998-05-10. Its last month is incomplete (10 of 31 days).",
			"SELECT placed FROM orders WHERE label = '1998-04'":              "placed runs from 1998-04-06 to 1998-04-30.",
			"SELECT placed FROM orders WHERE placed < " + april7:             "placed runs from 1998-03-02 to 1998-04-06. The result does not show whether the data covers all of the last period.",
			"SELECT label FROM orders":                                       labels + " The result does not show whether the data covers all of the last period.",
			"SELECT label, max(placed) AS placed FROM orders GROUP BY label": labels + "\n" + may,
			"SELECT '1998-01-05' AS d UNION ALL SELECT '1998-03-29'":         "d runs from 1998-01-05 to 1998-03-29.",
			"SELECT max(placed) FROM orders":                                 "",
			"SELECT placed FROM orders WHERE label = 'none'":                 "",
		} {
			require.Equal(t, want, spans(t, db, sql, later), sql)
		}
		require.Equal(t, "! "+labels+" Its last month is incomplete: it is not over yet.", spans(t, db, "SELECT label FROM orders", inMay))
	})
}

func TestSpansAreQuietWhereNothingIsCutShort(t *testing.T) {
	db, june := testdb.SQLite(t), time.Date(1998, 6, 10, 9, 0, 0, 0, time.UTC)
	db.MustExec("CREATE TABLE orders (placed DATE); INSERT INTO orders VALUES ('1998-04-02'), ('1998-05-01'), ('1998-05-06')")
	const all, plain = "SELECT placed FROM orders", "placed runs from 1998-04-02 to 1998-05-06."
	const cut = "! " + plain + " Its last month is incomplete (6 of 31 days), as is its last week (3 of 7 days)."
	until := func(last string) caveat.Asked { return caveat.Asked{Kept: true, Period: &protocol.Period{To: last}} }

	require.Equal(t, plain, spansOf(t, db, all, until("1998-05-31"), june), "a finished month was asked for")
	require.Equal(t, plain, spans(t, db, all+" WHERE placed < '1998-06-01'", june))
	require.Equal(t, plain, spans(t, db, all+" WHERE placed <= '1998-05-31'", june))
	require.Equal(t, cut, spansOf(t, db, all, until("1998-05-06"), june))
	require.Equal(t, cut, spansOf(t, db, all, until("1998-05-31"), june.AddDate(0, -1, 0)), "May is still running")

	require.Equal(t, plain, spans(t, db, all, june.AddDate(0, -2, 0)), "its last days are still to come")
	sunday := caveat.Asked{Kept: true, Calendar: protocol.Calendar{WeekStart: "sunday"}}
	require.Contains(t, spansOf(t, db, all, sunday, june), "its last week (4 of 7 days)")

	require.Equal(t, plain, spansOf(t, db, all, caveat.Asked{}, june), "a plain list")
	require.Equal(t, plain, spans(t, db, all+" ORDER BY placed DESC", june))
	require.Equal(t, cut, spansOf(t, db, "SELECT placed, count(*) FROM orders GROUP BY 1", caveat.Asked{}, june))

	require.Equal(t, "d runs from 1998-04-02 to 1998-06-29. Its last month is incomplete (29 of 30 days), as is its last week (1 of 7 days).",
		spans(t, db, "SELECT '1998-04-02' AS d UNION ALL SELECT '1998-06-29'", june.AddDate(0, 0, 20)), "a day short is no warning")

	const months, lateMay = "m runs from 1998-04 to 1998-05.", -13
	const byMonth = "SELECT substr(placed, 1, 7) AS m, %s FROM orders GROUP BY 1"
	require.Equal(t, "! "+months+" Its last month is incomplete, and the result does not show on which day its data ends.",
		spans(t, db, fmt.Sprintf(byMonth, "count(*)"), june.AddDate(0, 0, lateMay)))
	require.Equal(t, months+"\n"+cut, spans(t, db, fmt.Sprintf(byMonth, "max(placed) AS placed"), june.AddDate(0, 0, lateMay)))
}

func TestOnlyInstantsMoveIntoTheBusinessZone(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	const values = "(VALUES ('2025-02-10 08:00:00Z'), ('2025-03-31 20:00:00Z')) v (at)"
	db, now := testdb.Postgres(t), time.Date(2026, 1, 1, 0, 0, 0, 0, tokyo)
	require.Equal(t, "! at runs from 2025-02-10 17:00:00 JST to 2025-04-01 05:00:00 JST. Its last month is incomplete (1 of 30 days), as is its last week (2 of 7 days).",
		spans(t, db, "SELECT at::timestamptz FROM "+values, now))
	require.Equal(t, "at runs from 2025-02-10 08:00:00 to 2025-03-31 20:00:00.",
		spans(t, db, "SELECT at::timestamp FROM "+values, now))
	require.Empty(t, spans(t, db, "SELECT replace(at, 'Z', '+09:00') FROM "+values, now), "text with offsets is not in time's order")
}

func TestASpanIsTheDatabasesOwnMinAndMax(t *testing.T) {
	db, random := testdb.SQLite(t), rand.New(rand.NewPCG(13, 2))
	rows := make([]string, 3000)
	for n := range rows {
		rows[n] = fmt.Sprintf("(nullif(%d, 0) / 9 * 0 + %d)", random.IntN(9), random.Int64N(2e9))
	}
	db.MustExec("CREATE TABLE events (at INT); INSERT INTO events VALUES " + strings.Join(rows, ","))
	var want string
	require.NoError(t, db.Get(&want, "SELECT 'at runs from ' || datetime(min(at), 'unixepoch') || ' to ' || datetime(max(at), 'unixepoch') FROM events"))
	require.Contains(t, spans(t, db, "SELECT datetime(at, 'unixepoch') AS at FROM events", time.Now()), want)
}
