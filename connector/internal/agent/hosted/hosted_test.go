package hosted_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/hosted"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

const londonToken, parisToken = "london-0123456789abcdef", "paris-0123456789abcdef"

var allowed = map[string]config.Connector{"london": {Token: londonToken, Rate: 100}, "paris": {Token: parisToken, Rate: 1}}

func question(more ...protocol.AgentMessage) protocol.AgentRequest {
	return protocol.AgentRequest{
		Setting:    protocol.Setting{EngineHints: "The database is a novel one.", Privacy: protocol.PrivacySummaries},
		Transcript: append([]protocol.AgentMessage{{Role: protocol.RoleUser, Text: "A private question", StartsTurn: true}}, more...),
	}
}

func scripted(t *testing.T, script ...modeltest.Reply) (*modeltest.Server, agent.Agent) {
	server := modeltest.New(t, modeltest.Anthropic, script...)
	model, err := providers.New(server.Config(), &http.Client{})
	require.NoError(t, err)
	return server, model
}

func replica(model agent.Agent, logs io.Writer) http.Handler {
	return hosted.NewHandler(model, allowed, slog.New(slog.NewJSONHandler(logs, nil)))
}

func start(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func connect(t *testing.T, address, token string) *hosted.Client {
	client, err := hosted.NewClient(address, token, 0, &http.Client{})
	require.NoError(t, err)
	return client
}

func ignore(protocol.Delta) {}

func requireProblem(t *testing.T, err error, code protocol.ProblemCode, saying string) {
	t.Helper()
	var problem *protocol.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code, problem.Message)
	require.Contains(t, problem.Message, saying)
}

func TestReplicasShareATurnAndLogNoneOfIt(t *testing.T) {
	const result = "{\"private\":\"<&\u2028\"} "
	server, model := scripted(t, modeltest.Reply{Thinking: "private thought"}.And(protocol.ToolQuery, `{"sql":"private"}`), modeltest.Fail(400, "private echo"))
	var logs bytes.Buffer
	first, second := start(t, replica(model, &logs)), start(t, replica(model, &logs))

	reply, err := connect(t, first.URL, londonToken).Reply(t.Context(), question(), ignore)
	require.NoError(t, err)
	first.Close()
	_, err = connect(t, second.URL, londonToken).Reply(t.Context(), question(
		protocol.AgentMessage{Role: protocol.RoleAssistant, Calls: reply.Calls, Opaque: reply.Opaque},
		protocol.AgentMessage{Role: protocol.RoleUser, Results: []protocol.ToolResult{{CallID: reply.Calls[0].ID, Content: result}}},
	), ignore)
	requireProblem(t, err, protocol.ProblemModelDown, "The hosted agent reports: ")
	second.Close()

	require.Len(t, server.Requests(), 2)
	require.Equal(t, []string{result}, server.Last().Results())
	require.Contains(t, string(server.Last().Body), "private thought")
	require.Regexp(t, `"connector":"london".*"outcome":"ok".*"input_tokens":100.*\n.*"outcome":"model_down"`, logs.String())
	require.NotRegexp(t, "private|"+londonToken+"|"+modeltest.Key, logs.String())
}

func TestHintsComeFromTheConnector(t *testing.T) {
	server, model := scripted(t, modeltest.Say("One."))
	_, err := connect(t, start(t, replica(model, io.Discard)).URL, londonToken).Reply(t.Context(), question(), ignore)
	require.NoError(t, err)
	require.Contains(t, server.Last().System, "The database is a novel one.")
}

func TestAReplicaThatDiesMidReplyLeavesNoRepeatedText(t *testing.T) {
	_, model := scripted(t,
		modeltest.Reply{Text: "It is", Ending: modeltest.Stalled},
		modeltest.Reply{Text: "It is", Ending: modeltest.Overloaded},
		modeltest.Say("It is fine."))
	server := start(t, replica(model, io.Discard))
	var shown string
	var killed atomic.Bool
	reply, err := connect(t, server.URL, londonToken).Reply(t.Context(), question(), func(delta protocol.Delta) {
		if shown += delta.Text; delta.Restart {
			shown = ""
		}
		if !killed.Swap(true) {
			server.CloseClientConnections()
		}
	})
	require.NoError(t, err)
	require.Equal(t, "It is fine.", reply.Text)
	require.Equal(t, "It is fine.", shown)
}

func TestStoppingReachesTheModel(t *testing.T) {
	_, model := scripted(t, modeltest.Reply{Text: "It is", Ending: modeltest.Stalled})
	var logs bytes.Buffer
	server := start(t, replica(model, &logs))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := connect(t, server.URL, londonToken).Reply(ctx, question(), func(protocol.Delta) { stop() })
	require.Equal(t, context.Canceled, err)
	server.Close()
	require.Contains(t, logs.String(), `"outcome":"cancelled"`)
}

