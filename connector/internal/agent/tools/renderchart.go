package tools

import "reckon/protocol"

func renderChart() Tool {
	return Tool{
		Name:        protocol.ToolRenderChart,
		Description: "Show the user a chart of an array of objects in the sandbox. It does not aggregate: first make one row for each x (and series), in order. Nulls are gaps.",
		Properties: map[string]Property{
			"dataset": text("A dataset's name, or a top-level variable from run_js."),
			"type": {Type: "string", Enum: []protocol.ChartType{
				protocol.ChartBar, protocol.ChartStackedBar, protocol.ChartLine, protocol.ChartArea,
				protocol.ChartScatter, protocol.ChartPie, protocol.ChartHistogram, protocol.ChartHeatmap,
			}},
			"x":      text("The column along the x axis; a pie's labels; the raw values that a histogram counts."),
			"y":      {Type: "array", Items: &Property{Type: "string"}, Description: "Numeric columns: one for a pie or heatmap, none for a histogram."},
			"series": text("A column that splits one y into several series; a heatmap's second axis."),
		},
		Required: []string{"dataset", "type", "x"},
	}
}
