package protocol

// MaxPrivateColumns bounds an environment's private_columns, and MaxPrivateColumnLength each of them.
const (
	MaxPrivateColumns      = 200
	MaxPrivateColumnLength = 200
)

// Columns are the exceptions to a level of Privacy.
type Columns struct {
	// Open has each environment's open columns, by its name.
	Open map[string][]string `json:"open,omitempty"`
	// Private has those of all the environments, since a snippet can mix their rows.
	Private []string `json:"private,omitempty"`
	// Code names the environments whose source the agent may read.
	Code []string `json:"code,omitempty"`
}
