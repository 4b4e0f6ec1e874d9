package protocol

import "time"

// SentKind says what a SentPart is.
type SentKind string

// The kinds of part.
const (
	SentQuestion SentKind = "question"
	// SentTyped is the text of a step that the user typed.
	SentTyped   SentKind = "typed"
	SentReceipt SentKind = "receipt"
	// SentSchemaText has the values of open columns too.
	SentSchemaText SentKind = "schema"
	// SentNotes are an environment's notes, and the definitions that apply.
	SentNotes SentKind = "notes"
	// SentSetting is the rest of what the agent's instructions are made from, as JSON.
	SentSetting SentKind = "setting"
	// SentNotice is Reckon's own word to the agent, which may quote the other parts.
	SentNotice SentKind = "notice"
)

// SentPart is one text for an agent, exactly as that reads it.
type SentPart struct {
	Kind SentKind `json:"kind"`
	// Entry is the Seq of the entry that it belongs to, if any, and Step is a receipt's.
	Entry int    `json:"entry,omitempty"`
	Step  string `json:"step,omitempty"`
	Text  string `json:"text"`
}

// Delivery is the first time that a part went to a recipient. Later requests repeat it.
type Delivery struct {
	Part SentPart  `json:"part"`
	To   string    `json:"to"`
	At   time.Time `json:"at"`
	// Rows counts a result's rows that a receipt quotes.
	Rows int64 `json:"rows,omitempty"`
	// CodeLines counts the lines of the application's source that it quotes.
	CodeLines int64 `json:"code_lines,omitempty"`
	// Hidden says that the text is left out: notes hold their owner's definitions, which a colleague may not read.
	Hidden bool `json:"hidden,omitempty"`
}

// SentAccount answers GET /v1/investigations/{id}/sent.
type SentAccount struct {
	// Sent is in the order in which it went.
	Sent []Delivery `json:"sent"`
	// NotSent is stored, and may go with a later question.
	NotSent []SentPart `json:"not_sent"`
}

// SentTotals sums a SentAccount, counting each part once.
type SentTotals struct {
	Bytes int64 `json:"bytes"`
	// Messages counts questions and typed steps.
	Messages int   `json:"messages"`
	Receipts int   `json:"receipts"`
	Rows     int64 `json:"rows"`
	// CodeLines counts those of the application's source.
	CodeLines int64 `json:"code_lines,omitempty"`
	// LeftOut are the IDs of those of the first SentSteps steps whose receipts have not gone.
	LeftOut []string `json:"left_out,omitempty"`
	// Incomplete is set if more may have been sent before the account began.
	Incomplete bool `json:"incomplete,omitempty"`
}
