package protocol

// The most that an Outline lists.
const (
	MaxOutlineTables  = 20000
	MaxOutlineColumns = 200000
)

// Outline answers GET /v1/tables?environment=&key= with the names in a database. It is for the user, not the agent.
type Outline struct {
	// Engine names the dialect, for an editor.
	Engine string         `json:"engine"`
	Tables []OutlineTable `json:"tables"`
	// Partial says that some tables, or some tables' columns, were past the limits.
	Partial bool `json:"partial,omitempty"`
}

// OutlineTable is a table or view. Its names are written as SQL takes them.
type OutlineTable struct {
	Name    string          `json:"name"`
	Kind    string          `json:"kind"`
	Comment string          `json:"comment,omitempty"`
	Columns []OutlineColumn `json:"columns,omitempty"`
}

// OutlineColumn is one of an OutlineTable's.
type OutlineColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}
