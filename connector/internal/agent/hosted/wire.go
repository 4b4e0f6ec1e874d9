// Package hosted runs an agent as a service, so that connectors need no model
// key, and holds the client by which they call it.
package hosted

import (
	"time"

	"reckon/protocol"
)

const (
	replyPath  = "/v1/reply"
	checkPath  = "/v1/check"
	healthPath = "/healthz"

	// maxTranscriptBytes fits in maxBodyBytes even if JSON escapes every byte.
	maxTranscriptBytes = 2_000_000
	maxBodyBytes       = 16_000_000

	// A heartbeat keeps proxies from closing a quiet stream, and lets the
	// client tell a thinking model from a dead replica.
	heartbeat = 10 * time.Second
	silence   = 45 * time.Second
)

// event is one line of the answer to a POST. A Reply or a Problem is the last;
// a line with no field is a heartbeat.
type event struct {
	Delta   *protocol.Delta      `json:"delta,omitempty"`
	Reply   *protocol.AgentReply `json:"reply,omitempty"`
	Problem *protocol.Problem    `json:"problem,omitempty"`
}

func versionMismatch(connector, agent string) *protocol.Problem {
	return protocol.Problemf(protocol.ProblemVersionMismatch,
		"The connector speaks protocol %.10s and the hosted agent speaks %.10s. Upgrade the older one.", connector, agent)
}
