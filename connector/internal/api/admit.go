package api

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/extension"
	"reckon/protocol"
)

const pairPath = "/v1/pair"

// monitoringPaths reveal no data, so they need no token.
var monitoringPaths = []string{"/healthz", "/readyz", "/metrics"}

// tokenlessPaths are the ways to get a token, and a socket's handshake, on which a browser
// cannot put one. The request inside a socket is admitted like any other.
var tokenlessPaths = []string{pairPath, protocol.SignInPath, protocol.SignInStartPath, protocol.SignInFinishPath, protocol.SocketPath}

// runRoutes are all that the connector's own browser needs to run a report for a reader. None takes SQL, code or a question.
var runRoutes = regexp.MustCompile(
	`^(GET /v1/(session|investigations/\w+)|POST /v1/investigations/\w+/(resume|stop|exports|steps/\w+/(rows|result)))$`)

type identityKey struct{}

// admit is the one check that every request passes before it is routed.
func (s *Server) admit(next http.Handler) http.Handler {
	return s.route(func(c *call) error {
		c.w.Header().Set(protocol.VersionHeader, strconv.Itoa(protocol.Version))
		// Without this Chrome buffers a row stream, and a slow browser no longer slows the query.
		c.w.Header().Set("Cache-Control", "no-store")
		c.w.Header().Set("X-Content-Type-Options", "nosniff")
		who, err := s.identify(c.r)
		if err == nil {
			next.ServeHTTP(c.w, c.r.WithContext(context.WithValue(c.ctx, identityKey{}, who)))
		}
		return err
	})
}

func (s *Server) identify(r *http.Request) (who access.Identity, _ error) {
	monitoring := slices.Contains(monitoringPaths, r.URL.Path)
	if !s.knowsHost(r.Host, monitoring) {
		return who, protocol.Problemf(protocol.ProblemForbidden, "The connector does not answer to that host name. Use the one that it was set up with, or add this one to `hosts` in its config.")
	}
	if isPage(r) {
		return s.identifyReader(r)
	}
	// An extension's GET has no Origin, and neither do scripts. A web page's request has one, or has no token.
	if origin := r.Header.Get("Origin"); origin != "" && !s.knowsOrigin(origin) && !isOwnMCPOrigin(r) {
		return who, protocol.Problemf(protocol.ProblemForbidden, "Only the Reckon extension may call the connector. For a copy with another id, add it to `extension_ids` in the config.")
	}
	if monitoring || strings.HasPrefix(path.Clean(r.URL.Path), protocol.LinkPath) {
		return who, nil
	}
	if spoken := r.Header.Get(protocol.VersionHeader); spoken != "" && spoken != strconv.Itoa(protocol.Version) {
		return who, protocol.Problemf(protocol.ProblemVersionMismatch,
			"The extension speaks protocol %.10s and the connector speaks %d. Update the older of the two.", spoken, protocol.Version)
	}
	if slices.Contains(tokenlessPaths, r.URL.Path) {
		return who, nil
	}
	token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return who, protocol.Problemf(protocol.ProblemUnauthorized, "This request has no token. Pair first, with a code from `reckon pair`. %s", mcpWayIn)
	}
	who, err := s.Auth.Identify(r.Context(), token)
	if err == nil {
		err = s.checkReach(r, token, who)
	}
	return who, withMCPWayIn(r, err)
}

// checkReach keeps each kind of token to its own routes.
func (s *Server) checkReach(r *http.Request, token string, who access.Identity) error {
	refuse := func(code protocol.ProblemCode, format string, args ...any) error {
		return store.Refusal(protocol.Problemf(code, format, args...), store.AuditRecord{User: who.User, Browser: who.Browser})
	}
	switch route := r.Method + " " + r.URL.Path; {
	case access.IsAgents(token) && r.URL.Path != mcpPath:
		return refuse(protocol.ProblemForbidden,
			"This token is an MCP client's, and opens only %s. For other routes, pair with a code from `reckon pair`.", mcpPath)
	case isPage(r) && !who.IsReading(), who.IsReading() && runRoutes.MatchString(route):
		return nil
	case access.IsPages(token), who.IsReading():
		return refuse(protocol.ProblemForbidden, "This token is only for reading reports. For other routes, pair with a code from `reckon pair`.")
	case who.OnlyReads() && route != "DELETE /v1/session":
		return refuse(protocol.ProblemReader,
			"Your access is for reading shared reports, which needs no extension. Open %s%s in any browser.", s.originOf(r), protocol.ReadersPath)
	}
	return nil
}

// knowsHost stops a web page from reaching the connector by pointing its own
// name at it. That takes a name, so probes may use any bare address.
func (s *Server) knowsHost(hostPort string, monitoring bool) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	if address, err := netip.ParseAddr(host); err == nil && (monitoring || address.IsLoopback()) {
		return true
	}
	return host == "localhost" ||
		slices.ContainsFunc(s.Config.Hosts, func(known string) bool { return strings.EqualFold(known, host) }) ||
		(s.Certificate != nil && s.Certificate.VerifyHostname(host) == nil)
}

func (s *Server) knowsOrigin(origin string) bool {
	id, ok := strings.CutPrefix(origin, "chrome-extension://")
	return ok && (id == extension.ID || slices.Contains(s.Config.ExtensionIDs, id))
}
