package investigation

import (
	"slices"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// maxRepeats is how often in a row a model may make the same calls. A second try can outlast a passing fault.
const maxRepeats = 2

var errLooping = protocol.Problemf(protocol.ProblemStepLimit,
	"The agent kept making the same call, so it was stopped. Ask in other words, or ask whoever runs the connector for a stronger model.")

// loops spares the database a model that would repeat itself until its steps ran out.
func loops(calls []protocol.ToolCall, earlier []store.Entry) bool {
	if len(calls) == 0 || len(earlier) < maxRepeats {
		return false
	}
	same := func(a, b protocol.ToolCall) bool { return a.Name == b.Name && a.Arguments == b.Arguments }
	return !slices.ContainsFunc(earlier[len(earlier)-maxRepeats:], func(entry store.Entry) bool {
		return !slices.EqualFunc(entry.Calls, calls, same)
	})
}
