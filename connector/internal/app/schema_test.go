package app

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// awaitOverview keeps a slow machine from outlasting a question's short wait for the schema.
func (f *fixture) awaitOverview(holding string) {
	require.Eventually(f, func() bool {
		overview := f.app.Environments.Overview(f.Context(), "shop", "")
		return overview.Schema != nil && strings.Contains(fmt.Sprint(*overview.Schema), holding) &&
			len(overview.Open) == len(f.cfg.Environments["shop"].OpenColumns)
	}, patience, often)
}

func (f *fixture) sentSchema() string {
	var sent protocol.SentSchema
	require.NoError(f, f.browser.Do(f.Context(), http.MethodGet, f.path+"/schema", nil, &sent))
	return sent.Text
}

func TestTheFirstRequestHasTheSchema(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE customers (id integer PRIMARY KEY, country text);
			CREATE TABLE invoices (id integer PRIMARY KEY, customer integer NOT NULL, FOREIGN KEY (customer) REFERENCES customers (id))`)
		f := newFixture(t, db)
		f.awaitOverview("")
		f.turn("How many?", modeltest.Call("query", sql("SELECT count(*) AS n FROM orders")), modeltest.Say("{{s1.rows[0].n}}"))

		requests, schema := f.model.Requests(), f.sentSchema()
		require.Len(t, requests, 2)
		require.Regexp(t, `(?m)^customers\(id int\S*, country text\?, PRIMARY KEY \(id\)\)$`, schema)
		require.Regexp(t, `(?m)^invoices\(id int\S*, customer int\S*, PRIMARY KEY \(id\), FOREIGN KEY \(customer\) REFERENCES customers\(id\)\)$`, schema)
		require.Contains(t, requests[0].System, "<schema>\n"+schema+"\n</schema>")
		require.Equal(t, requests[0].System, requests[1].System, "or the provider's cache would miss")
		thread := f.thread()
		require.Equal(t, "s1", thread.Steps[0].ID)
		require.EqualValues(t, len(schema), thread.Investigation.SchemaBytes)
		require.EqualValues(t, len(thread.Steps[0].Receipt), thread.Investigation.ReleasedBytes, "the schema is free")

		f.turn("And now?", modeltest.Say("The same."))
		require.Len(t, f.audited(protocol.SentSchemaText), 1)
		db.MustExec("ALTER TABLE customers ADD COLUMN segment text")
		f.awaitOverview("segment")
		f.turn("By segment?", modeltest.Say("Yes."))
		require.Contains(t, f.model.Last().System, "segment text?")
		require.Equal(t, []string{schema, f.sentSchema()}, f.audited(protocol.SentSchemaText))

		requireProblem(t, protocol.ProblemNotFound, f.pair(access.Grant{User: "second"}).Do(t.Context(), http.MethodGet, f.path+"/schema", nil, nil))
	})
}

func TestFiveThousandTablesFitTheFirstRequest(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	var views strings.Builder
	for n := range 4999 {
		fmt.Fprintf(&views, "INSERT INTO sqlite_schema VALUES ('view', 'sales_%04[1]d', 'sales_%04[1]d', 0, 'CREATE VIEW sales_%04[1]d AS SELECT 1 AS n');", n)
	}
	f.db.MustExec("PRAGMA writable_schema = ON; BEGIN;" + views.String() + "COMMIT")
	f.awaitOverview("")
	f.turn("Go", modeltest.Call("describe_table", `{"tables":["orders","sales_4998","ordrs"]}`), modeltest.Call("describe_table", "{}"), modeltest.Say("Done."))

	first := f.model.Requests()[0]
	require.Less(t, len(first.Body), 40_000)
	require.Regexp(t, `of the 5000 tables fit here.*\norders, sales_0000, `, first.System)
	results := f.model.Last().Results()
	require.Contains(t, results[0], `"tables":["orders(id integer?, note text?)","sales_4998(n?) view"]`)
	require.Contains(t, results[0], "Did you mean orders?")
	require.Contains(t, results[1], "a look-up needs its table")
	require.Equal(t, "orders, sales_4998, ordrs", f.audit(store.AuditStepStart)[0].Subject)
}

func TestAQuestionGoesWithTheTablesThatItNamesInALargeSchema(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	var tables strings.Builder
	for n := range 320 {
		fmt.Fprintf(&tables, "CREATE TABLE log_%d (id integer);", n)
	}
	f.db.MustExec("BEGIN;" + tables.String() + `CREATE TABLE accounts (id integer PRIMARY KEY, is_test boolean);
		CREATE TABLE invoices (id integer PRIMARY KEY, account integer REFERENCES accounts (id), memo text);
		INSERT INTO invoices VALUES (1, NULL, 'marker'); COMMIT`)
	f.awaitOverview("")
	f.turn("How many invoices?", modeltest.Call("query", sql("SELECT count(*) AS n FROM invoices")), modeltest.Say("{{s1.rows[0].n}}"))
	f.turn("And invoices against orders?", modeltest.Say("The same."))

	first, last := f.model.Requests()[0], f.model.Last()
	require.Contains(t, string(first.Body), "invoices(id integer")
	require.Contains(t, string(first.Body), "is_test boolean", "the parent has the mark")
	require.NotContains(t, string(first.Body), "orders(id")
	require.NotContains(t, string(last.Body), "marker")
	require.Equal(t, first.System, last.System, "or the provider's cache would miss")
	require.Equal(t, first.Messages[0], last.Messages[0])
	require.Contains(t, string(last.Body), "orders(id")
	require.Equal(t, 1, strings.Count(string(last.Body), "invoices(id integer"))
	require.Len(t, f.audited(protocol.SentSchemaText), 3)
	require.EqualValues(t, len(f.sentSchema()), f.thread().Investigation.SchemaBytes)
}

func TestLooksAtAWideTableLeaveTheBudget(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	columns := make([]string, 1500)
	for n := range columns {
		columns[n] = fmt.Sprintf("measurement_%04d integer DEFAULT 7", n)
	}
	f.db.MustExec("CREATE TABLE wide (" + strings.Join(columns, ", ") + "); INSERT INTO wide DEFAULT VALUES")
	look := modeltest.Call("describe_table", `{"table":"wide"}`).And("query", sql("SELECT * FROM wide"))
	require.Equal(t, protocol.StatusIdle, f.turn("Go", look, look, modeltest.Say("Done.")))
	for _, receipt := range f.model.Last().Results() {
		require.Less(t, len(receipt), 13_000)
		require.Regexp(t, `\d+ more`, receipt)
	}
}

func TestSealedReleasesOnlyOpenColumns(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE customers (country text, secret text, joined date, credit integer);
			INSERT INTO customers VALUES ('UK', 'MARKER-1', '1987-03-02', 0), ('USA', 'MARKER-2', '1987-05-06', 0)`)
		f := newFixture(t, db, withShop(func(e *config.Environment) {
			e.Privacy, e.OpenColumns = protocol.PrivacySealed, []string{"customers.country"}
		}))
		f.awaitOverview("")
		f.turn("The United States and Britain?",
			modeltest.Call("describe_table", `{"tables":["customers"],"search":"secret"}`).
				And("query", sql("SELECT DISTINCT secret AS country FROM customers")).
				And("query", map[string]string{"sql": "SELECT * FROM customers", "dataset": "customers"}).
				And("query", sql("SELECT sum(credit) AS credit FROM customers")).
				And("query", sql("SELECT sum(credit + 1) AS credit FROM customers")),
			modeltest.Say("{{s2.rows}}"))
		f.turn("Thanks", modeltest.Say("Done."))

		require.Equal(t, []protocol.Outcome{"ok", "ok", "ok", "ok", "ok"}, f.outcomes())
		require.Contains(t, f.model.Requests()[0].System, `customers.country: ["UK","USA"]`)
		for _, request := range f.model.Requests() {
			require.NotRegexp(t, `MARKER|1987-`, string(request.Body))
		}
		require.NotRegexp(t, `MARKER|1987-`, fmt.Sprint(f.audit(store.AuditSent), f.audit(store.AuditStepEnd), f.sentSchema()))
		results := f.model.Last().Results()
		require.Equal(t, strings.Replace(results[3], "s4", "s5", 1), results[4], "a zero looks like any other figure")
	})
}
