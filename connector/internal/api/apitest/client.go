// Package apitest speaks the extension's side of the protocol, for tests that
// are about the connector alone. It has no sandbox, but refuses what the extension would.
package apitest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Client is one browser. It is not safe for concurrent use; copy it.
type Client struct {
	HTTP *http.Client
	// Addresses are used in rotation, one for each request.
	Addresses []string
	Token     string
	Driver    protocol.Driver
	// OnEvent, if set, sees each event of a turn.
	OnEvent  func(protocol.Event)
	requests int
}

// Pair spends a code.
func Pair(ctx context.Context, client *http.Client, code string, addresses ...string) (*Client, error) {
	c := &Client{HTTP: client, Addresses: addresses, Driver: protocol.Driver{ID: store.NewID(), Sandbox: store.NewID()}}
	var paired protocol.PairResponse
	err := c.Do(ctx, http.MethodPost, "/v1/pair", protocol.PairRequest{Code: code}, &paired)
	c.Token = paired.Token
	return c, err
}

// Open makes a request and returns the response's body. A refusal is a *protocol.Problem.
func (c *Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	c.requests++
	request, err := http.NewRequestWithContext(ctx, method, c.Addresses[c.requests%len(c.Addresses)]+path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set(protocol.VersionHeader, strconv.Itoa(protocol.Version))
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	if spoken := response.Header.Get(protocol.VersionHeader); spoken != strconv.Itoa(protocol.Version) {
		return nil, errors.Join(fmt.Errorf("the answer speaks protocol %q", spoken), response.Body.Close())
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	var problem protocol.Problem
	if err := json.NewDecoder(response.Body).Decode(&problem); err != nil {
		return nil, err
	}
	return nil, &problem
}

// Do makes a request and decodes its answer, unless into is nil.
func (c *Client) Do(ctx context.Context, method, path string, body, into any) error {
	answer, err := c.Open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	text, err := io.ReadAll(answer)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Create starts an investigation and returns its path.
func (c *Client) Create(ctx context.Context, request protocol.NewInvestigation) (string, error) {
	var created protocol.Investigation
	err := c.Do(ctx, http.MethodPost, "/v1/investigations", request, &created)
	return "/v1/investigations/" + created.ID, err
}

// Events posts to a turn's route, and returns the last event of its stream.
func (c *Client) Events(ctx context.Context, path string, body any) (last protocol.Event, _ error) {
	stream, err := c.Open(ctx, http.MethodPost, path, body)
	if err != nil {
		return last, err
	}
	defer stream.Close()
	for lines := json.NewDecoder(stream); lines.More(); {
		last = protocol.Event{}
		if err := lines.Decode(&last); err != nil {
			return last, err
		}
		if c.OnEvent != nil {
			c.OnEvent(last)
		}
	}
	switch {
	case last.Problem != nil:
		return last, last.Problem
	case last.Run == nil && last.End == "":
		return last, errors.New("the stream was cut")
	}
	return last, nil
}

// Send posts a new message, and returns where the turn got to.
func (c *Client) Send(ctx context.Context, path, text string) (protocol.Event, error) {
	return c.Events(ctx, path+"/messages", protocol.Message{Driver: c.Driver, ID: store.NewID(), Text: text})
}

// Finish answers each step that the connector hands over, until the turn ends.
// A snippet's value is its own source, which must therefore be JSON.
func (c *Client) Finish(ctx context.Context, path string, last protocol.Event) (_ protocol.Status, err error) {
	for last.Run != nil && err == nil {
		step, result := last.Run.Step, protocol.StepResult{Driver: c.Driver, Outcome: protocol.OutcomeOK}
		if !c.Driver.CanRun(step.Tool) || step.Tool.Declaration().Runs != protocol.InBrowser && step.Args.Dataset == "" {
			return "", fmt.Errorf("the browser was handed %s, which it cannot run", step.Tool)
		}
		switch step.Tool {
		case protocol.ToolQuery, protocol.ToolMeasure:
			trailer, err := c.Rows(ctx, path, step.ID)
			if err != nil {
				return "", err
			}
			if !trailer.Complete {
				result.Outcome = protocol.OutcomeFailed
			}
		case protocol.ToolRunJS:
			result.Snippet = &protocol.SnippetResult{Value: &protocol.Part{Type: protocol.ValueObject, JSON: json.RawMessage(step.Args.Code)}}
		}
		last, err = c.Events(ctx, path+"/steps/"+step.ID+"/result", result)
	}
	return last.End, err
}

// Turn sends a message and finishes its turn.
func (c *Client) Turn(ctx context.Context, path, text string) (protocol.Status, error) {
	last, err := c.Send(ctx, path, text)
	if err != nil {
		return "", err
	}
	return c.Finish(ctx, path, last)
}
