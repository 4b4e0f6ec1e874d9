package engine

import (
	"slices"

	"reckon/connector/internal/database"
)

// Past these, no way of writing a schema would fit in the agent's instructions, so the rest is not read.
const (
	maxSchemaNames   = 3000
	maxSchemaTables  = 300
	maxSchemaColumns = 2000
)

// QuickNames is a Backend whose server takes far longer over a table's kind and comment than over its name.
type QuickNames interface {
	// TableNames is Tables without either.
	TableNames() ([]ListedTable, error)
}

// listForSchema gives a large catalog as quickly as it can, since only its names will be used.
func listForSchema(s Backend) ([]ListedTable, error) {
	if quick, ok := s.(QuickNames); ok {
		if entries, err := quick.TableNames(); err != nil || len(entries) > maxSchemaTables {
			return entries, err
		}
	}
	return s.Tables()
}

// readSchema describes no table unless the schema has changed since known was read.
func readSchema(s Backend, known *database.Schema) (*database.Schema, error) {
	entries, err := listForSchema(s)
	if err != nil {
		return nil, err
	}
	listed := rank(entries, "")
	schema := &database.Schema{Count: len(listed)}
	for _, entry := range listed[:min(len(listed), maxSchemaNames)] {
		schema.Names = append(schema.Names, entry.TableName)
	}
	if len(listed) > maxSchemaTables {
		return schema, nil
	}
	// A server that cannot give a version has its schema read each time.
	schema.Version, _ = s.SchemaVersion()
	if known != nil && schema.Version != "" && known.Version == schema.Version && slices.Equal(known.Names, schema.Names) {
		return known, nil
	}
	columns := 0
	for _, entry := range listed {
		table, err := describe(s, entry.ListedTable)
		if err != nil {
			// One broken view must not hide the rest. The fault may pass, so this reading is not kept.
			table, schema.Version = database.Table{TableName: entry.TableName}, ""
		}
		if columns += len(table.Columns); columns > maxSchemaColumns {
			schema.Tables = nil
			break
		}
		schema.Tables = append(schema.Tables, table)
	}
	return schema, nil
}
