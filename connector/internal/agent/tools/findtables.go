package tools

import "reckon/protocol"

func findTables() Tool {
	return Tool{
		Name:        protocol.ToolFindTables,
		Description: "List tables and views, named as SQL needs them. A long list is cut short with a count of the rest; search to narrow it.",
		Properties: map[string]Property{
			"search": text("Part of a name. Leave out to list everything."),
		},
	}
}
