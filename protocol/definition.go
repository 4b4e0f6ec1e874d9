package protocol

import (
	"encoding/json"
	"time"
)

// RememberCommand starts a message that keeps a definition, and a line of an answer that offers to.
const RememberCommand = "/remember"

// DraftCommand starts a message that has the agent explore the schema, and propose tables and metrics.
const DraftCommand = "/draft"

// Limits on an environment's definitions.
const (
	// MaxDefinitionLength bounds a word, and what a table or metric is about, in characters.
	MaxDefinitionLength = 500
	// MaxDefinitions bounds a user's private words, and also the shared ones.
	MaxDefinitions = 50
	// MaxApprovedTables and MaxMetrics bound those that are approved, and MaxDrafts those of one user that are not yet.
	MaxApprovedTables = 500
	MaxMetrics        = 2000
	MaxDrafts         = 200
	// MaxTableSQLBytes bounds an approved table's SQL, and MaxMetricSQLBytes a metric's value.
	MaxTableSQLBytes  = 16000
	MaxMetricSQLBytes = 2000
	// MaxDefinitionNameLength leaves room for _previous within a column's name on every engine.
	MaxDefinitionNameLength = 50
)

// Definition says what one of the team's words, tables or metrics means. It goes to the model as it was typed.
// With neither Table nor Metric, it is a word.
type Definition struct {
	ID          string `json:"id"`
	Environment string `json:"environment"`
	// Owner is empty for an approved table or metric, which is the team's.
	Owner string `json:"owner"`
	// Text is a word's meaning, or what a table or metric is about.
	Text string `json:"text"`
	// Shared ones go with the questions of everyone who may use the environment. A shared table or metric is an approved one.
	Shared bool `json:"shared"`
	// Proposed ones wait for a curator. Until then a table or metric is a draft, which no query can use.
	Proposed  bool      `json:"proposed,omitempty"`
	CreatedAt time.Time `json:"created_at"`

	// Name is what SQL and measure call a table or metric.
	Name string `json:"name,omitempty"`
	// Version counts its approvals.
	Version int            `json:"version,omitempty"`
	Table   *ApprovedTable `json:"table,omitempty"`
	Metric  *Metric        `json:"metric,omitempty"`
	// ByModel is set on a draft that the agent wrote.
	ByModel bool `json:"by_model,omitempty"`
	// Clash tells the owner of a private word that the team defines it too, and that the team's holds.
	Clash string `json:"clash,omitempty"`
}

// ApprovedTable is a SELECT that any SQL may name as a table.
type ApprovedTable struct {
	SQL string `json:"sql"`
	// Key are the columns that tell its rows apart. Approval proves that they do.
	Key []string `json:"key,omitempty"`
	// Time is the column by which a row falls in a period.
	Time string `json:"time,omitempty"`
	// Replaces are the real tables that it is to be read in place of.
	Replaces []string `json:"replaces,omitempty"`
	// Engine is the kind of database that approval ran it on, and Header what it found its columns to be.
	Engine string      `json:"engine,omitempty"`
	Header *RowsHeader `json:"header,omitempty"`
}

// Metric is a number that aggregates one approved table, or the ratio of two such.
type Metric struct {
	Table string `json:"table,omitempty"`
	// Value is SQL, such as sum(total).
	Value string `json:"value,omitempty"`
	// Ratio names a numerator and a denominator, in place of Table and Value.
	Ratio  []string `json:"ratio,omitempty"`
	Format Format   `json:"format,omitempty"`
	// Per are the columns that it is always grouped by, and never summed across.
	Per []string `json:"per,omitempty"`
	// OverNoRows is what approval found its value to be then, such as 0 for a count. Absent, it is null.
	OverNoRows string `json:"over_no_rows,omitempty"`
}

// DefinitionUse names a table or metric as a step used it.
type DefinitionUse struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Digest changes with whatever bears on a figure.
	Digest string `json:"digest"`
}

// Definitions answers GET /v1/definitions?environment=. It has those that are shared and
// the user's own, and for a curator all that are proposed.
type Definitions struct {
	// Notes are the administrator's.
	Notes       string       `json:"notes,omitempty"`
	Definitions []Definition `json:"definitions"`
	// Curator says that this pairing may approve or share a definition, and remove a shared one.
	Curator bool `json:"curator"`
}

// DefinitionDraft is the body of POST /v1/definitions, which proposes a table or metric and answers with the Definition. One with
// the ID of a draft replaces that draft. It is also the body of POST /v1/definitions/trials, which stores nothing.
type DefinitionDraft struct {
	ID          string         `json:"id,omitempty"`
	Environment string         `json:"environment"`
	Name        string         `json:"name"`
	Text        string         `json:"text"`
	Table       *ApprovedTable `json:"table,omitempty"`
	Metric      *Metric        `json:"metric,omitempty"`
	// Key is the tenant that a trial runs on, in a catalog.
	Key string `json:"key,omitempty"`
}

// DefinitionTrial is what came of running a table or metric. It is for the user's eyes, and is never stored.
type DefinitionTrial struct {
	// Header and Sample are a table's first rows, or a metric's figure for each of its Per.
	Header      RowsHeader          `json:"header"`
	Sample      [][]json.RawMessage `json:"sample"`
	Conventions StepConventions     `json:"conventions"`
	// Rows counts a table's.
	Rows     int64           `json:"rows"`
	Replaced []ReplacedTable `json:"replaced,omitempty"`
}

// ReplacedTable compares a real table with the approved one that replaces it.
type ReplacedTable struct {
	Name string `json:"name"`
	Rows int64  `json:"rows"`
	// LeftOut is how many fewer the approved table has.
	LeftOut int64 `json:"left_out"`
}

// DefinitionApproval is the body of POST /v1/definitions/{id}/approval, which runs a draft, puts it in the place of
// any approved one of its name, and answers with the DefinitionTrial.
type DefinitionApproval struct {
	// Key is the tenant that it is run on, in a catalog.
	Key string `json:"key,omitempty"`
	// Draft is the draft as the curator read it. If it has been changed since, the approval is a conflict.
	Draft DefinitionDraft `json:"draft"`
}

// DefinitionChange is the body of PATCH /v1/definitions/{id}. DELETE removes one.
type DefinitionChange struct {
	// Shared is for a curator. An approved table or metric that is no longer shared is a draft again.
	Shared *bool `json:"shared,omitempty"`
	// Proposed offers one's own word to the curators, or takes that back.
	Proposed *bool `json:"proposed,omitempty"`
}
