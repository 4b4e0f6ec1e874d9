package health_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

// tenantChecks are health's lines by code, for a catalog with more of its configuration.
func tenantChecks(t *testing.T, ts *testdb.Tenants, more string) map[string]protocol.Check {
	path := filepath.Join(t.TempDir(), "reckon.toml")
	text := fmt.Sprintf("listen = %q\n[environments.tenants]\nconnection = %q\nresolver = %q\nresolve_key = 'acme'\n%s", deadAddress(t), ts.Connection, ts.Resolver, ts.Fill(more))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	cfg, err := config.Load(path)
	require.NoError(t, err)
	checks := map[string]protocol.Check{}
	for _, check := range health.Run(t.Context(), health.Subject{Config: cfg}).Checks {
		checks[check.Code] = check
	}
	return checks
}

func TestHealthWarnsWhileATenantsAccountCanReadFurther(t *testing.T) {
	testdb.EachTenants(t, func(t *testing.T, ts *testdb.Tenants) {
		reach := tenantChecks(t, ts, "")["database.reach"]
		require.Equal(t, protocol.CheckWarning, reach.Status)
		require.Contains(t, reach.Detail, "may read the catalog and 3 schemas besides its own, which no query may name")
		require.Contains(t, reach.Detail, ts.Fill("{globex}"))
		require.Regexp(t, "account of its own.*shared_schemas = ", reach.Remedy)
		require.NotContains(t, reach.Remedy, "globex", "any user may be shown a remedy")

		checks := tenantChecks(t, ts, `shared_schemas = ["{common}", "comon", "information_schema"]`)
		require.Equal(t, protocol.CheckWarning, checks["database.reach"].Status)
		require.Contains(t, checks["database.reach"].Detail, "the catalog and 2 schemas besides its own, which no query may name")
		require.Regexp(t, ": comon, information_schema$", checks["database.shared_schemas"].Detail)

		require.Contains(t, tenantChecks(t, ts, `shared_schemas = []`)["database.reach"].Detail, "3 schemas besides its own, which no query may name")
		require.Contains(t, tenantChecks(t, ts, `shared_schemas = ["{common}", "{globex}", "{catalog}"]`)["database.reach"].Detail, "may read the catalog, which")

		// The remedy: the catalog gets another account, and this one keeps what is the tenant's.
		ts.Connection = ts.URL
		ts.Run(map[string]string{
			"postgres": "REVOKE ALL ON ALL TABLES IN SCHEMA {globex}, {catalog} FROM {account}",
			"mysql":    "REVOKE SELECT ON {globex}.* FROM {account}; REVOKE SELECT ON {catalog}.* FROM {account}",
		}[ts.Engine])
		checks = tenantChecks(t, ts, `shared_schemas = ["{common}"]`)
		require.Equal(t, protocol.CheckOK, checks["database.reach"].Status, checks["database.reach"].Detail)
		require.NotContains(t, checks, "database.shared_schemas")
	})
}

func TestHealthWarnsOfAnAccountThatServesSeveralPostgresDatabases(t *testing.T) {
	ts, own := testdb.NewTenants(t, "postgres"), testdb.Postgres(t)
	own.MustExec("CREATE TABLE orders (id int)")
	ts.MoveAcme(own.Reader(t))
	require.Equal(t, protocol.CheckOK, tenantChecks(t, ts, "")["database.reach"].Status)

	shared := parse(t, ts.Connection)
	shared.Path = parse(t, own.URL).Path
	own.MustExec(ts.Fill("GRANT SELECT ON orders TO {account}"))
	defer own.MustExec("DROP TABLE orders")
	ts.MoveAcme(shared.String())
	reach := tenantChecks(t, ts, "")["database.reach"]
	require.Equal(t, protocol.CheckWarning, reach.Status)
	require.Contains(t, reach.Detail, ts.Fill("1 other database, which no query may name: the database {database}"))
}
