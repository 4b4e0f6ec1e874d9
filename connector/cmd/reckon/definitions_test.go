package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
)

// shopFile has each definition before those that it rests on.
const shopFile = `words = ["Active means an order in the last 90 days"]
[metrics.average]
ratio = ["Revenue", "orders"]
[metrics.orders]
table = "big"
value = "count(*)"
[metrics.revenue]
about = "Before refunds"
table = "big"
value = "sum(total)"
[tables.big]
sql = "SELECT * FROM sales WHERE total > 1"
[tables.sales]
sql = '''
SELECT id, total
FROM orders;
'''
key = ["id"]
`

func withOrders(t *testing.T, db *testdb.DB) (_ team, importing func(text string) string) {
	db.MustExec("CREATE TABLE orders (id int, total int); INSERT INTO orders VALUES (1, 5), (2, 5)")
	m := newTeam(t)
	m.configure("[environments.shop]\nconnection = '" + db.URL + "'\n")
	return m, func(text string) string {
		path := filepath.Join(filepath.Dir(m.path), "shop.toml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return "definitions import " + path
	}
}

func TestAnExportImportsWithNoChange(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		m, importing := withOrders(t, db)
		out, _ := m.run(importing("\ufeff" + strings.ReplaceAll(shopFile, "\n", "\r\n")))
		require.Contains(t, out, "Added: 6. Changed: 0.")
		before, _ := m.run("definitions list --json")
		exported, _ := m.run("definitions export")
		require.Contains(t, exported, "SELECT id, total\nFROM orders;")
		out, _ = m.run(importing(exported) + " --prune")
		require.Equal(t, "Added: 0. Changed: 0. Removed: 0. Unchanged: 6.\n", out)
		after, _ := m.run("definitions list --json")
		require.Equal(t, before, after)
		audited, _ := m.run("audit")
		require.Equal(t, 5, strings.Count(audited, "definition.approved"))

		const tests = "[tests.'How  much?']\nmeasure = '/measure revenue'\n[tests.'How many?']\nsql = 'SELECT 2'\nperiod = 'last_month'\n"
		out, _ = m.run(importing(tests))
		require.Equal(t, "added    test How much?\nadded    test How many?\nAdded: 2. Changed: 0. Removed: 0. Unchanged: 0.\n", out)
		out, _ = m.run(importing("[unchecked]\nleft_in = ['Orders.void', 'orders.void']"))
		require.Contains(t, out, "added    unchecked left_in orders.void\nAdded: 1.")
		exported, _ = m.run("definitions export")
		out, _ = m.run(importing(strings.Replace(exported, "SELECT 2", "SELECT 3", 1)) + " --prune")
		require.Equal(t, "changed  test How many?\nAdded: 0. Changed: 1. Removed: 0. Unchanged: 8.\n", out)

		const less = "[tables.sales]\nsql = 'SELECT id FROM orders'\n"
		m.requireFails(importing(less), "tables.big: this approved definition is not in the file, which would break it")
		m.requireFails(importing("[tables.big]\nsql = 'SELECT * FROM sales'")+" --prune", "line 1: tables.big: it rests on sales, which --prune would remove")
		m.requireFails(importing("")+" --prune", "would remove them all")
		out, _ = m.run(importing(less) + " --prune")
		require.Contains(t, out, "Added: 0. Changed: 1. Removed: 8.")
		out, _ = m.run("definitions list")
		require.Contains(t, out, "table sales")
	})
}

func TestAMistakeInAFileNamesItsLineAndImportsNothing(t *testing.T) {
	m, importing := withOrders(t, testdb.SQLite(t))
	for added, says := range map[string]string{
		"[unchecked]\nleft_in = ['void']":                        `line 20: unchecked.left_in: "void" is not a column`,
		"[unchecked]\nleftin = ['a.b']":                          `line 20: unchecked.leftin is not a known key. The nearest is "left_in"`,
		"[tests.'Why?']\nperiod = 'last_month'":                  "line 19: tests.Why?: give either the sql or the measure",
		"[tests.'Why?']\nmeasure = 'revenue by'":                 "line 19: tests.Why?: Write /measure and the metrics",
		"[tests.'/sql 1']\nsql = 'SELECT 1'":                     "line 19: tests./sql 1: write the question as you would ask",
		"[tables.x\n":                                            "line 19: this is not valid TOML",
		"[tables.big]\n":                                         "line 19: this key or section appears twice",
		"tme = 'at'":                                             `line 19: tables.sales.tme is not a known key. The nearest is "time"`,
		"replaces = 'orders'":                                    "line 19: tables.sales.replaces must be a list",
		"time = 'day'":                                           `line 13: tables.sales: the table sales has no column "day"`,
		"[tables.x]\nabout = 'None'":                             "line 19: tables.x.sql is missing",
		"[tables.X]\nsql = 'SELECT 1'":                           `line 19: tables.X: "X" cannot be a name`,
		"[tables.x]\nsql = 'DELETE FROM orders'":                 "line 19: tables.x: ",
		"[tables.x]\nsql = 'SELECT * FROM big'\nkey = ['total']": "line 19: tables.x: its key (total) repeats",
		"[tables.x]\nsql = 'SELECT * FROM x'":                    "line 19: tables.x: the table x reads itself",
		"[tables.x]\nsql = 'SELECT * FROM y'\n[tables.y]\nsql = 'SELECT * FROM x'": "line 21: tables.y: the table y reads itself (y → x → y)",
		"[metrics.x]\ntable = 'big'\nvalue = 'sum(cost)'":                          "line 19: metrics.x: no such column: cost",
		"[metrics.x]\nratio = ['x', 'x']":                                          "line 19: metrics.x: the metric x divides x",
		"[metrics.big]\ntable = 'big'\nvalue = 'count(*)'":                         "line 19: metrics.big: a table and a metric cannot share a name",
	} {
		m.requireFails(importing(shopFile+added), "shop.toml, "+says)
	}
	m.requireFails(importing("\n[tables.orders]\nsql = 'SELECT * FROM orders'"), "line 2: tables.orders: the database has a table called orders")
	m.requireFails(importing("\nwords = ['Fine', ' ']"), "line 2: words: number 2")
	out, _ := m.run("definitions export")
	require.Empty(t, out)
}
