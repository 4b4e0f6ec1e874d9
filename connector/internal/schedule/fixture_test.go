package schedule_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// patience is how long a test waits for something that should happen soon.
const patience, often = 3 * time.Minute, 50 * time.Millisecond

// awkwardCell would be markup in a page and in a chat message.
const awkwardCell = "marker <b>x</b> <!channel> ```"

// fixture is a connector with real receivers, and a user who owns a report of late payouts.
type fixture struct {
	*testing.T
	folder      string
	shop        *testdb.DB
	mail, hooks *inbox
	app         *app.App
	address     string
	stop        func()
	owner       *apitest.Client
	report      string
}

// payouts has a period in its title, so that a message says which day it is for.
func payouts() protocol.Recipe {
	step := func(id string, tool protocol.Tool, title string, args protocol.Args) protocol.Block {
		return protocol.Block{Step: &protocol.RecipeStep{ID: id, Tool: tool, Title: title, Args: args, Show: id == "s1"}}
	}
	return protocol.Recipe{Version: 1, Title: "Payouts of {{params.from}}", Environment: "shop", Period: &protocol.Period{Name: protocol.PeriodYesterday}, Blocks: []protocol.Block{
		step("s1", protocol.ToolQuery, "Payouts", protocol.Args{Dataset: "payouts", SQL: "SELECT payee, amount, late FROM payouts WHERE made < :until"}),
		step("s2", protocol.ToolRunJS, "Count", protocol.Args{Code: "({ late: payouts.filter((p) => p.late).length, total: exact.sum(payouts.map((p) => p.amount)) })"}),
		{Text: "{{s2.late}} were late, of payouts worth {{s2.total|number}}."},
		step("s3", protocol.ToolRenderChart, "By payee", protocol.Args{Dataset: "payouts", Type: "bar", X: "payee", Y: []string{"amount"}}),
	}}
}

// configure writes the files of a connector. Top has further top-level keys.
func configure(t *testing.T, top string, secure *tls.Config) *fixture {
	t.Parallel()
	return configureAlone(t, top, secure)
}

func configureAlone(t *testing.T, top string, secure *tls.Config) *fixture {
	f := &fixture{T: t, folder: t.TempDir(), shop: testdb.SQLite(t)}
	f.shop.MustExec(`CREATE TABLE payouts (payee text, amount integer, late integer, made text)`)
	f.shop.MustExec(`INSERT INTO payouts VALUES (?, 7340021, 1, '2020-01-01'), ('second', 1200, 1, '2020-01-02'), ('third', 34, 0, '2020-01-03')`, awkwardCell)
	var mailAddress, hookAddress string
	f.mail, mailAddress = mailServer(t, secure)
	f.hooks, hookAddress = webhookServer(t)
	f.write("reckon.env", "MAIL_PASSWORD="+mailPassword+"\nHOOK="+hookAddress+"\n")
	f.write("reckon.toml", fmt.Sprintf(`%s
listen = "127.0.0.1:0"
env_file = "reckon.env"
[environments.shop]
connection = %q
timezone = "Asia/Kolkata"
export = true
[mail]
url = "%s://reckon:${MAIL_PASSWORD}@%s"
from = "Reckon <reckon@example.com>"
domains = ["Example.com"]
[webhooks.finance]
url = "${HOOK}"
`, top, f.shop.URL, map[bool]string{true: "smtp", false: "smtps"}[secure == nil], mailAddress))
	return f
}

func newFixture(t *testing.T) *fixture { return configure(t, "", nil).withReport() }

func (f *fixture) withReport() *fixture {
	f.start()
	f.owner = f.pair("owner")
	f.report = f.save(payouts())
	return f
}

func (f *fixture) write(name, text string) {
	require.NoError(f, os.WriteFile(filepath.Join(f.folder, name), []byte(text), 0o600))
}

func (f *fixture) read(name string) string {
	text, err := os.ReadFile(filepath.Join(f.folder, name))
	require.NoError(f, err)
	return string(text)
}

func (f *fixture) load() (*config.Config, error) {
	return config.Load(filepath.Join(f.folder, "reckon.toml"))
}

