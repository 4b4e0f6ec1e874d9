// Package agent turns a transcript into the model's next reply. It keeps no
// state, and knows nothing of databases or the store.
package agent

import (
	"context"

	"reckon/protocol"
)

// Agent is a model with Reckon's instructions and tools, in this process or hosted.
type Agent interface {
	// Reply streams the reply's text to onDelta and returns it whole. Its
	// errors are a *protocol.Problem, or the context's.
	Reply(ctx context.Context, request protocol.AgentRequest, onDelta func(protocol.Delta)) (protocol.AgentReply, error)
	// Check proves that the key and model work, as cheaply as the provider allows.
	Check(ctx context.Context) error
	// Name is what the panel shows, such as the model's id.
	Name() string
}
