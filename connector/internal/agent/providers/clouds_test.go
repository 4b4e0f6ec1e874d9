package providers

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/protocol"
)

// front stands in for a service's front door, with no network. It reads the key where the service's documentation says.
type front struct {
	model *modeltest.Server
	// root is the address up to /v1.
	root            string
	bearer, xAPIKey bool
}

func (f front) RoundTrip(request *http.Request) (*http.Response, error) {
	answer, inner := httptest.NewRecorder(), request.Clone(request.Context())
	bearer, xAPIKey := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "), request.Header.Get("X-Api-Key")
	// Bedrock refuses a request that has both.
	if bearer != "" && (!f.bearer || xAPIKey != "") || xAPIKey != "" && !f.xAPIKey {
		answer.WriteHeader(http.StatusUnauthorized)
		return answer.Result(), nil
	}
	inner.URL.Path = strings.TrimPrefix(request.URL.String(), f.root)
	inner.Header.Set("Authorization", "Bearer "+cmp.Or(bearer, xAPIKey))
	f.model.ServeHTTP(answer, inner)
	return answer.Result(), nil
}

func TestEachCloudGetsTheKeyWhereItLooksForIt(t *testing.T) {
	for _, test := range []struct {
		format modeltest.Format
		front
	}{
		{modeltest.Anthropic, front{root: "https://api.anthropic.com", bearer: true, xAPIKey: true}},
		{modeltest.Anthropic, front{root: "https://bedrock-mantle.us-east-1.api.aws/anthropic", bearer: true, xAPIKey: true}},
		{modeltest.Anthropic, front{root: "https://shop-1.services.ai.azure.com/anthropic", xAPIKey: true}},
		{modeltest.Anthropic, front{root: "https://gateway.westeurope.cloudapp.azure.com", bearer: true}},
		{modeltest.OpenAI, front{root: "https://bedrock-mantle.us-east-1.api.aws", bearer: true}},
		{modeltest.Responses, front{root: "https://shop-1.openai.azure.com/openai", bearer: true}},
	} {
		t.Run(test.root, func(t *testing.T) {
			test.model = modeltest.New(t, test.format, modeltest.Say("Twelve."), modeltest.Fail(403, modeltest.Key+" expired"))
			cfg := test.model.Config()
			cfg.BaseURL = strings.Replace(cfg.BaseURL, test.model.URL, test.root, 1)
			c := newChat(t, cfg)
			c.model.Server.Client = &http.Client{Transport: test.front}
			require.Equal(t, "Twelve.", c.reply().Text)
			c.ask("And?").fails(protocol.ProblemModelKey, "[hidden] expired")
		})
	}
}
