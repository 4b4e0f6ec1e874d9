package store

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
)

const day = 24 * time.Hour

// olderStore has two audit entries and two investigations: one of each is from ten days ago, and says "bygone".
func olderStore(t *testing.T, cfg *config.Config, format int64) *Store {
	t.Helper()
	s, err := attach(cfg, func() error {
		require.NoError(t, os.MkdirAll(cfg.DataDir, 0o700))
		return writeWhole(filepath.Join(cfg.DataDir, FileName), func(scratch string) error {
			return inScratch(scratch, func(s *Store) error { return s.migrateTo(t.Context(), format) })
		})
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	require.NoError(t, s.migrateTo(t.Context(), format))
	for word, at := range map[string]time.Time{"bygone": time.Now().Add(-10 * day), "recent": time.Now()} {
		s.writer.MustExec(fmt.Sprintf(`INSERT INTO audit (at, user_name, investigation_id, body) VALUES (%[2]d, '%[1]s', '', '{}');
			INSERT INTO investigations (id, owner, hidden, search, updated_at, body) VALUES ('%[1]s', 'u', false, '', %[2]d, '{}');
			INSERT INTO entries VALUES ('%[1]s', 1, NULL, '%[1]s', '{}')`, word, at.UnixMicro()))
	}
	return s
}

func onOlderStores(t *testing.T, test func(t *testing.T, cfg *config.Config, old *Store, format int64)) {
	for _, format := range []int64{2, 9} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			onBothStores(t, func(t *testing.T, cfg *config.Config) { test(t, cfg, olderStore(t, cfg, format), format) })
		})
	}
}

func copiesIn(t *testing.T, folder string) (paths []string) {
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, file := range files {
		require.False(t, file.IsDir(), file.Name())
		if filepath.Ext(file.Name()) == ".bak" {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

// held is a file's format, and how many audit entries it has.
func held(t *testing.T, path string) (both [2]int64) {
	db := sqlx.MustOpen("sqlite", fileURL(path))
	defer db.Close()
	require.NoError(t, db.QueryRow(`SELECT max(version_id), (SELECT count(*) FROM audit) FROM goose_db_version`).Scan(&both[0], &both[1]))
	return both
}

func requireFormat(t *testing.T, s *Store, want int64) {
	t.Helper()
	var format int64
	require.NoError(t, s.db.Get(&format, `SELECT max(version_id) FROM goose_db_version`))
	require.Equal(t, want, format)
}

func TestOnlyAnUpgradeMigratesAndItCopiesFirst(t *testing.T) {
	onOlderStores(t, func(t *testing.T, cfg *config.Config, old *Store, format int64) {
		_, err := Open(t.Context(), cfg)
		require.ErrorContains(t, err, "run `reckon serve` once")
		backup := filepath.Join(t.TempDir(), "backup")
		contents, err := Backup(t.Context(), cfg, backup)
		require.NoError(t, err)
		require.Equal(t, Contents{Investigations: 2, AuditEntries: 2}, contents)
		require.Equal(t, [2]int64{format, 2}, held(t, backup))
		requireFormat(t, old, format)
		require.Empty(t, copiesIn(t, cfg.DataDir))

		failures := make(chan error)
		for range 3 {
			go func() { failures <- Upgrade(t.Context(), cfg) }()
		}
		for range 3 {
			require.NoError(t, <-failures)
		}
		require.Len(t, auditEvents(t, openAt(t, cfg), AuditFilter{}), 2)
		copies := copiesIn(t, cfg.DataDir)
		require.Len(t, copies, 1)
		require.Equal(t, [2]int64{format, 2}, held(t, copies[0]))

		copied, err := os.ReadFile(copies[0])
		require.NoError(t, err)
		restored, err := openAt(t, &config.Config{DataDir: t.TempDir()}).Restore(t.Context(), bytes.NewReader(copied), "it", false)
		require.NoError(t, err)
		require.Equal(t, contents, restored.Contents)
	})
}

func TestAnUpgradeThatCannotCopyChangesNothing(t *testing.T) {
	cfg := &config.Config{Store: testdb.Postgres(t).URL, DataDir: filepath.Join(t.TempDir(), "a file")}
	require.NoError(t, os.WriteFile(cfg.DataDir, nil, 0o600))
	old := olderStore(t, cfg, 9)
	require.ErrorContains(t, Upgrade(t.Context(), cfg), "can be written and has room for the copy")
	requireFormat(t, old, 9)
}

func TestAnUpgradeThatKeepsFailingPilesUpNoCopies(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		require.ErrorContains(t, s.migrate(t.Context(), withMigration(t, "DROP TABLE absent;"), true), "absent")
		require.Empty(t, copiesIn(t, cfg.DataDir))
	})
}

func TestRetentionReachesTheUpgradesCopyUntilItGoes(t *testing.T) {
	onOlderStores(t, func(t *testing.T, cfg *config.Config, _ *Store, format int64) {
		require.NoError(t, Upgrade(t.Context(), cfg))
		s, copied := openAt(t, cfg), copiesIn(t, cfg.DataDir)[0]
		hollow := filepath.Join(cfg.DataDir, FileName+".format-9."+time.Now().UTC().Format(copyTime)+".bak")
		own := filepath.Join(cfg.DataDir, "mine.bak")
		for _, path := range []string{hollow, own} {
			require.NoError(t, os.WriteFile(path, nil, 0o600))
		}

		require.NoError(t, s.Purge(t.Context(), config.Retention{Conversations: day, Audit: day}, time.Now()))
		content, err := os.ReadFile(copied)
		require.NoError(t, err)
		require.False(t, bytes.Contains(content, []byte("bygone")))
		require.True(t, bytes.Contains(content, []byte("recent")))
		require.NoFileExists(t, copied+"-wal")
		require.Equal(t, [2]int64{format, 1}, held(t, copied))

		require.NoError(t, s.Purge(t.Context(), config.Retention{}, time.Now().Add(29*day)))
		require.ElementsMatch(t, []string{copied, own}, copiesIn(t, cfg.DataDir))
		require.NoError(t, s.Purge(t.Context(), config.Retention{}, time.Now().Add(31*day)))
		require.Equal(t, []string{own}, copiesIn(t, cfg.DataDir))
	})
}

func TestWhatIsLeftOfAStoreIsNotTakenForANewOne(t *testing.T) {
	whole := backupOf(t, &config.Config{DataDir: openAt(t, &config.Config{DataDir: t.TempDir()}).dataDir})
	other := filepath.Join(t.TempDir(), "other.db")
	db := sqlx.MustOpen("sqlite", other)
	db.MustExec("PRAGMA journal_mode = WAL")
	require.NoError(t, db.Close())
	tableless, err := os.ReadFile(other)
	require.NoError(t, err)
	for _, content := range [][]byte{nil, {'S'}, tableless, whole[:len(whole)/2]} {
		cfg := &config.Config{DataDir: t.TempDir()}
		path := filepath.Join(cfg.DataDir, FileName)
		require.NoError(t, os.WriteFile(path, content, 0o600))
		_, opening := Open(t.Context(), cfg)
		_, backingUp := Backup(t.Context(), cfg, filepath.Join(t.TempDir(), "backup"))
		for _, err := range []error{ProbeFile(t.Context(), path), opening, backingUp, Upgrade(t.Context(), cfg)} {
			require.Error(t, err, len(content))
			require.Equal(t, Damaged, Diagnose(err), "%d bytes: %v", len(content), err)
		}
	}

	cfg := &config.Config{DataDir: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(cfg.DataDir, FileName+"-wal"), []byte("the latest records"), 0o600))
	require.ErrorContains(t, Upgrade(t.Context(), cfg), "its file is gone")
}

