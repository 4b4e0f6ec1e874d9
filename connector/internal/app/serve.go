package app

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/api"
	"reckon/connector/internal/schedule"
	"reckon/connector/internal/store"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

const (
	// drainTime is how long requests get to finish at shutdown. Those left are
	// cancelled, and get cancelTime to end their queries and record it.
	drainTime     = 15 * time.Second
	cancelTime    = 4 * time.Second
	purgeInterval = time.Hour
)

// Serve answers requests until ctx ends, and then drains them.
func (a *App) Serve(ctx context.Context, listener net.Listener) (failure error) {
	// What the service does is not the act of whoever started it.
	ctx = store.WithOrigin(ctx, store.Origin{})
	if a.certificate, failure = a.Config.Listener().Certificate(); failure != nil {
		return failure
	}
	scheme := "http"
	if a.certificate != nil {
		scheme = "https"
		listener = tls.NewListener(listener, &tls.Config{
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return a.Current().certificate, nil },
			// HTTP/2 lifts the browser's limit of six streams to one host.
			NextProtos: []string{"h2", "http/1.1"},
		})
	}
	defer a.listenForCommands(listener.Addr())()

	requests, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRequests()
	server := &http.Server{
		Handler:           a.process,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		// This ends with the body, so it never cuts a long turn.
		ReadTimeout:    api.ReadTime,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: api.MaxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}

	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { a.purge(ctx) })
	background.Go(func() { schedule.Runner{Current: func() *schedule.Service { return a.Current().Schedules }}.Run(ctx) })
	a.log.Info("listening", "address", scheme+"://"+listener.Addr().String(), "version", version.Version)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case failure = <-served:
	case <-ctx.Done():
	}
	stop()

	a.log.Info("draining")
	defer time.AfterFunc(drainTime, cancelRequests).Stop()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime+cancelTime)
	defer cancel()
	if server.Shutdown(drain) != nil {
		_ = server.Close()
	}
	a.sockets.Wait() // Shutdown does not wait for them.
	return failure
}

func (a *App) purge(ctx context.Context) {
	for ctx.Err() == nil {
		if err := a.Store.Purge(ctx, a.Current().Config.Retention, time.Now()); err != nil && ctx.Err() == nil {
			a.log.Error("cannot delete records past their retention", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(purgeInterval):
		}
	}
}

// sharedHealth lets panels that ask together share one run, since each run logs in to production.
func (a *App) sharedHealth() func(context.Context, []string) protocol.Health {
	var runs singleflight.Group
	return func(ctx context.Context, environments []string) protocol.Health {
		report, _, _ := runs.Do(strings.Join(environments, "\n"), func() (any, error) {
			return health.Run(context.WithoutCancel(ctx), health.Subject{Config: a.Config, Environments: environments, OwnStore: a.Store.Check, Records: a.Store}), nil
		})
		return report.(protocol.Health)
	}
}
