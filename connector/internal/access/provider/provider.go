// Package provider speaks OpenID Connect's code flow with PKCE. The browser keeps the
// verifier, and the nonce is its challenge, so any replica can finish what another began.
package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"reckon/connector/internal/config"
)

const (
	requestTime    = 10 * time.Second
	maxAnswerBytes = 1_000_000
)

// Invalid says why a code, or the ID token that it was traded for, proves nothing.
type Invalid struct {
	Reason string
	// Said is the provider's own reason, if it gave one. It is for IT.
	Said string
}

func (e Invalid) Error() string { return e.Reason }

// Provider is one as it described itself. It keeps the keys, and fetches them again when none of them fits.
type Provider struct {
	oidc   *oidc.Provider
	client *http.Client
	about  struct {
		Keys       string   `json:"jwks_uri"`
		Scopes     []string `json:"scopes_supported"`
		Challenges []string `json:"code_challenge_methods_supported"`
	}
}

// Discover reads the description of the config's provider.
func Discover(ctx context.Context, cfg *config.Config) (*Provider, error) {
	client, err := cfg.ProviderClient()
	if err != nil {
		return nil, err
	}
	client.Timeout, client.Transport = requestTime, bounded{client.Transport}
	p := &Provider{client: client}
	p.oidc, err = oidc.NewProvider(p.context(ctx), cfg.SSO.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok && strings.Contains(mismatch.Discovered, "{tenantid}") {
		return nil, errors.New("that issuer is shared by all of Entra's tenants. Put your own tenant's id in place of common or organizations")
	} else if ok {
		return nil, fmt.Errorf("it calls itself %.200q, and issuer must be exactly that", mismatch.Discovered)
	} else if err != nil {
		// The library's error can hold a whole web page.
		return nil, fmt.Errorf("%.200s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if err := p.oidc.Claims(&p.about); err != nil {
		return nil, err
	}
	if len(p.about.Challenges) > 0 && !slices.Contains(p.about.Challenges, "S256") {
		return nil, errors.New("it does not offer PKCE with S256")
	}
	return p, nil
}

func (p *Provider) context(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, p.client)
}

func (p *Provider) flow(sso *config.SSO, redirect string) *oauth2.Config {
	scopes := sso.Scopes
	if len(scopes) == 0 {
		// Some providers give groups only for this scope, and others refuse one that they do not know.
		if scopes = []string{"email", "profile"}; slices.Contains(p.about.Scopes, "groups") {
			scopes = append(scopes, "groups")
		}
	}
	if !slices.Contains(scopes, oidc.ScopeOpenID) {
		scopes = append([]string{oidc.ScopeOpenID}, scopes...)
	}
	return &oauth2.Config{
		ClientID: sso.ClientID, ClientSecret: sso.ClientSecret, Endpoint: p.oidc.Endpoint(), RedirectURL: redirect, Scopes: scopes,
	}
}

// Page is where the browser signs in. With afresh, the provider asks who they are even if it knows.
func (p *Provider) Page(sso *config.SSO, redirect, state, challenge string, afresh bool) string {
	options := []oauth2.AuthCodeOption{
		oidc.Nonce(challenge), oauth2.SetAuthURLParam("code_challenge", challenge), oauth2.SetAuthURLParam("code_challenge_method", "S256"),
	}
	if afresh {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return p.flow(sso, redirect).AuthCodeURL(state, options...)
}

// Redeem trades a code for what the provider says of its user. An error is Invalid, Refused, or a failure to ask.
func (p *Provider) Redeem(ctx context.Context, sso *config.SSO, redirect, code, verifier string) (Claims, error) {
	ctx = p.context(ctx)
	tokens, err := exchange(ctx, p.flow(sso, redirect), code, verifier)
	if err != nil {
		return Claims{}, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := p.oidc.Verifier(&oidc.Config{ClientID: sso.ClientID}).Verify(ctx, raw)
	if err != nil {
		return Claims{}, Invalid{Reason: fmt.Sprintf("its ID token is not valid (%.200s)", err)}
	}
	var said claimSet
	if err := token.Claims(&said); err != nil {
		return Claims{}, err
	}
	switch party, named := said["azp"]; {
	case token.Subject == "" || len(token.Subject) > maxSubjectBytes:
		return Claims{}, Invalid{Reason: "its ID token names no account"}
	case (named || len(token.Audience) > 1) && party != sso.ClientID:
		return Claims{}, Invalid{Reason: "its ID token was issued to another application"}
	case token.Nonce != oauth2.S256ChallengeFromVerifier(verifier):
		return Claims{}, Invalid{Reason: "its ID token is from another sign-in"}
	}
	return p.claims(ctx, sso, token, said, tokens)
}

// RefusesScopes begins a sign-in that may show no page, and returns the provider's reason if it objects to the scopes.
func (p *Provider) RefusesScopes(ctx context.Context, sso *config.SSO, redirect string) string {
	page := p.Page(sso, redirect, "health-check", oauth2.S256ChallengeFromVerifier(oauth2.GenerateVerifier()), false)
	response, err := p.get(ctx, page+"&prompt=none")
	if err != nil {
		return "" // The page is for browsers, and the connector need not be able to reach it.
	}
	defer response.Body.Close()
	next, err := response.Location()
	if err != nil || next.Query().Get("error") != "invalid_scope" {
		return ""
	}
	return quote("invalid_scope: " + next.Query().Get("error_description"))
}

func (p *Provider) get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return p.client.Do(request)
}

// CountKeys fetches the keys that sign ID tokens.
func (p *Provider) CountKeys(ctx context.Context) (int, error) {
	response, err := p.get(ctx, p.about.Keys)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var set struct{ Keys []json.RawMessage }
	if json.NewDecoder(response.Body).Decode(&set) != nil || len(set.Keys) == 0 {
		return 0, fmt.Errorf("%s answered with status %d and no key", p.about.Keys, response.StatusCode)
	}
	return len(set.Keys), nil
}

// bounded limits answers, which the library reads whole.
type bounded struct{ http.RoundTripper }

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}
