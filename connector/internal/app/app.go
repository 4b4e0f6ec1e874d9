// Package app assembles the connector from its configuration, and runs it.
package app

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/api"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/feedback"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/kept"
	"reckon/connector/internal/mcp"
	"reckon/connector/internal/metrics"
	"reckon/connector/internal/outside"
	"reckon/connector/internal/readers"
	"reckon/connector/internal/report"
	"reckon/connector/internal/schedule"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// App is a connector with one configuration. A reload makes the next App, and leaves this one to the requests that it has.
type App struct {
	*process
	Config       *config.Config
	Environments *environment.Registry
	// Agent is nil when no model is configured.
	Agent          agent.Agent
	Investigations *investigation.Service
	Definitions    definition.Service
	Reports        *report.Service
	MCP            *mcp.Service
	Schedules      *schedule.Service
	Readers        *readers.Service
	Kept           *kept.Service

	// certificate is nil until Serve, and without TLS.
	certificate *tls.Certificate
	routes      func() http.Handler
}

// process is what outlives a reload.
type process struct {
	Store    *store.Store
	Auth     *access.Service
	Headless *headless.Pool
	// Example is offered in the panel. Only the demo sets it.
	Example *protocol.Example

	turns     *readers.Turns
	metrics   *metrics.Metrics
	log       *slog.Logger
	sockets   sync.WaitGroup
	current   atomic.Pointer[App]
	reloading sync.Mutex
	// addresses are listen as it was configured and, if that left the port open, as it was bound.
	addresses []string
}

// Current is the App that takes new work.
func (p *process) Current() *App { return p.current.Load() }

// ServeHTTP answers with the current routes.
func (p *process) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.Current().routes().ServeHTTP(w, r)
}

// Open opens the store. Databases and the model are not contacted until they are needed.
func Open(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	model, err := newAgent(cfg)
	if err != nil {
		return nil, err
	}
	p := &process{turns: readers.NewTurns(), metrics: metrics.New(), log: log}
	if p.Store, err = store.Open(ctx, cfg); err != nil {
		return nil, err
	}
	p.Auth = access.New(p.Store, cfg)
	p.Headless = headless.New(browserHost{p}, log)
	a := p.assemble(cfg, environment.New(cfg), model)
	p.current.Store(a)
	return a, nil
}

func newAgent(cfg *config.Config) (agent.Agent, error) {
	if cfg.Agent == nil {
		return nil, nil
	}
	client, err := cfg.HTTPClient()
	if err != nil {
		return nil, err
	}
	return providers.New(*cfg.Agent, client)
}

func (p *process) assemble(cfg *config.Config, environments *environment.Registry, model agent.Agent) *App {
	a := &App{process: p, Config: cfg, Environments: environments, Agent: model}
	a.Investigations = &investigation.Service{Config: cfg, Store: a.Store, Databases: a.Environments, Agent: a.Agent, Metrics: a.metrics, Log: a.log}
	a.Definitions = definition.Service{Config: cfg, Store: a.Store, Databases: a.Environments, Choose: a.Investigations.Choose}
	a.Reports = &report.Service{Config: cfg, Store: a.Store, Databases: a.Environments, Investigations: a.Investigations}
	a.Investigations.Reports = a.Reports
	a.MCP = &mcp.Service{Store: a.Store, Investigations: outside.Service{Service: a.Investigations}, Reports: a.Reports, Headless: a.Headless, Log: a.log}
	a.Schedules = &schedule.Service{Config: cfg, Store: a.Store, Auth: a.Auth, Reports: a.Reports, Browser: a.Headless, Metrics: a.metrics, Log: a.log}
	a.Kept = &kept.Service{Config: cfg, Store: a.Store, Investigations: a.Investigations, Reports: a.Reports}
	a.Readers = &readers.Service{Config: cfg, Reports: a.Reports, Kept: a.Kept, Browser: a.Headless, Turns: a.turns}
	a.routes = sync.OnceValue(func() http.Handler { return a.server().Handler() })
	return a
}

func (a *App) server() *api.Server {
	server := &api.Server{
		Config: a.Config, Auth: a.Auth, Investigations: a.Investigations, Definitions: a.Definitions,
		Reports: a.Reports, MCP: a.MCP, Schedules: a.Schedules, Readers: a.Readers, Kept: a.Kept, Example: a.Example,
		Feedback: feedback.Service{Store: a.Store, Investigations: a.Investigations},
		Ready:    a.Store.Check, Health: a.sharedHealth(), Metrics: a.metrics, Log: a.log, Sockets: &a.sockets,
	}
	if a.certificate != nil {
		server.Certificate = a.certificate.Leaf
	}
	return server
}

// Close ends the headless browser, and releases the databases and the store.
func (p *process) Close() error {
	p.Headless.Close()
	p.Current().Environments.Close()
	return p.Store.Close()
}
