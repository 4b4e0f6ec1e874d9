package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/gorilla/mux"

	"reckon/connector/internal/access"
	"reckon/connector/internal/readers"
	"reckon/protocol"
)

var statusOf = map[protocol.ProblemCode]int{
	protocol.ProblemInvalid:         http.StatusBadRequest,
	protocol.ProblemUnauthorized:    http.StatusUnauthorized,
	protocol.ProblemForbidden:       http.StatusForbidden,
	protocol.ProblemReader:          http.StatusForbidden,
	protocol.ProblemNotFound:        http.StatusNotFound,
	protocol.ProblemBusy:            http.StatusConflict,
	protocol.ProblemConflict:        http.StatusConflict,
	protocol.ProblemNoModel:         http.StatusConflict,
	protocol.ProblemVersionMismatch: http.StatusConflict,
	protocol.ProblemTooLarge:        http.StatusRequestEntityTooLarge,
	protocol.ProblemDatabase:        http.StatusUnprocessableEntity,
	protocol.ProblemRateLimited:     http.StatusTooManyRequests,
	protocol.ProblemModelKey:        http.StatusBadGateway,
	protocol.ProblemModelUnknown:    http.StatusBadGateway,
	protocol.ProblemModelRefused:    http.StatusBadGateway,
	protocol.ProblemModelContext:    http.StatusBadGateway,
	protocol.ProblemModelDown:       http.StatusBadGateway,
	protocol.ProblemStepLimit:       http.StatusBadGateway,
	protocol.ProblemInternal:        http.StatusServiceUnavailable,
}

// A route answers a call, or returns the error to answer with.
type route func(*call) error

// call is one admitted request.
type call struct {
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	who access.Identity
	// streaming is set once a line has been sent, after which the status cannot change.
	streaming bool
	// page is as much of a reader's page as has been made, on which an error is shown.
	page readers.Page
}

func (s *Server) route(serve route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who, _ := r.Context().Value(identityKey{}).(access.Identity)
		ctx := withOrigin(r, who)
		c := &call{w: w, r: r.WithContext(ctx), ctx: ctx, who: who}
		err := serve(c)
		if err == nil {
			return
		}
		if s.auditRefusal(c, err); ctx.Err() != nil {
			return
		}
		problem := s.problem(r, err)
		switch {
		case c.streaming:
			c.emit(protocol.Event{Problem: problem})
		case isPage(r):
			s.showProblem(c, problem, err)
		default:
			c.answer(statusOf[problem.Code], problem)
		}
	})
}

func (c *call) pathValue(name string) string { return mux.Vars(c.r)[name] }

// reply answers with a service's result, or passes its error on.
func (c *call) reply(value any, err error) error {
	if err == nil {
		c.answer(http.StatusOK, value)
	}
	return err
}

// done answers with no content, or passes an error on.
func (c *call) done(err error) error {
	if err == nil {
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (c *call) answer(status int, value any) {
	c.w.Header().Set("Content-Type", "application/json")
	c.w.WriteHeader(status)
	// A failed write means that the caller has gone.
	_ = json.NewEncoder(c.w).Encode(value)
}
