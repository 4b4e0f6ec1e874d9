package environment

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

func patientRegistry(connection string, open ...string) *Registry {
	r := New(&config.Config{Limits: config.DefaultLimits, Environments: map[string]config.Environment{
		"shop": {Name: "shop", Connection: connection, OpenColumns: open},
	}})
	r.overviews.wait = time.Minute
	return r
}

func TestTheSchemaIsKeptUntilItChanges(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec("CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)")
		r := patientRegistry(db.Reader(t))
		schema := func() *database.Schema { return r.Overview(t.Context(), "shop", "").Schema }
		first := schema()
		require.Len(t, first.Tables[0].Columns, 2)
		db.MustExec("INSERT INTO orders VALUES (1, 'a')")
		require.Same(t, first, schema(), "rows are no change to the schema")

		changes := [][2]string{
			{"ALTER TABLE orders ADD COLUMN region INT", "region"},
			{"ALTER TABLE orders RENAME COLUMN note TO remark", "remark"},
			{"CREATE TABLE refunds (id INT PRIMARY KEY)", "refunds"},
		}
		if db.Engine != "trino" { // It knows of no index.
			changes = append(changes, [2]string{"CREATE UNIQUE INDEX one_each ON orders (region)", "one_each"})
		}
		changes = append(changes, map[string][][2]string{
			"postgres": {{"COMMENT ON COLUMN orders.region IS 'By depot'", "By depot"}, {"ALTER TABLE orders ADD FOREIGN KEY (region) REFERENCES refunds", "FOREIGN KEY"}},
			"trino":    {{"COMMENT ON COLUMN orders.region IS 'By depot'", "By depot"}},
			"mysql":    {{"ALTER TABLE orders MODIFY region INT COMMENT 'By depot'", "By depot"}, {"ALTER TABLE orders ADD FOREIGN KEY (region) REFERENCES refunds (id)", "FOREIGN KEY"}},
		}[db.Engine]...)
		for _, change := range changes {
			require.NotContains(t, fmt.Sprint(schema().Tables), change[1])
			db.MustExec(change[0])
			require.Contains(t, fmt.Sprint(schema().Tables), change[1])
		}
	})
}

func TestABrokenViewHidesNoOtherTable(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec("CREATE TABLE gone (id INT); CREATE VIEW broken AS SELECT id FROM gone; DROP TABLE gone; CREATE TABLE orders (id INT)")
	tables := patientRegistry(db.URL).Overview(t.Context(), "shop", "").Schema.Tables
	require.Empty(t, tables[0].Columns)
	require.Equal(t, "id", tables[1].Columns[0].Name)
}

// Every slot is taken, so no reading can end. A wait for one would last the minute that this registry allows, and find nothing.
func TestAQuestionDoesNotWaitForASlowCatalog(t *testing.T) {
	db := testdb.SQLite(t)
	var views strings.Builder
	for n := range largeSchema + 1 {
		fmt.Fprintf(&views, "INSERT INTO sqlite_schema VALUES ('view', 'v%[1]d', 'v%[1]d', 0, 'CREATE VIEW v%[1]d AS SELECT 1');", n)
	}
	db.MustExec("PRAGMA writable_schema = ON; BEGIN;" + views.String() + "COMMIT")
	r := patientRegistry(db.URL)
	r.turns.width = 1

	_, _, release := hold(t, databaseOf(t, r, "shop", ""), "analyst")
	r.overviews.wait = time.Millisecond
	require.Nil(t, r.Overview(t.Context(), "shop", "").Schema)
	release()

	r.overviews.wait = time.Minute
	read := r.Overview(t.Context(), "shop", "").Schema
	require.Equal(t, largeSchema+1, read.Count)
	require.Nil(t, read.Tables)

	require.Equal(t, "running", stateOf(t, databaseOf(t, r, "shop", ""), "analyst"))
	r.overviews.kept.Values()[0].schema.at = time.Time{}
	require.Same(t, read, r.Overview(t.Context(), "shop", "").Schema)
}

func TestOpenColumnsAreReadByTheirOwnNames(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		odd := map[bool]string{true: "`Ship Via`", false: `"Ship Via"`}[db.Engine == "mysql"]
		db.MustExec("CREATE TABLE orders (status VARCHAR(9), note TEXT, " + odd + " INT); INSERT INTO orders VALUES ('paid', 'x', 2), ('new', 'y', 2), ('paid', 'z', 1), (NULL, 'w', 1)")
		names := []string{"Orders.Status", "orders.Ship Via", "orders.statu", "order.status", "orders.note AS status", "(SELECT note AS status FROM orders) o.status"}
		var read []string
		for _, column := range patientRegistry(db.Reader(t), names...).Overview(t.Context(), "shop", "").Open {
			read = append(read, fmt.Sprintf("%s %s", column.Name, column.Values.Head))
		}
		if db.Engine == "trino" {
			odd = strings.ToLower(odd)
		}
		require.Equal(t, []string{`orders.status [["new"] ["paid"]]`, "orders." + odd + " [[1] [2]]"}, read)
	})
}

func TestAnOpenColumnOffTheSearchPathMustBeNamedInFull(t *testing.T) {
	db := testdb.Postgres(t)
	db.MustExec("CREATE SCHEMA hr; CREATE TABLE hr.staff (status text)")
	open := patientRegistry(db.URL, "staff.status", "hr.staff.status").Overview(t.Context(), "shop", "").Open
	require.Len(t, open, 1)
	require.Equal(t, "hr.staff.status", open[0].Name)
}
