package hosted

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/upstream"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

// Client is the Agent that calls a hosted one.
type Client struct {
	server  *upstream.Server
	address *url.URL
	token   string
	budget  int64
}

// NewClient refuses an address that would carry the token over a network in
// the clear. budget is the most bytes of transcript to send; 0 is the most allowed.
func NewClient(address, token string, budget int64, client *http.Client) (*Client, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && (parsed.Scheme != "http" || !config.IsLoopback(parsed.Hostname())) {
		return nil, errors.New("the hosted agent's url must start with https://; http:// is allowed only for this machine, as in http://127.0.0.1:7412")
	}
	return &Client{
		server:  &upstream.Server{Kind: "hosted agent", Host: parsed.Host, Setting: "url", Query: parsed.RawQuery, Secret: token, Client: client, Silence: silence, Backoff: upstream.Backoff},
		address: parsed,
		token:   token,
		budget:  min(cmp.Or(budget, maxTranscriptBytes), maxTranscriptBytes),
	}, nil
}

// WithHeader adds to every request, for a gateway in front of the agent.
func (c *Client) WithHeader(header http.Header) *Client {
	c.server.Header = header
	return c
}

// Name is the host: which model answers is the hosted agent's business.
func (c *Client) Name() string { return "hosted agent at " + c.server.Host }

// Check proves the token, and has the hosted agent check its model.
func (c *Client) Check(ctx context.Context) error {
	_, err := c.post(ctx, checkPath, nil, upstream.NewStream(func(protocol.Delta) {}))
	return c.server.Explain(ctx, err)
}

// Reply asks again when a replica dies. That is safe, because a reply has no
// effect until the connector runs its calls.
func (c *Client) Reply(ctx context.Context, request protocol.AgentRequest, onDelta func(protocol.Delta)) (reply protocol.AgentReply, err error) {
	if request.Transcript, err = agent.Fit(request.Transcript, c.budget); err != nil {
		return reply, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return reply, protocol.Problemf(protocol.ProblemInternal, "The transcript could not be encoded. Start a new investigation.")
	}
	stream := upstream.NewStream(onDelta)
	err = c.server.Retry(ctx, stream, func() (err error) {
		reply, err = c.post(agent.Carrying(ctx, request.Transcript), replyPath, body, stream)
		return err
	})
	return reply, err
}

func (c *Client) post(ctx context.Context, path string, body []byte, stream *upstream.Stream) (protocol.AgentReply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return protocol.AgentReply{}, err
	}
	version := strconv.Itoa(protocol.Version)
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(protocol.VersionHeader, version)
	response, err := c.server.Do(request)
	if err != nil {
		return protocol.AgentReply{}, err
	}
	defer response.Body.Close()
	switch theirs := response.Header.Get(protocol.VersionHeader); theirs {
	case version:
		return readEvents(response.Body, stream)
	case "":
		return protocol.AgentReply{}, protocol.Problemf(protocol.ProblemModelDown, "The server at %s is not a Reckon agent. Check url under [agent] in the configuration.", c.server.Host)
	default:
		return protocol.AgentReply{}, versionMismatch(version, theirs)
	}
}

func readEvents(body io.Reader, stream *upstream.Stream) (protocol.AgentReply, error) {
	for lines := json.NewDecoder(body); ; {
		var e event
		switch err := lines.Decode(&e); {
		case errors.Is(err, io.EOF):
			return protocol.AgentReply{}, upstream.ErrIncomplete
		case err != nil:
			return protocol.AgentReply{}, err
		case e.Reply != nil:
			return *e.Reply, nil
		case e.Problem != nil:
			// Its advice is for whoever runs the hosted agent, which has already retried.
			return protocol.AgentReply{}, protocol.Problemf(e.Problem.Code, "The hosted agent reports: %s", e.Problem.Message)
		case e.Delta != nil && e.Delta.Wait != nil:
			stream.Wait(*e.Delta.Wait)
		case e.Delta != nil && e.Delta.Restart:
			stream.Restart()
		case e.Delta != nil:
			stream.Write(e.Delta.Text)
		}
	}
}
