// Package outside lets an agent that is not ours work in an investigation, one call at a time.
package outside

import (
	"context"
	"fmt"
	"slices"

	"reckon/connector/internal/access"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const maxClientLength = 60

// Service admits and accounts for outside agents' calls. It is safe for concurrent use.
type Service struct{ *investigation.Service }

// Agent is an agent that calls Reckon, where ours is called by it. It has no turn: each call stands alone.
type Agent struct {
	Identity access.Identity
	// Name is the one that it gives itself, so it proves nothing.
	Name string
	// Only, if set, keeps it to these of the sources that its user may use.
	Only protocol.Sources
	// Unbriefed says that it may not have read the investigation's earlier results.
	Unbriefed bool
	// Sandboxes is nil when there is no Chromium.
	Sandboxes Sandboxes
}

// Sandboxes run steps for those who have no browser. See headless.Pool.
type Sandboxes interface {
	Carry(ctx context.Context, who access.Identity, investigation string, ask func(context.Context) error) error
	Chart(ctx context.Context, who access.Identity, investigation, step string) ([]byte, error)
}

func (o Agent) name() string {
	return fmt.Sprintf("%.*s", maxClientLength, investigation.OneLine(o.Name))
}

func (o Agent) recipient() string { return investigation.OneLine("MCP client " + o.name()) }

// MayUse says whether it is kept from none of these sources. A source with no key stands for any.
func (o Agent) MayUse(sources protocol.Sources) bool {
	return o.Only == nil || !slices.ContainsFunc(sources, func(source protocol.Source) bool {
		own, found := o.Only.Named(source.Environment)
		return !found || source.Key != "" && source.Key != own.Key
	})
}

// driver says what its steps may use. It asks for no choices, since no pick could reach it.
func (o Agent) driver() protocol.Driver {
	if o.Sandboxes == nil {
		return protocol.Driver{}
	}
	return protocol.Driver{Sandbox: "headless"}
}

// Setting is what an outside agent is told of some sources, other than their schema.
func (s Service) Setting(ctx context.Context, o Agent, sources protocol.Sources) (protocol.Setting, error) {
	return s.SettingFor(ctx, o.Identity, o.driver(), sources)
}

// SendingAlone is Sending for what belongs to no investigation.
func (s Service) SendingAlone(ctx context.Context, o Agent, parts ...protocol.SentPart) error {
	return s.Store.Audit(ctx, store.AuditRecord{Event: store.AuditSent, User: o.Identity.User, To: o.recipient(), Sent: parts})
}
