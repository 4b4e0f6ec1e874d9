package api

import (
	"net/http"
	"time"

	"github.com/gorilla/mux"

	"reckon/connector/internal/version"
	"reckon/protocol"
)

func alive(c *call) error {
	return c.reply(map[string]any{"service": "reckon", "version": version.Version, "protocol": protocol.Version}, nil)
}

func (s *Server) ready(c *call) error {
	return c.reply(map[string]bool{"ready": true}, s.Ready(c.ctx))
}

func (s *Server) health(c *call) error {
	names := []string{}
	for _, environment := range s.Investigations.Environments(c.who) {
		names = append(names, environment.Name)
	}
	return c.reply(s.Health(c.ctx, names), nil)
}

// measure labels a request by its route's pattern, which holds no id.
func (s *Server) measure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, recorder := time.Now(), &statusRecorder{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(recorder, r)
		pattern, _ := mux.CurrentRoute(r).GetPathTemplate()
		s.Metrics.Request(pattern, recorder.status, time.Since(began))
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController flush and set deadlines.
func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
