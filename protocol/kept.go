package protocol

import "time"

// Limits on kept runs.
const (
	// MaxKeptBytes bounds each page of one.
	MaxKeptBytes = 10000000
	// MaxKeptRuns and MaxKeptTotalBytes bound those of one user.
	MaxKeptRuns       = 2000
	MaxKeptTotalBytes = 500000000
	// MaxKeptForLength bounds what a run says that it was for, in characters.
	MaxKeptForLength = 1000
)

// NewKeptRun is the body of POST /v1/investigations/{id}/kept. A run of a report, or of a colleague's investigation, is kept with that.
type NewKeptRun struct {
	Title string `json:"title"`
	// For is its period and filters, in words.
	For string `json:"for,omitempty"`
	// Answer is the Seq of the reply that it shows, if it shows one.
	Answer int `json:"answer,omitempty"`
	// Rows counts those of its tables, for the audit log.
	Rows int64 `json:"rows"`
	// Page is one HTML file that needs nothing else, so that it opens in any later release.
	Page string `json:"page"`
	// ForReaders is the page without anything that can quote SQL or code. It is left out if that is Page itself.
	ForReaders string `json:"for_readers,omitempty"`
}

// KeptRun is a document as it was once shown. It is open to all who may open its report or investigation and use its tenants.
type KeptRun struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	For    string `json:"for,omitempty"`
	Answer int    `json:"answer,omitempty"`
	// Either Report or Investigation is set.
	Report        string    `json:"report,omitempty"`
	Investigation string    `json:"investigation,omitempty"`
	Owner         string    `json:"owner"`
	At            time.Time `json:"at"`
	// Byline says who kept it and when. It is the connector's own word, while Title, For and the page are that user's.
	Byline string `json:"byline"`
	Bytes  int64  `json:"bytes"`
	// Deletable is set for its owner, and for the owner of its report or investigation.
	Deletable bool `json:"deletable,omitempty"`
	// Closed is set on one of the user's own that they may no longer open. It then says nothing of what it holds.
	Closed bool `json:"closed,omitempty"`
}

// KeptRuns answers GET /v1/kept?report=ID or ?investigation=ID, newest first. With neither, it has all that the user has kept.
type KeptRuns struct {
	Runs []KeptRun `json:"runs"`
}

// KeptPage answers GET /v1/kept/{id}.
type KeptPage struct {
	Run KeptRun `json:"run"`
	// Page came from a user's browser. Show it only as the srcdoc of an <iframe sandbox>, with the Byline outside that.
	Page string `json:"page"`
}
