package schedule_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func TestAnAlertThatCanSeeNoRowSaysSo(t *testing.T) {
	f := configure(t, "", nil)
	db := testdb.Postgres(t)
	reader := db.Reader(t)
	db.MustExec(`CREATE TABLE payouts AS SELECT 7340021 AS amount, true AS late UNION ALL SELECT 1, false;
		ALTER TABLE payouts ENABLE ROW LEVEL SECURITY; CREATE POLICY app ON payouts USING (current_setting('app.user', true) = 'finance')`)
	f.write("reckon.toml", strings.Replace(f.read("reckon.toml"), f.shop.URL, reader, 1))
	f.start()
	f.owner = f.pair("owner")
	f.report = f.save(protocol.Recipe{Version: 1, Title: "Late", Environment: "shop", Blocks: []protocol.Block{{Step: &protocol.RecipeStep{
		ID: "s1", Tool: protocol.ToolQuery, Title: "Late payouts", Args: protocol.Args{SQL: "SELECT amount FROM payouts WHERE late"}, Show: true,
	}}}})
	alert := f.add(func(r *protocol.NewSchedule) { r.When = "s1.row_count > 0" }).ID

	run := f.run(alert)
	require.Equal(t, protocol.RunFailed, run.Outcome)
	require.Contains(t, run.Reason, "cannot be trusted: row-level security hides every row of a table that step s1 (Late payouts) reads")
	require.Len(t, f.mail.all(), 1)
	require.Contains(t, f.mail.all()[0].text, "This alert cannot be trusted")
	require.NotEqual(t, protocol.CheckOK, f.health().Status)

	db.MustExec("CREATE POLICY punctual ON payouts USING (NOT late)")
	require.Equal(t, protocol.RunQuiet, f.run(alert).Outcome, "a policy that shows some rows is the administrator's choice")
	db.MustExec("CREATE POLICY reckon ON payouts USING (true)")
	require.Equal(t, protocol.RunDelivered, f.run(alert).Outcome)
}
