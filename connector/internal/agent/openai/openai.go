// Package openai speaks Chat Completions, to OpenAI and to the many servers
// that imitate it more or less closely.
package openai

import (
	"bytes"
	"context"
	"net/http"
	"sync/atomic"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/upstream"
)

// The defaults for a configuration that names no model or address. Later
// models are reported to refuse tools over Chat Completions unless reasoning is off.
const (
	DefaultModel   = sdk.ChatModelGPT5_5
	DefaultBaseURL = "https://api.openai.com/v1"
)

// Provider calls one model.
type Provider struct {
	client sdk.Client
	model  string
	// What the server has asked for in an error, remembered to spare a request each time.
	withoutReasoning, withoutUsage atomic.Bool
}

// New does not use the SDK's NewClient, which reads keys, addresses and
// headers from the environment.
func New(server *upstream.Server, baseURL, key, model string) *Provider {
	options := []option.RequestOption{option.WithBaseURL(baseURL), option.WithHTTPClient(server), option.WithMaxRetries(0)}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	return &Provider{client: sdk.Client{Options: options}, model: model}
}

// Complete implements agent.Provider.
func (p *Provider) Complete(ctx context.Context, prompt agent.Prompt, onText func(string)) (agent.Completion, error) {
	for {
		params := request(p.model, prompt)
		withoutReasoning, withoutUsage := p.withoutReasoning.Load(), p.withoutUsage.Load()
		if withoutReasoning {
			params.ReasoningEffort = sdk.ReasoningEffortNone
		}
		if !withoutUsage {
			params.StreamOptions.IncludeUsage = sdk.Bool(true)
		}
		completion, err := p.stream(ctx, params, onText)
		switch {
		case !withoutReasoning && upstream.Rejected(err, "reasoning_effort to 'none'"):
			p.withoutReasoning.Store(true)
		case !withoutUsage && upstream.Rejected(err, "stream_options"):
			p.withoutUsage.Store(true)
		default:
			return completion, err
		}
	}
}

// stream reads events itself. The SDK's typed stream cannot tell [DONE] from a
// dropped connection, and its accumulator loses vendors' fields.
func (p *Provider) stream(ctx context.Context, params sdk.ChatCompletionNewParams, onText func(string)) (agent.Completion, error) {
	var response *http.Response
	if err := p.client.Post(ctx, "chat/completions", params, &response, option.WithJSONSet("stream", true)); err != nil {
		return agent.Completion{}, err
	}
	defer response.Body.Close()
	events := ssestream.NewDecoder(response)
	var reply reply
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			return reply.completion()
		}
		if err := reply.add(data, onText); err != nil {
			return agent.Completion{}, err
		}
	}
	switch {
	case reply.finish != "":
		return reply.completion()
	case events.Err() != nil:
		return agent.Completion{}, events.Err()
	}
	return agent.Completion{}, upstream.ErrIncomplete
}
