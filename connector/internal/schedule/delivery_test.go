package schedule_test

import (
	"archive/zip"
	"bytes"
	"encoding/pem"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/schedule"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const day = 24 * time.Hour

func bothWays(r *request) { r.Webhooks = []string{"finance"} }

func onlyWebhook(r *request) { r.To, r.Webhooks = nil, []string{"finance"} }

func dayBefore(due time.Time) string { return due.In(kolkata).Add(-day).Format(time.DateOnly) }

func TestAReportArrivesWholeAndIsStoredNowhere(t *testing.T) {
	f := newFixture(t)
	var late, total int64
	require.NoError(t, f.shop.QueryRow(`SELECT sum(late), sum(amount) FROM payouts`).Scan(&late, &total))
	sentence := fmt.Sprintf("%d were late, of payouts worth %s.", late, humanize.Comma(total))
	added := f.add(bothWays)
	run := f.run(added.ID)
	require.Equal(t, protocol.RunDelivered, run.Outcome, run)

	require.Len(t, f.mail.all(), 1)
	email, title := f.mail.all()[0], "Payouts of "+dayBefore(run.Due)
	require.Equal(t, title, email.subject)
	require.Contains(t, email.text, sentence)
	require.Contains(t, regexp.MustCompile(`<[^>]*>`).ReplaceAllString(email.html, ""), sentence)
	require.Contains(t, email.html, "marker &lt;b&gt;x&lt;/b&gt;")
	require.NotContains(t, email.html, "<b>x")
	chart := regexp.MustCompile(`src="cid:([^"]+)"`).FindStringSubmatch(email.html)
	require.NotNil(t, chart)
	_, err := png.Decode(bytes.NewReader(email.files[chart[1]]))
	require.NoError(t, err)
	require.Len(t, email.files, 2)
	delete(email.files, chart[1])
	for name, workbook := range email.files {
		require.Regexp(t, `^Payouts.*\.xlsx$`, name)
		require.Contains(t, unzipped(t, workbook), "<v>7340021</v>")
	}

	require.Len(t, f.hooks.all(), 1)
	require.Contains(t, f.hooks.all()[0].text, sentence)
	require.Contains(t, f.hooks.all()[0].text, "&lt;!channel&gt;")

	var formats, recipients []string
	deliveries := f.audit(store.AuditScheduleDelivery)
	for _, record := range f.audit(store.AuditExport) {
		formats = append(formats, record.Format)
		require.Equal(t, [2]string{"owner", deliveries[0].Investigation}, [2]string{record.User, record.Investigation})
	}
	for _, record := range deliveries {
		recipients = append(recipients, record.Subject)
	}
	require.Subset(t, formats, []string{"email", "xlsx", "webhook"})
	require.Equal(t, []string{added.ID + " to finance", added.ID + " to finance@example.com"}, recipients)
	require.Equal(t, protocol.CheckOK, f.health().Status)

	f.reload("export = true", "export = false")
	exports := len(f.audit(store.AuditExport))
	require.Contains(t, f.run(added.ID).Reason, "Exports are turned off")
	requireNoData(t, fmt.Sprint(f.mail.all()[1], f.hooks.all()[1]))
	require.Len(t, f.audit(store.AuditExport), exports)

	f.stop()
	require.NoError(t, filepath.WalkDir(f.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			requireNoData(t, string(content))
		}
		return err
	}))
}

func unzipped(t *testing.T, file []byte) (text string) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	for _, member := range archive.File {
		reader, err := member.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(reader)
		require.NoError(t, err)
		text += string(content)
	}
	return text
}

func TestAnAlertIsSilentOnlyWhenItsConditionIsFalse(t *testing.T) {
	f := newFixture(t)
	alert := func(when string) string { return f.add(func(r *request) { r.When = when }).ID }
	failure := func(id, words string) {
		t.Helper()
		f.mail.behave(nil, nil)
		run := f.run(id)
		require.Equal(t, protocol.RunFailed, run.Outcome)
		require.Contains(t, run.Reason, words)
		require.Len(t, f.mail.all(), 1)
		require.Equal(t, "Failed: Payouts of [from]", f.mail.all()[0].subject)
		require.Contains(t, f.mail.all()[0].text, words)
		requireNoData(t, fmt.Sprint(run, f.mail.all()))
	}

	late := alert("s2.late > 2")
	require.Equal(t, protocol.RunQuiet, f.run(late).Outcome)
	require.Empty(t, f.mail.all())
	require.Empty(t, f.audit(store.AuditExport))
	f.shop.MustExec(`UPDATE payouts SET late = 1`)
	require.Equal(t, protocol.RunDelivered, f.run(late).Outcome)
	require.Regexp(t, "^Alert: Payouts of", f.mail.all()[0].subject)
	require.Contains(t, f.mail.all()[0].text, "The condition s2.late > 2 holds: s2.late is 3.")

	failure(alert("s2.lat > 0"), "The condition s2.lat > 0 could not be checked")

	edited := payouts()
	edited.Blocks[1].Step.Args.Code = "throw new Error(payouts[0].payee)"
	f.change(protocol.ReportChange{Recipe: &edited})
	failure(late, "Step s2 (Count) failed")
	require.NotContains(t, f.mail.all()[0].text, "sealed")

	edited = payouts()
	edited.Blocks = append([]protocol.Block{
		edited.Blocks[0], {Step: &protocol.RecipeStep{ID: "s9", Tool: protocol.ToolRunJS, Title: "Count", Args: protocol.Args{Code: "({ late: 0 })"}}},
	}, edited.Blocks[1:]...)
	f.change(protocol.ReportChange{Recipe: &edited})
	require.Equal(t, protocol.RunDelivered, f.run(late).Outcome, "a step above the condition's takes no number from it")
}

