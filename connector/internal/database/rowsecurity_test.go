package database_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
)

func TestRowsHiddenByRowLevelSecurityAreNoted(t *testing.T) {
	db := testdb.Postgres(t)
	address, other := db.Reader(t), parseURL(t, db.Reader(t)).User.Username()
	db.MustExec(fmt.Sprintf(`CREATE TABLE orders AS SELECT generate_series(1, 1000) AS id; CREATE TABLE plain AS TABLE orders;
		CREATE TABLE halved AS TABLE orders; CREATE TABLE admitted AS TABLE orders;
		ALTER TABLE orders ENABLE ROW LEVEL SECURITY; ALTER TABLE halved ENABLE ROW LEVEL SECURITY; ALTER TABLE admitted ENABLE ROW LEVEL SECURITY;
		CREATE POLICY half ON halved USING (id <= 500); CREATE POLICY reckon ON admitted FOR SELECT TO %s USING (true);
		CREATE TABLE unmatched AS TABLE orders; CREATE TABLE unused (id int); CREATE TABLE failing AS TABLE orders;
		ALTER TABLE unmatched ENABLE ROW LEVEL SECURITY; ALTER TABLE unused ENABLE ROW LEVEL SECURITY; ALTER TABLE failing ENABLE ROW LEVEL SECURITY;
		CREATE POLICY app ON unmatched USING (id::text = current_setting('app.id', true)); CREATE POLICY app ON unused USING (id = 1);
		CREATE POLICY app ON failing USING (id::text = current_setting('app.id'));
		CREATE VIEW as_owner AS TABLE orders; CREATE VIEW as_reader WITH (security_invoker = on) AS TABLE orders;
		CREATE VIEW as_other AS TABLE admitted; ALTER VIEW as_other OWNER TO %s;
		CREATE VIEW half_as_other AS TABLE halved; ALTER VIEW half_as_other OWNER TO %[2]s;
		CREATE FUNCTION counted() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM orders); END'`,
		parseURL(t, address).User.Username(), other))
	reader := open(t, address)
	for sql, c := range map[string]struct{ count, note string }{
		"SELECT count(*) FROM orders":        {"0", "hides every row of orders"},
		"SELECT count(*) FROM as_reader":     {"0", "hides every row of orders"},
		"SELECT counted()":                   {"0", "hides every row of orders"},
		"SELECT count(*) FROM halved":        {"500", "may hide rows of halved"},
		"SELECT count(*) FROM as_other":      {"0", "hides every row of admitted"},
		"SELECT count(*) FROM half_as_other": {"500", "may hide rows of halved"},
		"SELECT count(*) FROM unmatched":     {"0", "hides every row of unmatched"},
		"SELECT count(*) FROM unused":        {"0", "may hide rows of unused"},
		"SELECT count(*) FROM as_owner":      {"1000", "^$"},
		"SELECT count(*) FROM admitted":      {"1000", "^$"},
		"SELECT count(*) FROM plain":         {"1000", "^$"},
	} {
		require.Regexp(t, c.note, requireFigure(t, c.count, reader, address, sql), sql)
	}
	require.Equal(t, list("failing", "halved", "orders", "unmatched", "unused"), survey(t, reader).Restricted)
	require.Equal(t, list("orders", "unmatched"), survey(t, reader).Hidden)

	owner := open(t, db.URL)
	require.Empty(t, requireFigure(t, "1000", owner, db.URL, "SELECT count(*) FROM orders"))
	require.Empty(t, survey(t, owner).Restricted)
}
