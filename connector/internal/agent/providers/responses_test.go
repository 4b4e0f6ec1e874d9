package providers

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

const completed = `{"type":"response.completed","response":{"status":"completed"}}`

func itemDone(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

func sentField(t *testing.T, server *modeltest.Server, name string) string {
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(server.Last().Body, &fields))
	return string(fields[name])
}

// unplugged notes where a request was bound, and connects to nothing.
type unplugged struct{ address string }

func (u *unplugged) RoundTrip(request *http.Request) (*http.Response, error) {
	u.address = request.URL.String()
	return nil, errors.New("unplugged")
}

func TestResponsesIsTheDefaultAtOpenAIsOwnAddressOnly(t *testing.T) {
	for _, test := range []struct{ baseURL, api, want string }{
		{"", "", "https://api.openai.com/v1/responses"},
		{"", "chat", "https://api.openai.com/v1/chat/completions"},
		{"https://eu.api.openai.com/v1/", "", "https://eu.api.openai.com/v1/responses"},
		{"https://api.openai.com.example/v1", "", "https://api.openai.com.example/v1/chat/completions"},
		{"https://azure.example/openai?api-version=preview", "responses", "https://azure.example/openai/responses?api-version=preview"},
		{"https://azure.example/openai/deployments/d?api-version=2024-10-21", "", "https://azure.example/openai/deployments/d/chat/completions?api-version=2024-10-21"},
	} {
		wire := &unplugged{}
		model, err := New(config.Agent{Provider: "openai", BaseURL: test.baseURL, API: test.api}, &http.Client{Transport: wire})
		require.NoError(t, err)
		require.ErrorContains(t, model.Check(t.Context()), "unplugged")
		require.Equal(t, test.want, wire.address)
	}
}

func TestResponsesGetsItsOutputBackInOrderAndStoresNothing(t *testing.T) {
	server := modeltest.New(t, modeltest.Responses, thinking("gAAAA"), modeltest.Say("Done."))
	c := newChat(t, server.Config())
	c.reply()
	c.reply()
	require.Equal(t, "false", sentField(t, server, "store"))
	require.Equal(t, `["reasoning.encrypted_content"]`, sentField(t, server, "include"))
	require.JSONEq(t, `[
		{"type":"message","role":"user","content":"How many?"},
		{"type":"reasoning","id":"rs_0","summary":[],"encrypted_content":"gAAAA"},
		{"type":"message","id":"msg_1","role":"assistant","status":"completed","phase":"commentary","content":[{"type":"output_text","text":"Looking.","annotations":[]}]},
		{"type":"function_call","id":"fc_2","call_id":"call_1","name":"find_tables","arguments":"{}"},
		{"type":"function_call_output","call_id":"call_1","output":"ok"}
	]`, sentField(t, server, "input"))
}

func TestReasoningThatIsOnlyAnIDIsNotSentBack(t *testing.T) {
	server := modeltest.New(t, modeltest.Responses, modeltest.Reply{Events: []string{
		itemDone(`{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":null}`),
		itemDone(`{"type":"function_call","id":"fc_1","call_id":"c1","name":"find_tables","arguments":"{}"}`), completed,
	}}, modeltest.Say("Done."))
	c := newChat(t, server.Config())
	c.reply()
	c.reply()
	require.NotRegexp(t, "rs_1|fc_1", sentField(t, server, "input"))
}

func TestAModelThatDoesNotReasonIsNotAskedForItsReasoningAgain(t *testing.T) {
	server := modeltest.New(t, modeltest.Responses, modeltest.Fail(400, "Encrypted content is not supported with this model."), modeltest.Say("One."), modeltest.Say("Two."))
	c := newChat(t, server.Config())
	c.reply()
	c.ask("And?").reply()
	require.Empty(t, sentField(t, server, "include"))
}

func TestEachMessageOfAResponseIsAParagraph(t *testing.T) {
	server := modeltest.New(t, modeltest.Responses, modeltest.Reply{Events: []string{
		`{"type":"response.reasoning_summary_text.delta","output_index":0,"delta":"Hmm"}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"First."}`,
		`{"type":"response.output_text.delta","output_index":2,"delta":"Second."}`, completed,
	}})
	require.Equal(t, "First.\n\nSecond.", newChat(t, server.Config()).reply().Text)
}

func TestAResponseThatFailsInItsStreamIsNamed(t *testing.T) {
	for event, code := range map[string]protocol.ProblemCode{
		`{"type":"response.failed","response":{"instructions":"rate limit","error":{"code":"server_error","message":"Broke"}}}`: protocol.ProblemModelDown,
		`{"type":"error","code":"insufficient_quota","message":"No credit"}`:                                                    protocol.ProblemModelKey,
		`{"type":"response.refusal.done","refusal":"No."}`:                                                                      protocol.ProblemModelRefused,
	} {
		server := modeltest.New(t, modeltest.Responses)
		server.Handle(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Events: []string{event, completed}} })
		newChat(t, server.Config()).fails(code, "model")
	}
}

func TestTheWrongAPIIsNamed(t *testing.T) {
	server := modeltest.New(t, modeltest.OpenAI, modeltest.Fail(404, "This model is only supported in v1/responses and not in v1/chat/completions."))
	cfg := server.Config()
	newChat(t, cfg).fails(protocol.ProblemModelUnknown, `Set api = "responses"`)
	cfg.API = "responses"
	newChat(t, cfg).fails(protocol.ProblemModelUnknown, `set api = "chat"`)
}
