package store

import (
	"encoding/json"
	"strconv"
	"time"

	"reckon/connector/internal/convention"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/metric"
	"reckon/protocol"
)

// Investigation is what the panel sees of one, and all that a turn needs to
// carry on in another process.
type Investigation struct {
	protocol.Investigation
	Owner string `json:"owner"`
	// Hidden marks a run of a report or of a shared investigation, which the history leaves out.
	Hidden  bool   `json:"hidden,omitempty"`
	RunOf   *RunOf `json:"run_of,omitempty"`
	Entries int    `json:"entries"`
	Steps   int    `json:"steps"`
	// EndedSteps is also the place of the next step, since steps end in order.
	EndedSteps int     `json:"ended_steps"`
	Turn       Turn    `json:"turn"`
	Lease      Lease   `json:"lease"`
	Sandbox    Sandbox `json:"sandbox"`
	Outside    Outside `json:"outside,omitzero"`
	// Period is that of the latest query that had one.
	Period *protocol.Period `json:"period,omitempty"`
	// CopiedAt is how many entries the original had, for a run of a shared investigation.
	CopiedAt int `json:"copied_at,omitempty"`
	// Drafting is set from the first /draft on, so that a follow-up can mend a draft.
	Drafting bool `json:"drafting,omitempty"`
	// Schema is in the instructions of the latest question.
	Schema gate.Receipt `json:"schema,omitzero"`
	// Exposed are the columns that became private after its steps had read them.
	Exposed []string `json:"exposed,omitempty"`
}

// RunOf says what a hidden investigation runs.
type RunOf struct {
	// Report is empty for a recipe that is not saved, and for a shared investigation, which Shared names.
	Report string `json:"report,omitempty"`
	// Steps are the IDs that its steps have in their recipe.
	Steps []string `json:"steps,omitempty"`
}

// Turn is the state of the latest turn.
type Turn struct {
	// WantsReply is set until the agent has answered.
	WantsReply bool `json:"wants_reply,omitempty"`
	// Replaying steps go on after one fails, as far as Progress allows.
	Replaying bool            `json:"independent,omitempty"`
	Progress  replay.Progress `json:"progress,omitzero"`
	// HasSchema is set once the schema has been read for this question.
	HasSchema bool `json:"has_schema,omitempty"`
	// Corrected is set once a reply has gone back for its references.
	Corrected bool `json:"corrected,omitempty"`
	// StepsBefore is how many steps earlier turns had.
	StepsBefore int `json:"steps_before,omitempty"`
	// ReportSteps are those of the reports that the agent has run, which do not count against its limit.
	ReportSteps int `json:"report_steps,omitempty"`
	// InBrowser is the ID of the step whose result the browser owes.
	InBrowser string `json:"in_browser,omitempty"`
}

// Lease is the right to move a turn along. Each request that takes it raises
// Epoch, which shuts out the request before.
type Lease struct {
	Driver  string    `json:"driver,omitempty"`
	Epoch   int64     `json:"epoch"`
	Expires time.Time `json:"expires"`
}

// Sandbox is what the agent believes the browser's sandbox to hold.
type Sandbox struct {
	Generation string   `json:"generation,omitempty"`
	Datasets   []string `json:"datasets,omitempty"`
	// RanCode is set when it may hold variables.
	RanCode bool               `json:"ran_code,omitempty"`
	Fetched convention.Fetched `json:"fetched,omitzero"`
	Private gate.PrivateState  `json:"private,omitzero"`
}

// IsEmpty says that nothing in it could bear on a step.
func (s *Sandbox) IsEmpty() bool { return !s.RanCode && len(s.Datasets) == 0 }

// Empty forgets what it holds. The next step that is handed to the browser has it emptied there.
func (s *Sandbox) Empty() { *s = Sandbox{Generation: s.Generation} }

// Entry is a transcript entry with what only the agent needs.
type Entry struct {
	protocol.Entry
	// MessageID is the sender's id for a user's message.
	MessageID string              `json:"message_id,omitempty"`
	Calls     []protocol.ToolCall `json:"calls,omitempty"`
	Opaque    json.RawMessage     `json:"opaque,omitempty"`
	// Shown is a reply with its stored figures filled in. History searches it in place of Text.
	Shown string `json:"-"`
	// Tables go with a question, and not in the instructions, where they would spoil a provider's cache.
	Tables gate.Receipt `json:"tables,omitzero"`
}

// Step is a step with what only the connector needs.
type Step struct {
	protocol.Step
	// Receipt takes the place of the plain text that the panel gets; see Public.
	Receipt gate.Receipt `json:"receipt,omitzero"`
	Number  int          `json:"number"`
	CallID  string       `json:"call_id,omitempty"`
	// Invalid says why the step may not run, such as a missing argument.
	Invalid string `json:"invalid,omitempty"`
	// Plan goes with its Statement.
	Plan metric.Plan `json:"plan,omitzero"`
	// AfterEdit marks the edited step of a replay, and those that follow it.
	AfterEdit bool `json:"after_edit,omitempty"`
	// Summary waits here from the end of a row stream until the browser confirms the dataset.
	Summary *gate.Release `json:"summary,omitempty"`
	// Cause, Passing and WithheldKeys are the Release's.
	Cause        string   `json:"cause,omitempty"`
	Passing      bool     `json:"passing,omitempty"`
	WithheldKeys []string `json:"withheld_keys,omitempty"`
}

// Public is the step as the panel sees it.
func (s Step) Public() *protocol.Step {
	s.Step.Receipt = s.Receipt.String()
	return &s.Step
}

// StepID is the ID of the step with this number.
func (i Investigation) StepID(number int) string {
	if i.RunOf != nil && number >= 1 && number <= len(i.RunOf.Steps) {
		return i.RunOf.Steps[number-1]
	}
	return "s" + strconv.Itoa(number)
}

// StepNumber is the reverse of StepID, or 0 if there is no such step.
func (i Investigation) StepNumber(id string) int {
	for number := i.Steps; number > 0; number-- {
		if i.StepID(number) == id {
			return number
		}
	}
	return 0
}
