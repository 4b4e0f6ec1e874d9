package app

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// patience is how long a test waits for something that should happen at once.
const patience, often = time.Minute, 10 * time.Millisecond

// fixture is a running connector with a scripted model, a paired browser and one investigation.
type fixture struct {
	*testing.T
	cfg     *config.Config
	db      *testdb.DB
	model   *modeltest.Server
	app     *App
	address string
	stop    func()
	browser *apitest.Client
	path    string
}

func newFixture(t *testing.T, db *testdb.DB, adjust ...func(*config.Config)) *fixture {
	t.Helper()
	db.MustExec(`CREATE TABLE orders (id integer, note text); INSERT INTO orders VALUES (1, 'a'), (2, 'b'), (3, 'c')`)
	f := &fixture{T: t, db: db, model: modeltest.New(t, modeltest.Anthropic)}
	f.cfg = &config.Config{
		DataDir: t.TempDir(), Agent: new(f.model.Config()), Limits: config.DefaultLimits,
		Environments: map[string]config.Environment{
			"shop": {Name: "shop", Connection: db.URL, Privacy: protocol.PrivacySummaries, Timezone: time.UTC, Export: true},
		},
	}
	for _, change := range adjust {
		change(f.cfg)
	}
	f.app, f.address, f.stop = start(t, f.cfg)
	f.browser = f.pair(access.Grant{User: "first"})
	f.path = f.investigation()
	return f
}

func start(t *testing.T, cfg *config.Config) (connector *App, address string, stop func()) {
	t.Helper()
	connector, err := Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- connector.Serve(ctx, listener) }()
	stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(t, <-served)
		require.NoError(t, connector.Close())
	})
	t.Cleanup(stop)
	return connector, "http://" + listener.Addr().String(), stop
}

func (f *fixture) restart() {
	f.stop()
	f.app, f.address, f.stop = start(f.T, f.cfg)
	f.browser.Addresses = []string{f.address}
}

func (f *fixture) code(grant access.Grant) string {
	code, err := f.app.Auth.NewCode(f.Context(), grant)
	require.NoError(f, err)
	return code
}

func (f *fixture) pair(grant access.Grant) *apitest.Client {
	browser, err := apitest.Pair(f.Context(), &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, f.code(grant), f.address)
	require.NoError(f, err)
	return browser
}

func (f *fixture) investigation() string {
	path, err := f.browser.Create(f.Context(), protocol.NewInvestigation{Environment: "shop"})
	require.NoError(f, err)
	return path
}

// turn scripts the model's replies to a message, and runs it to its end.
func (f *fixture) turn(text string, replies ...modeltest.Reply) protocol.Status {
	f.Helper()
	f.model.Script(replies...)
	status, err := f.browser.Turn(f.Context(), f.path, text)
	require.NoError(f, err)
	return status
}

// untilBrowser scripts one reply, and returns when its first step is handed over.
func (f *fixture) untilBrowser(reply modeltest.Reply) protocol.Event {
	f.Helper()
	f.model.Script(reply)
	last, err := f.browser.Send(f.Context(), f.path, "Go")
	require.NoError(f, err)
	require.NotNil(f, last.Run, "%+v", f.thread().Entries)
	return last
}

func (f *fixture) thread() (thread protocol.Thread) {
	f.Helper()
	require.NoError(f, f.browser.Do(f.Context(), http.MethodGet, f.path, nil, &thread))
	return thread
}

func (f *fixture) outcomes() (outcomes []protocol.Outcome) {
	for _, step := range f.thread().Steps {
		outcomes = append(outcomes, step.Outcome)
	}
	return outcomes
}

func (f *fixture) lastEntry() protocol.Entry {
	entries := f.thread().Entries
	return entries[len(entries)-1]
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

func withShop(change func(*config.Environment)) func(*config.Config) {
	return func(cfg *config.Config) {
		shop := cfg.Environments["shop"]
		change(&shop)
		cfg.Environments["shop"] = shop
	}
}

func withOther(cfg *config.Config) {
	other := cfg.Environments["shop"]
	other.Name = "other"
	cfg.Environments["other"] = other
}

func requireProblem(t testing.TB, code protocol.ProblemCode, err error) {
	t.Helper()
	var problem *protocol.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code, problem.Message)
}

func sql(text string) map[string]string { return map[string]string{"sql": text} }

func js(code string) map[string]string { return map[string]string{"code": code} }

var fetchOrders = modeltest.Call("query", map[string]string{"sql": "SELECT * FROM orders", "dataset": "orders"})
