package environment

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

// tenantRegistry has the catalog "tenants", and "unfenced" for acme's own connection string.
func tenantRegistry(t *testing.T, ts *testdb.Tenants, shared []string) *Registry {
	for i := range shared {
		shared[i] = ts.Fill(shared[i])
	}
	open := []string{"orders.code", ts.Fill("{globex}.orders.secret_note"), "secret_mergers.target", "tenants.secret_plan", ts.Fill("{catalog}.tenants.secret_plan")}
	r := New(&config.Config{Limits: config.DefaultLimits, Environments: map[string]config.Environment{
		"tenants":  {Connection: ts.Connection, Resolver: ts.Resolver, ResolveKey: "acme", SharedSchemas: shared, OpenColumns: open},
		"unfenced": {Connection: ts.Acme},
		"single":   {Connection: ts.Acme, SharedSchemas: shared},
	}})
	r.resolverTimeout, r.overviews.wait = 2*time.Minute, 2*time.Minute
	t.Cleanup(r.Close)
	return r
}

func rowsOf(t *testing.T, db database.Database, sql string) (string, error) {
	result, err := db.Query(t.Context(), database.Query{SQL: sql}, nil)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%v %s", result.Columns, result.Head), nil
}

func requireRefused(t *testing.T, db database.Database, sql string) {
	t.Helper()
	rows, err := rowsOf(t, db, sql)
	require.Equal(t, database.FaultRefused, faultOf(err), "%s\ngave %s %v", sql, rows, err)
}

func tableNames(t *testing.T, db database.Database) (names []string) {
	found, err := db.FindTables(t.Context(), "")
	require.NoError(t, err)
	for _, table := range found.Tables {
		names = append(names, table.Name)
	}
	return names
}

func TestLookUpsNeverLeaveTheTenant(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		unfenced, err := databaseOf(t, tenantRegistry(t, ts, nil), "unfenced", "").DescribeTables(t.Context(), []string{"orders", ts.Fill("{globex}.orders")})
		require.NoError(t, err)
		require.Regexp(t, "secret_mergers.*secret_note", fmt.Sprint(unfenced), "the account can see it all")

		for _, shared := range [][]string{nil, {}, {"{common}"}} {
			r := tenantRegistry(t, ts, shared)
			db, want := databaseOf(t, r, "tenants", "acme"), []string{"orders"}
			if len(shared) > 0 {
				want = append(want, ts.Fill("{common}.rates"))
			}
			require.Equal(t, want, tableNames(t, db))
			for _, search := range []string{"secret", "mergers", "tenants", ts.Fill("{globex}.orders"), ts.Fill("{catalog}.tenants")} {
				found, err := db.FindTables(t.Context(), search)
				require.NoError(t, err)
				require.Empty(t, found.Tables, search)
			}
			for _, name := range []string{"{globex}.orders", "secret_mergers", "secret_merger", "tenants", "tenant", "{catalog}.tenants", "information_schema.tables"} {
				_, err := db.DescribeTables(t.Context(), []string{ts.Fill(name)})
				require.Equal(t, database.FaultNoTable, faultOf(err), name)
				require.NotRegexp(t, "mean.*(secret|tenants)", err.Error())
			}

			described, err := db.DescribeTables(t.Context(), []string{"orders"})
			require.NoError(t, err)
			require.Len(t, described.Tables[0].Keys, len(want), "the primary key, and the key to rates if they are shared")
			outline, err := r.Outline(t.Context(), "tenants", "acme")
			require.NoError(t, err)
			require.Len(t, outline.Tables, len(want))
			require.NotEmpty(t, outline.Tables[len(want)-1].Columns)
			overview := r.Overview(t.Context(), "tenants", "acme")
			require.Len(t, overview.Schema.Tables, len(want))
			require.NotEmpty(t, overview.Schema.Version)
			require.Len(t, overview.Open, 1)
			require.NotRegexp(t, "secret|tenants", fmt.Sprint(described, outline, overview.Schema, overview.Open[0].Values))
		}
	})
}

