package database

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
	Columns []TableColumn `json:"columns"`
	// Keys and Indexes read as SQL: "FOREIGN KEY (customer_id) REFERENCES customers(id)".
	Keys    []string `json:"keys,omitempty"`
	Indexes []string `json:"indexes,omitempty"`
	// Partitioning is the partition key and how many partitions there are.
	Partitioning string `json:"partitioning,omitempty"`
}

// TableColumn is one column of a Table.
type TableColumn struct {
	// Name is quoted where it must be.
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Nullable bool     `json:"nullable,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	Comment  string   `json:"comment,omitempty"`
}
