package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"reckon/protocol"
)

var anthropicID = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

type anthropicWire struct{}

type anthropicBlock struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              []struct{ Text string }
}

func (anthropicWire) path() string { return "/v1/messages" }

func (anthropicWire) parse(body []byte) (Request, error) {
	var sent struct {
		Model    string
		System   []struct{ Text string }
		Tools    []struct{ Name string }
		Messages []struct {
			Role    protocol.Role
			Content []anthropicBlock
		}
	}
	err := json.Unmarshal(body, &sent)
	request := Request{Model: sent.Model}
	for _, block := range sent.System {
		request.System += block.Text
	}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, m := range sent.Messages {
		message := protocol.AgentMessage{Role: m.Role}
		for _, block := range m.Content {
			err = errors.Join(err, block.addTo(&message))
		}
		request.Messages = append(request.Messages, message)
	}
	return request, err
}

func (b anthropicBlock) addTo(message *protocol.AgentMessage) error {
	switch b.Type {
	case "text":
		if strings.TrimSpace(b.Text) == "" {
			return errors.New("text content blocks must contain non-whitespace text")
		}
		if message.Text != "" {
			message.Text += "\n\n"
		}
		message.Text += b.Text
	case "tool_use":
		if !anthropicID.MatchString(b.ID) || !strings.HasPrefix(string(b.Input), "{") {
			return fmt.Errorf("tool_use %q has an invalid id or input", b.ID)
		}
		message.Calls = append(message.Calls, protocol.ToolCall{ID: b.ID, Name: b.Name, Arguments: string(b.Input)})
	case "tool_result":
		if message.Text != "" || len(b.Content) != 1 {
			return errors.New("tool_result blocks must come first, and hold one text")
		}
		message.Results = append(message.Results, protocol.ToolResult{CallID: b.ToolUseID, Content: b.Content[0].Text, IsError: b.IsError})
	}
	return nil
}

func (anthropicWire) events(r Reply) (content, closing []string) {
	content = []string{encode(object{"type": "message_start", "message": object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": Model, "content": []any{},
		"usage": object{"input_tokens": InputTokens - CachedTokens - 10, "cache_creation_input_tokens": 10, "cache_read_input_tokens": CachedTokens, "output_tokens": 1},
	}})}
	index := 0
	block := func(start object, deltaType, field, text string, last ...object) {
		content = append(content, encode(object{"type": "content_block_start", "index": index, "content_block": start}))
		var deltas []object
		for _, piece := range pieces(text) {
			deltas = append(deltas, object{"type": deltaType, field: piece})
		}
		for _, delta := range append(deltas, last...) {
			content = append(content, encode(object{"type": "content_block_delta", "index": index, "delta": delta}))
		}
		content = append(content, encode(object{"type": "content_block_stop", "index": index}), `{"type":"ping"}`)
		index++
	}
	if r.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", r.Thinking, object{"type": "signature_delta", "signature": "signed"})
	}
	if r.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", r.Text)
	}
	reason := "end_turn"
	for _, call := range r.Calls {
		reason = "tool_use"
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	reason = cmp.Or(map[Ending]string{CutOff: "max_tokens", Refusal: "refusal"}[r.Ending], reason)
	return content, []string{
		encode(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": OutputTokens}}),
		`{"type":"message_stop"}`,
	}
}

func (anthropicWire) failure(status int, message string) string {
	kind := map[int]string{400: "invalid_request_error", 401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error"}[status]
	return encode(object{"type": "error", "error": object{"type": cmp.Or(kind, "api_error"), "message": message}})
}

func (anthropicWire) event(data string) string {
	var event struct{ Type string }
	_ = json.Unmarshal([]byte(data), &event) // a script may send rubbish on purpose
	return fmt.Sprintf("event: %s\ndata: %s\n\n", event.Type, data)
}
