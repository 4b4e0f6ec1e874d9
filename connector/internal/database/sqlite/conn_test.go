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

func TestAnotherDatabasesDatesAreTaught(t *testing.T) {
	conn, err := open(strings.TrimPrefix(testdb.SQLite(t).URL, "sqlite:"), 0)
	require.NoError(t, err)
	defer conn.Close()
	for sql, isTaught := range map[string]bool{
		"SELECT current_date - INTERVAL '30' DAY": true, "SELECT EXTRACT(year FROM current_date)": true, "SELECT MONTH(current_date)": true,
		"SELECT monthly(1)": false, "SELECT FROM": false, "SELECT 'interval 1' FROM missing": false,
	} {
		_, err := conn.prepare(sql, nil)
		require.Error(t, err, sql)
		require.Equal(t, isTaught, strings.Contains(err.Error(), "SQLite writes dates"), "%s: %v", sql, err)
	}
}
