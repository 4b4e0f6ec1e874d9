package agent

import (
	"fmt"
	"strings"

	"reckon/protocol"
)

// turnsStub stands in for whole turns: a line for each, with its question and steps.
func turnsStub(turns []protocol.AgentMessage, budget int64) protocol.AgentMessage {
	var lines []string
	for i, message := range turns {
		if i == 0 || message.StartsTurn {
			lines = append(lines, fmt.Sprintf("The user began %.200q", message.Text))
		}
		if len(message.Steps) > 0 {
			lines[len(lines)-1] += "; " + strings.Join(message.Steps, "; ")
		}
	}
	message := stub("[Reckon] Earlier turns were left out to save room. Their steps can still be cited, and their datasets remain unless state was lost.", lines, budget)
	message.StartsTurn = true
	return message
}

// stepsStub stands in for the first replies and results of a turn that is too long by itself.
func stepsStub(work []protocol.AgentMessage, budget int64) protocol.AgentMessage {
	var lines []string
	for _, message := range work {
		lines = append(lines, message.Steps...)
	}
	return stub("[Reckon] Your first steps for this question were left out to save room. They can still be cited, and their datasets remain.", lines, budget)
}

// stub lists as many of the newest lines as fit.
func stub(heading string, lines []string, budget int64) protocol.AgentMessage {
	const bullet, more = "\n- ", "\n- …"
	first := len(lines)
	for room := int(budget) - framingBytes - len(heading) - len(more); first > 0; first-- {
		if room -= len(bullet) + len(lines[first-1]); room < 0 {
			heading += more
			break
		}
	}
	return protocol.AgentMessage{Role: protocol.RoleUser, Text: strings.Join(append([]string{heading}, lines[first:]...), bullet)}
}
