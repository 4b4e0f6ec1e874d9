package sqlite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/database/values"
)

func TestNothingIsWrittenEvenWithoutTheGuard(t *testing.T) {
	db := testdb.SQLite(t)
	db.MustExec("CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE tree_node (n)")
	path, copied := strings.TrimPrefix(db.URL, "sqlite:"), filepath.Join(t.TempDir(), "copy.db")
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	conn, err := open(path, 0)
	require.NoError(t, err)
	defer conn.Close()

	for _, sql := range []string{
		"PRAGMA query_only = 0", "PRAGMA journal_mode = WAL", "PRAGMA user_version = 3", "SELECT * FROM pragma_optimize",
		"ATTACH '" + copied + "' AS other", "VACUUM INTO '" + copied + "'", "VACUUM", "ANALYZE", "BEGIN EXCLUSIVE",
		"DELETE FROM t", "INSERT INTO tree_node VALUES (1)", "DROP TABLE t", "CREATE TEMP TABLE x (n)", "SELECT load_extension('x')",
	} {
		require.Error(t, (&backend{conn: conn}).Stream(guard.Statement{SQL: sql}, values.NewEncoder(nil, 1000)), sql)
	}
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, before, after)
	require.NoFileExists(t, copied)
}