// open makes the connector, which runs no schedule until it serves.
func (f *fixture) open() {
	cfg, err := f.load()
	require.NoError(f, err)
	log, err := os.OpenFile(filepath.Join(f.folder, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(f, err)
	connector, err := app.Open(f.Context(), cfg, slog.New(slog.NewJSONHandler(log, nil)))
	require.NoError(f, err)
	f.app, f.stop = connector, sync.OnceFunc(func() { _, _ = connector.Close(), log.Close() })
	f.Cleanup(f.stop)
}

func (f *fixture) start() {
	f.open()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(f, err)
	ctx, cancel := context.WithCancel(context.Background())
	connector, closeApp, served := f.app, f.stop, make(chan error)
	go func() { served <- connector.Serve(ctx, listener) }()
	f.address, f.stop = "http://"+listener.Addr().String(), sync.OnceFunc(func() {
		cancel()
		require.NoError(f, <-served)
		closeApp()
	})
	f.Cleanup(f.stop)
	if f.owner != nil {
		f.owner.Addresses = []string{f.address}
	}
}

func (f *fixture) reload(old, changed string) {
	require.Contains(f, f.read("reckon.toml"), old)
	f.write("reckon.toml", strings.Replace(f.read("reckon.toml"), old, changed, 1))
	require.NoError(f, f.app.Reload(f.Context(), "test"))
}

func (f *fixture) pair(user string) *apitest.Client { return f.pairWith(access.Grant{User: user}) }

func (f *fixture) pairWith(grant access.Grant) *apitest.Client {
	code, err := f.app.Auth.NewCode(f.Context(), grant)
	require.NoError(f, err)
	browser, err := apitest.Pair(f.Context(), &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, code, f.address)
	require.NoError(f, err)
	return browser
}

// pairInStore gives a user a browser, with no connector to call.
func (f *fixture) pairInStore(user string) {
	code, err := f.app.Auth.NewCode(f.Context(), access.Grant{User: user})
	require.NoError(f, err)
	_, err = f.app.Auth.Pair(f.Context(), protocol.PairRequest{Code: code})
	require.NoError(f, err)
}

func (f *fixture) save(recipe protocol.Recipe) string {
	var saved protocol.Report
	require.NoError(f, f.owner.Do(f.Context(), http.MethodPost, "/v1/reports", recipe, &saved))
	return saved.Summary.ID
}

func (f *fixture) change(change protocol.ReportChange) {
	require.NoError(f, f.owner.Do(f.Context(), http.MethodPatch, "/v1/reports/"+f.report, change, new(protocol.Report)))
}

// distantCron is daily, at a time that no test lives to see.
func distantCron() string {
	return fmt.Sprintf("0 %d * * *", time.Now().In(kolkata).Add(12*time.Hour).Hour())
}

var kolkata = time.FixedZone("IST", 330*60)

func (f *fixture) tryAdd(user *apitest.Client, adjust func(*protocol.NewSchedule)) (added protocol.Schedule, _ error) {
	request := protocol.NewSchedule{Report: f.report, Cron: distantCron(), To: []string{"finance@example.com"}}
	if adjust != nil {
		adjust(&request)
	}
	err := user.Do(f.Context(), http.MethodPost, "/v1/schedules", request, &added)
	return added, err
}

func (f *fixture) add(adjust func(*protocol.NewSchedule)) protocol.Schedule {
	f.Helper()
	added, err := f.tryAdd(f.owner, adjust)
	require.NoError(f, err)
	return added
}

func (f *fixture) list(user *apitest.Client) (list protocol.Schedules) {
	require.NoError(f, user.Do(f.Context(), http.MethodGet, "/v1/schedules", nil, &list))
	return list
}

// run presses Run now, and waits for the outcome.
func (f *fixture) run(id string) (run protocol.ScheduleRun) {
	f.Helper()
	require.NoError(f, f.owner.Do(f.Context(), http.MethodPost, "/v1/schedules/"+id+"/runs", nil, &run))
	return f.ended(id, func(runs []protocol.ScheduleRun) bool { return runs[0].ID == run.ID })[0]
}

// ended waits until a schedule's runs have all ended, and are as wanted.
func (f *fixture) ended(id string, wanted func([]protocol.ScheduleRun) bool) []protocol.ScheduleRun {
	f.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(often) {
		runs, err := f.app.Store.ScheduleRuns(f.Context(), id, store.RememberedRuns)
		require.NoError(f, err)
		open := len(runs) == 0
		for _, run := range runs {
			open = open || run.Outcome == protocol.RunWaiting || run.Outcome == protocol.RunRunning
		}
		if !open && wanted(runs) {
			return runs
		}
		require.True(f, time.Now().Before(deadline), "the runs are still %+v", runs)
	}
}

func numbering(count int) func([]protocol.ScheduleRun) bool {
	return func(runs []protocol.ScheduleRun) bool { return len(runs) >= count }
}

// backdate leaves a schedule as it would be had no connector run since an earlier due time.
func (f *fixture) backdate(id string, by time.Duration) {
	schedule, err := f.app.Store.Schedule(f.Context(), id)
	require.NoError(f, err)
	require.NoError(f, f.app.Store.ClaimDue(f.Context(), schedule, schedule.Next.Add(-by)))
}

func (f *fixture) audit(event store.AuditEvent) (records []store.AuditRecord) {
	require.NoError(f, f.app.Store.ReadAudit(f.Context(), store.AuditFilter{}, func(record store.AuditRecord) error {
		if record.Event == event {
			records = append(records, record)
		}
		return nil
	}))
	return records
}

func (f *fixture) metrics() string {
	response, err := http.Get(f.address + "/metrics")
	require.NoError(f, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(f, err)
	return string(page)
}

func (f *fixture) health() protocol.Check {
	var health protocol.Health
	require.NoError(f, f.owner.Do(f.Context(), http.MethodGet, "/v1/health", nil, &health))
	for _, check := range health.Checks {
		if check.Code == "schedules.runs" {
			return check
		}
	}
	return protocol.Check{}
}

// requireNoData looks for the shop's cells and figures.
func requireNoData(t testing.TB, text string) {
	t.Helper()
	for _, data := range []string{"marker", "7340021", "7,340,021", "7341255", "7,341,255"} {
		require.False(t, strings.Contains(text, data), "found %s", data)
	}
}

func requireProblem(t testing.TB, code protocol.ProblemCode, words string, err error) {
	t.Helper()
	var problem *protocol.Problem
	require.ErrorAs(t, err, &problem, words)
	require.Contains(t, problem.Message, words)
	require.Equal(t, code, problem.Code, problem.Message)
}
