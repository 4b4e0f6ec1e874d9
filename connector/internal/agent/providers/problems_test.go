package providers

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

func TestRefusalsNameTheNextStepAndNoSecret(t *testing.T) {
	for _, test := range []struct {
		reply    modeltest.Reply
		code     protocol.ProblemCode
		saying   string
		attempts int
	}{
		{modeltest.Fail(400, "API key not valid. Please pass a valid API key."), protocol.ProblemModelKey, "Check the key", 1},
		{modeltest.Fail(400, "Your credit balance is too low"), protocol.ProblemModelKey, "Add credit", 1},
		{modeltest.Fail(429, "insufficient_quota"), protocol.ProblemModelKey, "Add credit", 1},
		{modeltest.Fail(400, "You have reached your specified API usage limits. You will regain access on 2025-04-01 at 00:00 UTC."), protocol.ProblemModelKey, "2025-04-01 at 00:00 UTC). Add credit or raise the limit", 1},
		{modeltest.Fail(400, "You have reached your specified workspace API usage limits."), protocol.ProblemModelKey, "raise the limit", 1},
		{modeltest.Fail(429, "project_spend_limit_exceeded"), protocol.ProblemModelKey, "raise the limit", 1},
		{modeltest.Fail(400, "anthropic-workspace-id is required when authenticating with an identity-linked API key"), protocol.ProblemModelKey, "Set anthropic-workspace-id in headers", 1},
		{modeltest.Fail(503, "Loading model"), protocol.ProblemModelDown, "still loading", 4},
		{modeltest.Fail(403, "Region not supported"), protocol.ProblemModelKey, "HTTP 403: Region not supported", 1},
		{modeltest.Fail(404, `model "llama" not found, try pulling it first`), protocol.ProblemModelUnknown, "Set model", 1},
		{modeltest.Fail(429, "Too many tokens, please wait. Reduce the prompt length."), protocol.ProblemRateLimited, "please wait", 4},
		{modeltest.Fail(429, "Rate limit reached"), protocol.ProblemRateLimited, "Try again in 1m0s", 4},
		{modeltest.Fail(400, "filtered due to the prompt triggering the content management policy"), protocol.ProblemModelRefused, "another way", 1},
		{modeltest.Reply{Text: "I", Ending: modeltest.Refusal}, protocol.ProblemModelRefused, "another way", 1},
		{modeltest.Fail(400, "gemma does not support tools"), protocol.ProblemModelDown, "supports tool calls. If it does, start a new investigation.", 1},
		{modeltest.Fail(407, ""), protocol.ProblemModelDown, "user name and password", 1},
		{modeltest.Fail(500, "\x1b[2J\nbad "+modeltest.Key+strings.Repeat("!", 5000)), protocol.ProblemModelDown, "HTTP 500: [2J bad [hidden]!", 4},
	} {
		modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
			server := modeltest.New(t, format)
			server.Handle(func(modeltest.Request) modeltest.Reply { return test.reply })
			message := newChat(t, server.Config()).fails(test.code, test.saying)
			require.NotContains(t, message, modeltest.Key)
			require.Less(t, len(message), 500)
			require.Len(t, server.Requests(), test.attempts, message)
		})
	}
}

func TestMistakesInTheConfigurationAreNamed(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Say("OK"))
		require.NoError(t, newChat(t, server.Config()).model.Check(t.Context()))
		require.Less(t, len(server.Last().Body), 1000)

		for _, test := range []struct {
			change func(*config.Agent)
			code   protocol.ProblemCode
			saying string
		}{
			{func(cfg *config.Agent) { cfg.APIKey = "wrong-key" }, protocol.ProblemModelKey, "did not accept the key"},
			{func(cfg *config.Agent) { cfg.Model = "other" }, protocol.ProblemModelUnknown, "does not offer the configured model"},
			{func(cfg *config.Agent) { cfg.BaseURL += "/v1" }, protocol.ProblemModelUnknown, "Check base_url"},
			{func(cfg *config.Agent) { cfg.BaseURL = strings.Replace(cfg.BaseURL, "http", "https", 1) }, protocol.ProblemModelDown, "does not speak HTTPS"},
		} {
			cfg := server.Config()
			test.change(&cfg)
			c := newChat(t, cfg)
			message := c.fails(test.code, test.saying)
			require.NotContains(t, message, cfg.APIKey)
			require.EqualError(t, c.model.Check(t.Context()), message)
		}
	})
}

func TestNetworkFaultsAreNamed(t *testing.T) {
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Sign in</html>") })
	portal := httptest.NewServer(page)
	defer portal.Close()
	untrusted := httptest.NewUnstartedServer(page)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	gone := httptest.NewServer(page)
	gone.Close()

	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		at := func(address string) *chat {
			cfg := modeltest.New(t, format).Config()
			cfg.BaseURL = strings.Replace(address, "//", "//me:hunter2@", 1) + "?key=hunter2"
			return newChat(t, cfg)
		}
		proxied := at(portal.URL)
		proxied.model.Server.Client.Transport = &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: gone.Listener.Addr().String(), User: url.UserPassword("me", "hunter2")})}
		for saying, c := range map[string]*chat{
			"answered with a web page": at(portal.URL), "set ca_file": at(untrusted.URL),
			"Check that it is running": at(gone.URL), "The proxy could not be reached": proxied,
		} {
			require.NotContains(t, c.fails(protocol.ProblemModelDown, saying), "hunter2")
		}
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		elsewhere := modeltest.New(t, modeltest.Anthropic)
		server := modeltest.New(t, format, modeltest.Reply{Status: 307, Header: http.Header{"Location": {elsewhere.URL + "/v1/messages"}}})
		newChat(t, server.Config()).fails(protocol.ProblemModelDown, "Set base_url to the final address")
		require.Empty(t, elsewhere.Requests())
	})
}
