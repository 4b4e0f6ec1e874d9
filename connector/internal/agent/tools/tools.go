// Package tools describes to the model what it may ask for. The connector
// checks the arguments and runs the steps.
package tools

import "reckon/protocol"

// Tool is a definition in the terms that every provider shares.
type Tool struct {
	Name        protocol.Tool
	Description string
	Properties  map[string]Property
	Required    []string
}

// Property is a JSON Schema without unions, which several servers reject.
type Property struct {
	Type        string               `json:"type"`
	Description string               `json:"description,omitempty"`
	Enum        []protocol.ChartType `json:"enum,omitempty"`
	Items       *Property            `json:"items,omitempty"`
}

// For returns the tools that can run in a setting, always in the same order.
func For(setting protocol.Setting) []Tool {
	offered := []Tool{findTables(), describeTable(), query(setting)}
	if setting.Browser {
		offered = append(offered, runJS(), renderChart())
	}
	for _, tool := range offered {
		tool.Properties["title"] = text("What this step does, in a few plain words for the user.")
	}
	return offered
}

func text(description string) Property {
	return Property{Type: "string", Description: description}
}
