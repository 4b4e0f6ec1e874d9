package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func openAt(t *testing.T, cfg *config.Config) *Store {
	t.Helper()
	s, err := Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func onBothStores(t *testing.T, test func(*testing.T, *config.Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, &config.Config{DataDir: filepath.Join(t.TempDir(), "odd ?#% name")}) })
	t.Run("postgres", func(t *testing.T) { test(t, &config.Config{Store: testdb.Postgres(t).URL, DataDir: t.TempDir()}) })
}

func withMessage(t *testing.T, s *Store, owner, title, text string) string {
	t.Helper()
	created, err := s.Create(t.Context(), Investigation{Owner: owner, Investigation: protocol.Investigation{Title: title}}, func(c *Change) error {
		return errors.Join(c.Append(Entry{Entry: protocol.Entry{Text: text}, MessageID: "m1"}, Step{}), c.Audit(AuditRecord{Event: AuditCreated}))
	})
	require.NoError(t, err)
	return created.ID
}

func auditEvents(t *testing.T, s *Store, filter AuditFilter) (events []AuditEvent) {
	t.Helper()
	require.NoError(t, s.ReadAudit(t.Context(), filter, func(record AuditRecord) error {
		events = append(events, record.Event)
		return nil
	}))
	return events
}

func TestTextReadsBackWhole(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		const text = "NUL \x00, <tags>, 'quotes', ? and 🧮"
		id := withMessage(t, openAt(t, cfg), "u", "", text)
		entries, steps, err := openAt(t, cfg).Transcript(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, text, entries[0].Text)
		require.Equal(t, "s1", steps[0].ID)
	})
}

func TestAFailedChangeStoresNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		id := withMessage(t, s, "u", "", "first")
		_, err := s.Change(t.Context(), id, func(c *Change) error {
			return errors.Join(c.Append(Entry{}), c.Audit(AuditRecord{Event: AuditGrant}), errors.New("refused"))
		})
		require.EqualError(t, err, "refused")
		entries, _, err := s.Transcript(t.Context(), id)
		require.NoError(t, err)
		require.Len(t, entries, 1)
		require.Equal(t, []AuditEvent{AuditCreated}, auditEvents(t, s, AuditFilter{}))
	})
}

func TestOnlyOneOfManyReplicasStartsAStep(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		replicas := []*Store{openAt(t, cfg), openAt(t, cfg)}
		id := withMessage(t, replicas[0], "u", "", "go")
		var started atomic.Int32
		var racers sync.WaitGroup
		for n := range 12 {
			racers.Go(func() {
				_, err := replicas[n%2].Change(t.Context(), id, func(c *Change) error {
					return c.MoveStep(Step{Number: 1, Step: protocol.Step{State: protocol.StepRunning}}, protocol.StepPending)
				})
				if err == nil {
					started.Add(1)
				}
			})
		}
		racers.Wait()
		require.EqualValues(t, 1, started.Load())
	})
}

func TestHistory(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		withMessage(t, s, "u", "Late ORDERS", "by Émile, 50% of them")
		withMessage(t, s, "u", "Refunds", "500 orders")
		withMessage(t, s, "other", "Late orders", "")
		titles := func(query HistoryQuery) (titles []string) {
			query.Owner, query.Limit = "u", 10
			found, err := s.History(t.Context(), query)
			require.NoError(t, err)
			for _, investigation := range found {
				titles = append(titles, investigation.Title)
			}
			return titles
		}
		require.Equal(t, []string{"Refunds", "Late ORDERS"}, titles(HistoryQuery{Search: "orders"}))
		require.Equal(t, []string{"Late ORDERS"}, titles(HistoryQuery{Search: "émile late"}))
		require.Equal(t, []string{"Late ORDERS"}, titles(HistoryQuery{Search: "50%"}))
		require.Empty(t, titles(HistoryQuery{Search: "r_funds"}))

		newest, err := s.History(t.Context(), HistoryQuery{Owner: "u", Limit: 1})
		require.NoError(t, err)
		require.Equal(t, []string{"Late ORDERS"}, titles(HistoryQuery{BeforeTime: newest[0].UpdatedAt, BeforeID: newest[0].ID}))
	})
}

func TestAnUpgradeMakesOlderSQLSearchable(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		steps := []Step{
			{Step: protocol.Step{Args: protocol.Args{SQL: "SELECT '\x00', '\\u0000' FROM Refunds"}, Value: []byte(`"\ud83d"`)}},
			{Step: protocol.Step{Args: protocol.Args{Code: "invoices"}}},
		}
		_, err := s.Create(t.Context(), Investigation{Owner: "u"}, func(c *Change) error {
			return errors.Join(c.Append(Entry{}, steps...), c.Append(Entry{}, steps[1]))
		})
		require.NoError(t, err)
		s.writer.MustExec(`UPDATE entries SET search = 'question'; DROP TABLE shares`)
		engine := "sqlite"
		if cfg.Store != "" {
			engine = "postgres"
		}
		migration, err := embedded.ReadFile("migrations/0005_search_and_shares." + engine + ".sql")
		require.NoError(t, err)
		s.writer.MustExec(string(migration))

		for search, want := range map[string]int{"question": 1, "select": 1, "invoices": 0, "args": 0} {
			found, err := s.History(t.Context(), HistoryQuery{Owner: "u", Search: search, Limit: 10})
			require.NoError(t, err)
			require.Len(t, found, want, search)
		}
	})
}