func TestADeliveryIsRetriedOnlyWhileItSurelyHasNotArrived(t *testing.T) {
	f := newFixture(t)
	var tries sync.Map
	tried := func(to string) int64 {
		count, _ := tries.LoadOrStore(to, new(atomic.Int64))
		return count.(*atomic.Int64).Add(1)
	}
	f.mail.behave(func(to string) error {
		switch count := tried(to); {
		case to == "gone@example.com":
			return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "No such user"}
		case to == "full@example.com", to == "slow@example.com" && count < 3:
			return &smtp.SMTPError{Code: 452, EnhancedCode: smtp.EnhancedCode{4, 2, 2}, Message: "Later"}
		}
		return nil
	}, nil)
	f.hooks.behave(func(string) error { return status(http.StatusServiceUnavailable) }, nil)
	states := func(run protocol.ScheduleRun) (list []string) {
		require.Equal(t, protocol.RunFailed, run.Outcome)
		for _, d := range run.Deliveries {
			list = append(list, fmt.Sprint(d.To, " ", d.State, " ", d.Attempts, " ", d.Error))
		}
		return list
	}
	require.Equal(t, []string{
		"finance failed 4 The webhook answered 503 Service Unavailable.",
		"gone@example.com failed 1 The mail server refused this address (550 5.1.1 No such user). Check how it is spelt.",
		"full@example.com failed 4 The mail server could not take the message for now (452 4.2.2 Later).",
		"slow@example.com sent 3 ",
		"fine@example.com sent 1 ",
		"small@example.com failed 1 The mail server refused the message (552 5.3.4 Maximum message size exceeded).",
	}, states(f.run(f.add(func(r *request) {
		r.To, r.Webhooks = []string{"gone@example.com full@example.com slow@example.com fine@example.com small@example.com"}, []string{"finance"}
	}).ID)))
	require.Len(t, f.mail.all(), 3)
	require.Equal(t, "small@example.com Failed: Payouts of [from]", f.mail.all()[1].to+" "+f.mail.all()[1].subject)
	require.Equal(t, [2]any{protocol.CheckWarning, "of 1 schedule, 1 failed when last run"}, [2]any{f.health().Status, f.health().Detail})
	for _, line := range []string{
		`reckon_schedule_runs_total{outcome="failed"} 1`, `reckon_schedule_deliveries_total{channel="webhook",outcome="failed"} 1`,
		`reckon_schedule_deliveries_total{channel="email",outcome="failed"} 3`, `reckon_schedule_deliveries_total{channel="email",outcome="sent"} 2`,
	} {
		require.Contains(t, f.metrics(), line)
	}

	both := f.add(bothWays).ID
	for _, box := range []*inbox{f.mail, f.hooks} {
		box.behave(nil, func(hangUp func()) { hangUp() })
	}
	for _, state := range states(f.run(both)) {
		require.Regexp(t, "failed 1 .* may or may not have arrived", state)
	}
	require.Len(t, append(f.mail.all(), f.hooks.all()...), 2)

	f.hooks.behave(func(string) error { return status(http.StatusTemporaryRedirect) }, nil)
	f.reload(`["Example.com"]`, `["example.org"]`)
	refused := states(f.run(both))
	require.Contains(t, refused[0], "failed 1 The webhook answered 307")
	require.Contains(t, refused[1], "failed 0 Reports may not go to finance@example.com")
	require.NotContains(t, f.read("log")+fmt.Sprint(f.list(f.owner)), "secret-path")
}

