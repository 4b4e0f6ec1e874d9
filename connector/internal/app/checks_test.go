package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const freightByLines = "SELECT sum(freight) AS freight FROM parcels NATURAL JOIN parcel_lines"

func withParcels(t *testing.T, db *testdb.DB, adjust ...func(*config.Config)) *fixture {
	db.MustExec(`CREATE TABLE parcels (parcel_id int PRIMARY KEY, freight decimal(8, 2), currency char(3), deleted_at DATE);
		CREATE TABLE parcel_lines (line_id int PRIMARY KEY, parcel_id int, item varchar(20), FOREIGN KEY (parcel_id) REFERENCES parcels (parcel_id));
		INSERT INTO parcels VALUES (1, 70010, 'EUR', NULL), (2, 70020, 'EUR', '2025-01-01');
		INSERT INTO parcel_lines VALUES (1, 1, 'marker-a'), (2, 1, 'marker-b'), (3, 2, 'marker-a')`)
	return newFixture(t, db, adjust...)
}

func codesOf(checks []protocol.QueryCheck) (codes []protocol.CheckCode) {
	for _, check := range checks {
		codes = append(codes, check.Code)
	}
	return codes
}

func TestAQueryThatMayBeWrongIsCheckedAndACleanOneAsksNothingMore(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		f := withParcels(t, db)
		const careful = "SELECT currency, sum(freight) FROM parcels p WHERE deleted_at IS NULL " +
			"AND EXISTS (SELECT 1 FROM parcel_lines l WHERE l.parcel_id = p.parcel_id) GROUP BY 1"
		f.turn("/sql " + careful)
		require.Empty(t, f.thread().Steps[0].Checks)
		require.Empty(t, f.audit(store.AuditStepCheck))

		f.turn("What did freight cost?", modeltest.Call("query", sql(freightByLines)), modeltest.Say("{{s2.rows[0].freight}}"))
		step := f.thread().Steps[1]
		require.Equal(t, protocol.OutcomeOK, step.Outcome)
		require.Equal(t, []protocol.CheckCode{protocol.CheckRepeatedRows, protocol.CheckLeftIn}, codesOf(step.Checks), "there is one currency")
		require.Contains(t, string(f.model.Last().Body), "A row of parcels is counted once for each row of parcel_lines that it joins.")
		probes := f.audit(store.AuditStepCheck)
		require.Len(t, probes, 2)
		require.Equal(t, "s2", probes[0].Step)
		require.Contains(t, probes[0].SQL, "deleted_at IS NOT NULL")

		f.turn("/sql kept = SELECT freight FROM parcels")
		require.Equal(t, []protocol.CheckCode{protocol.CheckLeftIn}, codesOf(f.thread().Steps[2].Checks), "a snippet may count these")
	})
}

func TestUnderSealedTheModelCannotTellWhatTheRowsDecided(t *testing.T) {
	f := withParcels(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Privacy = protocol.PrivacySealed }))
	receipt := func() (string, []protocol.CheckCode) {
		var seen []protocol.CheckCode
		f.path, f.browser.OnEvent = f.investigation(), func(event protocol.Event) {
			if event.Local != nil {
				seen = codesOf(event.Local.Checks)
			}
		}
		f.turn("Freight?", modeltest.Call("query", sql(freightByLines)), modeltest.Say("{{s1.rows[0].freight}}"))
		require.NotRegexp(t, "marker-|7001|21004", string(f.model.Last().Body))
		step := f.thread().Steps[0]
		require.Equal(t, []protocol.CheckCode{protocol.CheckRepeatedRows}, codesOf(step.Checks))
		return step.Receipt, seen
	}
	before, seen := receipt()
	require.Contains(t, before, `"possible_checks":[{"code":"left_in"`)
	require.Equal(t, []protocol.CheckCode{protocol.CheckLeftIn}, seen)
	f.db.MustExec("UPDATE parcels SET deleted_at = NULL, currency = parcel_id")
	after, seen := receipt()
	require.Equal(t, before, after)
	require.Equal(t, []protocol.CheckCode{protocol.CheckMixedUnits}, seen)
}

func TestReadingATableThatAnApprovedOneReplacesIsChecked(t *testing.T) {
	f := withParcels(t, testdb.SQLite(t))
	f.approve(protocol.Definition{Name: "sent", Table: &protocol.ApprovedTable{
		SQL: "SELECT parcel_id, freight FROM parcels WHERE deleted_at IS NULL", Key: []string{"parcel_id"}, Replaces: []string{"parcels"},
	}})
	for i, c := range []struct {
		sql  string
		want []protocol.CheckCode
	}{
		{"SELECT max(freight) FROM (SELECT * FROM PARCELS) p", []protocol.CheckCode{protocol.CheckBypassed}},
		{"SELECT sum(freight) FROM sent", nil},
		{"SELECT max(currency) FROM sent JOIN parcels USING (parcel_id)", nil},
		{"SELECT sum(freight) FROM sent JOIN parcel_lines USING (parcel_id) WHERE item <> 'x'", []protocol.CheckCode{protocol.CheckRepeatedRows}},
	} {
		f.turn("/sql " + c.sql)
		require.Equal(t, c.want, codesOf(f.thread().Steps[i].Checks), c.sql)
	}
}
