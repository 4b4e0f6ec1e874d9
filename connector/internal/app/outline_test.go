package app

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func (f *fixture) outline() (outline protocol.Outline) {
	require.NoError(f, f.browser.Do(f.Context(), http.MethodGet, "/v1/tables", nil, &outline))
	return outline
}

func TestTheOutlineNamesWhatSQLCanRead(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		quoted := strings.NewReplacer("'", `"`)
		if db.Engine == "mysql" {
			quoted = strings.NewReplacer("'", "`")
		}
		db.MustExec(quoted.Replace("CREATE TABLE 'Late orders' ('order' text, due date)"))
		f := newFixture(t, db)
		tables := f.outline().Tables
		require.Equal(t, db.Engine, f.outline().Engine)
		require.Len(t, tables, 2)
		require.Equal(t, protocol.OutlineTable{
			Name: quoted.Replace("'Late orders'"), Kind: "table",
			Columns: []protocol.OutlineColumn{{Name: quoted.Replace("'order'"), Type: "text"}, {Name: "due", Type: "date"}},
		}, tables[0])

		db.MustExec("CREATE VIEW recent AS SELECT note FROM orders")
		require.Equal(t, protocol.OutlineTable{Name: "recent", Kind: "view", Columns: []protocol.OutlineColumn{{Name: "note", Type: "text"}}}, f.outline().Tables[2])
	})
}

func TestTheOutlineLeavesOutWhatGrantsHide(t *testing.T) {
	db := testdb.Postgres(t)
	reader, err := url.Parse(db.Reader(t))
	require.NoError(t, err)
	f := newFixture(t, db, withShop(func(shop *config.Environment) { shop.Connection = reader.String() }))
	db.MustExec(fmt.Sprintf("CREATE TABLE salaries (id integer); REVOKE ALL ON orders, salaries FROM %[1]s; GRANT SELECT (id) ON orders TO %[1]s", reader.User.Username()))
	require.Equal(t, []protocol.OutlineTable{{Name: "orders", Kind: "table", Columns: []protocol.OutlineColumn{{Name: "id", Type: "integer"}}}}, f.outline().Tables)
}

func TestALargeOutlineIsWholeAndIsReadOnce(t *testing.T) {
	db := testdb.SQLite(t)
	var script strings.Builder
	for n := range 1100 {
		fmt.Fprintf(&script, "CREATE TABLE t%04d (c%[1]d text);", n)
	}
	db.MustExec("BEGIN;" + script.String() + "CREATE VIEW broken AS SELECT * FROM absent; COMMIT")
	f := newFixture(t, db)
	first := f.outline()
	require.Len(t, first.Tables, 1102)
	require.Equal(t, "c1099", first.Tables[1101].Columns[0].Name)
	db.MustExec("DROP TABLE t0000")
	require.Equal(t, first, f.outline())
}

func TestTheOutlineKeepsToThePairing(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withTenants(t))
	browser := f.pair(access.Grant{User: "second", Environments: []string{"tenants"}, Keys: []string{"eu-*"}})
	var outline protocol.Outline
	require.NoError(t, browser.Do(t.Context(), http.MethodGet, "/v1/tables?environment=tenants&key=eu-acme", nil, &outline))
	require.Len(t, outline.Tables, 1)
	require.Equal(t, "eu_orders", outline.Tables[0].Name)
	require.NoError(t, f.pair(access.Grant{User: "third", Keys: []string{"*"}}).Do(t.Context(), http.MethodGet, "/v1/tables?environment=tenants&key=us-crane", nil, &outline))
	require.Equal(t, "us_orders", outline.Tables[0].Name)
	for _, query := range []string{"environment=shop", "environment=tenants&key=us-crane", "environment=tenants"} {
		requireProblem(t, protocol.ProblemForbidden, browser.Do(t.Context(), http.MethodGet, "/v1/tables?"+query, nil, nil))
	}
}

// withTenants adds a catalog whose keys that start with eu- share one database, and the rest another.
func withTenants(t *testing.T) func(*config.Config) {
	eu, us := testdb.Postgres(t), testdb.MySQL(t)
	eu.MustExec("CREATE TABLE eu_orders (id integer)")
	us.MustExec("CREATE TABLE us_orders (id integer)")
	resolver := filepath.Join(t.TempDir(), "resolve.js")
	require.NoError(t, os.WriteFile(resolver, fmt.Appendf(nil, `return resolveKey.startsWith("eu-") ? %q : %q`, eu.URL, us.URL), 0o600))
	return func(cfg *config.Config) {
		tenants := cfg.Environments["shop"]
		tenants.Name, tenants.Resolver, tenants.ResolveKey = "tenants", resolver, "us-crane"
		cfg.Environments["tenants"] = tenants
	}
}
