package gate

import (
	"cmp"

	"reckon/protocol"
)

func init() {
	gates(protocol.RenderChart, func(g Gate, _ protocol.RenderChartArgs, result protocol.StepResult) Release {
		return g.Chart(*cmp.Or(result.Chart, &protocol.ChartResult{}), result.Outcome == protocol.OutcomeOK)
	})
}

// sealedChartFixes stand in for the browser's messages, which quote labels and columns.
// The agent reads them, and so does a person who typed the step and has come back to it.
var sealedChartFixes = map[protocol.ChartFault]string{
	protocol.ChartFaultNoDataset:     "The sandbox has no array of objects by that name. Query or compute it first.",
	protocol.ChartFaultNoColumn:      "A column that the chart names is not in the dataset. Check the names against the step that made it.",
	protocol.ChartFaultNotNumeric:    "A column that must be numeric is not. Convert it in a snippet, or choose another.",
	protocol.ChartFaultRepeatedX:     "An x value repeats. Aggregate to one row for each x, or split the chart into series by the column that tells them apart.",
	protocol.ChartFaultTooMany:       "There are too many categories to read. Keep the largest and group the rest.",
	protocol.ChartFaultWrongForChart: "These columns or values do not suit this type of chart. Choose another type.",
}

// Chart releases that a chart was drawn, or why not. Its points never leave the browser.
func (g Gate) Chart(result protocol.ChartResult, drawn bool) Release {
	if drawn {
		receipt := g.receipt().set("drawn", true)
		if !g.sealed() {
			receipt.set("points", result.Points)
		}
		return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt), Withheld: true, FromData: true}
	}
	return g.notShown(result.Message, cmp.Or(sealedChartFixes[result.Fault], "The chart could not be drawn."))
}
