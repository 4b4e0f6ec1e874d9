// Package mcp offers Reckon's tools to an outside agent, over the Model Context Protocol.
// It only translates: what a call may do and may read is decided in packages outside and gate.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/outside"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

// Service is safe for concurrent use. All that a later call needs is in the store, but for the sandbox.
type Service struct {
	Store          *store.Store
	Investigations outside.Service
	Reports        *report.Service
	Headless       *headless.Pool
	Log            *slog.Logger

	queues queues
}

// Choice is what a client is to work on. With no Environments, that is all that its user may use.
type Choice struct {
	Environments []string
	// Key is the tenant key for each catalog among them.
	Key string
}

// connection serves one client over stdio, or one request over HTTP.
type connection struct {
	*Service
	// life ends with the process or the request, and so ends each call.
	life     context.Context
	outsider outside.Agent
	sources  protocol.Sources
	setting  protocol.Setting
	// current is nil over HTTP, where no request knows of another.
	current *current
}

// ServeStdio serves one client until it closes in, or ctx ends.
func (s *Service) ServeStdio(ctx context.Context, who access.Identity, choice Choice, in io.ReadCloser, out io.WriteCloser) error {
	server, err := s.connect(ctx, who, choice, new(current))
	if err != nil {
		return err
	}
	err = server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out, MaxLineLength: protocol.MaxBodyBytes})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// ServeRequest answers a request that has been admitted, or returns why it cannot. The address's env and key make the Choice.
func (s *Service) ServeRequest(w http.ResponseWriter, r *http.Request, who access.Identity) error {
	query := r.URL.Query()
	for name := range query {
		if name != "env" && name != "key" {
			return protocol.Problemf(protocol.ProblemInvalid, "This address takes env and key, and no %.40q. Correct it in the client's settings.", name)
		}
	}
	server, err := s.connect(r.Context(), who, Choice{query["env"], query.Get("key")}, nil)
	if err != nil {
		return s.withoutHosts(err)
	}
	sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, MaxRequestBodyBytes: protocol.MaxBodyBytes,
		// The connector's own check of Host has been passed, and knows the names that a proxy on this machine may use.
		DisableLocalhostProtection: true,
	}).ServeHTTP(w, r)
	return nil
}

func (s *Service) connect(ctx context.Context, who access.Identity, choice Choice, current *current) (_ *sdk.Server, err error) {
	c := &connection{Service: s, life: ctx, outsider: outside.Agent{Identity: who}, current: current}
	if s.Headless.Available() == nil {
		c.outsider.Sandboxes = s.Headless
	}
	if c.sources, err = s.Investigations.ChooseSources(ctx, who, choice.Environments, choice.Key); err != nil {
		return nil, err
	}
	if len(choice.Environments) > 0 || choice.Key != "" {
		c.outsider.Only = c.sources
	}
	if c.setting, err = s.Investigations.Setting(ctx, c.outsider, c.sources); err != nil {
		return nil, err
	}
	// No call could be answered with a briefing that is too long, so say that now.
	if _, err := outside.BriefingOf(c.setting); err != nil {
		return nil, err
	}
	instructions, err := agent.OutsideInstructions()
	if err != nil {
		return nil, err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "reckon", Title: "Reckon", Version: version.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		// The tools differ from user to user.
		SetCacheable: func(_ context.Context, _ sdk.Request, cache *sdk.Cacheable) { cache.CacheScope = "private" },
	})
	server.AddReceivingMiddleware(shortenToolName)
	for _, tool := range slices.Concat(c.stepTools(), c.reportTools(), []tool{c.saveAnswerTool()}) {
		server.AddTool(tool.definition(), c.handler(tool))
	}
	return server, nil
}

// shortenToolName bounds the SDK's refusal of an unknown tool, which quotes the name whole.
func shortenToolName(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			call.Params.Name = fmt.Sprintf("%.80s", call.Params.Name)
		}
		return next(ctx, method, request)
	}
}

// outsiderOf adds the client's name. Over HTTP, revisions before 2026-07-28 give none with a call.
func (c *connection) outsiderOf(request sdk.Request) outside.Agent {
	outsider := c.outsider
	if named, ok := request.(interface{ ClientInfo() *sdk.Implementation }); ok && named.ClientInfo() != nil {
		outsider.Name = named.ClientInfo().Name
	}
	return outsider
}
