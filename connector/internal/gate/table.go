package gate

import (
	"cmp"

	"reckon/protocol"
)

func init() {
	gates(protocol.RenderTable, Gate.table)
	gates(protocol.RenderCards, func(g Gate, _ protocol.RenderCardsArgs, result protocol.StepResult) Release {
		return g.table(protocol.RenderTableArgs{}, result)
	})
}

// sealedTableFixes stand in for the browser's messages, which quote cells and columns.
var sealedTableFixes = map[protocol.TableFault]string{
	protocol.TableFaultNoDataset:       "The sandbox has no array of objects by that name. Query or compute it first.",
	protocol.TableFaultNoColumn:        "A column that the step names is not in the dataset. Check the names against the step that made it.",
	protocol.TableFaultWrongValue:      "A column holds a value that its format or total does not suit. Convert it, or leave that out.",
	protocol.TableFaultSharedCell:      "Several rows share a cell of the pivot. Aggregate first, or give the value a total.",
	protocol.TableFaultSeveralRows:     "Cards show one row, and this dataset has several. Compute the totals as one row, or use a table.",
	protocol.TableFaultTooWide:         "The pivot would have too many columns. Swap its rows and columns, or group them.",
	protocol.TableFaultMixedCurrencies: "A total would add amounts in several currencies. Keep to one, convert them, or pivot by the currency.",
	protocol.TableFaultMeasureTotal:    "A table of a measure shows only the measure's own totals. Measure with total, give only metrics a sum, and pivot only plain sums.",
}

// table releases that a table or cards were made, or why not. Its cells and totals never leave the browser.
func (g Gate) table(_ protocol.RenderTableArgs, result protocol.StepResult) Release {
	table := cmp.Or(result.Table, &protocol.TableResult{})
	if result.Outcome != protocol.OutcomeOK {
		return g.notShown(table.Message, cmp.Or(sealedTableFixes[table.Fault], "The table could not be made."))
	}
	receipt := g.receipt().set("shown", true)
	if !g.sealed() {
		receipt.set("rows", table.Rows)
	}
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt), Withheld: true, FromData: true}
}
