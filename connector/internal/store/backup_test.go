package store

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reckon/connector/internal/config"
)

func backupOf(t *testing.T, cfg *config.Config) []byte {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "backup")
	_, err := Backup(t.Context(), cfg, path)
	require.NoError(t, err)
	_, err = Backup(t.Context(), cfg, path)
	require.ErrorContains(t, err, "exists already")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, left, 1)
	backup, err := os.ReadFile(path)
	require.NoError(t, err)
	return backup
}

// rowsOf spells a table's rows alike on both engines.
func rowsOf(t *testing.T, s *Store, name string) (spelt []string) {
	t.Helper()
	rows, err := s.db.Queryx("SELECT * FROM " + name)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		row, err := rows.SliceScan()
		require.NoError(t, err)
		spelt = append(spelt, strings.NewReplacer(" true", " 1", " false", " 0").Replace(fmt.Sprint(row)))
	}
	require.NoError(t, rows.Err())
	return spelt
}

func TestABackupOfEitherStoreRestoresWholeIntoEither(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		ctx, original := t.Context(), openAt(t, cfg)
		var id string
		for n := range batchRows + 1 {
			id = withMessage(t, original, "a", fmt.Sprint("Zoë's ? ", n), "text")
		}
		require.NoError(t, original.AddCode(ctx, "code", "a", Scope{}, time.Now().Add(time.Hour)))
		_, err := original.RedeemCode(ctx, "code", "token", "Chrome")
		require.NoError(t, err)
		original.writer.MustExec(`INSERT INTO shares VALUES ('b', '` + id + `', true); INSERT INTO definitions VALUES ('d', 'shop', 'a', true, 'Active', 1, '', false, '{}');
			INSERT INTO people VALUES ('c', NULL, '{"name":"c"}');
			INSERT INTO reports (id, owner, environment, title, shared, recipe, created_at, updated_at) VALUES ('r', 'a', 'shop', 'Sales', false, '{}', 1, 2)`)
		original.writer.MustExec(`INSERT INTO sent VALUES ('` + id + `', 1, 'question', '', 'digest', 'model', '{}');
			INSERT INTO schedules VALUES ('s', 'a', '0 7 * * 1', 9000000000000000, '', 1, '{}'); INSERT INTO schedule_runs VALUES ('u', 's', 1, 'holder', NULL, '{}')`)
		original.writer.MustExec(`INSERT INTO kept_runs VALUES ('k', 'a', true, NULL, 'r', 1, 9, '{}', '<p>Zoë</p>', NULL)`)
		original.writer.MustExec(`INSERT INTO test_questions VALUES ('q', 'shop', 'Why?', '{}');
			INSERT INTO exemptions VALUES ('shop', 'left_in', 'orders.void'); INSERT INTO feedback VALUES ('` + id + `', 2, 'shop', true, false, '{}')`)
		backup := backupOf(t, cfg)

		onBothStores(t, func(t *testing.T, cfg *config.Config) {
			s := openAt(t, cfg)
			restored, err := s.Restore(ctx, bytes.NewReader(backup), "it", true)
			require.NoError(t, err)
			require.Equal(t, Contents{Investigations: batchRows + 1, Reports: 1, Definitions: 1, Pairings: 1, AuditEntries: batchRows + 3}, restored.Contents)
			for _, table := range recordTables[:len(recordTables)-1] {
				require.NotEmpty(t, rowsOf(t, s, table.name), table.name)
				require.ElementsMatch(t, rowsOf(t, original, table.name), rowsOf(t, s, table.name), table.name)
			}
			require.Equal(t, append(auditEvents(t, original, AuditFilter{}), AuditRestored), auditEvents(t, s, AuditFilter{}))
			withMessage(t, s, "a", "It takes more", "text")
			_, err = s.Restore(ctx, bytes.NewReader(backup), "it", true)
			require.ErrorIs(t, err, ErrNotEmpty)
		})

		s := openAt(t, &config.Config{DataDir: t.TempDir()})
		restored, err := s.Restore(ctx, bytes.NewReader(backup), "it", false)
		require.NoError(t, err)
		require.Len(t, restored.Browsers, 1, "it says who must pair again")
		_, err = s.BrowserByToken(ctx, "token")
		require.ErrorIs(t, err, ErrNotFound)
	})
}

func TestABackupUnderWritesHasAllThatWasAcknowledged(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		serving := openAt(t, cfg)
		writing, stop := context.WithCancel(t.Context())
		var acknowledged atomic.Int64
		var writers errgroup.Group
		for range 3 {
			writers.Go(func() error {
				for writing.Err() == nil {
					if _, err := serving.Create(t.Context(), Investigation{}, func(c *Change) error { return c.Audit(AuditRecord{}) }); err != nil {
						return err
					}
					acknowledged.Add(1)
				}
				return nil
			})
		}
		require.Eventually(t, func() bool { return acknowledged.Load() > 20 }, time.Minute, time.Millisecond)
		before := acknowledged.Load()
		backup := backupOf(t, cfg)
		stop()
		require.NoError(t, writers.Wait())

		restored, err := openAt(t, &config.Config{DataDir: t.TempDir()}).Restore(t.Context(), bytes.NewReader(backup), "it", false)
		require.NoError(t, err)
		require.GreaterOrEqual(t, restored.Investigations, before)
		require.Equal(t, restored.Investigations, restored.AuditEntries, "it is of one moment")
	})
}

func TestWhatIsNoBackupRestoresNothing(t *testing.T) {
	s := openAt(t, &config.Config{DataDir: t.TempDir()})
	whole := backupOf(t, &config.Config{DataDir: s.dataDir})
	path := filepath.Join(t.TempDir(), "other.db")
	other := sqlx.MustOpen("sqlite", path)
	other.MustExec("CREATE TABLE orders (id)")
	require.NoError(t, other.Close())
	foreign, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, file := range [][]byte{nil, []byte("id,total\n"), foreign, whole[:len(whole)/2]} {
		_, err := s.Restore(t.Context(), bytes.NewReader(file), "it", false)
		require.ErrorContains(t, err, "no backup of Reckon's store, or is damaged")
	}
	require.Empty(t, auditEvents(t, s, AuditFilter{}))
}

func TestABackupCoversEveryTable(t *testing.T) {
	// Unused codes last minutes, and one may have been revoked since.
	known := []string{"pairing_codes", "spent_nonces", "revoked_tokens", "write_check", "goose_db_version", "sqlite_sequence"}
	for _, table := range recordTables {
		known = append(known, table.name)
	}
	var all []string
	require.NoError(t, openAt(t, &config.Config{DataDir: t.TempDir()}).db.Select(&all, "SELECT name FROM sqlite_schema WHERE type = 'table'"))
	require.ElementsMatch(t, known, all)
}

func TestNothingIsAcknowledgedOnceTheFilesHaveGone(t *testing.T) {
	for name, lose := range map[string]func(path string) error{
		"the folder": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
		"the log":    func(path string) error { return os.Remove(path + "-wal") },
		"replaced": func(path string) error {
			if err := os.Rename(path, path+".old"); err != nil {
				return err
			}
			return os.WriteFile(path, nil, 0o600)
		},
	} {
		s, err := Open(t.Context(), &config.Config{DataDir: t.TempDir()})
		require.NoError(t, err)
		require.NoError(t, s.Check(t.Context()))
		require.NoError(t, lose(s.path))
		require.Equal(t, Missing, Diagnose(s.Check(t.Context())), name)
		_ = s.Close()
	}
}
