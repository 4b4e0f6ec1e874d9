package protocol

import "time"

// NewInvestigation is the body of POST /v1/investigations, which answers with an Investigation.
type NewInvestigation struct {
	// Environment may be empty when the pairing allows only one.
	Environment string `json:"environment,omitempty"`
	Key         string `json:"key,omitempty"`
	// Environments are others to use beside it.
	Environments []Source `json:"environments,omitempty"`
	// Title defaults to the start of the first message.
	Title string `json:"title,omitempty"`
	// Privacy and Columns are what the user was shown, or chose. The investigation
	// gets the stricter of them and the configuration.
	Privacy Privacy  `json:"privacy,omitempty"`
	Columns *Columns `json:"columns,omitempty"`
	// Tenants are a run's: see NewRun.
	Tenants map[string]Tenants `json:"-"`
}

// Rename is the body of PATCH /v1/investigations/{id}.
type Rename struct {
	Title string `json:"title"`
}

// Status says whether a turn is under way.
type Status string

// A paused turn has used up the release budget and waits for a grant.
const (
	StatusIdle    Status = "idle"
	StatusWorking Status = "working"
	StatusPaused  Status = "paused"
)

// Investigation is one conversation about one database, or a few. Its Privacy is the strictest of theirs.
type Investigation struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Environment string    `json:"environment"`
	Key         string    `json:"key,omitempty"`
	Privacy     Privacy   `json:"privacy"`
	Status      Status    `json:"status"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	// Columns are fixed when it begins, as Privacy is.
	Columns Columns `json:"columns,omitzero"`
	// Conventions are the environment's, as of the latest turn.
	Conventions Conventions `json:"conventions,omitzero"`
	// Tenants are set if Key is EveryTenant.
	Tenants *Tenants `json:"tenants,omitempty"`
	// Environments are those that it uses beside Environment.
	Environments []Source `json:"environments,omitempty"`
	// Client is set when an outside agent began it, to the name that the agent gives itself.
	Client string `json:"client,omitempty"`
	// SharedWith counts the colleagues who may read it. Shared is set when the user is one of them.
	SharedWith int     `json:"shared_with,omitempty"`
	Shared     *Shared `json:"shared,omitempty"`
	// RowsFetched counts the rows of every successful query.
	RowsFetched int64 `json:"rows_fetched"`
	// SentBytes is the size of the receipts that have gone to the model, and SentSteps is the
	// number of the last of those steps. Later receipts go with the next request, if there is one.
	SentBytes int64 `json:"sent_bytes"`
	SentSteps int   `json:"sent_steps"`
	// Sent sums all that has gone. It may be missing until something has.
	Sent *SentTotals `json:"sent,omitempty"`
	// SchemaBytes is the size of the SentSchema, once that has gone.
	SchemaBytes int64 `json:"schema_bytes,omitempty"`
	// ReleasedBytes counts the receipts that derive from data. Past Budget the turn pauses.
	ReleasedBytes int64 `json:"released_bytes"`
	Budget        int64 `json:"budget"`
}

// SentSchema answers GET /v1/investigations/{id}/schema.
type SentSchema struct {
	// Text is exactly what the agent was told of the database with the latest question.
	Text string `json:"text"`
}

// History answers GET /v1/investigations?search=&after=, newest first.
// With shared=true it lists those that colleagues have shared with the user.
type History struct {
	Investigations []Investigation `json:"investigations"`
	// Next is the `after` of the following page, if there is one.
	Next string `json:"next,omitempty"`
}

// Thread answers GET /v1/investigations/{id} with all that is stored of it.
type Thread struct {
	Investigation Investigation `json:"investigation"`
	Entries       []Entry       `json:"entries"`
	Steps         []Step        `json:"steps"`
}

// EntryKind says who wrote an entry, and why.
type EntryKind string

// The kinds of entry.
const (
	// EntryQuestion is the user's message to the agent.
	EntryQuestion EntryKind = "question"
	// EntryTyped is a step that the user typed, a Recompute or a report's run.
	EntryTyped EntryKind = "typed"
	// EntryOutside is a call by an outside agent, whose name is its text.
	EntryOutside EntryKind = "outside"
	// EntryReply is the agent's Markdown, with references. It may be empty when it has steps.
	EntryReply EntryKind = "reply"
	// EntryCorrection returns the previous reply to the agent for its broken references, or its own numbers.
	EntryCorrection EntryKind = "correction"
	// EntryNotice tells the agent that the sandbox lost its state.
	EntryNotice EntryKind = "notice"
	// EntryDefinition says that a definition was kept. The agent gets it with its instructions instead.
	EntryDefinition EntryKind = "definition"
	// EntryFailure ends a turn with a Problem's code and message.
	EntryFailure EntryKind = "failure"
	// EntryStopped ends a turn that was stopped or cut off.
	EntryStopped EntryKind = "stopped"
)

// Entry is one item of the append-only transcript.
type Entry struct {
	Seq   int         `json:"seq"`
	Kind  EntryKind   `json:"kind"`
	Text  string      `json:"text"`
	At    time.Time   `json:"at"`
	Usage *Usage      `json:"usage,omitempty"`
	Code  ProblemCode `json:"code,omitempty"`
	// PeriodStep is the ID of the step whose period an answer is about, if it is about one.
	PeriodStep string `json:"period_step,omitempty"`
	// OwnNumbers are those that an answer spells out, and that came from no step, message or definition. Each is as it was written.
	OwnNumbers []string `json:"own_numbers,omitempty"`
	// AfterSteps is how many steps had ended when a notice was written.
	AfterSteps int `json:"after_steps,omitempty"`
}

// Usage counts the tokens of one model request. Input includes Cached.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Export is the body of POST /v1/investigations/{id}/exports. The extension
// asks before it saves rows, and the connector audits it or refuses.
type Export struct {
	// Source is a dataset's name or a reference, such as "s3.top".
	Source string `json:"source"`
	// Format is one of ExportFormats.
	Format string `json:"format"`
	Rows   int64  `json:"rows"`
}

// ExportFormats are the ways in which rows leave the extension.
var ExportFormats = []string{"csv", "html", "xlsx", "clipboard", "print", "pdf", "email", "webhook", "page"}
