package schedule_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// onPostgres adds the environment "ledger", and saves the report of payouts for it.
func (f *fixture) onPostgres(db *testdb.DB) (report string) {
	db.MustExec(`CREATE TABLE payouts AS SELECT 'only' AS payee, 55 AS amount, 1 AS late, date '2020-01-01' AS made`)
	f.reload("[mail]", fmt.Sprintf("[environments.ledger]\nconnection = %q\ntimezone = 'Asia/Kolkata'\n[mail]", db.URL))
	recipe := payouts()
	recipe.Environment = "ledger"
	return f.save(recipe)
}

// latest waits until a schedule's newest run is as wanted.
func (f *fixture) latest(id string, wanted func(protocol.ScheduleRun) bool) {
	f.Helper()
	require.Eventually(f, func() bool {
		runs, err := f.app.Store.ScheduleRuns(f.Context(), id, 1)
		return err == nil && len(runs) == 1 && wanted(runs[0])
	}, patience, often)
}

func attempted(times int) func(protocol.ScheduleRun) bool {
	return func(run protocol.ScheduleRun) bool {
		return len(run.Deliveries) > 0 && run.Deliveries[len(run.Deliveries)-1].Attempts >= times
	}
}

func notNow(string) error { return &smtp.SMTPError{Code: 421, Message: "Not now"} }

func TestAWebhookIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	f := newFixture(t)
	calls := make(chan time.Time, 10)
	f.hooks.behave(func(string) error {
		if calls <- time.Now(); len(calls) == 1 {
			return retryAfter("2")
		}
		return nil
	}, nil)
	id := f.add(onlyWebhook).ID
	require.Equal(t, protocol.RunDelivered, f.run(id).Outcome)
	first, second := <-calls, <-calls
	require.GreaterOrEqual(t, second.Sub(first), 2*time.Second)
	require.Len(t, f.hooks.all(), 1)

	f.hooks.behave(func(string) error { return retryAfter(time.Now().Add(2 * day).UTC().Format(http.TimeFormat)) }, nil)
	f.backdate(id, day)
	run := f.ended(id, numbering(2))[1]
	require.Equal(t, [2]any{protocol.RunFailed, 1}, [2]any{run.Outcome, run.Deliveries[0].Attempts}, "that is too far off")
}

func TestAnAlertThatEndsDuringAnOutageIsStillTold(t *testing.T) {
	f := newFixture(t)
	id := f.add(func(r *request) { r.When = "s2.late > 0" }).ID
	f.mail.behave(notNow, nil)
	f.backdate(id, day)
	f.latest(id, attempted(1))
	f.stop()
	f.shop.MustExec(`UPDATE payouts SET late = 0`)
	f.mail.behave(nil, nil)
	f.start()
	f.ended(id, numbering(1))
	require.Len(t, f.mail.all(), 1)
	require.Contains(t, f.mail.all()[0].text, "held, but the alert could not be delivered then")
}

func TestNobodyHoldsUpAnothersAlert(t *testing.T) {
	f, db := newFixture(t), testdb.Postgres(t)
	f.change(protocol.ReportChange{Shared: new(true)})
	alert, err := f.tryAdd(f.pair("colleague"), func(r *request) { onlyWebhook(r); r.When = "s2.late > 0" })
	require.NoError(t, err)
	press := func(id string, times int) {
		for range times {
			require.NoError(t, f.owner.Do(t.Context(), http.MethodPost, "/v1/schedules/"+id+"/runs", nil, nil))
		}
	}

	// Reports that end only when the table is released: four by hand, and three that are due.
	ledger := f.onPostgres(db)
	blocker := db.MustBegin()
	defer func() { _ = blocker.Rollback() }()
	blocker.MustExec("LOCK payouts")
	slow := f.add(func(r *request) { r.Report = ledger }).ID
	press(slow, 4)
	f.backdate(slow, 3*day)
	require.Eventually(t, func() bool { return len(f.audit(store.AuditStepStart)) >= 2 }, patience, often)
	f.backdate(alert.ID, day)
	require.Equal(t, protocol.RunDelivered, f.ended(alert.ID, numbering(1))[0].Outcome)
	require.Empty(t, f.mail.all(), "none of the slow ones has ended")

	var hung atomic.Int64
	answer := make(chan struct{})
	release := sync.OnceFunc(func() { close(answer) })
	defer release()
	f.mail.behave(func(string) error { hung.Add(1); <-answer; return nil }, nil)
	require.NoError(t, blocker.Rollback())
	press(slow, 10)
	require.Eventually(t, func() bool { return hung.Load() >= 17 }, patience, often)
	f.backdate(alert.ID, day)
	require.Equal(t, protocol.RunDelivered, f.ended(alert.ID, numbering(2))[0].Outcome)
	require.Len(t, f.hooks.all(), 2)
	require.Empty(t, f.mail.all())

	release()
	f.ended(slow, numbering(17))
	require.Len(t, f.mail.all(), 17)
}

