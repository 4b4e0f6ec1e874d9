package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

const maxAnswerBytes = 16 << 20

// ErrUnreachable is wrapped by any error that is not the connector's own answer.
var ErrUnreachable = errors.New("no running connector could be asked")

// Find reads the way to the connector that runs on cfg's address.
func Find(cfg *config.Config) (*Client, error) {
	var client Client
	text, err := os.ReadFile(path(cfg.DataDir, cfg.Listen))
	if err == nil {
		err = json.Unmarshal(text, &client)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return &client, nil
}

// Files implements Service.
func (c *Client) Files(ctx context.Context) (files map[string]string, _ error) {
	err := c.ask(ctx, "files", &files)
	return files, err
}

// Connections implements Service.
func (c *Client) Connections(ctx context.Context) (checks []protocol.Check, _ error) {
	err := c.ask(ctx, "connections", &checks)
	return checks, err
}

// Reload implements Service.
func (c *Client) Reload(ctx context.Context, administrator string) error {
	return c.ask(ctx, "reload?by="+url.QueryEscape(administrator), new(any))
}

func (c *Client) ask(ctx context.Context, route string, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.Address+"/"+route, nil)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	request.Header.Set("Authorization", "Bearer "+c.Secret)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	case response.StatusCode != http.StatusOK:
		return errors.New(strings.TrimSpace(string(body)))
	}
	return json.Unmarshal(body, answer)
}
