package api

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
)

// withOrigin says where a request came from, for each audit record that it causes.
func withOrigin(r *http.Request, who access.Identity) context.Context {
	if who.Origin != nil {
		return store.WithOrigin(r.Context(), *who.Origin)
	}
	origin := store.OriginOf(r.Context())
	// A request on a socket has no address, and keeps what the handshake had.
	if address, _, err := net.SplitHostPort(r.RemoteAddr); err == nil {
		// The last hop is the one that the nearest proxy added. The caller chose the others.
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		lastHop := strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])
		origin = store.Origin{Address: address, ForwardedFor: store.Clip(lastHop), Client: store.Clip(r.UserAgent())}
	}
	origin.Browser = who.Browser
	return store.WithOrigin(r.Context(), origin)
}

// auditRefusal is the one place where the routes' refusals are recorded.
func (s *Server) auditRefusal(c *call, err error) {
	if errors.Is(err, errSignedOut) {
		return
	}
	attempt := store.AuditRecord{User: c.who.User, Route: c.r.Method + " " + c.r.URL.Path}
	if strings.HasPrefix(c.r.URL.Path, "/v1/investigations/") {
		attempt.Investigation = c.pathValue("id")
	}
	if err := s.Investigations.Store.AuditRefusal(c.ctx, err, attempt); err != nil {
		s.Log.Error("cannot audit a refusal", "error", err)
	}
}
