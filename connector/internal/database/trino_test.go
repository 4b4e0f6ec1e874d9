//go:build trino

package database_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/password"
	"reckon/connector/internal/database/testdb"
	"reckon/scripts/testdb/dbserver"
)

func TestTrinoValues(t *testing.T) {
	db := openIn(t, "America/Denver", testdb.New(t, "trino").URL)
	for values, want := range map[string]string{
		`tinyint '-128', 9007199254740991, bigint '-9223372036854775808', 19.90, 40506070809.10203041, CAST(0 AS decimal(20, 10)), true, NULL`: `-128,` +
			`9007199254740991,{"$bigint":"-9223372036854775808"},19.90,{"$decimal":"40506070809.10203041"},0.0000000000,true,null`,
		`real '0.1', 1e300, 0.30000000000000004e0, -0e0, nan(), -infinity()`: `0.1,1e+300,0.30000000000000004,{"$number":"-0"},{"$number":"NaN"},` +
			`{"$number":"-Infinity"}`,
		`'a"b\' || chr(10), 'é😀', '', 'null', CAST('a' AS char(3)), X'C0FFEE00'`: `"a\"b\\\n","é😀","","null","a  ","wP/uAA=="`,
		`timestamp '2025-03-09 02:30:00', timestamp '2025-03-09 02:30:00.123456789012', timestamp '10000-01-01 00:00'`: `"2025-03-09T02:30:00.000000Z",` +
			`"2025-03-09T02:30:00.123456789012Z","+10000-01-01 00:00:00"`,
		`timestamp '2025-03-09 02:30:00.5 +05:30', timestamp '2025-07-01 00:00:00.123456789012 Europe/Berlin', timestamp '2025-01-01 00:00 UTC'`: `` +
			`"2025-03-08T21:00:00.500000Z","2025-06-30T22:00:00.123456789012Z","2025-01-01T00:00:00.000000Z"`,
		`date '2024-02-29', date '-0044-03-15', time '09:15:00.123456789012-03:30', interval '3' day, uuid 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'`: `` +
			`"2024-02-29","-0044-03-15","09:15:00.123456789012-03:30","3 00:00:00.000","a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`,
		`json '{"id": 9007199254740993}', ARRAY[ARRAY[0.12345678901234567891, NULL], ARRAY[]], ARRAY[timestamp '2025-01-01 01:00 +01:00']`: `` +
			`{"id":{"$bigint":"9007199254740993"}},[[{"$decimal":"0.12345678901234567891"},null],[]],["2025-01-01T00:00:00.000000Z"]`,
		`MAP(ARRAY[7], ARRAY[9007199254740993]), MAP(ARRAY['$bigint'], ARRAY['7']), MAP(), ROW(1, 'a'), CAST(ROW(1.5, NULL) AS ROW(a decimal(3, 2), "b c" date))`: `` +
			`{"7":{"$bigint":"9007199254740993"}},{"$object":{"$bigint":"7"}},{},[1,"a"],{"a":1.50,"b c":null}`,
	} {
		assert.Equal(t, "["+want+"]", rowsOf(t, db, "SELECT "+values))
	}
	const repeated = "SELECT timestamp '2025-10-26 01:30 UTC' AT TIME ZONE 'Europe/Berlin'"
	requireFault(t, failure(t, db, repeated), database.FaultQuery, "AT TIME ZONE 'UTC'")
	require.Equal(t, `["2025-10-26T01:30:00.000000Z"]`, rowsOf(t, db, repeated+" AT TIME ZONE 'UTC'"))
}

func TestTrinoCountsTheBusinesssDays(t *testing.T) {
	db := testdb.New(t, "trino")
	// Sydney's clocks went forward on the 5th.
	db.MustExec(`CREATE TABLE sales (at timestamptz, day date, dt text, id uuid, n int); INSERT INTO sales VALUES
		('2025-10-04 23:30+10', '2025-10-04', '2025-10-04', NULL, 1), ('2025-10-05 00:30+10', '2025-10-05', '2025-10-05', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 2)`)
	sydney := openIn(t, "Australia/Sydney", db.URL)
	require.Equal(t, `["Australia/Sydney"]`, rowsOf(t, sydney, "SELECT current_timezone()"))
	require.Zero(t, survey(t, sydney))
	require.Contains(t, survey(t, openIn(t, "Asia/Almaty", db.URL)).ZoneFault, "differ", "its clocks changed after this Trino was made")

	writing := engines.Named("trino").Writing
	params := map[string]any{
		"from": "2025-10-05", "until": "2025-10-06", "id": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "two": "2", "half": guard.Numeral("1.5"),
		"moment": "2025-10-04T14:00:00Z",
	}
	for _, condition := range list("at >= :from AND at < :until", "day >= :from AND dt >= :from AND id = :id AND n = :two AND n > :half AND at > :moment",
		"day >= :until - INTERVAL '1' DAY AND date_diff('day', :from, :until) = 1 AND day >= date_trunc('month', :from)",
		"id = :id /*"+strings.Repeat("é ", 9000)+"*/ AND true",
		writing.Starts["day"].Of("at")+" = day AND "+writing.Starts["day"].Of("day")+" = :from") {
		sink := &recorder{}
		_, err := sydney.Query(t.Context(), database.Query{SQL: "SELECT n FROM sales WHERE " + condition, Params: params}, sink)
		assert.NoError(t, err, "%.200s", condition)
		assert.Equal(t, list("[2]"), sink.rows, "%.200s", condition)
	}

	require.Contains(t, notesOf(t, sydney, "SELECT CAST(s.at AS date) FROM sales s"), "at_timezone(at, current_timezone())")
	require.Empty(t, notesOf(t, sydney, "SELECT date(at_timezone(at, current_timezone())), year(at AT TIME ZONE 'UTC'), month(day) FROM sales"))
	require.Empty(t, notesOf(t, open(t, db.URL), "SELECT date(at) FROM sales"))
}

