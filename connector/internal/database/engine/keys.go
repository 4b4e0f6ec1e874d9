package engine

import (
	"fmt"
	"strings"

	"reckon/connector/internal/database"
)

// KeyPart is one column of a key or an index, for engines whose catalog does not print them as SQL.
// Every name in it is already quoted.
type KeyPart struct {
	// Kind is PRIMARY KEY, FOREIGN KEY, or any kind of INDEX.
	Kind   string
	Name   string
	Column string `db:"column_name"`
	// Parent and ParentColumn are what a foreign key refers to. ParentColumn may be left to the primary key.
	Parent       string
	ParentColumn string `db:"parent_column"`
}

// AddKeys writes a table's Keys and Indexes from their parts, which come in order.
func AddKeys(table *database.Table, parts []KeyPart) {
	for len(parts) > 0 {
		key := parts[0]
		var columns, parentColumns []string
		for ; len(parts) > 0 && parts[0].Kind == key.Kind && parts[0].Name == key.Name; parts = parts[1:] {
			columns = append(columns, parts[0].Column)
			parentColumns = append(parentColumns, parts[0].ParentColumn)
		}
		list := "(" + strings.Join(columns, ", ") + ")"
		switch {
		case key.Kind == "PRIMARY KEY":
			table.Keys = append(table.Keys, "PRIMARY KEY "+list)
		case key.Kind != "FOREIGN KEY":
			table.Indexes = append(table.Indexes, fmt.Sprintf("%s %s %s", key.Kind, key.Name, list))
		case key.ParentColumn == "":
			table.Keys = append(table.Keys, fmt.Sprintf("FOREIGN KEY %s REFERENCES %s", list, key.Parent))
		default:
			table.Keys = append(table.Keys, fmt.Sprintf("FOREIGN KEY %s REFERENCES %s(%s)", list, key.Parent, strings.Join(parentColumns, ", ")))
		}
	}
}

// KeyColumn quotes an indexed column. Catalogs give no name for an expression.
func KeyColumn(name string, quote func(string) string) string {
	if name == "" {
		return "<expression>"
	}
	return quote(name)
}
