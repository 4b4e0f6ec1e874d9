package providers

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

func TestTheEnvironmentAddsNothingToAConfiguration(t *testing.T) {
	decoy := modeltest.New(t, modeltest.OpenAI)
	for _, prefix := range []string{"ANTHROPIC", "OPENAI"} {
		t.Setenv(prefix+"_BASE_URL", decoy.URL)
		t.Setenv(prefix+"_CUSTOM_HEADERS", "X-Extra: ambient")
		for _, name := range []string{"_API_KEY", "_AUTH_TOKEN", "_ADMIN_KEY", "_ORG_ID", "_PROJECT_ID", "_PROFILE"} {
			t.Setenv(prefix+name, "ambient")
		}
	}
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Say("Fine."))
		cfg := server.Config()
		newChat(t, cfg).reply()
		cfg.APIKey = ""
		newChat(t, cfg).fails(protocol.ProblemModelKey, "key")
		require.Len(t, server.Requests(), 2)
		require.Empty(t, server.Last().Header.Values("Authorization"))
		for _, request := range server.Requests() {
			require.NotContains(t, fmt.Sprint(request.Header), "ambient")
		}

		official := newChat(t, config.Agent{Provider: cfg.Provider}).model
		require.Equal(t, "api."+cfg.Provider+".com", official.Server.Host)
		require.Equal(t, DefaultModel(cfg.Provider), official.Name())
	})
}

func TestFromEnvironmentKeepsEachKeyWithItsOwnAddress(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "RECKON_MODEL"} {
		t.Setenv(name, "")
	}
	t.Setenv("OPENAI_BASE_URL", "http://models.example/v1")
	require.Nil(t, FromEnvironment())

	t.Setenv("OPENAI_API_KEY", "o")
	require.Equal(t, &config.Agent{Provider: "openai", Model: DefaultModel("openai"), BaseURL: "http://models.example/v1", APIKey: "o"}, FromEnvironment())

	t.Setenv("ANTHROPIC_API_KEY", "a")
	t.Setenv("RECKON_MODEL", "chosen")
	require.Equal(t, &config.Agent{Provider: "anthropic", Model: "chosen", APIKey: "a"}, FromEnvironment())
}

func TestNewRefusesWhatItCannotCall(t *testing.T) {
	for saying, cfg := range map[string]config.Agent{
		`provider is "gemini"`:     {Provider: "gemini"},
		"base_url is not":          {Provider: "openai", BaseURL: "localhost:11434"},
		"must start with https://": {URL: "http://agent.example", Token: "t"},
	} {
		made, err := New(cfg, &http.Client{})
		require.ErrorContains(t, err, saying)
		require.True(t, made == nil)
	}
}
