package database_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

// find returns a listing as "name (kind)" entries.
func find(t *testing.T, db database.Database, search string) (listed []string, more int) {
	t.Helper()
	tables, err := db.FindTables(t.Context(), search)
	require.NoError(t, err)
	for _, table := range tables.Tables {
		listed = append(listed, fmt.Sprintf("%s (%s)", table.Name, table.Kind))
	}
	return listed, tables.More
}

func requireListing(t *testing.T, db database.Database, search string, want ...string) {
	t.Helper()
	listed, more := find(t, db, search)
	require.Equal(t, want, listed)
	require.Zero(t, more)
}

func describe(t *testing.T, db database.Database, name string) *database.Table {
	t.Helper()
	found, err := db.DescribeTables(t.Context(), list(name))
	require.NoError(t, err)
	return &found.Tables[0]
}

func TestDescribeForASelectOnlyAccount(t *testing.T) {
	eachWithKeys(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(byEngine(db, "CREATE TYPE state AS ENUM ('new', 'won''t, ship');", "", "") + `
			CREATE TABLE customers (region INT, id INT, PRIMARY KEY (region, id));
			CREATE TABLE orders (id INT PRIMARY KEY, region INT NOT NULL, customer INT,
				status ` + byEngine(db, "state", "ENUM('new', 'won''t, ship') COMMENT 'Set by the depot'", "TEXT") + `,
				CONSTRAINT buyer FOREIGN KEY (region, customer) REFERENCES customers (region, id)) ` + byEngine(db, "", "COMMENT 'One per sale'", "") + `;
			CREATE UNIQUE INDEX by_buyer ON orders (region, customer);
			CREATE VIEW recent_orders AS SELECT id FROM orders` +
			byEngine(db, "; COMMENT ON TABLE orders IS 'One per sale'; COMMENT ON COLUMN orders.status IS 'Set by the depot'", "", ""))
		reader := open(t, db.Reader(t))

		requireListing(t, reader, "", "customers (table)", "orders (table)", "recent_orders (view)")
		requireListing(t, reader, "%ORDERS%", "orders (table)", "recent_orders (view)")
		requireListing(t, reader, "recent orders", "recent_orders (view)", "orders (table)")
		requireListing(t, reader, "sale", byEngine(db, list("orders (table)"), list("orders (table)"), nil)...)
		requireListing(t, reader, "');--")

		orders := describe(t, reader, "Orders")
		require.Equal(t, database.TableName{Name: "orders", Kind: "table", Comment: byEngine(db, "One per sale", "One per sale", "")}, orders.TableName)
		require.Equal(t, list("PRIMARY KEY (id)", "FOREIGN KEY (region, customer) REFERENCES customers(region, id)"), orders.Keys)
		require.Equal(t, list("UNIQUE INDEX by_buyer (region, customer)"), orders.Indexes)
		require.Len(t, orders.Columns, 4)
		require.False(t, orders.Columns[1].Nullable)
		status := database.TableColumn{Name: "status", Type: byEngine(db, "state", "enum", "text"), Nullable: true}
		if db.Engine != "sqlite" {
			status.Enum, status.Comment = list("new", "won't, ship"), "Set by the depot"
		}
		require.Equal(t, status, orders.Columns[3])
		require.Equal(t, "id", describe(t, reader, "recent_orders").Columns[0].Name)

		_, err := reader.DescribeTables(t.Context(), list("custmers"))
		requireFault(t, err, database.FaultNoTable, "Did you mean customers?")
		_, err = reader.DescribeTables(t.Context(), list("invoices"))
		requireFault(t, err, database.FaultNoTable, "find_tables")
	})
}

func TestListedNamesCanBePasted(t *testing.T) {
	eachWithKeys(t, func(t *testing.T, db *testdb.DB) {
		mark := byEngine(db, `"`, "`", `"`)
		names := list("order", "Order Details", "a.b", "2024", "it's", "größe", "q"+mark+mark+"q", "MixedCase")
		for _, name := range names {
			db.MustExec(fmt.Sprintf("CREATE TABLE %[1]s (%[1]s INT PRIMARY KEY); INSERT INTO %[1]s VALUES (7)", mark+name+mark))
		}
		reader := open(t, db.Reader(t))
		tables, err := reader.FindTables(t.Context(), "")
		require.NoError(t, err)
		require.Len(t, tables.Tables, len(names))
		for _, listed := range tables.Tables {
			column := describe(t, reader, listed.Name).Columns[0].Name
			require.Equal(t, "[7]", rowsOf(t, reader, "SELECT "+column+" FROM "+listed.Name))
		}
	})
}

