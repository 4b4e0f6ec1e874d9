package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestADescriptionHasItsParentsMarksAndTheCodesThatMayBeRead(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		var accounts, bills []string
		for id := range 60 {
			status := []string{"marker-paid", "marker-paid", "marker-void"}[id%3]
			if id == 0 {
				status = "marker-rare"
			}
			accounts = append(accounts, fmt.Sprintf("(%d, false, 'marker-gold', 'marker-name-%[1]d')", id))
			bills = append(bills, fmt.Sprintf("(%d, %[1]d, '%s', 'marker-private')", id, status))
		}
		db.MustExec(`CREATE TABLE accounts (id int PRIMARY KEY, is_test boolean, tier varchar(20), label varchar(20));
			CREATE TABLE bills (id int PRIMARY KEY, account_id int, status varchar(20), diagnosis varchar(20), FOREIGN KEY (account_id) REFERENCES accounts (id));
			INSERT INTO accounts VALUES ` + strings.Join(accounts, ",") + "; INSERT INTO bills VALUES " + strings.Join(bills, ","))
		db.MustExec(map[string]string{"postgres": "ANALYZE bills", "mysql": "ANALYZE TABLE bills", "sqlite": "SELECT 1"}[db.Engine])
		f := newFixture(t, db, withShop(func(shop *config.Environment) { shop.PrivateColumns = config.PrivateColumns{"diagnosis"} }))
		describe := func(privacy protocol.Privacy) protocol.Thread {
			var err error
			f.path, err = f.browser.Create(t.Context(), protocol.NewInvestigation{Environment: "shop", Privacy: privacy})
			require.NoError(t, err)
			f.turn("Look", modeltest.Call("describe_table", map[string]any{"tables": []string{"bills"}}), modeltest.Say("Fine."))
			thread := f.thread()
			require.Regexp(t, `"rows_about":\{"bills":60\}.*"marks_on_related_tables":\["accounts\(is_test \w+`, thread.Steps[0].Receipt)
			return thread
		}

		sealed := describe(protocol.PrivacySealed)
		require.NotContains(t, string(f.model.Last().Body), "marker-")
		require.Zero(t, sealed.Investigation.ReleasedBytes)
		require.Empty(t, f.audit(store.AuditStepCheck))

		open := describe(protocol.PrivacySummaries)
		require.Contains(t, open.Steps[0].Receipt,
			`"codes":[{"column":"bills.status","values":["marker-paid","marker-void"],"rarer":1},{"column":"accounts.tier","values":["marker-gold"]}]`)
		require.NotRegexp(t, "marker-(rare|name|private)", string(f.model.Last().Body))
		require.Positive(t, open.Investigation.ReleasedBytes)
		require.Len(t, f.audit(store.AuditStepCheck), 2)

		withShop(func(shop *config.Environment) { shop.PrivateColumns = config.PrivateColumns{"diagnosis", "tier"} })(f.cfg)
		f.restart()
		_, err := f.browser.Turn(t.Context(), f.path, "And now?")
		require.ErrorContains(t, err, "tier has become private since this investigation read it")
	})
}
