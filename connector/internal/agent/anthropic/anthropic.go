// Package anthropic speaks the Messages API.
package anthropic

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/upstream"
)

// The defaults for a configuration that names no model or address.
const (
	DefaultModel   = sdk.ModelClaudeSonnet5_5
	DefaultBaseURL = "https://api.anthropic.com"
)

var (
	stalePattern   = regexp.MustCompile(`thinking`)
	foundryPattern = regexp.MustCompile(`(?i)^https://[\w-]+\.services\.ai\.azure\.com(/|:|$)`)
)

// Provider calls one model.
type Provider struct {
	messages sdk.MessageService
	model    string
}

// New builds the SDK's service directly, because its client reads keys,
// addresses and headers from the environment.
func New(server *upstream.Server, baseURL, key, model string) *Provider {
	options := []option.RequestOption{option.WithBaseURL(baseURL), option.WithHTTPClient(server), option.WithMaxRetries(0)}
	// Foundry keeps the bearer header for Entra's tokens. Some gateways read no other, and Bedrock refuses a request with both.
	if key != "" && foundryPattern.MatchString(baseURL) {
		options = append(options, option.WithHeader("X-Api-Key", key))
	} else if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	return &Provider{sdk.NewMessageService(options...), model}
}

// Complete implements agent.Provider.
func (p *Provider) Complete(ctx context.Context, prompt agent.Prompt, onText func(string)) (agent.Completion, error) {
	completion, err := p.stream(ctx, prompt, onText)
	return completion, agent.StaleIf(err, stalePattern)
}

func (p *Provider) stream(ctx context.Context, prompt agent.Prompt, onText func(string)) (agent.Completion, error) {
	params, prefix := request(p.model, prompt)
	stream := p.messages.NewStreaming(ctx, params)
	defer stream.Close()
	reply := reply{arguments: map[int64][]byte{}}
	for stream.Next() {
		event := stream.Current()
		if err := reply.add(event, onText); err != nil {
			return agent.Completion{}, err
		}
		if event.Type == "message_stop" {
			return reply.completion(prefix)
		}
	}
	if event, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return agent.Completion{}, &upstream.StatusError{Status: http.StatusOK, Body: []byte(event.RawJSON())}
	}
	if stream.Err() != nil {
		return agent.Completion{}, stream.Err()
	}
	return agent.Completion{}, upstream.ErrIncomplete
}
