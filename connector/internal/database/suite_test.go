// One suite runs against every engine, through the Database interface and real servers.
package database_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
	"reckon/scripts/testdb/dbserver"
)

const (
	patience = 30 * time.Second
	poll     = 10 * time.Millisecond
)

// TestMain puts the connector in a zone where 2025-03-09 02:30 does not exist.
func TestMain(m *testing.M) {
	denver, err := time.LoadLocation("America/Denver")
	if err != nil {
		panic(err)
	}
	time.Local = denver
	os.Exit(m.Run())
}

func open(t testing.TB, address string) database.Database {
	t.Helper()
	target, err := engines.Parse(address, dsn.Options{})
	require.NoError(t, err)
	return engines.Open(target)
}

// recorder is a sink that keeps the rows, and calls onLine for each line.
type recorder struct {
	names  []string
	kinds  []protocol.ColumnKind
	rows   []string
	bytes  int64
	onLine func() error
}

func (r *recorder) Columns(header protocol.RowsHeader) error {
	r.names, r.kinds = header.Columns, header.Kinds
	return nil
}

func (r *recorder) Line(line []byte, _ int) error {
	var rows []json.RawMessage
	if err := json.Unmarshal(line, &rows); err != nil {
		return err
	}
	for _, row := range rows {
		r.rows = append(r.rows, string(row))
	}
	r.bytes += int64(len(line))
	if r.onLine == nil {
		return nil
	}
	return r.onLine()
}

// query returns the result, and its rows as text so that no digit is lost in comparing them.
func query(t *testing.T, db database.Database, sql string) (*database.Result, string) {
	t.Helper()
	sink := &recorder{}
	result, err := db.Query(t.Context(), database.Query{SQL: sql}, sink)
	require.NoError(t, err)
	requireSameInBatches(t, sink)
	return result, strings.Join(sink.rows, " ")
}

func rowsOf(t *testing.T, db database.Database, sql string) string {
	t.Helper()
	_, rows := query(t, db, sql)
	return rows
}

func requireFault(t *testing.T, err error, fault database.Fault, says string) (code, message string) {
	t.Helper()
	var failure *database.Error
	require.ErrorAs(t, err, &failure)
	require.Equal(t, fault, failure.Fault, failure.Message)
	require.Contains(t, failure.Message, says)
	return failure.Code, failure.Message
}

func failure(t *testing.T, db database.Database, sql string) error {
	_, err := db.Query(t.Context(), database.Query{SQL: sql}, nil)
	return err
}

// byEngine picks the engine's own spelling of something. Trino's is PostgreSQL's unless it is given, since that is where its tables are.
func byEngine[T any](db *testdb.DB, postgres, mysql, sqlite T, trino ...T) T {
	return map[string]T{"postgres": postgres, "mysql": mysql, "sqlite": sqlite, "trino": append(trino, postgres)[0]}[db.Engine]
}

// eachWithKeys leaves out Trino, which knows of no key or index, and whose names have no case.
func eachWithKeys(t *testing.T, test func(t *testing.T, db *testdb.DB)) {
	testdb.EachOf(t, list("postgres", "mysql", "sqlite"), test)
}

func eachServer(t *testing.T, test func(t *testing.T, db *testdb.DB)) {
	testdb.EachOf(t, list("postgres", "mysql"), test)
}

// addDigits makes the table d, of n from 0 to 9. Joined to itself it gives any number of rows.
func addDigits(db *testdb.DB) {
	db.MustExec("CREATE TABLE d (n INT); INSERT INTO d VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9)")
}

// endless has ten billion rows.
const endless = "d a, d b, d c, d e, d f, d g, d h, d i, d j, d k"

// running counts the statements on the server, in this database, that join d to itself.
func running(db *testdb.DB) (n int) {
	sql := byEngine(db,
		"SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query ~ 'd a, d [b]'",
		"SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND info REGEXP 'd a, d [b]'",
		"SELECT 0",
		"SELECT count(*) FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED') AND regexp_like(query, 'd a, d [b]')")
	server := db.DB
	if db.Engine == "trino" {
		var err error
		if server, err = dbserver.Connect(db.URL); err != nil {
			return -1
		}
		defer server.Close()
	}
	if err := server.Get(&n, sql); err != nil {
		return -1
	}
	return n
}

func requireRunning(t *testing.T, db *testdb.DB, n int) {
	t.Helper()
	require.Eventually(t, func() bool { return running(db) == n }, patience, poll)
}
