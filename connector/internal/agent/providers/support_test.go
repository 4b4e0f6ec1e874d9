package providers

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

// chat plays the connector's part: it keeps the transcript, and what the user sees streamed.
type chat struct {
	t        *testing.T
	model    *agent.Model
	request  protocol.AgentRequest
	streamed string
	restarts int
	waits    []protocol.Wait
}

func newChat(t *testing.T, cfg config.Agent) *chat {
	c := &chat{t: t, request: protocol.AgentRequest{Setting: protocol.Setting{
		Privacy: protocol.PrivacySummaries, Timezone: "UTC", Today: "2025-03-01", Browser: true,
		Tools: []protocol.Tool{protocol.ToolFindTables, protocol.ToolDescribeTable, protocol.ToolQuery, protocol.ToolRunJS, protocol.ToolRenderChart},
	}}}
	c.use(cfg)
	return c.ask("How many?")
}

func (c *chat) use(cfg config.Agent) {
	made, err := New(cfg, &http.Client{Transport: &http.Transport{}})
	require.NoError(c.t, err)
	c.model = made.(*agent.Model)
	c.model.Server.Backoff = time.Millisecond
}

func (c *chat) add(message protocol.AgentMessage) *chat {
	c.request.Transcript = append(c.request.Transcript, message)
	return c
}

func (c *chat) ask(text string) *chat {
	return c.add(protocol.AgentMessage{Role: protocol.RoleUser, Text: text, StartsTurn: true})
}

func (c *chat) try() (protocol.AgentReply, error) {
	c.streamed, c.restarts = "", 0
	return c.model.Reply(c.t.Context(), c.request, func(delta protocol.Delta) {
		if delta.Restart {
			c.streamed = ""
			c.restarts++
		}
		if delta.Wait != nil {
			c.waits = append(c.waits, *delta.Wait)
		}
		c.streamed += delta.Text
	})
}

// reply stores the next reply, and answers each of its calls with the next of results, or "ok".
func (c *chat) reply(results ...string) protocol.AgentReply {
	c.t.Helper()
	reply, err := c.try()
	require.NoError(c.t, err)
	require.Equal(c.t, reply.Text, c.streamed)
	c.add(protocol.AgentMessage{Role: protocol.RoleAssistant, Text: reply.Text, Calls: reply.Calls, Opaque: reply.Opaque})
	answers := protocol.AgentMessage{Role: protocol.RoleUser}
	for i, call := range reply.Calls {
		results = append(results, "ok")
		answers.Results = append(answers.Results, protocol.ToolResult{CallID: call.ID, Content: results[i]})
	}
	if answers.Results != nil {
		c.add(answers)
	}
	return reply
}

func (c *chat) fails(code protocol.ProblemCode, saying string) string {
	c.t.Helper()
	_, err := c.try()
	var problem *protocol.Problem
	require.ErrorAs(c.t, err, &problem)
	require.Equal(c.t, code, problem.Code, problem.Message)
	require.Contains(c.t, problem.Message, saying)
	return problem.Message
}
