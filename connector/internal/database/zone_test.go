package database_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

func TestPostgresCountsTheBusinesssDays(t *testing.T) {
	db := testdb.Postgres(t)
	db.MustExec("ALTER DATABASE " + parseURL(t, db.URL).Path[1:] + ` SET TimeZone = 'Asia/Tokyo';
		CREATE TABLE sales (ts timestamptz, amount int);
		INSERT INTO sales VALUES ('2025-03-01 08:00+09', 10), ('2025-03-01 12:00+09', 20);
		CREATE VIEW daily AS SELECT ts::date AS day, sum(amount) AS total FROM sales GROUP BY 1`)
	address := db.Reader(t)
	tokyo := openIn(t, "Asia/Tokyo", address)
	require.Empty(t, requireFigure(t, "30", tokyo, address, "SELECT total FROM daily WHERE day = '2025-03-01'"))
	requireFigure(t, "2", tokyo, address, "SELECT count(*) FROM sales WHERE ts >= '2025-03-01'")
	require.Equal(t, `["2025-02-28T23:00:00.000000Z","2025-02-28T15:00:00.000000Z"]`, rowsOf(t, tokyo, "SELECT min(ts), date_trunc('day', min(ts)) FROM sales"))

	require.Zero(t, survey(t, tokyo))
	require.Zero(t, survey(t, openIn(t, "Asia/Seoul", address)), "the clocks agree")
	require.Equal(t, database.Survey{OtherZone: "Asia/Tokyo"}, survey(t, open(t, address)))

	const instants = `SELECT t, ARRAY[t] FROM (
		SELECT generate_series(timestamptz '1850-01-01 00:00:00.25Z', '2050-01-01Z', '9001 hours 7 minutes')
		UNION ALL SELECT generate_series(timestamptz '2025-11-02 00:00Z', '2025-11-02 09:00Z', '30 minutes')) s (t)`
	for _, zone := range list("America/St_Johns", "Africa/Monrovia", "Asia/Kathmandu", "Pacific/Apia") {
		require.Equal(t, rowsOf(t, open(t, address), instants), rowsOf(t, openIn(t, zone, address), instants), zone)
	}
}

func TestAZoneInTheConnectionStringIsObeyedAndNoted(t *testing.T) {
	eachServer(t, func(t *testing.T, db *testdb.DB) {
		hour := byEngine(db, "SELECT extract(hour FROM to_timestamp(86400))::int", "SELECT HOUR(FROM_UNIXTIME(86400))", "")
		for _, option := range byEngine(db, list("TimeZone=Asia/Tokyo", "options=-c%20timezone%3DAsia/Tokyo", "timezone=%2B09:00"), list("time_zone=%27%2B09:00%27"), nil) {
			result, rows := query(t, open(t, with(db.URL, option)), hour)
			require.Equal(t, "[9]", rows, option)
			require.Contains(t, notesIn(result), "not those of UTC")
			require.Contains(t, survey(t, open(t, with(db.URL, option))).ZoneFault, "remove it from the string")
			require.Empty(t, notesOf(t, openIn(t, "Asia/Tokyo", with(db.URL, option)), hour))
		}
	})
}

// loadZone gives a server one zone's rules, under any name.
func loadZone(t *testing.T, address, rules, name string) {
	script, err := exec.Command("mariadb-tzinfo-to-sql", "/usr/share/zoneinfo/"+rules, name).Output()
	require.NoError(t, err)
	// The rest of the script is for MariaDB alone.
	client(t, address, strings.Join(regexp.MustCompile(`(?ms)^(INSERT|SET @time_zone_id).*?;`).FindAllString(string(script), -1), "\n"))
}

