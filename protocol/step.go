package protocol

import (
	"encoding/json"
	"time"
)

// StepState moves one way only, so that no step runs twice.
type StepState string

// The states, in order.
const (
	StepPending StepState = "pending"
	StepRunning StepState = "running"
	StepEnded   StepState = "ended"
)

// Outcome is how a step ended.
type Outcome string

// The outcomes. Killed (at the time limit) and crashed both clear the sandbox,
// as does a snippet that is interrupted once it has started.
const (
	OutcomeOK          Outcome = "ok"
	OutcomeFailed      Outcome = "failed"
	OutcomeKilled      Outcome = "killed"
	OutcomeCrashed     Outcome = "crashed"
	OutcomeSkipped     Outcome = "skipped"
	OutcomeInterrupted Outcome = "interrupted"
)

// Step is one tool call and its result. It holds no data but what the gate released.
type Step struct {
	// ID is s1, s2, … within the investigation. In a report's run it is the recipe's.
	ID string `json:"id"`
	// Entry is the Seq of the entry that asked for the step.
	Entry   int       `json:"entry"`
	Tool    Tool      `json:"tool"`
	Title   string    `json:"title"`
	Args    Args      `json:"args"`
	State   StepState `json:"state"`
	Outcome Outcome   `json:"outcome,omitempty"`
	// TitleTemplate is the title as it was written, if that has {{period}} in it.
	TitleTemplate string `json:"title_template,omitempty"`
	// PeriodWords are those of Args.Period.
	PeriodWords *PeriodWords `json:"period_words,omitempty"`
	// Statement is the SQL that ran, where the connector wrote it, or put approved tables in front of it.
	Statement string `json:"statement,omitempty"`
	// Definitions are the approved tables and metrics that it used.
	Definitions []DefinitionUse `json:"definitions,omitempty"`
	Measured    *Measured       `json:"measured,omitempty"`
	// Conventions are set once it has started.
	Conventions StepConventions `json:"conventions,omitzero"`
	// Tenants are set on a query of every tenant, once it has ended.
	Tenants *StepTenants `json:"tenants,omitempty"`
	// Rows is how many rows a successful query fetched.
	Rows *int64 `json:"rows,omitempty"`
	// Header names a successful query's columns in their order, with their types.
	Header *RowsHeader `json:"header,omitempty"`
	// Receipt is the tool result, exactly as the agent reads it.
	Receipt string `json:"receipt,omitempty"`
	// Error is the released reason for any outcome but ok.
	Error string `json:"error,omitempty"`
	// Notes say why a query's result may not be what it seems. The agent reads them too.
	// Those that privacy keeps from it are in the Local.
	Notes []string `json:"notes,omitempty"`
	// Checks say how a query may be wrong. Those that its rows decided are, under sealed privacy, in the Local.
	Checks []QueryCheck `json:"checks,omitempty"`
	// Asides are notes that are no warning, such as a time column's first and last value.
	Asides []string `json:"asides,omitempty"`
	// Value is the released part of what references to this step read, as tagged JSON.
	// For run_js that is the snippet's value. For a query it is an object with
	// row_count and either rows (the whole result) or sample (its first rows).
	// A measure that was asked for its total also has totals: a row for each value of its metrics' Per.
	Value json.RawMessage `json:"value,omitempty"`
	// Excerpts are the lines of code that the receipt quotes.
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	// Withheld is set when the gate kept some of the value back; see Local.
	Withheld bool `json:"withheld,omitempty"`
	// Recomputes is the ID of the earlier step that this one runs again.
	Recomputes string `json:"recomputes,omitempty"`
	// Edited is set when it does so with other arguments, which the user typed.
	Edited bool `json:"edited,omitempty"`
	// Redraws is set on an edit that is run alone. If it succeeds, it takes the place of the step's latest run.
	Redraws bool `json:"redraws,omitempty"`
	// Fresh is set on a step of a replay that starts from an empty sandbox.
	Fresh bool `json:"fresh,omitempty"`
	// Ending is how it ended, and Expected, in a replay, how it ended before.
	Ending   *Ending `json:"ending,omitempty"`
	Expected *Ending `json:"expected,omitempty"`
	// Differs says how the two differ, if that left the sandbox in another state.
	Differs   string     `json:"differs,omitempty"`
	StartedAt *time.Time `json:"started_at,omitempty"`
	EndedAt   *time.Time `json:"ended_at,omitempty"`
}

// Ending is as much of how a step ended as a replay compares. It holds no data.
type Ending struct {
	Failed bool `json:"failed,omitempty"`
	// Thrown is the class of a snippet's error, and Line where it was thrown.
	Thrown string `json:"thrown,omitempty"`
	Line   int    `json:"line,omitempty"`
	// Columns are a dataset's.
	Columns []string `json:"columns,omitempty"`
	// Definitions are those that it used. A replay uses today's, and says which have changed.
	Definitions []DefinitionUse `json:"definitions,omitempty"`
}

// Local is a step's result before the gate, for the user's eyes only. It is
// sent once, kept in memory and never stored.
type Local struct {
	Step  string          `json:"step"`
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty"`
	// Checks, Notes and Asides are those that privacy keeps from the agent.
	Checks []QueryCheck `json:"checks,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
	Asides []string     `json:"asides,omitempty"`
	// CutShort repeats a measure's notes about a row that covers only part of its week or month. A chart of its rows shows them.
	CutShort []string `json:"cut_short,omitempty"`
}
