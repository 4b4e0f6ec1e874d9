package app

import (
	"context"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// browserHost is the connector as its own browser sees it: always the current one.
type browserHost struct{ *process }

func (h browserHost) Settings() config.Browser { return h.Current().Config.Browser }

func (h browserHost) Lend(ctx context.Context, who access.Identity) (token string, end func()) {
	who.Origin = new(store.OriginOf(ctx))
	return h.Current().Auth.Lend(who)
}

func (h browserHost) Stop(ctx context.Context, who access.Identity, investigation string) error {
	_, err := h.Current().Investigations.Stop(ctx, who, investigation)
	return err
}