func TestCodesAndRevocation(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx, soon := openAt(t, cfg), t.Context(), time.Now().Add(time.Hour)
		scope := Scope{Environments: []string{"prod"}, Keys: []string{"eu-*"}}
		require.NoError(t, s.AddCode(ctx, "used", "u", scope, soon))
		require.NoError(t, s.AddCode(ctx, "unused", "u", scope, soon))
		require.NoError(t, s.AddCode(ctx, "expired", "other", scope, time.Now()))

		_, err := s.RedeemCode(ctx, "used", "token", "")
		require.NoError(t, err)
		browser, err := s.BrowserByToken(ctx, "token")
		require.NoError(t, err)
		require.Equal(t, scope, browser.Scope)
		revoked, err := s.RevokeUser(ctx, "u")
		require.NoError(t, err)
		require.Equal(t, Revoked{Browsers: 1, Codes: 1}, revoked)

		for _, code := range []string{"used", "unused", "expired"} {
			_, err = s.RedeemCode(ctx, code, "another", "")
			require.ErrorIs(t, err, ErrNotFound, code)
		}
		_, err = s.BrowserByToken(ctx, "token")
		require.ErrorIs(t, err, ErrNotFound)
		require.Equal(t, []AuditEvent{AuditCode, AuditCode, AuditPaired, AuditRevoked}, auditEvents(t, s, AuditFilter{User: "u"}))
	})
}

func TestAuditFiltersAndRetention(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		id := withMessage(t, s, "u", "", "old")
		between := time.Now()
		withMessage(t, s, "u", "", "new")
		require.Len(t, auditEvents(t, s, AuditFilter{Investigation: id}), 1)
		require.Len(t, auditEvents(t, s, AuditFilter{Since: between}), 1)
		require.Len(t, auditEvents(t, s, AuditFilter{Until: between}), 1)

		retention := config.Retention{Conversations: day, Audit: 3 * day}
		require.NoError(t, s.Purge(t.Context(), config.Retention{}, between.Add(9000*day)))
		require.NoError(t, s.Purge(t.Context(), retention, between.Add(day)))
		var entries []string
		require.NoError(t, s.db.Select(&entries, `SELECT search FROM entries`))
		require.Equal(t, []string{"new"}, entries)
		require.Len(t, auditEvents(t, s, AuditFilter{}), 2)
		require.NoError(t, s.Purge(t.Context(), retention, between.Add(3*day)))
		require.Len(t, auditEvents(t, s, AuditFilter{}), 1)
	})
}

// withMigration is the migrations of a newer Reckon.
func withMigration(t *testing.T, statement string) fs.FS {
	newer := fstest.MapFS{"migrations/9000_next.sql": {Data: []byte("-- +goose Up\n" + statement)}}
	names, err := fs.Glob(embedded, "migrations/*")
	require.NoError(t, err)
	for _, name := range names {
		text, err := embedded.ReadFile(name)
		require.NoError(t, err)
		newer[name] = &fstest.MapFile{Data: text}
	}
	return newer
}

func TestAnUpgradeBacksUpAndAnOlderBinaryRefuses(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		id := withMessage(t, s, "u", "", "kept")

		require.NoError(t, s.migrate(t.Context(), withMigration(t, "CREATE TABLE next (n INTEGER);"), true))
		_, err := Open(t.Context(), cfg)
		require.ErrorContains(t, err, "a newer Reckon wrote it (format 9000")

		backups, err := fs.Glob(os.DirFS(cfg.DataDir), "*.bak")
		require.NoError(t, err)
		require.Len(t, backups, 1)
		restored := &config.Config{DataDir: t.TempDir()}
		require.NoError(t, os.Rename(filepath.Join(cfg.DataDir, backups[0]), filepath.Join(restored.DataDir, FileName)))
		entries, _, err := openAt(t, restored).Transcript(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, "kept", entries[0].Text)
		for _, dir := range []string{cfg.DataDir, restored.DataDir} {
			if cfg.Store != "" && dir == cfg.DataDir {
				continue
			}
			info, err := os.Stat(filepath.Join(dir, FileName))
			require.NoError(t, err)
			require.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
		}
	})
}

func TestProcessesThatStartTogetherShareOneNewStore(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		failures := make(chan error)
		for range 3 {
			go func() {
				s, err := Open(t.Context(), cfg)
				if err == nil {
					err = errors.Join(s.Check(t.Context()), s.Close())
				}
				failures <- err
			}()
		}
		require.NoError(t, errors.Join(<-failures, <-failures, <-failures))
	})
}

func TestProcessesThatUpgradeTogetherMigrateOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		stores := []*Store{openAt(t, cfg), openAt(t, cfg), openAt(t, cfg)}
		require.ErrorContains(t, stores[0].migrate(t.Context(), withMigration(t, "DROP TABLE absent;"), true), "absent")
		newer, failures := withMigration(t, "UPDATE write_check SET checked_at = checked_at + 1;"), make(chan error)
		for _, s := range stores {
			go func() { failures <- s.migrate(t.Context(), newer, true) }()
		}
		require.NoError(t, errors.Join(<-failures, <-failures, <-failures))
		var times int
		require.NoError(t, stores[0].db.Get(&times, `SELECT checked_at FROM write_check`))
		require.Equal(t, 1, times)
	})
}

func TestAFailedLoginDoesNotRepeatThePassword(t *testing.T) {
	var port int
	require.NoError(t, testdb.Postgres(t).Get(&port, `SELECT inet_server_port()`))
	_, err := Open(t.Context(), &config.Config{Store: fmt.Sprintf("postgres://nobody:hunter2@127.0.0.1:%d/x", port)})
	require.ErrorContains(t, err, "cannot open the store in PostgreSQL")
	require.NotContains(t, err.Error(), "hunter2")
}
