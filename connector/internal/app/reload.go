package app

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/config"
	"reckon/connector/internal/control"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Reload takes the configuration as it is now, whole, or says why it keeps the one in use.
func (p *process) Reload(ctx context.Context, administrator string) error {
	p.reloading.Lock()
	defer p.reloading.Unlock()
	old := p.Current()
	next, err := old.successor(ctx)
	p.metrics.Reload(err == nil)
	if err != nil {
		p.log.Error("kept the configuration in use", "by", administrator, "error", err)
		return err
	}
	p.Auth.Reconfigure(next.Config)
	p.current.Store(next)
	old.Investigations.HandOver(next.Investigations)
	old.Environments.Close()
	p.log.Info("reloaded", "by", administrator)
	// A store that is down must not keep a new password out, so the log line has to do then.
	_ = p.Store.Audit(store.WithOrigin(ctx, store.Origin{Administrator: administrator}),
		store.AuditRecord{Event: store.AuditReloaded, Subject: strings.Join(next.Config.ChangedSince(old.Config.Files), ", ")})
	return nil
}

func (a *App) successor(ctx context.Context) (*App, error) {
	cfg, err := config.Load(a.Config.Path)
	if err != nil {
		return nil, err
	}
	listener := a.Config.Listener()
	if slices.Contains(a.addresses, cfg.Listen) {
		listener.Address = cfg.Listen
	}
	if err := listener.CanBecome(cfg.Listener()); err != nil {
		return nil, err
	}
	if cfg.DataDir != a.Config.DataDir {
		return nil, errors.New("a change of data_dir needs a restart")
	}
	certificate, err := cfg.Listener().Certificate()
	if err != nil {
		return nil, err
	}
	model, err := newAgent(cfg)
	if err != nil {
		return nil, err
	}
	if err := health.Breaks(ctx, a.Config, cfg); err != nil {
		return nil, err
	}
	// This comes last, since it alone changes something.
	if err := a.Store.Relogin(ctx, cfg); err != nil {
		return nil, err
	}
	next := a.assemble(cfg, a.Environments.Next(cfg), model)
	next.certificate = certificate
	return next, nil
}

// Files implements control.Service.
func (p *process) Files(context.Context) (map[string]string, error) {
	return p.Current().Config.Files, nil
}

// Connections implements control.Service.
func (p *process) Connections(ctx context.Context) ([]protocol.Check, error) {
	cfg := p.Current().Config
	return append(health.OwnService(ctx, cfg, p.Store), health.OwnSignIn(ctx, cfg, p.Auth.SignInFault())...), nil
}

// listenForCommands is for `reckon reload` and `reckon health`. A container whose store is PostgreSQL
// may have nowhere to write, and serves without.
func (a *App) listenForCommands(bound net.Addr) (stop func()) {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	a.addresses = []string{a.Config.Listen}
	if strings.HasSuffix(a.Config.Listen, ":0") {
		a.addresses = append(a.addresses, bound.String())
	}
	if a.Config.Path == "" {
		return func() {}
	}
	stop, err := control.Listen(a.Config.DataDir, a.addresses, a.process)
	if err != nil {
		a.log.Warn("`reckon reload` and `reckon health` cannot reach this process; make data_dir writable", "error", err)
	}
	return stop
}
