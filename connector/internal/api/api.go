// Package api serves the connector's HTTP routes, which package protocol describes.
package api

import (
	"context"
	"crypto/x509"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/gorilla/mux"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/feedback"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/kept"
	"reckon/connector/internal/mcp"
	"reckon/connector/internal/metrics"
	"reckon/connector/internal/readers"
	"reckon/connector/internal/report"
	"reckon/connector/internal/schedule"
	"reckon/protocol"
)

// Server is what the routes need.
type Server struct {
	Config *config.Config
	// Certificate is the connector's own, if it serves TLS. Its names are accepted as Host.
	Certificate    *x509.Certificate
	Auth           *access.Service
	Investigations *investigation.Service
	Reports        *report.Service
	MCP            *mcp.Service
	Schedules      *schedule.Service
	Kept           *kept.Service
	Readers        *readers.Service
	Definitions    definition.Service
	Feedback       feedback.Service
	// Ready says why the connector cannot take work, or returns nil.
	Ready func(context.Context) error
	// Health reports on the given environments.
	Health  func(ctx context.Context, environments []string) protocol.Health
	Example *protocol.Example
	Metrics *metrics.Metrics
	Log     *slog.Logger
	// Sockets counts those that are open.
	Sockets *sync.WaitGroup
}

// Handler returns every route, behind the one check of host, origin and token.
func (s *Server) Handler() http.Handler {
	_, admitted := s.router()
	return admitted
}

// Routes lists each method and pattern, for the test that says who may use it.
func (s *Server) Routes() (routes []string) {
	router, _ := s.router()
	_ = router.Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
		pattern, _ := route.GetPathTemplate()
		methods, _ := route.GetMethods()
		routes = append(routes, strings.Join(methods, ",")+" "+pattern)
		return nil
	})
	return routes
}

func (s *Server) router() (*mux.Router, http.Handler) {
	router := mux.NewRouter()
	router.NotFoundHandler = s.route(noSuchRoute)
	router.MethodNotAllowedHandler = router.NotFoundHandler
	router.Use(s.measure)
	handle := func(method, path string, serve route) { router.Handle(path, s.route(serve)).Methods(method) }

	handle(http.MethodGet, "/healthz", alive)
	handle(http.MethodGet, "/readyz", s.ready)
	router.Handle("/metrics", s.Metrics.Handler()).Methods(http.MethodGet)

	handle(http.MethodPost, pairPath, s.pair)
	handle(http.MethodGet, "/v1/session", s.session)
	handle(http.MethodDelete, "/v1/session", s.unpair)
	handle(http.MethodGet, "/v1/health", s.health)
	handle(http.MethodGet, "/v1/tables", s.tables)
	handle(http.MethodGet, "/v1/tenants", s.tenants)

	const one = "/v1/investigations/{id:[a-z0-9]+}"
	handle(http.MethodGet, "/v1/investigations", s.history)
	handle(http.MethodPost, "/v1/investigations", s.create)
	handle(http.MethodGet, one, s.thread)
	handle(http.MethodPatch, one, s.rename)
	handle(http.MethodDelete, one, s.delete)
	handle(http.MethodPut, one+"/left-out", s.leaveOut)
	handle(http.MethodGet, one+"/schema", s.schema)
	handle(http.MethodGet, one+"/sent", s.sent)
	handle(http.MethodPost, one+"/exports", s.export)
	handle(http.MethodPost, one+"/messages", s.send)
	handle(http.MethodPost, one+"/resume", s.resume)
	handle(http.MethodPost, one+"/stop", s.stop)
	handle(http.MethodPost, one+"/steps/{step}/rows", s.rows)
	handle(http.MethodPost, one+"/steps/{step}/result", s.result)
	handle(http.MethodPost, one+"/steps/{step}/behind", s.behind)

	s.sharingRoutes(handle, one)
	s.signInRoutes(handle)
	s.reportRoutes(handle)
	s.scheduleRoutes(handle)
	s.keptRoutes(handle, one)
	s.definitionRoutes(handle)
	s.feedbackRoutes(handle, one)
	s.mcpRoutes(handle)
	s.readerRoutes(handle)

	admitted := s.admit(router)
	handle(http.MethodGet, protocol.SocketPath, func(c *call) error { return s.socket(c, admitted) })
	return router, admitted
}

func noSuchRoute(c *call) error {
	if isPage(c.r) {
		return protocol.Problemf(protocol.ProblemNotFound, "There is no page at this address. Check that the link is whole.")
	}
	return protocol.Problemf(protocol.ProblemNotFound, "The connector has no such route. Check that it and the extension are the same version.")
}
