package resolver

import "encoding/json"

// Parent and child exchange lines of JSON: an assignment, then a request and an answer
// for each connection.query, then a request that holds the result.

type assignment struct {
	Source string
	Key    string
}

// request is the child's. Exactly one field is set.
type request struct {
	Query    json.RawMessage `json:",omitempty"`
	Returned *returned       `json:",omitempty"`
	Thrown   *thrown         `json:",omitempty"`
}

type returned struct {
	// Type is "string", "nothing", or what else it was: "a number".
	Type string
	Text string
	// List is set if Type is "a list", which is an array of text or whole numbers.
	List []string `json:",omitempty"`
}

type thrown struct {
	Message string
	// Line counts from 1; 0 is unknown.
	Line int
	// Syntax is set when the script never started.
	Syntax bool
}

type answer struct {
	Columns []string `json:"columns"`
	// Batches are the database's row lines: arrays of row arrays, in tagged JSON.
	Batches []json.RawMessage `json:"batches"`
	Error   string            `json:"error,omitempty"`
}
