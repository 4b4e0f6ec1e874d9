package api

import (
	"errors"
	"net/http"
	"slices"

	"reckon/protocol"
)

const (
	mcpPath = "/mcp"
	// mcpWayIn is said on every path, since a client that gets a 401 goes on to try OAuth's, and shows its user the last refusal.
	mcpWayIn = "An MCP client needs a token from `reckon mcp token`, in the header `Authorization: Bearer mcp_…`."
)

// mcpRoutes include GET and DELETE, since older clients try them and expect to hear 405.
func (s *Server) mcpRoutes(handle func(method, path string, serve route)) {
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		handle(method, mcpPath, func(c *call) error { return s.MCP.ServeRequest(c.w, c.r.WithContext(c.ctx), c.who) })
	}
}

// withMCPWayIn adds to the refusal of a token, whose own advice is for a browser.
func withMCPWayIn(r *http.Request, err error) error {
	problem, ok := errors.AsType[*protocol.Problem](err)
	if !ok || problem.Code != protocol.ProblemUnauthorized || r.URL.Path != mcpPath {
		return err
	}
	return protocol.Problemf(problem.Code, "%s %s", problem.Message, mcpWayIn)
}

// isOwnMCPOrigin allows what MCP asks: a client may give the server's own address as its Origin.
// No web page has that origin, once Host has been checked.
func isOwnMCPOrigin(r *http.Request) bool {
	return r.URL.Path == mcpPath && slices.Contains([]string{"http://" + r.Host, "https://" + r.Host}, r.Header.Get("Origin"))
}