func TestMySQLCountsTheBusinesssDays(t *testing.T) {
	t.Setenv("TZ", "Europe/London")
	address := private(t, "mysql", testdb.Start).URL
	loadZone(t, address, "America/New_York", "America/New_York")
	loadZone(t, address, "America/Phoenix", "America/Denver")
	admin(t, address, `CREATE DATABASE shop; USE shop; CREATE TABLE sales (ts TIMESTAMP(6) NULL, amount INT, booked DATETIME);
		INSERT INTO sales VALUES ('2025-06-30 23:30:00.25', 10, '2025-07-01'), ('2025-07-01 03:00', 20, NULL), ('2025-11-02 06:30', 5, NULL);
		CREATE VIEW daily AS SELECT DATE(ts) AS day, SUM(amount) AS total FROM sales GROUP BY 1;
		CREATE FUNCTION day_of(seconds INT) RETURNS DATE NO SQL RETURN DATE(FROM_UNIXTIME(seconds))`)
	address = strings.TrimSuffix(address, "mysql") + "shop"
	const july = "SELECT COALESCE(SUM(total), 0) FROM daily WHERE day = '2025-07-01'"

	for _, c := range []struct{ zone, serverZone, total string }{
		{"Asia/Tokyo", "+09:00", "30"}, {"America/New_York", "America/New_York", "0"}, {"Europe/London", "SYSTEM", "30"}, {"UTC", "+00:00", "20"},
	} {
		admin(t, address, "SET GLOBAL time_zone = '"+c.serverZone+"'")
		db := openIn(t, c.zone, address)
		require.Empty(t, requireFigure(t, c.total, db, address, july), c.zone)
		result, rows := query(t, db, "SELECT ts, booked FROM sales WHERE amount = 10")
		require.Equal(t, `["2025-06-30T23:30:00.250000Z","2025-07-01T00:00:00.000000Z"]`, rows, c.zone)
		require.Empty(t, result.Notes, c.zone)
		require.Equal(t, `["2025-07-01T03:00:00.000000Z"]`, rowsOf(t, db, "SELECT MAX(ts) FROM sales WHERE amount > 5"))
		require.Zero(t, survey(t, db), c.zone)
	}

	newYork := openIn(t, "America/New_York", address)
	require.Equal(t, database.Survey{OtherZone: "+00:00"}, survey(t, newYork))
	t.Run("the hour that repeats", func(t *testing.T) { requireRepeatedHour(t, address) })
	for _, sql := range list("SELECT NOW() AS t", "SELECT ts + INTERVAL 1 DAY AS t FROM sales", "SELECT CAST(FROM_UNIXTIME(1) AS DATETIME) AS t") {
		require.Contains(t, notesOf(t, newYork, sql), "t: a DATETIME has no zone", sql)
	}

	for zone, says := range map[string]string{"Europe/Berlin": "does not know the zone Europe/Berlin", "America/Denver": "rules for America/Denver differ"} {
		db := openIn(t, zone, address)
		require.Contains(t, survey(t, db).ZoneFault, says)
		for _, sql := range list(july, "SELECT COUNT(*) FROM shop.`sales` s WHERE s.TS > '2025-07-01'", "SELECT DATE(FROM_UNIXTIME(1))",
			"SELECT SUM(amount) FROM sales GROUP BY MONTH(ts)", "SELECT ts AS t FROM sales HAVING t < '2025-07-01'", "SELECT day_of(1)",
			"SELECT DATE(t) FROM (SELECT ts AS t FROM sales) s", "WITH s (t, a, b) AS (SELECT * FROM sales) SELECT DATE(t) FROM s",
			"SELECT booked FROM sales UNION SELECT ts FROM sales", "SELECT UNIX_TIMESTAMP(booked) FROM sales", "SELECT MAX(ts) + 0 FROM sales",
			"SELECT ts t FROM sales ORDER BY HOUR(t)", "SELECT CONVERT_TZ(booked, '+00:00', @@time_zone) FROM sales") {
			_, message := requireFault(t, failure(t, db, sql), database.FaultRefused, says)
			require.Contains(t, message, "mysql_tzinfo_to_sql", sql)
		}
		for _, sql := range list("SELECT SUM(amount) FROM sales", "SELECT * FROM sales ORDER BY ts DESC", "SELECT MIN(ts), MAX(ts) AS last FROM sales",
			"SELECT s.ts AS t, booked FROM sales s WHERE ts IS NOT NULL AND UNIX_TIMESTAMP(s.ts) > 1751328000 ORDER BY t", "SELECT COUNT(ts) FROM sales",
			"SELECT DATE(booked) FROM (SELECT * FROM sales) s") {
			result, rows := query(t, db, sql)
			require.Equal(t, rowsOf(t, open(t, address), sql), rows, sql)
			require.Empty(t, result.Notes, sql)
		}
	}
	berlin := openIn(t, "Europe/Berlin", address)
	require.Equal(t, `["2025-06-30T23:30:00.250000Z"]`, rowsOf(t, berlin, "SELECT MIN(ts) FROM sales"))
	const converted = "SELECT HOUR(CONVERT_TZ(booked, '+00:00', 'Europe/Berlin')) FROM sales WHERE amount = 10"
	requireFault(t, failure(t, open(t, address), converted), database.FaultRefused, "CONVERT_TZ would give NULL")
	require.Contains(t, notesOf(t, openIn(t, "Asia/Shanghai", address), july), "times before 2000", "its clocks last changed in 1991")

	loadZone(t, strings.TrimSuffix(address, "shop")+"mysql", "Europe/Berlin", "Europe/Berlin")
	require.Equal(t, "[30]", rowsOf(t, berlin, july), "the fix that the refusal names")
	require.Equal(t, "[2]", rowsOf(t, open(t, address), converted))
}

