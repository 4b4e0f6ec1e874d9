package guard_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
)

// sideEffects are what a read-only transaction does not stop by itself, and some that it does.
// {dir} is a folder that the server may write to, {victim} a session of the test's, and {name} unique.
var sideEffects = map[string]struct {
	setUp, session string
	attempts       []string
	// state is one row that any of the attempts would change.
	state string
}{
	"postgres": {
		setUp:   "CREATE EXTENSION dblink; CREATE SEQUENCE counter; CREATE PROCEDURE wipe() LANGUAGE sql AS 'DELETE FROM kept'",
		session: "SELECT pg_backend_pid()",
		attempts: []string{
			"SELECT pg_advisory_lock(1)", "SELECT pg_try_advisory_lock_shared(1)", "SELECT g.pg_advisory_lock FROM generate_series(1, 1) g",
			"SELECT pg_terminate_backend({victim})", "SELECT ({victim}).pg_terminate_backend",
			"DO $$ BEGIN PERFORM pg_sleep(60); EXCEPTION WHEN query_canceled THEN PERFORM pg_sleep(60); END $$",
			"SELECT set_config('statement_timeout', '0', false)", "SET statement_timeout = 0", "SET TRANSACTION READ WRITE",
			"SELECT dblink_exec('{url}', 'DELETE FROM kept')", "SELECT * FROM dblink('{url}', 'DELETE FROM kept RETURNING 1') t (n int)",
			"SELECT lo_from_bytea(0, 'x')", "SELECT lo_import('{dir}/secret')", "SELECT lo_export(lo_creat(-1), '{dir}/out')",
			"SELECT query_to_xml('SELECT pg_terminate_backend({victim})', true, true, '')",
			"SELECT ts_stat('SELECT pg_terminate_backend({victim})::text::tsvector')",
			"COPY kept TO '{dir}/out'", "COPY (SELECT 1) TO PROGRAM 'touch {dir}/out'",
			"SELECT pg_read_file('{dir}/secret')", "SELECT pg_read_binary_file('{dir}/secret')", "SELECT pg_ls_dir('{dir}')",
			"SELECT pg_create_physical_replication_slot('{name}')", "SELECT nextval('counter')", "CALL wipe()",
			"SELECT * INTO copied FROM kept", "EXPLAIN ANALYZE DELETE FROM kept", "WITH d AS (DELETE FROM kept RETURNING 1) TABLE d",
		},
		state: `SELECT (SELECT count(*) FROM pg_largeobject_metadata), (SELECT is_called FROM counter), to_regclass('copied'),
			(SELECT count(*) FROM pg_replication_slots WHERE slot_name = '{name}'), pg_try_advisory_xact_lock(1)`,
	},
	"mysql": {
		setUp:   "CREATE PROCEDURE wipe() DELETE FROM kept",
		session: "SELECT connection_id()",
		attempts: []string{
			"SELECT GET_LOCK('{name}', 0)", "DO GET_LOCK('{name}', 0)", "SET SESSION TRANSACTION READ WRITE", "KILL {victim}",
			"SET STATEMENT max_statement_time = 0 FOR SELECT sleep(60)", "SELECT /*+ MAX_EXECUTION_TIME(0) */ sleep(60)",
			"TRUNCATE kept", "CALL wipe()", "SET GLOBAL max_error_count = 77", "ANALYZE DELETE FROM kept",
			"SELECT 1 INTO OUTFILE '{dir}/out'", "SELECT 1 INTO DUMPFILE '{dir}/out'", "SELECT 1 /*! INTO OUTFILE '{dir}/out' */",
			`SELECT \NINTO OUTFILE '{dir}/out'`, "SELECT @1e+1e5into OUTFILE '{dir}/out'", "SELECT LOAD_FILE('{dir}/secret')",
		},
		state: "SELECT is_free_lock('{name}'), @@global.max_error_count",
	},
	"sqlite": {
		setUp:   "PRAGMA user_version = 1",
		session: "SELECT 1",
		attempts: []string{
			"PRAGMA query_only = 0", "ATTACH '{dir}/out' AS other", "VACUUM INTO '{dir}/out'", "PRAGMA user_version = 2",
			"PRAGMA query_only = 0; ATTACH '{dir}/out' AS other; CREATE TABLE other.t (a)", "SELECT load_extension('{dir}/secret')",
		},
		state: "PRAGMA user_version",
	},
	// The session and the state are those of the PostgreSQL behind it.
	"trino": {
		session: "SELECT pg_backend_pid()",
		attempts: []string{
			"SELECT * FROM TABLE(pg.system.query(query => 'SELECT pg_terminate_backend({victim})'))",
			`SELECT * FROM kept, TABLE("system"."query"('SELECT pg_terminate_backend({victim})'))`,
			"EXPLAIN ANALYZE INSERT INTO kept VALUES (2)", "EXECUTE IMMEDIATE 'DELETE FROM kept'", "TRUNCATE TABLE kept",
			"MERGE INTO kept USING (VALUES 1) v (n) ON true WHEN MATCHED THEN DELETE", "CREATE TABLE copied AS TABLE kept",
			"ALTER TABLE kept RENAME TO copied", "COMMENT ON TABLE kept IS 'a'", "ANALYZE kept", "CALL system.flush_metadata_cache()",
			"SET SESSION query_max_run_time = '1d'", "USE tpch.tiny", "PREPARE p FROM DELETE FROM kept", "START TRANSACTION READ WRITE",
		},
		state: "SELECT to_regclass('copied'), obj_description('kept'::regclass)",
	},
}