func TestPostgresSchemas(t *testing.T) {
	db := testdb.Postgres(t)
	db.MustExec(`CREATE SCHEMA "Depot"; CREATE TABLE "Depot"."PickList" (a int); CREATE TABLE "Depot".picklist (b int);
		CREATE SCHEMA old; CREATE MATERIALIZED VIEW old.picklist AS SELECT 1 AS c;
		CREATE TABLE staff (name text, salary int); CREATE TABLE vault (secret text)`)
	address, err := url.Parse(db.Reader(t))
	require.NoError(t, err)
	db.MustExec(fmt.Sprintf("REVOKE SELECT ON staff, vault FROM %[1]s; GRANT SELECT (name) ON staff TO %[1]s", address.User.Username()))
	reader := open(t, address.String())

	requireListing(t, reader, "", "staff (table)", `"Depot"."PickList" (table)`, `"Depot".picklist (table)`, "old.picklist (materialized view)")
	requireListing(t, reader, "old.", "old.picklist (materialized view)")
	for name, column := range map[string]string{`"Depot"."PickList"`: "a", `"Depot".picklist`: "b", "PickList": "a", "OLD.PICKLIST": "c", "public.staff": "name"} {
		columns := describe(t, reader, name).Columns
		require.Len(t, columns, 1)
		require.Equal(t, column, columns[0].Name)
	}
	_, err = reader.DescribeTables(t.Context(), list("picklist"))
	requireFault(t, err, database.FaultNoTable, `"Depot".picklist or old.picklist`)
}

func TestMySQLLooksInOtherDatabasesLast(t *testing.T) {
	own, other := testdb.MySQL(t), testdb.MySQL(t)
	own.MustExec("CREATE TABLE orders (a INT); CREATE TABLE Orders_2 (b INT)")
	other.MustExec("CREATE TABLE orders (c INT); CREATE TABLE rates (d INT)")
	address, err := url.Parse(own.Reader(t))
	require.NoError(t, err)
	schema := other.URL[strings.LastIndexByte(other.URL, '/')+1:]
	own.MustExec(fmt.Sprintf("GRANT SELECT ON %s.* TO %s", schema, address.User.Username()))
	reader := open(t, address.String())

	requireListing(t, reader, "orders", "orders (table)", "Orders_2 (table)")
	requireListing(t, reader, "rates", schema+".rates (table)")
	require.Equal(t, "c", describe(t, reader, schema+".orders").Columns[0].Name)

	address.Path = ""
	listed, _ := find(t, open(t, address.String()), "")
	require.Len(t, listed, 4)
}

func TestPartitionsAreFolded(t *testing.T) {
	eachServer(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(byEngine(db, `CREATE TABLE ping (at date) PARTITION BY RANGE (at);
			DO $$ BEGIN FOR n IN 1..400 LOOP
				EXECUTE format('CREATE TABLE ping_%s PARTITION OF ping FOR VALUES FROM (%L) TO (%L)', n, date '2024-01-01' + n, date '2024-01-02' + n);
			END LOOP; END $$`,
			"CREATE TABLE ping (at INT) PARTITION BY HASH (at) PARTITIONS 40", ""))
		reader := open(t, db.Reader(t))
		requireListing(t, reader, "", "ping (partitioned table)")
		requireListing(t, reader, "ping", "ping (partitioned table)")
		require.Equal(t, byEngine(db, "RANGE (at), 400 partitions", "HASH (`at`), 40 partitions", ""), describe(t, reader, "ping").Partitioning)
	})
}

func TestFiveThousandTables(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		t.Parallel()
		db.MustExec("CREATE TABLE t_0777 (c" + strings.Join(strings.Split("abcdefghijklmnopqrst", ""), " INT, c") + " INT)")
		// The quickest way to make the rest. In SQLite each CREATE would read the whole schema.
		create := byEngine(db, "CREATE TABLE t_%04d (n INT);", "CREATE VIEW t_%04d AS SELECT 1 AS n;",
			"INSERT INTO sqlite_schema VALUES ('view', 't_%04[1]d', 't_%04[1]d', 0, 'CREATE VIEW t_%04[1]d AS SELECT 1 AS n');")
		for batch := range 10 {
			var statements strings.Builder
			for n := batch * 500; n < (batch+1)*500; n++ {
				if n != 777 {
					fmt.Fprintf(&statements, create, n)
				}
			}
			db.MustExec(byEngine(db, "", "", "PRAGMA writable_schema = ON;") + "BEGIN;" + statements.String() + "COMMIT")
		}
		reader := open(t, db.URL)
		listed, more := find(t, reader, "")
		require.Len(t, listed, 100)
		require.Equal(t, 4900, more)
		requireListing(t, reader, "t_0777", "t_0777 (table)")
		schema, err := reader.Schema(t.Context(), nil)
		require.NoError(t, err)
		require.Equal(t, []any{5000, "t_0000", 0}, []any{schema.Count, schema.Names[0].Name, len(schema.Tables)})
		require.Len(t, describe(t, reader, "t_0777").Columns, 20)
	})
}

func TestAnIndexGivesNoneOfItsLiterals(t *testing.T) {
	db := testdb.Postgres(t)
	db.MustExec(`CREATE TABLE people (id int, email text, gone date);
		CREATE UNIQUE INDEX one_each ON people (email, id) WHERE email <> 'marker@example.com';
		CREATE INDEX special ON people ((id = 4711), gone);
		CREATE INDEX present ON people (lower(email)) WHERE gone IS NULL`)
	require.Equal(t, list(
		"PARTIAL UNIQUE INDEX one_each (email, id)", "INDEX special (<expression>, gone)", "INDEX present (lower(email)) WHERE (gone IS NULL)",
	), describe(t, open(t, db.Reader(t)), "people").Indexes)
}
