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
		CREATE VIEW daily AS SELECT DATE(ts) AS day, SUM(amount) AS total FROM sales GROUP BY 1`)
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
	result, rows := query(t, newYork, "SELECT ts FROM sales WHERE amount = 5")
	require.Equal(t, `["2025-11-02T05:30:00.000000Z"]`, rows)
	require.Contains(t, notesIn(result), "may be an hour early")
	require.True(t, result.Notes[0].FromData)
	for _, sql := range list("SELECT NOW() AS t", "SELECT ts + INTERVAL 1 DAY AS t FROM sales", "SELECT CAST(FROM_UNIXTIME(1) AS DATETIME) AS t") {
		require.Contains(t, notesOf(t, newYork, sql), "t: a DATETIME has no zone", sql)
	}

	for zone, says := range map[string]string{"Europe/Berlin": "does not know the zone Europe/Berlin", "America/Denver": "rules for America/Denver differ"} {
		db := openIn(t, zone, address)
		require.Contains(t, survey(t, db).ZoneFault, says)
		for _, sql := range list(july, "SELECT COUNT(*) FROM shop.`sales` s WHERE s.TS > '2025-07-01'", "SELECT DATE(FROM_UNIXTIME(1))") {
			require.Contains(t, notesOf(t, db, sql), says, sql)
		}
		require.Empty(t, notesOf(t, db, "SELECT SUM(amount) FROM sales"))
	}
	require.Equal(t, `["2025-06-30T23:30:00.250000Z"]`, rowsOf(t, openIn(t, "Europe/Berlin", address), "SELECT MIN(ts) FROM sales"))
}

func TestSQLitesLocalTimeIsTheBusinesss(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE TABLE sales (ts TEXT, amount INT); INSERT INTO sales VALUES ('2025-03-01 08:00+09:00', 10), ('2025-03-01 12:00+09:00', 20);
		CREATE VIEW daily AS SELECT date(ts) AS day, sum(amount) AS total FROM sales GROUP BY 1`)
	tokyo := openIn(t, "Asia/Tokyo", db.URL)
	const march = "SELECT total FROM daily WHERE day = '2025-03-01'"
	require.Contains(t, requireFigure(t, "20", tokyo, db.URL, march), "may not be those of Asia/Tokyo")
	require.Contains(t, notesOf(t, tokyo, "SELECT current_date"), "add the modifier 'localtime'")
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
