package config

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const maxHeaders = 20

var (
	headerNamePattern = regexp.MustCompile(`^[\w.-]{1,100}$`)
	// ownHeaders describe the request itself, so another value would break it or be ignored.
	ownHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "Content-Type", "Host", "Transfer-Encoding"}
)

func readAgent(t *table) *Agent {
	agent := &Agent{
		Provider: t.choice("provider", "anthropic", "openai"),
		Model:    t.text("model"),
		BaseURL:  t.url("base_url", "https", "http"),
		APIKey:   t.text("api_key"),
		API:      t.choice("api", "responses", "chat"),
		Headers:  readHeaders(t),
		Context:  t.size("context", DefaultContext, 10_000_000),
		URL:      t.url("url", "https", "http"),
		Token:    t.text("token"),
	}
	if t.has("url") && t.has("provider") && !t.has("token") {
		t.reject("url", "is for a hosted agent. For a provider's address, use base_url")
		return agent
	}
	if t.has("url") {
		checkHostedAgent(t, agent)
		return agent
	}
	t.require("provider", `Set it to "anthropic" or "openai", or set url and token for a hosted agent`)
	if t.has("token") {
		t.reject("token", "goes with url, for a hosted agent. For a provider's key, use api_key")
	}
	if t.has("api") && agent.Provider == "anthropic" {
		t.reject("api", `is for provider = "openai". Anthropic has one API, so remove it`)
	}
	// A server on your own network often has no key, and never a default model.
	if t.has("base_url") {
		t.require("base_url", "Remove it to use the provider's own API")
		t.require("model", "Name one that the server at base_url offers")
	} else {
		t.require("api_key", `Set it to "${NAME}", with the key in the env_file`)
	}
	return agent
}

func checkHostedAgent(t *table, agent *Agent) {
	t.require("url", "Give the hosted agent's address")
	t.require("token", "Ask whoever runs the hosted agent for this connector's token")
	if address, err := url.Parse(agent.URL); err == nil && address.Scheme == "http" && !IsLoopback(address.Hostname()) {
		t.reject("url", "must start with https://, since the token and summaries cross the network")
	}
	for _, key := range []string{"provider", "model", "base_url", "api_key", "api"} {
		if t.has(key) {
			t.reject(key, "cannot go with url: a hosted agent chooses its own model. Remove one or the other")
		}
	}
}

func readHeaders(agent *table) http.Header {
	t := agent.section("headers")
	if len(t.values) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(t.values))
	// A name is not quoted, since people paste a whole header there.
	if len(names) > maxHeaders || slices.ContainsFunc(names, func(name string) bool { return !headerNamePattern.MatchString(name) }) {
		agent.reject("headers", `must be at most %d names, each with its value, such as { api-key = "${AZURE_KEY}" }`, maxHeaders)
		t.known = names
		return nil
	}
	headers := http.Header{}
	for _, name := range names {
		value := strings.TrimSpace(t.text(name))
		t.require(name, "Give it a value, or remove it")
		switch canonical := http.CanonicalHeaderKey(name); {
		case strings.ContainsFunc(value, unicode.IsControl):
			t.reject(name, "has a line break or another control character in it")
		case slices.Contains(ownHeaders, canonical):
			t.reject(name, "is set by Reckon itself. Remove it")
		case headers[canonical] != nil:
			t.reject(name, "is set twice, since case does not count in a header's name. Remove one")
		case canonical == "Authorization" && (agent.has("api_key") || agent.has("token")):
			t.reject(name, "is the header that carries api_key or token. Remove one or the other")
		}
		headers.Set(name, value)
	}
	return headers
}
