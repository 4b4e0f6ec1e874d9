package health

import (
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/access/provider"
	"reckon/connector/internal/config"
	"reckon/extension"
	"reckon/protocol"
)

func addSignIn(p *plan, cfg *config.Config) {
	if cfg.SSO == nil {
		return
	}
	const remedy = "Check issuer, and the way to it: proxy, use_proxy and ca_file."
	var found *provider.Provider
	described := p.add(check{code: "sso.provider", ifSlow: remedy, probe: func(ctx context.Context) finding {
		var err error
		if found, err = provider.Discover(ctx, cfg); err != nil {
			return fail("the sign-in provider cannot be used", remedy).with(err)
		}
		keys, err := found.CountKeys(ctx)
		if err != nil {
			return fail("the sign-in provider's keys cannot be read", remedy).with(err)
		}
		return ok("the sign-in provider answers, with %s", english.Plural(keys, "key", "")).with(cfg.SSO.Issuer)
	}})
	// The provider logs this as a failure, which opening the panel's Status should not cause.
	if p.discreet {
		return
	}
	p.add(check{code: "sso.client", needs: []*check{described}, ifSlow: remedy, probe: func(ctx context.Context) finding {
		var redirects []string
		for _, id := range append([]string{extension.ID}, cfg.ExtensionIDs...) {
			redirects = append(redirects, "https://"+id+".chromiumapp.org/")
		}
		if cfg.PublicURL != "" {
			redirects = append(redirects, cfg.PublicURL+protocol.ReadersRedirectPath)
		}
		// A provider checks who is asking before it checks the code.
		_, err := found.Redeem(ctx, cfg.SSO, redirects[0], "health-check", strings.Repeat("0", 43))
		if _, wrongCode := errors.AsType[provider.Invalid](err); wrongCode {
			return ok("the provider does not refuse the connector; it must also allow the extension's redirect").with(strings.Join(redirects, " or "))
		} else if errors.Is(err, provider.ErrClient) {
			return fail(err.Error(), "Copy both from the provider again. A public client has no client_secret.")
		}
		return fail("the provider cannot redeem a code", remedy).with(err)
	}})
}
