package gate

import "reckon/protocol"

// ListedReports is what any agent is told of the reports that it may run. More counts those left out.
type ListedReports struct {
	Reports []ListedReport `json:"reports"`
	More    int            `json:"more,omitempty"`
}

// ListedReport has what its owner wrote to choose a run by, and none of its steps or text.
type ListedReport struct {
	ID           string               `json:"id"`
	Title        string               `json:"title"`
	Environments []string             `json:"environments"`
	Period       *protocol.Period     `json:"period,omitempty"`
	Parameters   []protocol.Parameter `json:"parameters,omitempty"`
}

// Reports releases a list of them.
func (g Gate) Reports(found ListedReports) Release {
	listed := within(found.Reports, maxSchemaBytes)
	receipt := g.receipt().set("reports", listed)
	if more := found.More + len(found.Reports) - len(listed); more > 0 {
		receipt.set("more", more)
	}
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt)}
}

// ReportBegun releases the steps that a report will run, and its text. A sealed agent gets no text, since prose may quote a value.
func (g Gate) ReportBegun(steps []string, text string, notes []string) Release {
	receipt := g.receipt().set("steps", steps)
	if g.Privacy != protocol.PrivacySealed {
		if receipt.set("text", text); notes != nil {
			receipt.set("notes", notes)
		}
	}
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt)}
}

// Drafted releases that a definition was stored. Nothing was run, so there is nothing else to tell.
func (g Gate) Drafted(name string) Release {
	return Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(g.receipt().set("drafted", name))}
}
