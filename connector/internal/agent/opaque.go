package agent

import (
	"encoding/json"
	"slices"

	"reckon/protocol"
)

// markedOpaque names the model and server that made some opaque data. An
// investigation can outlive a change of either, and another would reject it.
type markedOpaque struct {
	Origin string          `json:"origin"`
	Data   json.RawMessage `json:"data"`
}

func markOpaque(data json.RawMessage, origin string) json.RawMessage {
	if data == nil {
		return nil
	}
	marked, _ := json.Marshal(markedOpaque{origin, data}) // providers make valid JSON
	return marked
}

// ownOpaque returns the transcript with origin's opaque data unmarked, and any other's removed.
func ownOpaque(transcript []protocol.AgentMessage, origin string) []protocol.AgentMessage {
	own := slices.Clone(transcript)
	for i, message := range transcript {
		var marked markedOpaque
		own[i].Opaque = nil
		if json.Unmarshal(message.Opaque, &marked) == nil && marked.Origin == origin {
			own[i].Opaque = marked.Data
		}
	}
	return own
}
