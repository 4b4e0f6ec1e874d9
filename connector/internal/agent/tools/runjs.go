package tools

import "reckon/protocol"

func runJS() Tool {
	return Tool{
		Name:        protocol.ToolRunJS,
		Description: "Run JavaScript over the datasets, in a sandbox in the user's browser. Use it for every calculation. The step's value is that of the last expression.",
		Properties: map[string]Property{
			"code": text("End with an object of named figures, in parentheses: ({late, rate, top})"),
		},
		Required: []string{"code"},
	}
}