func TestAWaitReachesTheConnectorAndCanBeStopped(t *testing.T) {
	server, model := scripted(t, modeltest.Limited("0.01"), modeltest.Say("Fine."), modeltest.Limited("25"))
	var logs bytes.Buffer
	front := start(t, replica(model, &logs))
	waitOf := func(token string, stops bool) (wait protocol.Wait, err error) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		_, err = connect(t, front.URL, token).Reply(ctx, question(), func(delta protocol.Delta) {
			if delta.Wait != nil {
				if wait = *delta.Wait; stops {
					stop()
				}
			}
		})
		return wait, err
	}
	wait, err := waitOf(parisToken, false)
	require.NoError(t, err)
	require.Contains(t, wait.Reason, "provider is limiting")

	wait, err = waitOf(parisToken, true)
	require.Equal(t, context.Canceled, err)
	require.Contains(t, wait.Reason, "hosted agent is limiting")

	wait, err = waitOf(londonToken, true)
	require.Equal(t, context.Canceled, err)
	require.EqualValues(t, 25_000, wait.MS)
	front.Close()
	require.Contains(t, logs.String(), `"outcome":"cancelled"`)
	require.Len(t, server.Requests(), 3)
}

func TestHeadersReachAGatewayInFrontOfTheAgent(t *testing.T) {
	gateway := start(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, `{"error":"expired: `+r.Header.Get("X-Gate")+`"}`)
	}))
	client, err := providers.New(config.Agent{URL: gateway.URL, Token: londonToken, Headers: http.Header{"X-Gate": {"gate-secret"}}}, &http.Client{})
	require.NoError(t, err)
	require.ErrorContains(t, client.Check(t.Context()), "expired: [hidden]")
}

func TestEachConnectorNeedsItsTokenAndHasItsOwnRate(t *testing.T) {
	server, model := scripted(t, modeltest.Say("OK"), modeltest.Say("OK"))
	address := start(t, replica(model, io.Discard)).URL
	for _, token := range []string{"", londonToken[1:], londonToken + "0"} {
		requireProblem(t, connect(t, address, token).Check(t.Context()), protocol.ProblemModelKey, "does not know this connector's token")
	}
	require.NoError(t, connect(t, address, parisToken).Check(t.Context()))
	requireProblem(t, connect(t, address, parisToken).Check(t.Context()), protocol.ProblemRateLimited, "limit of 1 a minute")
	require.NoError(t, connect(t, address, londonToken).Check(t.Context()))
	require.Len(t, server.Requests(), 2)
}

func TestBadRequestsNeverReachTheModel(t *testing.T) {
	server, model := scripted(t)
	handler := replica(model, io.Discard)
	for _, test := range []struct {
		version, body string
		status        int
		saying        string
	}{
		{"999", "{}", 400, "connector speaks protocol 999"},
		{"2", "{", 400, `"invalid"`},
		{"", `{"setting":{"engine":"sqlite","privacy":"rows"},"transcript":[]}`, 400, `"invalid"`},
		{"", `{"setting":{"engine":"sqlite","privacy":"none"},"transcript":[{"role":"user","text":"a"}]}`, 400, `"invalid"`},
		{"", strings.Repeat("[", 100_000), 400, `"invalid"`},
		{"", `"` + strings.Repeat("a", 16_000_000), 413, "at most 16 MB"},
	} {
		request := httptest.NewRequest(http.MethodPost, "/v1/reply", strings.NewReader(test.body))
		request.Header.Set("Authorization", "Bearer "+londonToken)
		request.Header.Set(protocol.VersionHeader, test.version)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		require.Equal(t, test.status, response.Code)
		require.Contains(t, response.Body.String(), test.saying)
	}
	require.Empty(t, server.Requests())
}

func TestTheClientNamesAServerThatIsNotItsAgent(t *testing.T) {
	for version, saying := range map[string]string{"": "is not a Reckon agent", "999": "hosted agent speaks 999"} {
		other := start(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(protocol.VersionHeader, version) }))
		require.ErrorContains(t, connect(t, other.URL, londonToken).Check(t.Context()), saying)
	}
	_, model := scripted(t)
	require.ErrorContains(t, connect(t, start(t, replica(model, io.Discard)).URL+"/v1", londonToken).Check(t.Context()), "Check url")
}

func TestPlainHTTPIsForThisMachineOnly(t *testing.T) {
	for address, accepted := range map[string]bool{
		"https://agent.example/reckon": true, "http://localhost:7412": true, "http://127.0.0.1:7412": true, "http://[::1]:7412": true,
		"http://agent.example": false, "http://localhost.example": false, "http://127.0.0.1@agent.example": false, "agent.example": false,
	} {
		_, err := hosted.NewClient(address, londonToken, 0, &http.Client{})
		require.Equal(t, accepted, err == nil, address)
	}
}
