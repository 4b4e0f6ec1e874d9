// Package gate is the only code that turns a step's result into something the
// agent may read. What it does not release is neither sent upstream nor stored.
package gate

import (
	"encoding/json"
	"fmt"
	"strings"

	"reckon/protocol"
)

// Gate releases the result of one step.
type Gate struct {
	Step    string
	Privacy protocol.Privacy
	// Dataset is the one that the step is to deliver, if any.
	Dataset string
	Private Private
	// SQL is the step's statement, traced by Private.
	SQL Lineage
}

// Release is all that is kept of a step's result.
type Release struct {
	Outcome protocol.Outcome `json:"outcome"`
	Receipt Receipt          `json:"receipt"`
	Error   string           `json:"error,omitempty"`
	// Cause is Error without the reason that its message is withheld, where it is.
	Cause  string               `json:"cause,omitempty"`
	Rows   *int64               `json:"rows,omitempty"`
	Header *protocol.RowsHeader `json:"header,omitempty"`
	// Notes, Asides and Checks are those of the result's own that the receipt has, for the user to read on the step.
	Notes  []string              `json:"notes,omitempty"`
	Asides []string              `json:"asides,omitempty"`
	Checks []protocol.QueryCheck `json:"checks,omitempty"`
	// Value is the released part of what references read.
	Value json.RawMessage `json:"value,omitempty"`
	// Excerpts are the lines of code that the receipt quotes.
	Excerpts []protocol.Excerpt `json:"excerpts,omitempty"`
	// Withheld says that the user has more than Value: the top-level keys in
	// WithheldKeys or, if that is empty, anything.
	Withheld     bool     `json:"withheld,omitempty"`
	WithheldKeys []string `json:"withheld_keys,omitempty"`
	// Ending is what a replay of the step will be compared with.
	Ending *protocol.Ending `json:"ending,omitempty"`
	// Private are the result's private columns.
	Private []string `json:"private,omitempty"`
	// OtherCurrency says that rows name a currency other than the environment's, so a bare money has no sign. No receipt has it.
	OtherCurrency bool `json:"other_currency,omitempty"`
	// Tenants are those that a query ran on. A receipt only counts them.
	Tenants *protocol.StepTenants `json:"tenants,omitempty"`
	// Passing says that the failure may go by itself, as when the database is down.
	Passing bool `json:"passing,omitempty"`
	// FromData says that the receipt counts against the release budget.
	FromData bool `json:"from_data,omitempty"`
}

// sealed is the default, so that a level unknown to this code releases nothing.
func (g Gate) sealed() bool {
	return g.Privacy != protocol.PrivacySummaries && g.Privacy != protocol.PrivacyRows
}

func (g Gate) receipt() *object { return new(object).set("step", g.Step) }

// failure also tells of the step's dataset, which the browser drops however the step failed.
func (g Gate) failure(outcome protocol.Outcome, reason string, receipt *object) Release {
	receipt.set("outcome", outcome).set("error", reason)
	if g.Dataset != "" {
		receipt.set("notes", []string{fmt.Sprintf("No rows were loaded, and any earlier rows named %s are gone.", g.Dataset)})
	}
	return Release{Outcome: outcome, Error: reason, Receipt: receiptOf(receipt)}
}

// withheldFailure releases a failure whose message may quote data.
func (g Gate) withheldFailure(cause, why string) Release {
	release := g.failure(protocol.OutcomeFailed, cause+" "+why+", so only the user can see its message.", g.receipt())
	release.Cause, release.FromData = cause, true
	return release
}

// Invalid releases why a step was not allowed to run. The reason is about its arguments, never data.
func (g Gate) Invalid(reason string) Release {
	return g.failure(protocol.OutcomeFailed, reason, g.receipt())
}

// Skipped releases a step that did not run because an earlier one did not succeed.
func (g Gate) Skipped(after string) Release {
	return g.failure(protocol.OutcomeSkipped, fmt.Sprintf("Not run, because %s did not succeed.", after), g.receipt())
}

// Answered releases a step whose text has become the answer.
func (g Gate) Answered() Release {
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(g.receipt().set("answered", true))}
}

// NotAnswered releases why it has not. The reasons follow from what the agent has been given.
func (g Gate) NotAnswered(reasons []string) Release {
	return g.failure(protocol.OutcomeSkipped, "Not used: "+strings.Join(reasons, "; ")+". Read the results, and answer in text.", g.receipt())
}

// Interrupted releases a step that was stopped or cut off.
func (g Gate) Interrupted() Release {
	return g.failure(protocol.OutcomeInterrupted, "This step was interrupted before it gave a result.", g.receipt())
}

// Stopped releases a snippet that was interrupted once it had started.
func (g Gate) Stopped(datasets []string) Release {
	return g.failure(protocol.OutcomeInterrupted, "This step was interrupted before it gave a result. "+StateLost(datasets), g.receipt())
}

// Diverged releases a step of a replay that would have read a sandbox unlike the one that it was written for.
func (g Gate) Diverged(after string) Release {
	return g.failure(protocol.OutcomeSkipped, fmt.Sprintf("Not run, because %s did not leave the datasets as it did before.", after), g.receipt())
}

// NotRepeated releases a query of a replay that failed the first time.
func (g Gate) NotRepeated() Release {
	return g.failure(protocol.OutcomeSkipped, "It gave no rows before, so it is not run again.", g.receipt())
}

// Unbound releases a query whose rows did not all reach the sandbox.
func (g Gate) Unbound() Release {
	return g.failure(protocol.OutcomeFailed, "The row stream broke. Run the query again; "+
		"if that fails too, narrow it: fewer columns, a tighter filter or a lower limit.", g.receipt())
}

// Killed releases a step that ran past the time limit.
func (g Gate) Killed(limit fmt.Stringer, datasets []string) Release {
	return g.failure(protocol.OutcomeKilled, fmt.Sprintf("The snippet was killed at the %s time limit. %s", limit, StateLost(datasets)), g.receipt())
}

// Crashed releases a step that took its sandbox down.
func (g Gate) Crashed(datasets []string) Release {
	return g.failure(protocol.OutcomeCrashed, "The sandbox crashed, probably for lack of memory. "+StateLost(datasets), g.receipt())
}

// StateLost says what went with a sandbox.
func StateLost(datasets []string) string {
	const cleared = "All sandbox state was cleared: variables and functions must be defined again"
	if len(datasets) == 0 {
		return cleared + "."
	}
	return cleared + ", and these datasets must be queried again: " + strings.Join(counted(datasets, maxErrorBytes*2), ", ") + "."
}
