package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/upstream"
	"reckon/protocol"
)

// reply gathers a stream's events.
type reply struct {
	message sdk.Message
	// arguments are kept by block, because the SDK turns malformed ones into {}.
	arguments map[int64][]byte
}

func (r *reply) add(event sdk.MessageStreamEventUnion, onText func(string)) error {
	if err := r.message.Accumulate(event); err != nil {
		return err
	}
	switch {
	case event.Delta.Type == "text_delta":
		onText(event.Delta.Text)
	case event.Delta.Type == "input_json_delta":
		r.arguments[event.Index] = append(r.arguments[event.Index], event.Delta.PartialJSON...)
	case event.ContentBlock.Type == "text":
		onText(event.ContentBlock.Text)
	}
	return nil
}

func (r *reply) completion(prefix string) (agent.Completion, error) {
	var completion agent.Completion
	kept, needed := opaque{Prefix: prefix}, false
	for i, block := range r.message.Content {
		raw := json.RawMessage(block.RawJSON())
		switch block.Type {
		case "text":
			completion.Text += block.Text
			if strings.TrimSpace(block.Text) == "" {
				continue
			}
		case "tool_use":
			arguments := cmp.Or(string(r.arguments[int64(i)]), string(block.Input), "{}")
			completion.Calls = append(completion.Calls, protocol.ToolCall{ID: block.ID, Name: block.Name, Arguments: arguments})
			raw = nil
		default:
			needed = true
		}
		kept.Blocks = append(kept.Blocks, raw)
	}

	usage := r.message.Usage
	completion.Usage = protocol.Usage{
		Input:  usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
		Cached: usage.CacheReadInputTokens,
		Output: usage.OutputTokens,
	}
	switch r.message.StopReason {
	case sdk.StopReasonRefusal:
		return completion, upstream.Refused()
	case sdk.StopReasonModelContextWindowExceeded:
		return completion, upstream.TooLong()
	case sdk.StopReasonToolUse:
	case sdk.StopReasonEndTurn, sdk.StopReasonStopSequence:
		completion.CutOff = len(completion.Calls) > 0 // calls run only on tool_use
	default:
		completion.CutOff = true
	}
	var err error
	if needed {
		completion.Opaque, err = json.Marshal(kept)
	}
	return completion, err
}
