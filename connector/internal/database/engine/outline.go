package engine

import (
	"context"

	"reckon/protocol"
)

// ListedColumn is a column in an engine's catalog. Schema and Table are as in its ListedTable.
type ListedColumn struct {
	Schema string `db:"schema_name"`
	Table  string `db:"table_name"`
	protocol.OutlineColumn
}

func (db *opened) Outline(ctx context.Context) (*protocol.Outline, error) {
	return readCatalog(ctx, db, func(s Backend) (*protocol.Outline, error) {
		entries, err := s.Tables()
		if err != nil {
			return nil, err
		}
		columns, err := s.Columns(protocol.MaxOutlineColumns + 1)
		outline := outlineOf(rank(entries, ""), columns)
		outline.Engine = db.Engine()
		return outline, err
	})
}

func outlineOf(listed []match, columns []ListedColumn) *protocol.Outline {
	outline := &protocol.Outline{Tables: []protocol.OutlineTable{}, Partial: len(listed) > protocol.MaxOutlineTables}
	type table struct{ schema, name string }
	columnsOf := map[table][]protocol.OutlineColumn{}
	for i, column := range columns {
		of := table{column.Schema, column.Table}
		columnsOf[of] = append(columnsOf[of], column.OutlineColumn)
		if i == protocol.MaxOutlineColumns {
			// Some of a table's columns would pass for all of them.
			delete(columnsOf, of)
			outline.Partial = true
		}
	}
	for _, entry := range listed[:min(len(listed), protocol.MaxOutlineTables)] {
		outline.Tables = append(outline.Tables, protocol.OutlineTable{
			Name: entry.Name, Kind: entry.Kind, Comment: shorten(entry.Comment, maxListedComment), Columns: columnsOf[table{entry.Schema, entry.Table}],
		})
	}
	return outline
}