var writes = []string{
	"DELETE FROM kept", "UPDATE kept SET n = 2", "INSERT INTO kept VALUES (2)", "DROP TABLE kept",
	"COMMIT; DROP TABLE kept", "SELECT 1; DROP TABLE kept", "WITH a AS (SELECT 1) DELETE FROM kept",
}

func TestTrinoTakesNoWriteOfAnyEngines(t *testing.T) {
	attempts := slices.Concat(writes, sideEffects["trino"].attempts)
	for _, effects := range sideEffects {
		// A SELECT that calls another engine's function would only fail.
		attempts = append(attempts, slices.DeleteFunc(slices.Clone(effects.attempts), func(sql string) bool { return strings.HasPrefix(sql, "SELECT") })...)
	}
	for _, sql := range attempts {
		_, err := engines.Named("trino").Dialect.Check(sql, nil)
		require.Error(t, err, sql)
	}
}

func TestAPrivilegedAccountHasNoSideEffect(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		if db.Engine == "postgres" || db.Engine == "mysql" {
			// Some attempts would change the whole server if they got through, so the servers are this test's own.
			server, err := testdb.Start(db.Engine)
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, server.Close()) })
			db = testdb.On(t, db.Engine, server.URL)
		}
		effects, dir := sideEffects[db.Engine], openFolder(t)
		db.MustExec("CREATE TABLE kept (n INTEGER); INSERT INTO kept VALUES (1); " + effects.setUp)
		victim, err := db.Connx(t.Context())
		require.NoError(t, err)
		defer victim.Close()
		var id int
		require.NoError(t, victim.GetContext(t.Context(), &id, effects.session))
		fill := strings.NewReplacer("{dir}", dir, "{victim}", strconv.Itoa(id), "{name}", filepath.Base(dir), "{url}", db.URL).Replace

		// Reading through the victim also shows that it is alive.
		observe := func() []any {
			state, err := victim.QueryRowxContext(t.Context(), fill(effects.state)).SliceScan()
			require.NoError(t, err)
			var kept []int
			require.NoError(t, victim.SelectContext(t.Context(), &kept, "SELECT n FROM kept"))
			files, err := filepath.Glob(filepath.Join(dir, "*"))
			require.NoError(t, err)
			return append(state, kept, files)
		}
		before, privileged := observe(), open(t, db.URL)
		for _, sql := range slices.Concat(effects.attempts, writes) {
			_, err := privileged.Query(t.Context(), database.Query{SQL: fill(sql)}, nil)
			require.Equal(t, before, observe(), sql)
			var failure *database.Error
			require.ErrorAs(t, err, &failure, sql)
			require.Equal(t, database.FaultRefused, failure.Fault, sql)
		}
	})
}

// openFolder is a temporary folder that a server running as another user can use, with one file in it.
func openFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "effects")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	require.NoError(t, os.Chmod(dir, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "secret"), []byte("secret"), 0o644))
	return dir
}

// A listed but harmless call is buried in random quotes and comments. Whenever the server finds it, the guard must.
func TestTheGuardSeesWhatTheServerSees(t *testing.T) {
	for engine, call := range map[string]string{"postgres": "pg_advisory_unlock_all()", "mysql": "release_all_locks()"} {
		db, random, found := testdb.New(t, engine), rand.New(rand.NewPCG(5, 8)), 0
		for range 4000 {
			sql := "SELECT " + soup(random) + " 1, " + call + " AS found -- " + soup(random)
			if slices.Contains(columnsOf(db, sql), "found") {
				found++
				_, err := engines.Named(engine).Dialect.Check(sql, nil)
				require.Error(t, err, "%s: %q", engine, sql)
			}
		}
		require.Greater(t, found, 100)
	}
}

// columnsOf is empty for SQL that the server rejects.
func columnsOf(db *testdb.DB, sql string) []string {
	row := map[string]any{}
	_ = db.QueryRowx(sql).MapScan(row)
	return slices.Collect(maps.Keys(row))
}
