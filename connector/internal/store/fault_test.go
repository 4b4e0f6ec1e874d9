package store

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func requireDiagnosis(t *testing.T, want Diagnosis, cause string, err error) {
	t.Helper()
	var fault *Fault
	require.ErrorAs(t, err, &fault)
	require.Equal(t, want, fault.Diagnosis, err)
	require.ErrorContains(t, err, cause)
}

func TestSQLiteFaultsAreToldApart(t *testing.T) {
	for _, c := range []struct {
		want Diagnosis
		// own runs on the store's connection, and other on another program's.
		own, other, cause string
	}{
		{Full, "PRAGMA max_page_count = 1", "", "disk is full"},
		{Locked, "PRAGMA busy_timeout = 1", "BEGIN IMMEDIATE", "database is locked"},
		{ReadOnly, "PRAGMA query_only = 1", "", "readonly"},
		{Unexplained, "", "CREATE TRIGGER odd BEFORE INSERT ON investigations BEGIN SELECT raise(FAIL, 'odd'); END", "odd"},
	} {
		t.Run(c.want.State, func(t *testing.T) {
			s := openAt(t, &config.Config{DataDir: t.TempDir()})
			other := sqlx.MustOpen("sqlite", s.path)
			defer other.Close()
			_, ownErr := s.writer.Exec(c.own)
			_, otherErr := other.Exec(c.other)
			require.NoError(t, ownErr)
			require.NoError(t, otherErr)
			large := Investigation{Investigation: protocol.Investigation{Title: strings.Repeat("a", 100_000)}}
			_, err := s.Create(t.Context(), large, func(*Change) error { return nil })
			requireDiagnosis(t, c.want, c.cause, err)
		})
	}
}

func TestAnOverwrittenFileIsDamaged(t *testing.T) {
	cfg := &config.Config{DataDir: t.TempDir()}
	path := filepath.Join(cfg.DataDir, FileName)
	require.NoError(t, os.WriteFile(path, bytes.Repeat([]byte("not a database"), 100), 0o600))
	requireDiagnosis(t, Damaged, "not a database", ProbeFile(t.Context(), path))
	_, err := Open(t.Context(), cfg)
	require.Equal(t, Damaged, Diagnose(err))
}

func TestPostgresFaultsAreToldApart(t *testing.T) {
	// No test can fill the server's disk, so the server is made to report it.
	const fill = `CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER fill BEFORE UPDATE ON write_check EXECUTE FUNCTION fill()`
	for _, c := range []struct {
		want              Diagnosis
		own, other, cause string
	}{
		{Full, "", fill, "disk_full"},
		{Locked, "SET lock_timeout = 1", "BEGIN; LOCK write_check", "lock timeout"},
		{Damaged, "", "DROP TABLE write_check", "does not exist"},
		{Denied, "SET ROLE pg_monitor", "", "permission denied"},
	} {
		t.Run(c.want.State, func(t *testing.T) {
			db := testdb.Postgres(t)
			s := openAt(t, &config.Config{Store: db.URL})
			pooled(s.writer, 1).MustExec(c.own + "; SELECT 1")
			db.MustExec(c.other + "; SELECT 1")
			requireDiagnosis(t, c.want, c.cause, s.Check(t.Context()))
		})
	}
}

func TestAPostgresStoreThatGoesAwayAndComesBackAsAStandby(t *testing.T) {
	server, err := testdb.Start("postgres")
	require.NoError(t, err)
	defer server.Close()
	s := openAt(t, &config.Config{Store: server.URL})

	stranger, err := url.Parse(server.URL)
	require.NoError(t, err)
	stranger.User = url.UserPassword("nobody", "wrong")
	_, err = Open(t.Context(), &config.Config{Store: stranger.String()})
	require.Equal(t, Denied, Diagnose(err), err)

	var data string
	require.NoError(t, s.db.Get(&data, "SHOW data_directory"))
	require.NoError(t, server.Stop())
	// The first write finds a dead connection, and the second a closed port.
	requireDiagnosis(t, Unreachable, "", s.Check(t.Context()))
	requireDiagnosis(t, Unreachable, "refused", s.Check(t.Context()))

	require.NoError(t, os.WriteFile(filepath.Join(data, "standby.signal"), nil, 0o666))
	require.NoError(t, os.Chmod(filepath.Join(data, "standby.signal"), 0o666)) // the server may run as another user
	require.NoError(t, server.Start())
	requireDiagnosis(t, ReadOnly, "during recovery", s.Check(t.Context()))
}
