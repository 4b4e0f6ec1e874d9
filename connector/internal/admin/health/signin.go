package health

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/access"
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
	if advice := provider.NeverSendsGroups(cfg.SSO); advice != "" {
		p.add(check{code: "sso.groups", probe: func(context.Context) finding {
			return fail("nobody can sign in, since the provider never sends groups_claim", advice).with(cfg.SSO.GroupsClaim)
		}})
	}
	// The provider logs this as a failure, which opening the panel's Status should not cause.
	if p.discreet {
		return
	}
	p.add(check{code: "sso.client", needs: []*check{described}, ifSlow: remedy, probe: func(ctx context.Context) finding {
		var redirects []string
		for _, id := range append([]string{extension.ID}, cfg.ExtensionIDs...) {
			redirects = append(redirects, redirectOf(id))
		}
		if cfg.PublicURL != "" {
			redirects = append(redirects, cfg.PublicURL+protocol.ReadersRedirectPath)
		}
		// Most providers check who is asking before they check the code.
		_, err := found.Redeem(ctx, cfg.SSO, redirects[0], "health-check", strings.Repeat("0", 43))
		if _, wrongCode := errors.AsType[provider.Invalid](err); wrongCode {
			return ok("the provider does not refuse the connector; it must also allow the extension's redirect").with(strings.Join(redirects, " or "))
		}
		switch refused, isRefused := errors.AsType[provider.Refused](err); {
		case refused.Client:
			return fail("the provider does not accept the connector's client_id and client_secret", refused.Advice()).with(refused)
		case isRefused:
			// A few say this of any wrong code.
			return warn("the provider objects to the connector's request", refused.Advice()).with(refused)
		}
		return fail("the provider cannot redeem a code", remedy).with(err)
	}})
	p.add(check{code: "sso.scopes", needs: []*check{described}, ifSlow: remedy, slowIsWarning: true, probe: func(ctx context.Context) finding {
		if said := found.RefusesScopes(ctx, cfg.SSO, redirectOf(extension.ID)); said != "" {
			return fail("nobody can sign in, since the provider refuses a scope",
				`Set scopes = ["email", "profile"] under [sso], or give the client the scope at the provider.`).with(said)
		}
		return unneeded
	}})
}

func redirectOf(extensionID string) string { return "https://" + extensionID + ".chromiumapp.org/" }

// OwnSignIn reports what only a real sign-in shows: Entra, for one, looks at the code before the client.
// It only warns, since the fault may be one account's, or have been mended at the provider.
func OwnSignIn(ctx context.Context, cfg *config.Config, fault *access.SignInFault) []protocol.Check {
	p := &plan{}
	if cfg.SSO != nil && fault != nil {
		p.add(check{code: "sso.latest", probe: func(context.Context) finding {
			return warn("a sign-in failed at "+fault.At.Format(time.RFC3339)+", and none has worked since", fault.Advice).with(fault.Reason)
		}})
	}
	return p.run(ctx)
}
