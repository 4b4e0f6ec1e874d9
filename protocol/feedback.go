package protocol

import "time"

// Limits on feedback.
const (
	// MaxCommentLength is in characters.
	MaxCommentLength = 1000
	// MaxWaitingFeedback bounds what one user has before an environment's curators.
	MaxWaitingFeedback = 100
)

// Feedback is what the owner of an investigation says of one answer. It never goes to the model.
// POST /v1/investigations/{id}/feedback replaces any that the answer has, and GET lists them.
type Feedback struct {
	// Seq is the answer's entry.
	Seq     int    `json:"seq"`
	Right   bool   `json:"right"`
	Comment string `json:"comment,omitempty"`
	// Shared lets a curator open the investigation.
	Shared bool `json:"shared,omitempty"`
}

// FeedbackItem waits for a curator: an answer that is wrong, or that has a comment.
type FeedbackItem struct {
	Feedback      Feedback  `json:"feedback"`
	Investigation string    `json:"investigation"`
	User          string    `json:"user"`
	At            time.Time `json:"at"`
	// Sources are the investigation's. The first is the one whose curators get it.
	Sources []Source `json:"sources"`
	// Asked has the question and the answer's last SQL, only if the investigation is shared.
	Asked *TestQuestion `json:"asked,omitempty"`
}

// Curation answers GET /v1/curation?environment=, for a curator. It leaves out the tenants that their pairing does not allow.
type Curation struct {
	Feedback   []FeedbackItem `json:"feedback"`
	Tests      []TestQuestion `json:"tests"`
	Exemptions []Exemption    `json:"exemptions"`
}
