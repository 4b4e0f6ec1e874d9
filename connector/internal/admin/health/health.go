// Package health checks the whole chain from browser to database and model, and names what is broken.
package health

import (
	"context"
	"slices"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

// Subject is what to check.
type Subject struct {
	Config *config.Config
	// Environments limits the report to these. Nil means all of them.
	Environments []string
	// OwnStore tries the open store of the running connector. It is set for the panel's view
	// from inside, whose reader is not IT, and which so names no path, database host or account.
	OwnStore func(context.Context) error
	// Records is that store, from which the view learns how schedules are faring.
	Records *store.Store
}

// Run checks the subject, and returns within ten seconds.
func Run(ctx context.Context, subject Subject) protocol.Health {
	if subject.OwnStore == nil {
		return report(fromOutside(ctx, subject.Config))
	}
	p := &plan{discreet: true}
	addOwnStore(p, subject.OwnStore)
	addOwnSchedules(p, subject)
	addConnections(p, subject.Config, subject.Environments, addTrust(p, subject.Config))
	return report(p.run(ctx))
}

// addConnections adds all that the connector calls out to.
func addConnections(p *plan, cfg *config.Config, environments []string, trust *check) {
	addEnvironments(p, cfg, environments)
	addModel(p, cfg, trust)
	addSignIn(p, cfg)
	addMail(p, cfg)
}

// OwnService is the running service's part of `reckon health`. Its browser starts under its account and confinement.
func OwnService(ctx context.Context, cfg *config.Config, records *store.Store) []protocol.Check {
	p := &plan{records: records}
	addChromium(p, cfg)
	addConnections(p, cfg, nil, addTrust(p, cfg))
	return p.run(ctx)
}

// OwnConnections is that without the browser. With no store, the definitions are left out.
func OwnConnections(ctx context.Context, cfg *config.Config, records *store.Store) []protocol.Check {
	p := &plan{records: records}
	addConnections(p, cfg, nil, addTrust(p, cfg))
	return p.run(ctx)
}

// Connections checks only the databases and the model, for a configuration that no service runs yet.
// It gives a model three minutes to load.
func Connections(ctx context.Context, cfg *config.Config) protocol.Health {
	p := &plan{trial: true}
	addConnections(p, cfg, nil, addTrust(p, cfg))
	return report(p.run(ctx))
}

func report(checks []protocol.Check) protocol.Health {
	failed := slices.ContainsFunc(checks, func(c protocol.Check) bool { return c.Status == protocol.CheckFailed })
	return protocol.Health{Healthy: !failed, Version: version.Version, Checks: checks}
}
