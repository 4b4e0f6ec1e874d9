package protocol

import "encoding/json"

// MaxBehindGroups bounds the rows of a measure that one figure may be made of.
const MaxBehindGroups = 500

// Behind is the body of POST /v1/investigations/{id}/steps/{step}/behind, where the step is a measure. It answers with
// an Investigation: a run that waits for Resume, with a query for each approved table and period behind the figure.
// No agent reads that run.
type Behind struct {
	// Columns are the measure's columns that the figure is made of.
	Columns []string `json:"columns"`
	// Groups are its rows, each as the cells that tell it apart. With none, the figure is of every row.
	Groups []map[string]json.RawMessage `json:"groups,omitempty"`
}