// requireRepeatedHour holds a session in New York, whose clocks went back at 06:00 UTC, to one in UTC.
func requireRepeatedHour(t *testing.T, address string) {
	admin(t, address, `SET time_zone = '+00:00'; CREATE TABLE calls (id INT PRIMARY KEY, began TIMESTAMP(3) NULL, ended TIMESTAMP NULL, line TEXT);
		INSERT INTO calls VALUES (1, '2025-11-02 05:00:00.5', '2025-11-02 06:00', 'a'), (2, '2025-11-02 05:30', NULL, ''),
			(3, '2025-11-02 06:30', '2025-11-02 07:00', NULL), (4, '2024-11-03 06:59:59', '2025-11-02 04:59:59', 'a')`)
	newYork, utc := openIn(t, "America/New_York", address), open(t, address)
	for _, sql := range list("SELECT * FROM calls ORDER BY id DESC", "SELECT ended FROM calls WHERE id = 1 -- one", "SELECT ts FROM sales WHERE amount = 5;",
		"SELECT id - 9, began, id / 3, 1 FROM calls WHERE began >= '2025-01-01' ORDER BY began LIMIT 3",
		"SELECT MAX(ended) FROM calls WHERE id = 1", "SELECT COALESCE(ended, began) FROM calls WHERE id = 1", "SELECT id, MAX(began) FROM calls GROUP BY id ORDER BY id",
		"WITH c AS (SELECT id, ended FROM calls) SELECT * FROM c JOIN calls USING (id) ORDER BY id",
		"SELECT id, began FROM calls UNION ALL SELECT -id, ended FROM calls ORDER BY 1") {
		require.NoError(t, failure(t, newYork, sql), sql)
		result, rows := query(t, newYork, sql)
		require.Equal(t, rowsOf(t, utc, sql), rows, sql)
		require.Empty(t, result.Notes, sql)
	}
	for _, sql := range list("SELECT began FROM calls", "SELECT began FROM calls WHERE HOUR(began) = 1", "SELECT id, began, RAND() FROM calls") {
		requireFault(t, failure(t, newYork, sql), database.FaultQuery, "UNIX_TIMESTAMP of the table's column")
	}
	require.Equal(t, "[1762065000]", rowsOf(t, newYork, "SELECT FLOOR(UNIX_TIMESTAMP(began)) FROM calls WHERE id = 3"))
}

func TestSQLitesLocalTimeIsTheBusinesss(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE TABLE sales (ts TEXT, amount INT); INSERT INTO sales VALUES ('2025-03-01 08:00+09:00', 10), ('2025-03-01 12:00+09:00', 20);
		CREATE VIEW daily AS SELECT date(ts) AS day, sum(amount) AS total FROM sales GROUP BY 1`)
	tokyo := openIn(t, "Asia/Tokyo", db.URL)
	const march = "SELECT total FROM daily WHERE day = '2025-03-01'"
	require.Contains(t, requireFigure(t, "20", tokyo, db.URL, march), "may not be those of Asia/Tokyo")
	for _, call := range list("current_date", "date()", "date('now')", "strftime('%Y-%m')", "datetime('NOW', '-1 day')", "date(1740783600, 'unixepoch')",
		"date('1740783600', 'auto')", "time('2025-03-01T10:00:00.5Z')", "date(2460735.25)", "date('now', 'localtime'), date(ts)") {
		require.Contains(t, notesOf(t, tokyo, "SELECT "+call+" FROM sales"), "add the modifier 'localtime'", call)
	}
	for _, call := range list("date('2025-03-01 23:30:00')", "strftime('%Y-%m', '2025-03-01', '+1 month')", "date(julianday('2025-03-01') + 7)",
		"strftime('%s', ts)", "date(NULL), date(''), date('soon')") {
		result, rows := query(t, tokyo, "SELECT "+call+" FROM sales")
		require.Equal(t, rowsOf(t, open(t, db.URL), "SELECT "+call+" FROM sales"), rows, call)
		require.Empty(t, result.Notes, call)
	}
	require.Empty(t, notesOf(t, tokyo, "SELECT date('now', 'localtime'), date(ts, 'LocalTime') FROM sales"))
	db.MustExec("CREATE TABLE visits (at TEXT, day AS (date(at))); CREATE INDEX by_month ON visits (strftime('%m', at)); INSERT INTO visits VALUES ('2025-03-01 23:30')")
	require.Empty(t, requireFigure(t, "2025-03-01", tokyo, db.URL, "SELECT day FROM visits WHERE strftime('%m', at) = '03'"))
	require.Contains(t, rowsOf(t, tokyo, "EXPLAIN QUERY PLAN SELECT at FROM visits WHERE strftime('%m', at) = '03'"), "by_month")
	const local = "SELECT datetime('2025-07-01 00:00', 'localtime'), datetime('2025-01-01 00:00', 'localtime'), datetime('2025-07-01 00:00', 'utc')"
	for zone, want := range map[string]string{
		"Asia/Tokyo":    `["2025-07-01 09:00:00","2025-01-01 09:00:00","2025-06-30 15:00:00"]`,
		"Europe/Berlin": `["2025-07-01 02:00:00","2025-01-01 01:00:00","2025-06-30 22:00:00"]`,
		"UTC":           `["2025-07-01 00:00:00","2025-01-01 00:00:00","2025-07-01 00:00:00"]`,
	} {
		result, rows := query(t, openIn(t, zone, db.URL), local)
		require.Equal(t, want, rows, zone)
		require.Empty(t, result.Notes, zone)
	}
	require.Empty(t, notesOf(t, tokyo, "SELECT sum(amount) FROM sales"))
	require.Empty(t, notesOf(t, tokyo, "PRAGMA table_info(sales)"))
	require.Empty(t, notesOf(t, open(t, db.URL), march))
}
