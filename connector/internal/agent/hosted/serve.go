package hosted

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/config"
	"reckon/connector/internal/version"
)

// drainTime fits in the 30 seconds that orchestrators usually give. A reply
// that takes longer is cut, and its connector asks another replica.
const drainTime = 25 * time.Second

// trialTime bounds a reload's test of the model.
const trialTime = 10 * time.Second

// Server is a hosted agent that can take a new configuration while it serves.
type Server struct {
	log     *slog.Logger
	current atomic.Pointer[edition]
}

// edition is what one configuration makes.
type edition struct {
	http.Handler
	listener    config.Listener
	certificate *tls.Certificate
	model       agent.Agent
	connectors  connectors
}

// NewServer reads the certificate, and opens no port yet.
func NewServer(cfg *config.Hosted, model agent.Agent, log *slog.Logger) (*Server, error) {
	s := &Server{log: log}
	return s, s.take(cfg, model, nil)
}

func (s *Server) take(cfg *config.Hosted, model agent.Agent, before connectors) error {
	certificate, err := cfg.Listener().Certificate()
	if err != nil {
		return err
	}
	allowed := newConnectors(cfg.Connectors, before)
	s.current.Store(&edition{routes(model, allowed, s.log), cfg.Listener(), certificate, model, allowed})
	return nil
}

// Reload gives later requests to model, unless it fails where the one in use answers. Replies under way are left alone.
func (s *Server) Reload(ctx context.Context, cfg *config.Hosted, model agent.Agent) error {
	old := s.current.Load()
	if err := old.listener.CanBecome(cfg.Listener()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	if err := model.Check(ctx); err != nil && old.model.Check(ctx) == nil {
		return fmt.Errorf("the model answers now, and would not: %w", err)
	}
	return s.take(cfg, model, old.connectors)
}

// Serve answers connectors until ctx ends, then lets replies under way finish.
func (s *Server) Serve(ctx context.Context) error {
	listener, address, err := s.listen()
	if err != nil {
		return err
	}
	log := s.log
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current.Load().ServeHTTP(w, r) }),
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    16_000,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	defer server.Close()
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	log.Info("listening", "address", address, "model", s.current.Load().model.Name(), "version", version.Version)
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}

	log.Info("draining")
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.Shutdown(deadline); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	log.Warn("cutting off the replies that are still under way")
	return nil
}

// listen relies on the configuration to have refused plain HTTP where it is unsafe.
func (s *Server) listen() (_ net.Listener, address string, _ error) {
	first := s.current.Load()
	listener, err := net.Listen("tcp", first.listener.Address)
	if err != nil {
		return nil, "", fmt.Errorf("%w; free that address, or change `listen`", err)
	}
	if first.certificate == nil {
		return listener, "http://" + listener.Addr().String(), nil
	}
	current := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.current.Load().certificate, nil }
	return tls.NewListener(listener, &tls.Config{GetCertificate: current}), "https://" + listener.Addr().String(), nil
}
