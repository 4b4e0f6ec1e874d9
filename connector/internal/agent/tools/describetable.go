package tools

import "reckon/protocol"

func describeTable() Tool {
	return Tool{
		Name:        protocol.ToolDescribeTable,
		Description: "Get a table's or view's columns, types, enum labels, keys, indexes and comments.",
		Properties: map[string]Property{
			"table": text("The name exactly as find_tables gave it."),
		},
		Required: []string{"table"},
	}
}
