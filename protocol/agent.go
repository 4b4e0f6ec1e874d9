package protocol

import "encoding/json"

// AgentRequest is all that leaves the customer's network for one reply.
type AgentRequest struct {
	Setting Setting `json:"setting"`
	// Transcript starts and ends with a user's message. Two of those may be adjacent.
	Transcript []AgentMessage `json:"transcript"`
}

// Setting is what the agent is told about the investigation.
type Setting struct {
	// EngineHints say which database this is, and its traps.
	EngineHints string   `json:"engine_hints"`
	Privacy     Privacy  `json:"privacy"`
	Timezone    string   `json:"timezone"`
	Currency    string   `json:"currency,omitempty"`
	Calendar    Calendar `json:"calendar,omitzero"`
	// Locale is absent for en-US.
	Locale string `json:"locale,omitempty"`
	// Today is the date in Timezone, as 2025-03-01.
	Today string `json:"today"`
	Notes string `json:"notes,omitempty"`
	// Definitions are the approved tables and metrics, within a bound. HasMetrics says that there is a metric.
	Definitions string `json:"definitions,omitempty"`
	HasMetrics  bool   `json:"has_metrics,omitempty"`
	// Drafting says that the user has asked for definitions to be drafted, and HasReports that they have a report to run here.
	Drafting   bool `json:"drafting,omitempty"`
	HasReports bool `json:"has_reports,omitempty"`
	// Schema is what the gate released of the tables and the open columns. It is empty if they could not be read in time.
	Schema string `json:"schema,omitempty"`
	// Code names the environments whose source may be read.
	Code []string `json:"code,omitempty"`
	// Tools are those that can be run in this turn.
	Tools []Tool `json:"tools,omitempty"`
	// Choices says that the user can pick from values that an answer offers.
	Choices bool `json:"choices,omitempty"`
	// Browser is false when there is no sandbox.
	Browser      bool  `json:"browser"`
	DatasetBytes int64 `json:"dataset_bytes"`
	RunJSMS      int64 `json:"run_js_ms"`
	// EveryTenant names the environments in which a query runs on each of many tenants.
	EveryTenant []string `json:"every_tenant,omitempty"`
	// Environments are all of an investigation's, if it has several. The fields above then tell of the first,
	// except that Schema has each one's, and Currency is set only if they share it.
	Environments []SourceSetting `json:"environments,omitempty"`
}

// SourceSetting is what the agent is told of one environment among several.
type SourceSetting struct {
	Name        string   `json:"name"`
	EngineHints string   `json:"engine_hints"`
	Timezone    string   `json:"timezone"`
	Currency    string   `json:"currency,omitempty"`
	Calendar    Calendar `json:"calendar,omitzero"`
	Today       string   `json:"today"`
	// Notes are empty for the first, whose notes are the Setting's.
	Notes string `json:"notes,omitempty"`
}

// Role says who wrote an AgentMessage.
type Role string

// Tool results count as the user's.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// AgentMessage is a user's text, a reply, or the results of all of a reply's calls.
type AgentMessage struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// StartsTurn marks a question or typed step: history is cut only there.
	StartsTurn bool `json:"starts_turn,omitempty"`
	// Steps names the message's steps and their datasets ("s2 query into orders"),
	// for the stub that stands in for an old turn.
	Steps   []string     `json:"steps,omitempty"`
	Calls   []ToolCall   `json:"calls,omitempty"`
	Results []ToolResult `json:"results,omitempty"`
	// Opaque is the provider's own, such as thinking blocks. It is stored and sent back unchanged.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	// Parts are the message in the account of what was sent. They stay in the connector.
	Parts []SentPart `json:"-"`
}

// ToolCall is a call as the model made it. Arguments may be anything, even invalid JSON.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// ToolResult is a step's receipt.
type ToolResult struct {
	CallID  string `json:"call_id"`
	Content string `json:"content"`
	IsError bool   `json:"is_error,omitempty"`
}

// AgentReply is one whole reply. With no Calls, it is the answer.
type AgentReply struct {
	Text   string          `json:"text,omitempty"`
	Calls  []ToolCall      `json:"calls,omitempty"`
	Opaque json.RawMessage `json:"opaque,omitempty"`
	Usage  Usage           `json:"usage"`
}

// Delta is the next piece of a reply, word that the pieces so far are void, or a wait.
type Delta struct {
	Text    string `json:"text,omitempty"`
	Restart bool   `json:"restart,omitempty"`
	Wait    *Wait  `json:"wait,omitempty"`
}
