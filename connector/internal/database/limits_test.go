package database_test

import (
	"context"
	"errors"
	"net/url"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

// slow returns nothing until it has read every row. Its hour's timeout leaves stopping it to the test.
var slow = database.Query{SQL: "SELECT sum(a.n + k.n) FROM " + endless, Timeout: time.Hour}

func TestTheSizeCapIsExact(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		reader, sink := open(t, db.URL), &recorder{}
		q := database.Query{SQL: "SELECT a.n, 'é' FROM d a, d b, d c, d e WHERE a.n < 3"}
		result, err := reader.Query(t.Context(), q, sink)
		require.NoError(t, err)
		require.Equal(t, sink.bytes, result.Bytes)

		q.MaxBytes = sink.bytes
		_, err = reader.Query(t.Context(), q, nil)
		require.NoError(t, err)
		q.MaxBytes--
		_, err = reader.Query(t.Context(), q, nil)
		requireFault(t, err, database.FaultTooLarge, "fewer columns")
	})
}

func TestAHugeResultIsStopped(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		// Two long tables, because Oracle's MySQL spends minutes on many short ones before its first row.
		db.MustExec("INSERT INTO d SELECT a.n FROM d a, d c, d e, d f, d g")
		reader := open(t, db.Reader(t))
		q := database.Query{SQL: "SELECT a.n FROM d a, d b", Timeout: time.Hour, MaxBytes: 100_000}
		_, err := reader.Query(t.Context(), q, nil)
		requireFault(t, err, database.FaultTooLarge, "100 kB")
		require.ErrorContains(t, err, "IT can also raise the limit, which is limits.dataset")
		requireRunning(t, db, 0)

		gone := errors.New("the browser has gone")
		_, err = reader.Query(t.Context(), q, &recorder{onLine: func() error { return gone }})
		require.Same(t, gone, err)
		requireRunning(t, db, 0)
	})
}

func TestAHugeCellIsRefusedWithoutBeingHeld(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		reader := open(t, db.URL)
		if db.Engine == "trino" {
			// Its own functions make no text so long.
			db.MustExec("CREATE VIEW cells AS SELECT repeat('x', 120000000) AS huge, repeat('x', 15000000) AS large")
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := failure(t, reader, byEngine(db, "SELECT repeat(repeat('x', 1000), 200000)", "SELECT REPEAT(REPEAT('x', 1000), 200000)", "SELECT zeroblob(200000000)",
			"SELECT huge FROM cells"))
		runtime.ReadMemStats(&after)
		requireFault(t, err, database.FaultTooLarge, "Narrow the query")
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100_000_000))

		addDigits(db)
		large := byEngine(db, "repeat(repeat('x', 1000), 15000)", "REPEAT(REPEAT('x', 1000), 15000)", "hex(zeroblob(7500000))", "(SELECT large FROM cells)")
		result, err := reader.Query(t.Context(), database.Query{SQL: "SELECT " + large + " FROM d WHERE n < 2"}, nil)
		require.NoError(t, err, "the limit is on each row, not on their sum")
		require.Len(t, result.Head[1][0], 15_000_002)
		requireFault(t, failure(t, reader, "SELECT "+large+", "+large), database.FaultTooLarge, "One row is larger than the limit of 16 MB")
	})
}

func TestCancelEndsTheQueryOnTheServer(t *testing.T) {
	testdb.EachOf(t, testdb.AndTrino("postgres", "mysql"), func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		reader := open(t, db.Reader(t))
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := reader.Query(ctx, slow, nil)
			ended <- err
		}()
		requireRunning(t, db, 1)
		cancel()
		require.ErrorIs(t, <-ended, context.Canceled)
		requireRunning(t, db, 0)
		require.Equal(t, "[2]", rowsOf(t, reader, "SELECT 2"))
	})
}

func TestCancelAfterTheFirstRows(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		ctx, cancel := context.WithCancel(t.Context())
		q := slow
		q.SQL = "SELECT w.n FROM d w, d x, d y, d z UNION ALL SELECT a.n FROM " + endless + " WHERE a.n + b.n + c.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n < 0"
		_, err := open(t, db.URL).Query(ctx, q, &recorder{onLine: func() error { cancel(); return nil }})
		require.ErrorIs(t, err, context.Canceled)
		requireRunning(t, db, 0)
	})
}

func TestCancelAtAnyMoment(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		reader := open(t, db.URL)
		for delay := time.Duration(0); delay < 40*time.Millisecond; delay += delay/3 + 50*time.Microsecond {
			ctx, cancel := context.WithTimeout(t.Context(), delay)
			_, err := reader.Query(ctx, slow, nil)
			cancel()
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
		requireRunning(t, db, 0)
	})
}

func TestTimeout(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		for _, sql := range list(slow.SQL, byEngine(db, "SELECT pg_sleep(60)", "SELECT SLEEP(60)", "WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT count(*) FROM r",
			"SELECT max(comment) FROM tpch.sf1000.lineitem")) {
			_, err := open(t, db.URL).Query(t.Context(), database.Query{SQL: sql, Timeout: 200 * time.Millisecond}, nil)
			requireFault(t, err, database.FaultTimeout, "Narrow the query")
		}
		requireRunning(t, db, 0)
	})
}

func TestAnAdministratorsLowerTimeLimitStands(t *testing.T) {
	for _, engine := range list("postgres", "mysql") {
		t.Run(engine, func(t *testing.T) {
			server := private(t, engine, testdb.Start)
			limit := map[string]string{"postgres": "ALTER ROLE postgres SET statement_timeout = 1000", "mysql": "SET GLOBAL max_statement_time = 1"}
			if engine == "mysql" && !isMariaDB(t, server.URL) {
				limit[engine] = "SET GLOBAL max_execution_time = 1000"
			}
			admin(t, server.URL, "CREATE TABLE d (n INT); INSERT INTO d VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9); "+limit[engine])
			_, err := open(t, server.URL).Query(t.Context(), slow, nil)
			requireFault(t, err, database.FaultTimeout, "the database's own time limit")
		})
	}
}

// Cutting a relay looks to the server as the connector's death does: the socket closes and no cancel follows.
func TestADeadConnectorLeavesNoQuery(t *testing.T) {
	eachServer(t, func(t *testing.T, db *testdb.DB) {
		addDigits(db)
		address, err := url.Parse(db.URL)
		require.NoError(t, err)
		ctx, cut := context.WithCancel(t.Context())
		address.Host = listen(ctx, t, relayTo(address.Host))
		q := slow
		q.Timeout = byEngine(db, time.Hour, 3*time.Second, 0) // MySQL cannot notice, so its own time limit must end the query
		reader, ended := open(t, address.String()), make(chan error)
		go func() {
			_, err := reader.Query(t.Context(), q, nil)
			ended <- err
		}()
		requireRunning(t, db, 1)
		cut()
		requireFault(t, <-ended, database.FaultConnect, "broke")
		requireRunning(t, db, 0)
	})
}
