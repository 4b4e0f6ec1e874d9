package tools

import (
	"fmt"

	"reckon/protocol"
)

func query(setting protocol.Setting) Tool {
	tool := Tool{
		Name:        protocol.ToolQuery,
		Description: "Run one read-only SQL statement. You read back its row count and columns",
		Properties: map[string]Property{
			"sql": text("One SELECT, or an EXPLAIN of one."),
		},
		Required: []string{"sql"},
	}
	if setting.Privacy == protocol.PrivacySealed {
		tool.Description += ", and no cells."
	} else {
		tool.Description += fmt.Sprintf(", and a sample: the whole result if it has at most %d rows.", protocol.MaxSampleRows)
	}
	if setting.Browser {
		tool.Properties["dataset"] = text("A JavaScript name. The whole result becomes an array of row objects of that name, for run_js and render_chart.")
	}
	if setting.Privacy == protocol.PrivacyRows {
		tool.Properties["rows"] = Property{
			Type:        "boolean",
			Description: fmt.Sprintf("Read the rows yourself: all of them, or none if there are over %d rows or %d bytes.", protocol.MaxDirectRows, protocol.MaxDirectBytes),
		}
	}
	return tool
}
