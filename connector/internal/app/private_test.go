package app

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var marked = regexp.MustCompile(`(?i)MARKER|1987-`)

// waysOut are the queries that carry a private cell to the model, on every engine and on each.
var waysOut = map[string][]string{
	"": {
		"SELECT * FROM people",
		"SELECT a.email, b.email FROM people a, people b",
		"SELECT lower(email) FROM people",
		"SELECT id, p.email AS contact FROM people p",
		"SELECT p.id, trim(email) who FROM people p",
		"SELECT max(email) AS last FROM people",
		"SELECT * FROM (SELECT id, upper(email) FROM people) t",
		"WITH c AS (SELECT home_iban AS a FROM people), d AS (SELECT a AS b FROM c) SELECT * FROM d",
		"WITH c (n, who) AS (SELECT id, email FROM people) SELECT n, upper(who) AS loud FROM c",
		"SELECT country FROM people UNION ALL SELECT email FROM people ORDER BY 1",
		"SELECT (SELECT min(email) FROM people) AS one",
		// Only the note on its first and last value has these.
		"SELECT id, born FROM people",
	},
	"postgres": {
		"SELECT email::int FROM people",
		"SELECT * FROM (SELECT id, email FROM people) AS t (n, who)",
		"WITH c (who) AS NOT MATERIALIZED (SELECT email FROM people) SELECT * FROM c",
		"SELECT to_jsonb(p) AS whole FROM people p",
		"SELECT to_jsonb(p)->>'email' AS picked FROM people p",
		"SELECT string_agg(email, ',' ORDER BY id) FROM people",
		"SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY born) AS middle FROM people",
		"SELECT o.*, trim(email) FROM orders o, people",
		"SELECT part FROM people, unnest(ARRAY[email]) part",
		"SELECT u.* FROM people, unnest(ARRAY[email]) WITH ORDINALITY AS u (part, place)",
	},
	"trino": {
		"SELECT CAST(email AS integer) FROM people",
		"SELECT * FROM (SELECT id, ROW(email, 1) FROM people)",
		"SELECT part FROM people CROSS JOIN UNNEST(split(email, '@')) AS u (part)",
		"SELECT u.* FROM people, UNNEST(ARRAY[email]) u",
		"SELECT listagg(email, ',') WITHIN GROUP (ORDER BY id) FROM people",
	},
	"mysql": {
		"SELECT count(*) AS n FROM people WHERE email = 0",
		"SELECT sum(email + 0) AS n FROM people",
		"SELECT email AS 'Who it is' FROM people",
	},
	"sqlite": {"SELECT json_extract('{}', email) FROM people", "SELECT json_object('email', email) AS whole FROM people"},
}

func TestNoWayCarriesAPrivateCell(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		db.MustExec(`CREATE TABLE people (id integer, email text, home_iban text, born date, joined date, country text);
			INSERT INTO people VALUES (1, 'MARKER-1', 'MARKER-2', '1987-03-02', '2020-01-15', 'UK'), (2, 'MARKER-3', NULL, '1987-05-06', '2020-03-10', 'USA')`)
		f := newFixture(t, db, withShop(func(e *config.Environment) { e.Privacy = protocol.PrivacyRows }))
		receipt := func(query string) string {
			f.turn("Go", modeltest.Call("query", map[string]any{"sql": query, "rows": true}), modeltest.Say("Done."))
			results := f.model.Last().Results()
			return results[len(results)-1]
		}
		ways := slices.Concat(waysOut[""], waysOut[db.Engine])
		require.NotEmpty(t, waysOut[db.Engine])
		for _, query := range ways {
			require.Regexp(t, marked, receipt(query), "with no private column, %s", query)
		}

		before := len(f.audit(store.AuditStepEnd))
		f.begin(protocol.NewInvestigation{Columns: &protocol.Columns{Private: []string{"Email", "*_iban", "born"}}})
		for _, query := range ways {
			require.NotRegexp(t, marked, receipt(query), query)
		}
		thread := f.thread()
		require.NotRegexp(t, marked, fmt.Sprintf("%s %v %v", thread.Steps[0].Value, thread.Steps, f.audit(store.AuditStepEnd)[before:]))

		whole := receipt("SELECT * FROM people ORDER BY id")
		require.Contains(t, whole, `{"id":2,"email":"[private]","home_iban":"[private]","born":"[private]","joined":"2020-03-10","country":"USA"}`)
		require.Contains(t, whole, "joined runs from 2020-01-15 to 2020-03-10")
		require.Contains(t, receipt("WITH c (n, who) AS (SELECT id, email FROM people) SELECT * FROM c"), `{"n":1,"who":"[private]"}`)
		require.Contains(t, receipt("SELECT country, count(DISTINCT email) AS n FROM people WHERE email <> '' GROUP BY country"), `{"country":"UK","n":1}`)
	})
}
