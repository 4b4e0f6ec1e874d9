package database

import (
	"encoding/json"
	"strings"
)

// Unquoted is a name as a catalog lists it, without the quotes that SQL may need around it.
func Unquoted(name string) string { return strings.Trim(name, "\"`") }

// Tables is a bounded listing of tables and views.
type Tables struct {
	Tables []TableName `json:"tables"`
	// More counts the matches that were left out.
	More int `json:"more,omitempty"`
}

// TableName is a table as a listing shows it.
type TableName struct {
	// Name can be pasted into SQL: it is qualified and quoted where it must be.
	Name string `json:"name"`
	// Kind is "table", "view", "partitioned table" and so on.
	Kind    string `json:"kind"`
	Comment string `json:"comment,omitempty"`
}

// Table is a table's definition. It holds nothing derived from its rows.
type Table struct {
	TableName
	Columns []TableColumn
	// Keys and Indexes read as SQL: "FOREIGN KEY (customer_id) REFERENCES customers(id)".
	Keys    []string
	Indexes []string
	// Partitioning is the partition key and how many partitions there are.
	Partitioning string
}

// TableColumn is one column of a Table.
type TableColumn struct {
	// Name is quoted where it must be.
	Name     string
	Type     string
	Nullable bool
	Enum     []string
	Comment  string
}

// Described is what came of looking several tables up.
type Described struct {
	Tables []Table
	// Missing has a sentence for each name that was not found.
	Missing []string
	// Rows has a rough count for each of Tables that has one, by name.
	Rows map[string]int64
	// Marked are the tables that those refer to, with only the columns that mark a row as not to be counted.
	Marked []Table
	Codes  []Codes
}

// Codes are the values that one column repeats. They are data.
type Codes struct {
	Column string            `json:"column"`
	Values []json.RawMessage `json:"values"`
	// Rarer counts its other values.
	Rarer int `json:"rarer,omitempty"`
}

// Schema is a whole database's, as far as the agent could be told it at once. It is shared, so nothing may change it.
type Schema struct {
	// Count is how many tables and views there are, and Names the first few thousand.
	Count int
	Names []TableName
	// Tables define all of them, or are nil for a large schema. One that could not be read has no columns.
	Tables []Table
	// Version changes when a column or a key does. It is empty if unknown.
	Version string
}

// Overview is what the agent may know of a database before its first step.
type Overview struct {
	// Schema is nil if it could not be read in time.
	Schema *Schema
	Open   []OpenColumn
	// Likely are the tables that the question seems to need, if the Schema is too large to give whole.
	Likely []Table
}

// OpenColumn is one whose distinct values the administrator has opened to the agent.
type OpenColumn struct {
	// Name is table.column, as SQL takes it, and Entry as open_columns has it.
	Name, Entry string
	Values      *Result
}
