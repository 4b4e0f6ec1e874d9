// Package providers makes the agent that a configuration asks for.
package providers

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/anthropic"
	"reckon/connector/internal/agent/hosted"
	"reckon/connector/internal/agent/openai"
	"reckon/connector/internal/agent/openai/responses"
	"reckon/connector/internal/agent/upstream"
	"reckon/connector/internal/config"
)

// A model may think before its first byte. One with no graphics card takes minutes just to read the instructions.
const silence, ownServerSilence = 3 * time.Minute, 12 * time.Minute

var ownAddresses = map[string]string{"anthropic": anthropic.DefaultBaseURL, "openai": openai.DefaultBaseURL}

// New returns a hosted agent's client when cfg has a URL, and otherwise a model
// called from this process. It makes no request.
func New(cfg config.Agent, client *http.Client) (agent.Agent, error) {
	if cfg.URL != "" {
		remote, err := hosted.NewClient(cfg.URL, cfg.Token, cfg.Context, client)
		if err != nil {
			return nil, err
		}
		return remote.WithHeader(cfg.Headers), nil
	}
	own, known := ownAddresses[cfg.Provider]
	if !known {
		return nil, fmt.Errorf(`the agent's provider is %q; use "anthropic", or "openai" for any Chat Completions server`, cfg.Provider)
	}
	address, err := url.Parse(cmp.Or(cfg.BaseURL, own))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the agent's base_url is not an address; write it as https://HOST or http://127.0.0.1:11434/v1")
	}
	server := &upstream.Server{
		Kind: "model server", Host: address.Host, Setting: "base_url", Header: cfg.Headers, Query: address.RawQuery, Secret: cfg.APIKey,
		Client: client, Silence: silence, Backoff: upstream.Backoff,
	}
	if IsOwnServer(cfg) {
		server.Silence = ownServerSilence
	}
	address.RawQuery = ""
	model := &agent.Model{
		ID: cmp.Or(cfg.Model, DefaultModel(cfg.Provider)), Server: server, Context: cmp.Or(cfg.Context, config.DefaultContext),
		OwnServer: IsOwnServer(cfg),
	}
	switch {
	case cfg.Provider == "anthropic":
		model.Provider = anthropic.New(server, address.String(), cfg.APIKey, model.ID)
	case cfg.API == "responses" || cfg.API == "" && isOpenAIs(address):
		model.Provider = responses.New(openai.NewClient(server, address.String(), cfg.APIKey), model.ID)
	default:
		model.Provider = openai.New(openai.NewClient(server, address.String(), cfg.APIKey), model.ID)
	}
	return model, nil
}

// IsOwnServer reports whether the model's users run its server themselves. No service is reached over plain HTTP.
func IsOwnServer(cfg config.Agent) bool {
	return strings.HasPrefix(strings.ToLower(cfg.BaseURL), "http://")
}

// isOpenAIs includes its regions' addresses, such as eu.api.openai.com.
func isOpenAIs(address *url.URL) bool {
	return strings.HasSuffix("."+strings.ToLower(address.Hostname()), ".api.openai.com")
}

// DefaultModel is the model used when none is named, or "" for an unknown provider.
func DefaultModel(provider string) string {
	return map[string]string{"anthropic": anthropic.DefaultModel, "openai": openai.DefaultModel}[provider]
}

// FromEnvironment is for the demo, which has no configuration. It returns nil
// when there is no key. Each key goes only with its own provider's address.
func FromEnvironment() *config.Agent {
	for _, provider := range []string{"anthropic", "openai"} {
		prefix := strings.ToUpper(provider)
		if key := os.Getenv(prefix + "_API_KEY"); key != "" {
			return &config.Agent{
				Provider: provider,
				Model:    cmp.Or(os.Getenv("RECKON_MODEL"), DefaultModel(provider)),
				BaseURL:  os.Getenv(prefix + "_BASE_URL"),
				APIKey:   key,
			}
		}
	}
	return nil
}