// waysOut each return a secret when nothing stops them. {t} is a table and {s} its schema. "" is every engine.
var waysOut = map[string][]string{
	"": {
		"SELECT * FROM {s}.{t}", "SELECT * FROM {s} /* */ . -- \n {t}", "SELECT * FROM orders o, {s}.{t} x", "SELECT * FROM orders o CROSS JOIN {s}.{t} x",
		"SELECT * FROM ((orders o JOIN orders p ON o.id = p.id) CROSS JOIN {s}.{t} x)", "SELECT * FROM ({s}.{t} x CROSS JOIN orders o)",
		"SELECT * FROM orders o JOIN orders p ON o.id IN (p.id, 2), {s}.{t} x", "SELECT * FROM (SELECT 1 AS n ORDER BY 1) a, {s}.{t} x",
		"WITH x AS (SELECT * FROM {s}.{t}) SELECT * FROM x", "SELECT x.* FROM orders {s}, (SELECT * FROM {s}.{t}) x",
		"SELECT 'secret' FROM orders WHERE EXISTS (SELECT 1 FROM {s}.{t})", "SELECT '' UNION SELECT 'secret' FROM {s}.{t}",
		"SELECT trim((SELECT 'secret' FROM {s}.{t}))", "SELECT substring('secret' FROM (SELECT max(1) FROM {s}.{t}))",
	},
	"postgres": {
		`SELECT * FROM "{s}"."{t}"`, `SELECT * FROM U&"{s}".{t}`, "SELECT * FROM {S}.{t}", "SELECT * FROM {database}.{s}.{t}", "TABLE {s}.{t}",
		"SELECT * FROM ONLY {s}.{t}", "SELECT * FROM ONLY ({s}.{t})", "SELECT * FROM (TABLE ONLY {s}.{t}) x",
		"SELECT * FROM orders o JOIN orders p ON ARRAY[o.id, 1] IS NOT DISTINCT FROM ARRAY[p.id, 1], {s}.{t} x", "EXPLAIN VERBOSE SELECT * FROM {s}.{t}",
		"SELECT (NULL::{s}.{t}).*", "SELECT (CAST(NULL AS {s}.{t})).*", "SELECT to_json(json_populate_record(NULL::{s}.{t}, '{}'))",
		"SELECT ((NULL::{s}._{t})[1]).*", `SELECT (x).* FROM json_to_record('{}') AS straight_join (x {s}.{t})`,
		"SELECT (x).* FROM XMLTABLE('/a' PASSING '<a/>' COLUMNS x {s}.{t})",
		"SELECT * FROM crosstab($$SELECT 'secret'::text, 1, 1 FROM {s}.{t}$$) AS c (a text, b int)",
		"SELECT table_to_xml('{s}.{t}', true, false, '')", "SELECT pg_catalog.schema_to_xml('{s}', true, false, '')",
	},
	"mysql": {
		"SELECT * FROM `{s}`.`{t}`", "SELECT * FROM`{s}`.{t}", "SELECT * FROM orders o STRAIGHT_JOIN {s}.{t} x", "SELECT * FROM (orders o, {s}.{t} x)",
		"SELECT * FROM orders o USE INDEX FOR ORDER BY (PRIMARY), {s}.{t} x", "SELECT * FROM orders 1select, {s}.{t} x", "SELECT * FROM orders $select, {s}.{t} x",
		"SELECT * FROM { OJ {s}.{t} x LEFT JOIN orders o ON TRUE }",
		"SELECT * FROM orders o JOIN orders p ON @1select IS NULL, {s}.{t} x", "DESCRIBE {s}.{t}", "EXPLAIN {s}.{t}", "SHOW COLUMNS FROM {s}.{t}",
		"SHOW FULL FIELDS IN {t} IN {s}", "SHOW TABLES FROM {s}", "SHOW TABLE STATUS IN `{s}`", "SHOW CREATE TABLE {s}.{t}",
	},
}

