package agent

import (
	"crypto/rand"

	"reckon/protocol"
)

// withDistinctIDs names each call whose id is missing or already in use. Some
// servers send none, or call_0 every time, and results are matched by id.
func withDistinctIDs(calls []protocol.ToolCall, transcript []protocol.AgentMessage) []protocol.ToolCall {
	taken := map[string]bool{"": true}
	for _, message := range transcript {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		for taken[calls[i].ID] {
			calls[i].ID = rand.Text()[:9] // Mistral accepts no other length
		}
		taken[calls[i].ID] = true
	}
	return calls
}
