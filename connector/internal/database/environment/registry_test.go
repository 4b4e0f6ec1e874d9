package environment

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

const lookUp = `return connection.query({table: "tenants", where: [{column: "slug", op: "=", value: resolveKey}]})[0].url`

// newRegistry has the catalog environment "tenants", and "plain" for the catalog itself.
func newRegistry(t *testing.T, catalog *testdb.DB, queries int) *Registry {
	catalog.MustExec("CREATE TABLE tenants (slug VARCHAR(20), url TEXT)")
	script := filepath.Join(t.TempDir(), "resolve.js")
	require.NoError(t, os.WriteFile(script, []byte(lookUp), 0o600))
	registry := New(&config.Config{Limits: config.Limits{Queries: queries}, Environments: map[string]config.Environment{
		"tenants": {Connection: catalog.URL, Resolver: script, ResolveKey: "acme"},
		"plain":   {Connection: catalog.URL},
	}})
	registry.resolverTimeout = 2 * time.Minute
	t.Cleanup(registry.Close)
	return registry
}

func setTenant(catalog *testdb.DB, key, url string) {
	catalog.MustExec(catalog.Rebind("DELETE FROM tenants WHERE slug = ?"), key)
	catalog.MustExec(catalog.Rebind("INSERT INTO tenants VALUES (?, ?)"), key, url)
}

func newTenant(t *testing.T, engine string, figure int) *testdb.DB {
	db := testdb.New(t, engine)
	db.MustExec(fmt.Sprintf("CREATE TABLE figures AS SELECT %d AS n", figure))
	return db
}

func requireFigure(t *testing.T, db database.Database, want string) {
	t.Helper()
	result, err := db.Query(t.Context(), database.Query{SQL: "SELECT n FROM figures"}, nil)
	require.NoError(t, err)
	require.Equal(t, want, string(result.Head[0][0]))
}

func TestEachKeyLeadsToItsOwnDatabase(t *testing.T) {
	catalog := testdb.MySQL(t)
	registry := newRegistry(t, catalog, 4)
	setTenant(catalog, "acme", newTenant(t, "postgres", 11).URL)
	bolt, err := url.Parse(newTenant(t, "mysql", 22).URL)
	require.NoError(t, err)
	password, _ := bolt.User.Password()
	// Alone, these names would mean PostgreSQL.
	setTenant(catalog, "bolt", fmt.Sprintf("Host=%s;Database=%s;Username=%s;Password=%s;", bolt.Host, bolt.Path[1:], bolt.User.Username(), password))

	for key, want := range map[string]string{"": "11", "acme": "11", "bolt": "22"} {
		db, err := registry.Database(t.Context(), "tenants", key)
		require.NoError(t, err)
		requireFigure(t, db, want)
		tables, err := db.FindTables(t.Context(), "")
		require.NoError(t, err)
		require.Len(t, tables.Tables, 1)
	}
}

func TestAFailedLoginResolvesAgain(t *testing.T) {
	catalog, tenant := testdb.SQLite(t), newTenant(t, "postgres", 11)
	registry := newRegistry(t, catalog, 1)
	setTenant(catalog, "acme", tenant.URL+"&password=stale")
	db, err := registry.Database(t.Context(), "tenants", "")
	require.NoError(t, err)
	_, err = db.Query(t.Context(), database.Query{SQL: "SELECT 1"}, nil)
	require.Equal(t, database.FaultLogin, faultOf(err))

	setTenant(catalog, "acme", tenant.URL)
	requireFigure(t, db, "11")
	catalog.MustExec("DROP TABLE tenants")
	requireFigure(t, db, "11") // From the cache.
}

func TestRefusals(t *testing.T) {
	catalog := testdb.SQLite(t)
	registry := newRegistry(t, catalog, 1)
	for result, want := range map[string]string{
		"hunter2":   "no known form",
		catalog.URL: "names a SQLite file",
		"postgres://u:hunter2@db.invalid?sslrootcert=/ca.pem":  "names a file or socket",
		"postgres://u:hunter2@db.invalid?sslcert=/c&sslkey=/k": "names a file or socket",
		"u:hunter2@unix(/nowhere.sock)/d":                      "names a file or socket",
		"u:hunter2@tcp(db.invalid)/d?allowAllFiles=true":       "is not allowed",
	} {
		setTenant(catalog, "acme", result)
		_, err := registry.Target(t.Context(), "tenants", "acme")
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "hunter2")
	}
	for want, ask := range map[string]tenant{
		`There is no environment "tenant"; the configuration has plain, tenants.`: {"tenant", ""},
		"takes no tenant key":      {"plain", "acme"},
		`found no tenant "nobody"`: {"tenants", "nobody"},
		"one line of text":         {"tenants", "a\nb"},
		"at most 256 bytes":        {"tenants", strings.Repeat("k", MaxKeyBytes+1)},
	} {
		_, err := registry.Database(t.Context(), ask.environment, ask.key)
		require.ErrorContains(t, err, want)
	}
}

func TestARegistryKeepsASpareUntilItIsClosed(t *testing.T) {
	db := newTenant(t, "mysql", 11)
	registry := New(plainConfig(db.Reader(t), 4))
	idle := func(want int) {
		t.Helper()
		require.Eventually(t, func() bool {
			var n int
			err := db.Get(&n, "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND user LIKE 'reader%'")
			return err == nil && n == want
		}, 30*time.Second, 10*time.Millisecond)
	}
	requireFigure(t, databaseOf(t, registry, "plain", ""), "11")
	idle(1)
	requireFigure(t, databaseOf(t, registry, "plain", ""), "11")
	idle(1)
	registry.Close()
	idle(0)
}
