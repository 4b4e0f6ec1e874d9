package agent

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type conversation struct {
	messages     []protocol.AgentMessage
	turns, steps int
}

func (c *conversation) ask() {
	if c.turns++; c.turns > 1 {
		c.messages = append(c.messages, protocol.AgentMessage{Role: protocol.RoleAssistant, Text: "An answer."})
	}
	c.messages = append(c.messages, protocol.AgentMessage{Role: protocol.RoleUser, StartsTurn: true, Text: fmt.Sprintf("Question %d?", c.turns)})
}

func (c *conversation) step(bytes int) {
	c.steps++
	id := fmt.Sprintf("s%d", c.steps)
	c.messages = append(c.messages,
		protocol.AgentMessage{Role: protocol.RoleAssistant, Steps: []string{id + " query into orders"}, Calls: []protocol.ToolCall{{ID: id, Name: "query"}}},
		protocol.AgentMessage{Role: protocol.RoleUser, Results: []protocol.ToolResult{{CallID: id, Content: strings.Repeat("x", bytes)}}})
}

func TestOldestTurnsBecomeStubsThatNameTheirSteps(t *testing.T) {
	var c conversation
	for range 3 {
		c.ask()
		c.step(4000)
	}
	whole, err := Fit(c.messages, 20_000)
	require.NoError(t, err)
	require.Equal(t, c.messages, whole)

	fitted, err := Fit(c.messages, 10_000)
	require.NoError(t, err)
	require.Contains(t, fitted[0].Text, "\n- The user began \"Question 1?\"; s1 query into orders\n- The user began \"Question 2?\"; s2 query into orders")
	require.Equal(t, c.messages[len(c.messages)-3:], fitted[1:])
}

func TestOneLongTurnKeepsItsQuestionAndLatestSteps(t *testing.T) {
	var c conversation
	c.ask()
	for range 3 {
		c.step(4000)
	}
	fitted, err := Fit(c.messages, 10_000)
	require.NoError(t, err)
	require.Equal(t, c.messages[0], fitted[0])
	require.Contains(t, fitted[1].Text, "\n- s1 query into orders\n- s2 query into orders")
	require.Equal(t, c.messages[5:], fitted[2:])
}

func TestAResultThatCannotFitFailsOnlyItsOwnTurn(t *testing.T) {
	var c conversation
	c.ask()
	c.step(30_000)
	_, err := Fit(c.messages, 10_000)
	require.ErrorContains(t, err, "take 30 kB, and the agent may send 10 kB")

	c.ask()
	_, err = Fit(c.messages, 10_000)
	require.NoError(t, err)
}

func TestGrowingHistoryFitsStaysPairedAndRarelyChangesItsPrefix(t *testing.T) {
	const budget, requests = 60_000, 300
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		var c conversation
		var previous []protocol.AgentMessage
		changes := 0
		for i := range requests {
			if i == 0 || random.IntN(3+int(seed*seed*12)) == 0 {
				c.ask()
			} else {
				c.step(random.IntN(2000))
			}
			fitted, err := Fit(c.messages, budget)
			require.NoError(t, err)
			require.LessOrEqual(t, size(fitted), int64(budget))
			require.Equal(t, c.messages[len(c.messages)-1], fitted[len(fitted)-1])
			require.Equal(t, protocol.RoleUser, fitted[0].Role)
			asked := false
			for j, message := range fitted {
				asked = asked || message.Text == fmt.Sprintf("Question %d?", c.turns)
				if len(message.Results) > 0 && fitted[j-1].Calls[0].ID != message.Results[0].CallID {
					t.Fatalf("message %d is not after its call", j)
				}
			}
			require.True(t, asked, "the current question is kept")
			if i > 0 && (len(fitted) < len(previous) || !reflect.DeepEqual(previous, fitted[:len(previous)])) {
				changes++
			}
			previous = fitted
		}
		require.Positive(t, changes)
		require.Less(t, changes, requests/12, "seed %d", seed)
	}
}
