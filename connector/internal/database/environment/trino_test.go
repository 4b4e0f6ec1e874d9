//go:build trino

package environment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/bastion/sshtest"
	"reckon/connector/internal/database/testdb"
)

func TestTrinosTenantsThroughABastion(t *testing.T) {
	catalog, bastion := testdb.New(t, "trino"), sshtest.Start(t)
	schema := catalog.URL[strings.LastIndexByte(catalog.URL, '/')+1:]
	catalog.MustExec("CREATE TABLE rates AS SELECT 7 AS n; CREATE TABLE tenants (slug text, url text)")
	catalog.MustExec("INSERT INTO tenants VALUES ('acme', '" + strings.Replace(catalog.URL, "pg/"+schema, "tpch/tiny", 1) + "')")
	env := config.Environment{Connection: catalog.URL, SSH: &bastion.SSH, SharedSchemas: []string{"pg." + schema}}
	env.Resolver = filepath.Join(t.TempDir(), "resolve.js")
	require.NoError(t, os.WriteFile(env.Resolver, []byte(`return connection.query({table: "`+schema+`.tenants"})[0].url`), 0o600))
	acme := databaseOf(t, registryWith(t, env), "prod", "acme")

	result, err := acme.Query(t.Context(), database.Query{SQL: "SELECT sum(n) FROM region, pg." + schema + ".rates"}, nil)
	require.NoError(t, err)
	require.Equal(t, "35", string(result.Head[0][0]))
	require.EqualValues(t, 1, bastion.Connections.Load())
	for _, table := range []string{"pg." + schema + ".tenants", "sf1.region"} {
		_, err = acme.Query(t.Context(), database.Query{SQL: "TABLE " + table}, nil)
		require.Equal(t, database.FaultRefused, faultOf(err), table)
	}
}
