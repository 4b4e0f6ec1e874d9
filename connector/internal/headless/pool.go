// Package headless gives the connector a browser of its own, so that snippets and charts need no panel.
//
// It is a Chromium with the same extension, which comes to the same routes as any other.
// So every step passes the guard, the gate and the audit log, and a figure is the same wherever it is computed.
package headless

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"reckon/connector/internal/access"
	"reckon/connector/internal/browser"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

const (
	// IdleTime is how long the browser outlasts its last sandbox.
	IdleTime = time.Minute
	// WarmTime is how long it outlasts the last reader, who would otherwise often wait for it to start.
	WarmTime = 30 * time.Minute
	// runsInALife bounds the memory of a browser that readers keep open all day, which grows by most of a megabyte with each run.
	runsInALife = 50
	// QueueTime is how long a run waits for its turn.
	QueueTime = 5 * time.Minute
	// capacity is shared out in equal parts, so that a reload can change max_runs while runs wait.
	capacity = config.MostRuns * config.MostRuns
)

var (
	errShutDown = protocol.Problemf(protocol.ProblemInternal, "The connector is shutting down. Try again when it is back.")
	errQueue    = protocol.Problemf(protocol.ProblemBusy,
		"The connector's browser was busy with other runs for %.0f minutes. Try again later, or raise browser.max_runs.", QueueTime.Minutes())
)

// Connector is what the browser serves. A reload may change what is behind it.
type Connector interface {
	// Handler has the routes.
	http.Handler
	Settings() config.Browser
	// Lend returns a token that stands for who, in memory, until end is called. What is done with it is audited as ctx's doing.
	Lend(ctx context.Context, who access.Identity) (token string, end func())
	// Stop ends a turn that the browser could not finish.
	Stop(ctx context.Context, who access.Identity, investigation string) error
}

// Pool starts one Chromium when it is needed, and ends it when idle. It is safe for concurrent use.
// Its methods return a *protocol.Problem, or the cause of their context's end.
type Pool struct {
	connector Connector
	log       *slog.Logger
	idleTime  time.Duration
	keepTime  time.Duration
	lifeRuns  int

	life     context.Context
	shutDown context.CancelCauseFunc
	runs     *semaphore.Weighted
	// starting is held while the browser is looked for or started.
	starting *semaphore.Weighted
	browsers sync.WaitGroup

	mu      sync.Mutex
	current *chromium
	kept    map[keptKey]*kept
	// warmUntil keeps an idle browser from ending.
	warmUntil time.Time
}

// New starts nothing.
func New(connector Connector, log *slog.Logger) *Pool {
	p := &Pool{
		connector: connector, log: log, idleTime: IdleTime, keepTime: KeepTime, lifeRuns: runsInALife,
		runs: semaphore.NewWeighted(capacity), starting: semaphore.NewWeighted(1), kept: map[keptKey]*kept{},
	}
	p.life, p.shutDown = context.WithCancelCause(context.Background())
	return p
}

// Available says why there is no Chromium and how to install one, or returns nil. It starts nothing.
func (p *Pool) Available() error {
	_, err := Find(p.connector.Settings())
	return err
}

// Find returns the program that a pool would start.
func Find(settings config.Browser) (string, error) {
	program, err := browser.Find(settings.Path)
	switch {
	case errors.Is(err, browser.ErrNone):
		return "", protocol.Problemf(protocol.ProblemConflict,
			"This needs Chromium, Chrome or Edge on the connector's machine, and there is none. Install one, as with `apt install chromium`, or set browser.path.")
	case err != nil:
		return "", protocol.Problemf(protocol.ProblemConflict,
			"The browser that browser.path or RECKON_BROWSER names is not a program that the connector may run. Correct it, or leave it out to use the one installed.")
	}
	return program, nil
}

// Close ends the browser and whatever it is doing, and waits until its files are gone.
func (p *Pool) Close() {
	p.shutDown(errShutDown)
	_ = p.starting.Acquire(context.Background(), 1)
	defer p.starting.Release(1)
	p.browsers.Wait()
}

// Warm starts the browser now, and keeps it for WarmTime. A run reports whatever goes wrong.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasWarm := time.Now().Before(p.warmUntil)
	if p.warmUntil = time.Now().Add(WarmTime); wasWarm {
		return
	}
	go func() {
		if c, err := p.hold(p.life); err == nil {
			p.letGo(c)
		}
	}()
}

// awaitTurn takes one of max_runs, first come first served, until done is called.
func (p *Pool) awaitTurn(ctx context.Context) (done func(), _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, QueueTime, errQueue)
	defer cancel()
	share := int64(capacity / cmp.Or(p.connector.Settings().MaxRuns, config.DefaultMaxRuns))
	if p.runs.Acquire(ctx, share) != nil {
		return nil, context.Cause(ctx)
	}
	return sync.OnceFunc(func() { p.runs.Release(share) }), nil
}

// hold returns a browser that has just answered, and keeps it until letGo.
func (p *Pool) hold(ctx context.Context) (*chromium, error) {
	if p.starting.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	defer p.starting.Release(1)
	if c := p.holdCurrent(); c != nil {
		if c.answers(ctx) {
			return c, nil
		}
		p.letGo(c)
	}
	if err := cmp.Or(context.Cause(ctx), context.Cause(p.life)); err != nil {
		return nil, err
	}
	c, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current, c.holds, c.runs = c, 1, 1
	return c, nil
}

func (p *Pool) holdCurrent() *chromium {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.current
	if c == nil {
		return nil
	}
	if c.runs < p.lifeRuns {
		c.holds, c.runs = c.holds+1, c.runs+1
		return c
	}
	if p.current = nil; c.holds == 0 {
		c.end(errIdle)
	}
	return nil
}

func (p *Pool) letGo(c *chromium) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.holds--; c.holds > 0 {
		return
	}
	if c != p.current {
		c.end(errIdle)
		return
	}
	if c.idle != nil {
		c.idle.Stop()
	}
	c.idle = time.AfterFunc(p.idleTime, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if left := time.Until(p.warmUntil); left > 0 && c.life.Err() == nil {
			c.idle.Reset(left)
		} else if c.holds == 0 {
			c.end(errIdle)
		}
	})
}