func TestTrinoLooksInOtherCatalogsLast(t *testing.T) {
	own, other := testdb.New(t, "trino"), testdb.New(t, "trino")
	own.MustExec(`CREATE TABLE orders (id int NOT NULL, "from" text); CREATE TABLE "a.b" ("it's" int); INSERT INTO "a.b" VALUES (7);
		COMMENT ON TABLE orders IS 'One per sale'; COMMENT ON COLUMN orders.id IS 'Ours'`)
	other.MustExec("CREATE TABLE rates (code text)")
	schema, db := other.URL[strings.LastIndexByte(other.URL, '/')+1:], open(t, own.Reader(t))

	requireListing(t, db, "", `"a.b" (table)`, "orders (table)")
	require.Equal(t, &database.Table{
		TableName: database.TableName{Name: "orders", Kind: "table", Comment: "One per sale"},
		Columns:   []database.TableColumn{{Name: "id", Type: "integer", Comment: "Ours"}, {Name: `"from"`, Type: "varchar", Nullable: true}},
	}, describe(t, db, "Orders"))
	require.Equal(t, "[7]", rowsOf(t, db, "SELECT "+describe(t, db, `"a.b"`).Columns[0].Name+` FROM "a.b"`))
	requireListing(t, db, "rates", "pg."+schema+".rates (table)")
	requireListing(t, db, "tpch.tiny.n", "tpch.tiny.nation (table)")
	requireListing(t, db, "nowhere.tiny.")
	listed, _ := find(t, db, "nation")
	require.Contains(t, listed, "tpch.sf1.nation (table)")
	require.Equal(t, "code", describe(t, db, schema+".rates").Columns[0].Name)
	described, err := db.DescribeTables(t.Context(), list("tpch.tiny.nation"))
	require.NoError(t, err)
	require.Equal(t, map[string]int64{"tpch.tiny.nation": 25}, described.Rows)
	outline, err := db.Outline(t.Context())
	require.NoError(t, err)
	require.Len(t, outline.Tables[1].Columns, 2)

	target, err := engines.Parse(own.URL, dsn.Options{})
	require.NoError(t, err)
	tenant := engines.OpenWith(target, engine.Options{Fence: &fence.Fence{Shared: list("tpch.tiny")}})
	requireListing(t, tenant, "rates nation", "tpch.tiny.nation (table)")
	reach, err := tenant.Reach(t.Context())
	require.NoError(t, err)
	require.Contains(t, reach.Beyond, "pg."+schema)
	require.NotContains(t, reach.Beyond, "tpch.tiny")
}

func TestTrinosWritePrivileges(t *testing.T) {
	db := testdb.New(t, "trino")
	addDigits(db)
	for address, count := range map[string]int{db.URL: 3, db.Reader(t): 0} {
		privileges, err := open(t, address).WritePrivileges(t.Context())
		require.NoError(t, err)
		require.Len(t, privileges, count)
	}
	requireListing(t, open(t, db.URL), "", "d (table)")
	require.Equal(t, "[10]", rowsOf(t, open(t, db.URL), "SELECT count(*) FROM d"))
}

func tokenFor(user string) string {
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"alg":"HS256"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":%q}`, user))
	mac := hmac.New(sha256.New, []byte(dbserver.TrinoTokenKey))
	mac.Write([]byte(signed))
	return signed + "." + encode(mac.Sum(nil))
}

func TestTrinosLogin(t *testing.T) {
	secure, err := dbserver.Shared("trino_tls")
	require.NoError(t, err)
	as := func(login string) string { return "trino://" + login + secure[strings.IndexByte(secure, '@'):] }
	const who = "SELECT current_user"
	require.Equal(t, `["admin"]`, rowsOf(t, open(t, secure), who))
	require.Equal(t, `["reader"]`, rowsOf(t, open(t, as("reader")+"&accessToken="+tokenFor("reader")), who))
	for _, refused := range list(as("admin:wrong"), as("admin"), as("admin")+"&accessToken=a.b.c") {
		requireFault(t, failure(t, open(t, refused), who), database.FaultLogin, "user name and password")
	}
	requireFault(t, failure(t, open(t, strings.Split(secure, "?")[0]+"?sslmode=verify-full"), who), database.FaultTLS, "trusted authority")
	requireFault(t, failure(t, open(t, testdb.New(t, "trino").URL+"?sslmode=require"), who), database.FaultTLS, "does not offer it")

	// The command's first token is stale.
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "token"), []byte("a.b.c"), 0o600))
	target, err := engines.Parse(as("reader")+"&accessToken", dsn.Options{})
	require.NoError(t, err)
	target.PasswordCommand = password.New(list("sh", "-c", "cat token; echo "+tokenFor("reader")+" > token"), dir)
	require.Equal(t, `["reader"]`, rowsOf(t, engines.Open(target), who))
}

func TestATimeLimitEndsTrinosQueryWhileItRuns(t *testing.T) {
	db := testdb.New(t, "trino")
	addDigits(db)
	q, ended := slow, make(chan error)
	q.Timeout = patience / 2
	go func() {
		_, err := open(t, db.URL).Query(t.Context(), q, nil)
		ended <- err
	}()
	requireRunning(t, db, 1)
	requireFault(t, <-ended, database.FaultTimeout, "Narrow the query")
	requireRunning(t, db, 0)
}