func TestABackupCreatesNoStore(t *testing.T) {
	db, folder := testdb.Postgres(t), t.TempDir()
	for _, cfg := range []*config.Config{{Store: db.URL}, {DataDir: filepath.Join(folder, "data")}} {
		_, err := Backup(t.Context(), cfg, filepath.Join(folder, "backup"))
		require.ErrorContains(t, err, "there is no store to back up")
	}
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Empty(t, left)
	var tables int
	require.NoError(t, db.Get(&tables, `SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`))
	require.Zero(t, tables)

	db.MustExec(`CREATE TABLE goose_db_version AS SELECT 3 AS version_id`)
	require.ErrorContains(t, Upgrade(t.Context(), &config.Config{Store: db.URL}), "another program's migrations")
}

func TestAnInterruptedBackupLeavesNothing(t *testing.T) {
	db, folder := testdb.Postgres(t), t.TempDir()
	cfg := &config.Config{Store: db.URL}
	s := openAt(t, cfg)
	names := func() (names []string) {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			names = append(names, file.Name())
		}
		return names
	}
	// This is what kill -9 leaves.
	killed := filepath.Join(folder, ".reckon-backup-1")
	require.NoError(t, os.Mkdir(killed, 0o700))
	for _, name := range []string{FileName, scratchLock} {
		require.NoError(t, os.WriteFile(filepath.Join(killed, name), nil, 0o600))
	}

	blocker := db.MustBegin()
	defer func() { _ = blocker.Rollback() }()
	blocker.MustExec("LOCK audit")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error)
	go func() {
		_, err := Backup(ctx, cfg, filepath.Join(folder, "backup"))
		ended <- err
	}()
	require.Eventually(t, func() (waits bool) {
		return s.db.Get(&waits, `SELECT count(*) > 0 FROM pg_locks WHERE NOT granted AND relation = 'audit'::regclass`) == nil && waits
	}, time.Minute, 10*time.Millisecond)
	require.NoDirExists(t, killed)
	sweepScratch(folder)
	require.Len(t, names(), 1, "a backup under way keeps its folder")
	interrupt()
	require.ErrorIs(t, <-ended, context.Canceled)
	require.Empty(t, names())
}
