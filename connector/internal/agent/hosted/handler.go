package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/gorilla/mux"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/config"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

type handler struct {
	model      agent.Agent
	connectors connectors
	log        *slog.Logger
}

// route answers an admitted request. It returns only what may be logged.
type route func(http.ResponseWriter, *http.Request) (protocol.Usage, error)

// NewHandler serves model to the given connectors.
func NewHandler(model agent.Agent, allowed map[string]config.Connector, log *slog.Logger) http.Handler {
	return routes(model, newConnectors(allowed, nil), log)
}

func routes(model agent.Agent, allowed connectors, log *slog.Logger) http.Handler {
	h := &handler{model, allowed, log}
	router := mux.NewRouter()
	router.HandleFunc(healthPath, health).Methods(http.MethodGet, http.MethodHead)
	router.Handle(replyPath, h.admit(h.reply)).Methods(http.MethodPost)
	router.Handle(checkPath, h.admit(h.check)).Methods(http.MethodPost)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(protocol.VersionHeader, strconv.Itoa(protocol.Version))
		w.Header().Set("Content-Type", "application/json")
		router.ServeHTTP(w, r)
	})
}

// health does not ask the model: a provider's outage should not restart every replica.
func health(w http.ResponseWriter, _ *http.Request) {
	_ = json.NewEncoder(w).Encode(map[string]any{"service": "reckon-agent", "version": version.Version, "protocol": protocol.Version})
}

// admit checks the token, protocol and rate before any of the body is read, and logs the outcome.
func (h *handler) admit(next route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		var name string
		var usage protocol.Usage
		caller := h.connectors.identify(r)
		if caller != nil {
			name = caller.name
		}
		err := admission(w, r, caller)
		if err == nil {
			usage, err = next(w, r)
		}
		h.log.Info("request", "path", r.URL.Path, "connector", name, "remote", r.RemoteAddr, "outcome", outcome(err),
			"duration_ms", time.Since(started).Milliseconds(),
			"input_tokens", usage.Input, "cached_tokens", usage.Cached, "output_tokens", usage.Output)
	})
}

func admission(w http.ResponseWriter, r *http.Request, caller *connector) error {
	if caller == nil {
		return refuse(w, http.StatusUnauthorized, protocol.Problemf(protocol.ProblemModelKey,
			"The hosted agent does not know this connector's token. Set token under [agent] to the one that its operator gave you."))
	}
	if theirs, ours := r.Header.Get(protocol.VersionHeader), strconv.Itoa(protocol.Version); theirs != "" && theirs != ours {
		return refuse(w, http.StatusBadRequest, versionMismatch(theirs, ours))
	}
	if wait := caller.spend(); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		return refuse(w, http.StatusTooManyRequests, protocol.Problemf(protocol.ProblemRateLimited,
			"This connector has reached the hosted agent's request limit of %d a minute. Try again in %s, or ask its operator for a higher rate.", caller.limiter.Burst(), wait))
	}
	return nil
}

// outcome is a code and never a message, since a model server's words may quote the transcript.
func outcome(err error) string {
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		return string(problem.Code)
	}
	if err != nil {
		return "cancelled"
	}
	return "ok"
}

func (h *handler) check(w http.ResponseWriter, r *http.Request) (protocol.Usage, error) {
	return streamEvents(w, r, func(ctx context.Context, _ func(protocol.Delta)) (protocol.AgentReply, error) {
		return protocol.AgentReply{}, h.model.Check(ctx)
	})
}

func (h *handler) reply(w http.ResponseWriter, r *http.Request) (protocol.Usage, error) {
	var request protocol.AgentRequest
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&request)
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		return protocol.Usage{}, refuse(w, http.StatusRequestEntityTooLarge, protocol.Problemf(protocol.ProblemTooLarge,
			"A request to the hosted agent may be at most 16 MB. Start a new investigation."))
	}
	if err != nil || !wellFormed(request) {
		return protocol.Usage{}, refuse(w, http.StatusBadRequest, protocol.Problemf(protocol.ProblemInvalid,
			"The hosted agent needs JSON with a setting that names the engine and privacy, and a transcript that starts and ends with the user. Check that the connector is up to date."))
	}
	return streamEvents(w, r, func(ctx context.Context, onDelta func(protocol.Delta)) (protocol.AgentReply, error) {
		return h.model.Reply(ctx, request, onDelta)
	})
}

func wellFormed(request protocol.AgentRequest) bool {
	transcript := request.Transcript
	return len(transcript) > 0 && transcript[0].Role == protocol.RoleUser && transcript[len(transcript)-1].Role == protocol.RoleUser &&
		request.Setting.EngineHints != "" &&
		slices.Contains([]protocol.Privacy{protocol.PrivacyRows, protocol.PrivacySummaries, protocol.PrivacySealed}, request.Setting.Privacy)
}

func refuse(w http.ResponseWriter, status int, problem *protocol.Problem) error {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem)
	return problem
}