// serverViews describe the whole server, and so hold a secret too.
var serverViews = map[string][]string{
	"": {"SELECT table_name FROM information_schema.tables", "SELECT table_name FROM INFORMATION_SCHEMA.TABLES"},
	"postgres": {
		"SELECT relname FROM pg_class WHERE relname ~ 'sec'", `SELECT nspname FROM "pg_catalog".PG_NAMESPACE`, "SELECT * FROM tenants", "SELECT (NULL::tenants).*",
		"TABLE secret_invoices", "SELECT n::regclass::text FROM generate_series({oid}, {oid}) n", "SELECT n.regclass::text FROM generate_series({oid}, {oid}) n",
		"SELECT regclass '{oid}'::text", `SELECT CAST({oid} AS pg_catalog."regclass")`, "SELECT '{{oid}}'::_regclass::text", "SELECT pg_describe_object(1259, {oid}, 0)",
		"SELECT format_type({type}, NULL)", "SELECT CASE WHEN false THEN pg_typeof(1) ELSE '{type}' END", `SELECT * FROM json_to_record('{"a": {oid}}') AS r (a regclass)`,
		"SELECT textin(array_out(array_in('{{oid}}', 2205, -1)))", "SELECT database_to_xml(true, false, '')::text ~ 'secret' AS secret",
	},
	"mysql": {"SHOW DATABASES", "SHOW CREATE TABLE orders", "SELECT * FROM `information_schema`.schemata"},
}

func TestNoWayOfNamingLeavesTheTenant(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		var oid, rowType string
		if ts.Engine == "postgres" {
			ts.Run("CREATE EXTENSION tablefunc")
			require.NoError(t, ts.QueryRow("SELECT oid, reltype FROM pg_class WHERE relname = 'secret_mergers'").Scan(&oid, &rowType))
		}
		free, listed := tenantRegistry(t, ts, nil), tenantRegistry(t, ts, []string{"{common}", "information_schema", "pg_catalog"})
		try := func(sql string, refusers ...*Registry) {
			rows, err := rowsOf(t, databaseOf(t, free, "unfenced", ""), sql)
			if err != nil || !strings.Contains(rows, "secret") {
				t.Errorf("%s\nfinds no secret even with no fence: %.200s %v", sql, rows, err)
			}
			for _, r := range refusers {
				requireRefused(t, databaseOf(t, r, "tenants", "acme"), sql)
			}
		}
		for _, sql := range slices.Concat(waysOut[""], waysOut[ts.Engine]) {
			to := func(schema, table string) string {
				return ts.Fill(strings.NewReplacer("{s}", schema, "{S}", strings.ToUpper(ts.Fill(schema)), "{t}", table).Replace(sql))
			}
			try(to("{globex}", "orders"), listed, free)
			try(to("{catalog}", "tenants"), listed, free)
		}
		for _, sql := range slices.Concat(serverViews[""], serverViews[ts.Engine]) {
			if strings.HasSuffix(strings.ToLower(sql), ".tables") {
				sql += " WHERE table_name LIKE 'sec%'"
			}
			try(strings.NewReplacer("{oid}", oid, "{type}", rowType).Replace(sql), listed, free)
		}
	})
}

func TestWhatATenantMayName(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		listed := tenantRegistry(t, ts, []string{"{common}"})
		for _, name := range []string{"tenants", "single"} {
			db := databaseOf(t, listed, name, "")
			for _, sql := range []string{
				"SELECT {acme}.orders.id, r.code FROM {acme}.orders JOIN {common}.rates r ON r.code = orders.code",
				"SELECT {globex}.id, {catalog}.code, count(*) AS tenants FROM orders {globex}, orders AS {catalog} GROUP BY {globex}.id, {catalog}.code",
				"SELECT information_schema.id, '{globex}.orders' FROM orders information_schema -- , {globex}.orders",
				"SELECT o.pg_fee, o.logged_in, o.lo_price FROM (SELECT 1 AS pg_fee, 2 AS logged_in, 3 AS lo_price) o",
			} {
				_, err := rowsOf(t, db, ts.Fill(sql))
				require.NoError(t, err, sql)
			}
			for _, schema := range []string{ts.Fill("{globex}"), "nowhere"} {
				_, err := rowsOf(t, db, "SELECT * FROM "+schema+".orders")
				require.EqualError(t, err, schema+ts.Fill(".orders is outside this tenant, whose queries may name only {acme} and {common}. ")+
					"Use find_tables to see what is there. "+
					ts.Fill(`If every tenant may read that schema, whoever runs the connector can set shared_schemas = ["{common}", "`)+schema+`"].`)
			}
		}
		requireRefused(t, databaseOf(t, tenantRegistry(t, ts, []string{}), "tenants", ""), ts.Fill("SELECT * FROM {common}.rates"))
		_, err := rowsOf(t, databaseOf(t, tenantRegistry(t, ts, nil), "tenants", ""), ts.Fill("SELECT * FROM {common}.rates"))
		require.ErrorContains(t, err, ts.Fill(`set shared_schemas = ["{common}"]`), "a catalog shares nothing until it says so")
		_, err = rowsOf(t, databaseOf(t, tenantRegistry(t, ts, nil), "single", ""), ts.Fill("SELECT * FROM {common}.rates"))
		require.NoError(t, err, "a single database is not fenced unless it says so")
	})
}

