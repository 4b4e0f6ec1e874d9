package access

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access/provider"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// Anyone may ask, and each finish is a request to the provider.
	signInRate, signInBurst = 10, 200
	maxSignInText           = 8000
	// staleAfter is how long past its expiry a signed-in browser is kept, to be renewed.
	staleAfter = 30 * 24 * time.Hour
)

var pkcePattern = regexp.MustCompile(`^[\w.~-]{43,128}$`)

// WaysIn says how a new browser can get in.
func (s *Service) WaysIn() protocol.WaysIn {
	policy := s.policy()
	ways := protocol.WaysIn{Codes: !policy.Pairing.Off}
	if policy.SSO != nil {
		issuer, _ := url.Parse(policy.SSO.Issuer) // The config has checked it.
		ways.Provider = issuer.Host
	}
	return ways
}

// StartSignIn returns the provider's page. It stores nothing.
func (s *Service) StartSignIn(ctx context.Context, start protocol.SignInStart) (protocol.SignInPage, error) {
	cfg := s.policy().Config
	found, err := s.providerFor(ctx, cfg, start.Challenge, start.Redirect, start.State)
	if err != nil {
		return protocol.SignInPage{}, err
	}
	return protocol.SignInPage{URL: found.Page(cfg.SSO, start.Redirect, start.State, start.Challenge, start.Afresh)}, nil
}

// FinishSignIn trades the provider's code for a browser's token. The provider's own tokens go no further.
func (s *Service) FinishSignIn(ctx context.Context, door Door, finish protocol.SignInFinish) (none protocol.PairResponse, _ error) {
	cfg := s.policy().Config
	if err := checkLabel(finish.Browser); err != nil {
		return none, err
	}
	found, err := s.providerFor(ctx, cfg, finish.Verifier, finish.Redirect, finish.Code)
	if err != nil {
		return none, err
	}
	claims, err := found.Redeem(ctx, cfg.SSO, finish.Redirect, finish.Code, finish.Verifier)
	if invalid, ok := errors.AsType[provider.Invalid](err); ok {
		problem := refusal("That sign-in cannot be used: %s. Sign in again.", invalid.Reason)
		return none, store.Refusal(problem, store.AuditRecord{Reason: strings.TrimSpace(problem.Message + " " + invalid.Said)})
	} else if err != nil {
		return none, s.providerFailed(err)
	}
	token := door.newToken()
	in := store.SignIn{
		Account: store.Account{Issuer: cfg.SSO.Issuer, Subject: claims.Subject}, Verified: claims.Verified && !claims.Guest,
		Nonce: claims.Nonce, Expires: claims.Expires,
		TokenHash: hash(token), Label: finish.Browser, Replaces: hash(finish.Replaces), StaleBefore: time.Now().Add(-cfg.SSO.Lifetime - staleAfter),
	}
	if (claims.Verified || cfg.SSO.NameClaim != config.EmailClaim) && protocol.CheckName("", claims.Name) == nil {
		in.Name = claims.Name
	}
	for _, group := range cfg.SSO.Groups {
		if slices.Contains(claims.Groups, group.Name) && !slices.Contains(in.Groups, group.Name) {
			in.Groups = append(in.Groups, group.Name)
		}
	}
	browser, err := s.store.SignIn(ctx, in)
	if err != nil {
		return none, s.explainSignIn(err, cfg.SSO, claims, browser.User)
	}
	s.fault.Store(nil)
	return protocol.PairResponse{Token: token, User: browser.User}, nil
}

func (s *Service) providerFor(ctx context.Context, cfg *config.Config, pkce string, texts ...string) (*provider.Provider, error) {
	switch {
	case cfg.SSO == nil:
		return nil, protocol.Problemf(protocol.ProblemInvalid, "This connector has no sign-in. Enter a code from `reckon pair`.")
	case !pkcePattern.MatchString(pkce) || slices.ContainsFunc(texts, func(text string) bool { return text == "" || len(text) > maxSignInText }):
		return nil, protocol.Problemf(protocol.ProblemInvalid,
			"A sign-in needs PKCE's challenge or verifier, and a redirect and a state or code of at most %d bytes each.", maxSignInText)
	case !s.signIns.Allow():
		return nil, protocol.Problemf(protocol.ProblemRateLimited, "Too many sign-ins are being tried. Wait a few seconds and try again.")
	}
	found, err := s.providers.Get(ctx, cfg)
	if err != nil {
		return nil, s.providerFailed(err)
	}
	return found, nil
}
