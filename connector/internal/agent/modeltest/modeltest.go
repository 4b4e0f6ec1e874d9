// Package modeltest is a scripted model server for tests. It speaks each
// provider's wire format, and rejects the histories that the real APIs reject.
package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

// Format is a wire format.
type Format string

// The formats.
const (
	Anthropic Format = "anthropic"
	OpenAI    Format = "openai"
	Responses Format = "responses"
)

// The key and the model that a Server accepts.
const (
	Key   = "scripted-key-7f3a9c"
	Model = "scripted-model"
)

// Server answers each request with the next Reply of its script. Agent.Check
// takes a Reply like any other request.
type Server struct {
	URL    string
	t      testing.TB
	format Format
	wire   wire

	mu       sync.Mutex
	script   []Reply
	fallback func(Request) Reply
	requests []Request
	calls    int
}

// wire is what differs between the formats.
type wire interface {
	path() string
	parse(body []byte) (Request, error)
	// events are a reply's stream, in two parts: its content, and what closes it.
	events(Reply) (content, closing []string)
	failure(status int, message string) string
	event(data string) string
}

// New starts a server that lasts as long as the test.
func New(t testing.TB, format Format, script ...Reply) *Server {
	wires := map[Format]wire{Anthropic: anthropicWire{}, OpenAI: openAIWire{}, Responses: responsesWire{}}
	s := &Server{t: t, format: format, wire: wires[format], script: script}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Each runs test once for each format.
func Each(t *testing.T, test func(t *testing.T, format Format)) {
	for _, format := range []Format{Anthropic, OpenAI, Responses} {
		t.Run(string(format), func(t *testing.T) { test(t, format) })
	}
}

// Config is the [agent] section that reaches this server.
func (s *Server) Config() config.Agent {
	cfg := config.Agent{Provider: string(s.format), Model: Model, BaseURL: s.URL, APIKey: Key}
	if s.format != Anthropic {
		cfg.Provider, cfg.BaseURL = "openai", s.URL+"/v1"
	}
	if s.format == Responses {
		cfg.API = "responses"
	}
	return cfg
}

// Script adds replies to the end of the script.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Handle answers requests once the script has run out. Without it, they fail the test.
func (s *Server) Handle(answer func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallback = answer
}

// Requests returns all that have arrived, refused ones included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the latest request.
func (s *Server) Last() Request {
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("the model server has had no request")
	}
	return requests[len(requests)-1]
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != s.wire.path() {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request, err := s.wire.parse(body)
	request.Body, request.Header, request.Query = body, r.Header, r.URL.RawQuery
	if err == nil {
		err = checkHistory(request.Messages)
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	var reply Reply
	// Azure takes the key in a header of its own.
	switch key := cmp.Or(r.Header.Get("Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); {
	case key != Key:
		reply = Fail(http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case err != nil:
		s.t.Errorf("the model server got a request that the real API would reject: %v", err)
		reply = Fail(http.StatusBadRequest, err.Error())
	case request.Model != Model:
		reply = Fail(http.StatusNotFound, "model: "+request.Model)
	default:
		reply = s.withIDs(s.next(request))
	}
	reply.send(w, r, s.wire)
}

func (s *Server) next(request Request) Reply {
	s.mu.Lock()
	script, fallback := s.script, s.fallback
	s.script = script[min(1, len(script)):]
	s.mu.Unlock()
	switch {
	case len(script) > 0:
		return script[0]
	case fallback != nil:
		return fallback(request)
	}
	s.t.Errorf("the model server's script has run out; it was sent %.300q", fmt.Sprint(request.Messages[len(request.Messages)-1]))
	return Fail(http.StatusBadRequest, "the script has run out")
}

func (s *Server) withIDs(reply Reply) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := make([]protocol.ToolCall, len(reply.Calls))
	for i, call := range reply.Calls {
		if s.calls++; call.ID == "" {
			call.ID = fmt.Sprintf("call_%d", s.calls)
		}
		calls[i] = call
	}
	reply.Calls = calls
	return reply
}

type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