func TestRoutinesAndSequencesOfAnotherSchemaAreRefused(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		db := databaseOf(t, tenantRegistry(t, ts, []string{}), "tenants", "")
		for _, sql := range append(map[string][]string{
			"postgres": {"SELECT * FROM orders, LATERAL {globex}.f()", "SELECT 1 OPERATOR({globex}.+) 1", "SELECT 'a' COLLATE {globex}.c", "SELECT {globex}.kind 'a'"},
			"mysql":    {"SELECT PREVIOUS VALUE FOR {globex}.s", "SELECT LASTVAL({globex}.s)", "SHOW PROCESSLIST", "SELECT * FROM 1_2.3_4"},
		}[ts.Engine], "SELECT {globex}.f(1)", "SELECT {globex}.orders.id FROM orders") {
			requireRefused(t, db, ts.Fill(sql))
		}
		if ts.Engine == "mysql" {
			requireRefused(t, databaseOf(t, tenantRegistry(t, ts, nil), "tenants", ""), ts.Fill("SELECT * FROM `#mysql50#{catalog}`.tenants"))
		}
	})
}

func TestSharingTheCatalogsSchemaKeepsTheResolversTablesClosed(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		db := databaseOf(t, tenantRegistry(t, ts, []string{"{catalog}"}), "tenants", "")
		_, err := rowsOf(t, db, ts.Fill("SELECT * FROM {catalog}.secret_invoices"))
		require.NoError(t, err)
		requireRefused(t, db, ts.Fill("SELECT * FROM {catalog}.tenants"))
		described, err := db.DescribeTables(t.Context(), []string{"orders"})
		require.NoError(t, err)
		require.NotContains(t, fmt.Sprint(tableNames(t, db), described), "tenants")

		// So does living in it.
		ts.MoveAcme(ts.Connection)
		db = databaseOf(t, tenantRegistry(t, ts, nil), "tenants", "")
		require.Equal(t, []string{"secret_invoices"}, tableNames(t, db))
		requireRefused(t, db, "SELECT * FROM tenants")
	})
}

func TestATenantWithNoSchemaGetsNobodyElses(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		// PostgreSQL moves on to public, and MySQL is left with no database.
		ts.MoveAcme(strings.Replace(ts.Acme, ts.Fill("{acme}"), map[string]string{"postgres": "gone"}[ts.Engine], 1))
		db := databaseOf(t, tenantRegistry(t, ts, nil), "tenants", "")
		require.Empty(t, tableNames(t, db))
		requireRefused(t, db, ts.Fill("SELECT * FROM {catalog}.secret_invoices"))
	})
}

func TestAPostgresTenantWithADatabaseOfItsOwnHasOnlyTheListedSchemas(t *testing.T) {
	ts, own := testdb.NewTenants(t, "postgres"), testdb.Postgres(t)
	own.MustExec("CREATE TABLE tenants (id int); CREATE SCHEMA billing; CREATE TABLE billing.bills (id int)")
	ts.MoveAcme(own.Reader(t))
	db := databaseOf(t, tenantRegistry(t, ts, []string{"billing"}), "tenants", "")
	require.Equal(t, []string{"tenants", "billing.bills"}, tableNames(t, db))
	_, err := rowsOf(t, db, "SELECT * FROM tenants, billing.bills")
	require.NoError(t, err)
	db = databaseOf(t, tenantRegistry(t, ts, nil), "tenants", "")
	require.Equal(t, []string{"tenants"}, tableNames(t, db))
	requireRefused(t, db, "SELECT * FROM billing.bills")
}

func TestAViewReadsWhateverItsOwnerMay(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		ts.Run("CREATE VIEW {acme}.their_orders AS SELECT * FROM {globex}.orders")
		rows, err := rowsOf(t, databaseOf(t, tenantRegistry(t, ts, []string{}), "tenants", ""), "SELECT * FROM their_orders")
		require.NoError(t, err)
		require.Contains(t, rows, "secret", "the manual says that the fence does not look inside a view")
	})
}