func TestMailOverTLSNeedsATrustedServerAndTheRightPassword(t *testing.T) {
	issuer := httptest.NewTLSServer(nil)
	defer issuer.Close()
	secure := issuer.TLS.Clone()
	secure.NextProtos = nil
	f := configure(t, `ca_file = "ca.pem"`, secure)
	f.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	cfg, err := f.load()
	require.NoError(t, err)
	require.NoError(t, schedule.CheckMail(t.Context(), cfg))
	cfg.CAFile = ""
	require.ErrorContains(t, schedule.CheckMail(t.Context(), cfg), "unknown authority")

	f.write("reckon.env", "MAIL_PASSWORD=mistaken\nHOOK=https://chat.example.com\n")
	f.start()
	f.owner = f.pair("owner")
	f.report = f.save(payouts())
	delivery := f.run(f.add(nil).ID).Deliveries[0]
	require.Contains(t, delivery.Error, "refused the connector's login (535 5.7.8 Authentication failed)")
	require.Equal(t, 1, delivery.Attempts)
	require.NotContains(t, f.read("log"), "mistaken")
}

func TestWhatWasMissedRunsLateForItsOwnDayAndSaysSo(t *testing.T) {
	f := newFixture(t)
	daily := f.add(nil)
	f.stop()
	f.open()
	f.backdate(daily.ID, 2*day)
	f.stop()
	f.start()
	runs := f.ended(daily.ID, numbering(2))
	var subjects []string
	for _, email := range f.mail.all() {
		subjects = append(subjects, email.subject)
		require.Contains(t, email.text, "This run is late. It was due on ")
	}
	first := daily.Timetable.Next[0]
	require.ElementsMatch(t, []string{"Payouts of " + dayBefore(first.Add(-2*day)) + " (late)", "Payouts of " + dayBefore(first.Add(-day)) + " (late)"}, subjects)
	require.NotNil(t, runs[0].Late)
	require.Equal(t, first, f.list(f.owner).Schedules[0].Timetable.Next[0])

	yearly := f.add(func(r *request) {
		onlyWebhook(r)
		r.Cron = fmt.Sprintf("0,20,40 8 1 %d *", time.Now().Add(180*day).Month())
	})
	due := yearly.Timetable.Next[0]
	f.backdate(yearly.ID, due.Sub(due.AddDate(-1, 0, 0)))
	runs = f.ended(yearly.ID, numbering(2))
	require.Equal(t, [2]protocol.RunOutcome{protocol.RunDelivered, protocol.RunFailed}, [2]protocol.RunOutcome{runs[0].Outcome, runs[1].Outcome})
	require.Contains(t, runs[1].Reason, "2 due times, up to ")
	require.Len(t, f.hooks.all(), 1)
	require.Contains(t, f.hooks.all()[0].text, "It also stands for 2 earlier runs")
}

func TestShutdownLetsADeliveryFinish(t *testing.T) {
	f := newFixture(t)
	added, stopped := f.add(bothWays), make(chan struct{})
	f.hooks.behave(nil, func(func()) {
		go func() {
			defer close(stopped)
			f.stop()
		}()
		for !bytes.Contains([]byte(f.read("log")), []byte("draining")) {
			time.Sleep(often)
		}
	})
	f.backdate(added.ID, day)
	<-stopped
	f.open()
	require.Equal(t, protocol.RunDelivered, f.ended(added.ID, numbering(1))[0].Outcome)
	require.Len(t, f.mail.all(), 1)
}

func TestAccessThatEndsBetweenAttemptsKeepsTheReportBack(t *testing.T) {
	f := newFixture(t)
	f.change(protocol.ReportChange{Shared: new(true)})
	colleague := f.pair("colleague")
	added, err := f.tryAdd(colleague, onlyWebhook)
	require.NoError(t, err)
	var once atomic.Bool
	f.hooks.behave(func(string) error {
		if once.Swap(true) {
			return nil
		}
		f.change(protocol.ReportChange{Shared: new(false)})
		return status(http.StatusTooManyRequests)
	}, nil)
	f.backdate(added.ID, day)
	f.ended(added.ID, numbering(1))
	require.Len(t, f.hooks.all(), 1)
	require.Contains(t, f.hooks.all()[0].text, "no longer shared with colleague")
	requireNoData(t, f.hooks.all()[0].text)
	require.Len(t, f.audit(store.AuditScheduleDelivery), 2, "the report that was tried, and the notice")

	path := "/v1/schedules/" + added.ID
	require.Empty(t, f.list(colleague).Schedules[0].Timetable.Next)
	requireProblem(t, protocol.ProblemConflict, "has stopped", colleague.Do(t.Context(), http.MethodPost, path+"/runs", nil, nil))
	f.change(protocol.ReportChange{Shared: new(true)})
	require.NoError(t, colleague.Do(t.Context(), http.MethodPut, path, added.NewSchedule, &added))
	require.Empty(t, added.Stopped)
	require.Len(t, added.Timetable.Next, 3)
}
