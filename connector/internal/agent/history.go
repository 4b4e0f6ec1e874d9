package agent

import (
	"github.com/dustin/go-humanize"

	"reckon/protocol"
)

// framingBytes stands for the JSON around each message, call and result.
const framingBytes = 50

// Fit returns the transcript in at most budget bytes, with its oldest turns as
// stubs if need be. Whatever it keeps is unchanged.
func Fit(transcript []protocol.AgentMessage, budget int64) ([]protocol.AgentMessage, error) {
	fitted := shorten(transcript, budget)
	if needed := size(fitted); needed > budget {
		return nil, protocol.Problemf(protocol.ProblemModelContext,
			"The question and its latest steps take %s, and the agent may send %s. Ask something narrower, or raise context under [agent] in the configuration.",
			humanize.Bytes(uint64(needed)), humanize.Bytes(uint64(budget)))
	}
	return fitted, nil
}

// shrink returns less than the model refused, or nil when nothing more can go.
// Halving the budget, rather than what was refused, makes the next request
// settle on the same cut.
func shrink(transcript []protocol.AgentMessage, refused, budget int64) ([]protocol.AgentMessage, int64) {
	for budget > 0 {
		budget /= 2
		if shorter := shorten(transcript, budget); size(shorter) < refused {
			return shorter, budget
		}
	}
	return nil, 0
}

// shorten always keeps the current question and the latest reply with its results.
func shorten(transcript []protocol.AgentMessage, budget int64) []protocol.AgentMessage {
	if size(transcript) <= budget {
		return transcript
	}
	// A stub for the earlier turns and one for this turn's steps get an eighth each.
	stubBudget := budget / 8
	room := budget - 2*stubBudget

	turn := cut(transcript, room, func(m protocol.AgentMessage) bool { return m.StartsTurn })
	var kept []protocol.AgentMessage
	if turn > 0 {
		kept = append(kept, turnsStub(transcript[:turn], stubBudget))
	}
	// Only when one turn is left can what remains still be too long.
	rest := transcript[turn:]
	if size(rest) <= room {
		return append(kept, rest...)
	}
	question, work := rest[0], rest[1:]
	kept = append(kept, question)
	reply := cut(work, room-messageSize(question), func(m protocol.AgentMessage) bool { return m.Role == protocol.RoleAssistant })
	if reply > 0 {
		kept = append(kept, stepsStub(work[:reply], stubBudget))
	}
	return append(kept, work[reply:]...)
}

// cut returns the index of the first message to keep: 0, or one for which
// mayStart holds. It replays the conversation's growth, and at each overflow
// drops to half the room. So the cut rests for many requests, and a provider's
// cache of the prefix stays good, though the agent remembers nothing.
func cut(messages []protocol.AgentMessage, room int64, mayStart func(protocol.AgentMessage) bool) int {
	before := make([]int64, len(messages)+1)
	first := 0
	var later []int
	for i, message := range messages {
		before[i+1] = before[i] + messageSize(message)
		if i > 0 && mayStart(message) {
			later = append(later, i)
		}
		if before[i+1]-before[first] <= room {
			continue
		}
		for len(later) > 0 && before[i+1]-before[first] > room/2 {
			first, later = later[0], later[1:]
		}
	}
	return first
}

func size(messages []protocol.AgentMessage) (total int64) {
	for _, message := range messages {
		total += messageSize(message)
	}
	return total
}

func messageSize(message protocol.AgentMessage) int64 {
	total := framingBytes + len(message.Text) + len(message.Opaque)
	for _, call := range message.Calls {
		total += framingBytes + len(call.ID) + len(call.Name) + len(call.Arguments)
	}
	for _, result := range message.Results {
		total += framingBytes + len(result.CallID) + len(result.Content)
	}
	return int64(total)
}
