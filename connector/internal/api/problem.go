package api

import (
	"errors"
	"net/http"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// problem gives the caller safe sentences, and keeps the cause of an unexpected error for the log.
func (s *Server) problem(r *http.Request, err error) *protocol.Problem {
	if fault, ok := errors.AsType[*access.SignInFault](err); ok {
		s.Log.Warn("a sign-in failed", "reason", fault.Reason, "advice", fault.Advice)
	}
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		return problem
	}
	s.Log.Error("a request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	if fault, ok := errors.AsType[*store.Fault](err); ok {
		return protocol.Problemf(protocol.ProblemInternal, "The connector's store %s. %s", fault.State, fault.Remedy)
	}
	return protocol.Problemf(protocol.ProblemInternal,
		"The connector failed unexpectedly. Try again, and if that lasts, ask whoever runs it to look for the cause in its log.")
}