func TestARecipientWhoIsRemovedDuringARunGetsNothing(t *testing.T) {
	f, db := newFixture(t), testdb.Postgres(t)
	f.report = f.onPostgres(db)
	added := f.add(func(r *request) {
		bothWays(r)
		r.To = []string{"leaver@example.com stays@example.com later@example.com"}
	})
	sendTo := func(addresses string) {
		added.To, added.Webhooks = []string{addresses}, nil
		require.NoError(t, f.owner.Do(t.Context(), http.MethodPut, "/v1/schedules/"+added.ID, added.NewSchedule, nil))
	}
	f.mail.behave(func(to string) error {
		if to == "later@example.com" {
			return notNow(to)
		}
		return nil
	}, nil)
	blocker := db.MustBegin()
	defer func() { _ = blocker.Rollback() }()
	blocker.MustExec("LOCK payouts")
	f.backdate(added.ID, day)
	require.Eventually(t, func() bool { return len(f.audit(store.AuditStepStart)) > 0 }, patience, often)
	sendTo("stays@example.com later@example.com")
	require.NoError(t, blocker.Rollback())
	f.latest(added.ID, attempted(1))
	sendTo("stays@example.com")

	run := f.ended(added.ID, numbering(1))[0]
	var states []string
	for _, delivery := range run.Deliveries {
		states = append(states, string(delivery.State))
	}
	require.Equal(t, []string{"removed", "removed", "sent", "removed"}, states)
	require.Equal(t, protocol.RunDelivered, run.Outcome)
	require.Empty(t, f.hooks.all())
	require.Len(t, f.mail.all(), 1)
	require.Equal(t, "stays@example.com", f.mail.all()[0].to)
}

func TestARestoredBackupMailsNothingAgain(t *testing.T) {
	f := newFixture(t)
	daily, midway := f.add(nil), f.add(nil)
	f.mail.behave(notNow, nil)
	f.backdate(midway.ID, day)
	f.latest(midway.ID, attempted(1))
	f.stop()
	f.open()
	f.backdate(daily.ID, 5*day)
	cfg, path := f.app.Config, filepath.Join(t.TempDir(), "backup")
	_, err := store.Backup(t.Context(), cfg, path)
	require.NoError(t, err)
	f.stop()

	require.NoError(t, os.RemoveAll(cfg.DataDir))
	f.mail.behave(nil, nil)
	f.open()
	backup, err := os.Open(path)
	require.NoError(t, err)
	defer backup.Close()
	_, err = f.app.Store.Restore(t.Context(), backup, "it", true)
	require.NoError(t, err)
	f.stop()
	f.start()
	for _, id := range []string{daily.ID, midway.ID} {
		runs := f.ended(id, numbering(1))
		require.Len(t, runs, 1)
		require.Contains(t, runs[0].Reason, "restored from a backup")
	}
	require.Equal(t, daily.Timetable.Next, f.list(f.owner).Schedules[0].Timetable.Next)
	require.Empty(t, f.mail.all())
	require.Equal(t, protocol.RunDelivered, f.run(daily.ID).Outcome)
}

func TestSchedulesFollowANewZoneAtOnce(t *testing.T) {
	f := newFixture(t)
	added := f.add(nil)
	f.reload("Asia/Kolkata", "Asia/Dubai")
	want := added.Timetable.Next[0].Add(90 * time.Minute)
	require.Equal(t, want, f.list(f.owner).Schedules[0].Timetable.Next[0])
	stored := func() bool {
		schedule, err := f.app.Store.Schedule(t.Context(), added.ID)
		return err == nil && schedule.Next.Equal(want)
	}
	require.Eventually(t, stored, patience, often)

	f.stop()
	f.write("reckon.toml", strings.Replace(f.read("reckon.toml"), "Asia/Dubai", "Asia/Bangkok", 1))
	f.start()
	want = want.Add(-3 * time.Hour)
	require.Eventually(t, stored, patience, often)
	require.Empty(t, f.mail.all())
}
