package investigation

import (
	"encoding/json"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// caller gives the step its user's share of the database, and tells a browser that can show it when the step has to wait.
func (r *stepRun) caller() database.Caller {
	caller := database.Caller{User: r.who.User}
	switch {
	case !r.driver.Has(protocol.AbilityWaiting):
	case r.dataset != nil:
		// A broken stream fails again at the header, which ends the query.
		caller.Waiting = func(waiting bool) { _ = json.NewEncoder(r.dataset.out).Encode(protocol.RowsWait{Waiting: waiting}) }
	default:
		caller.Waiting = func(waiting bool) {
			r.emit(protocol.Event{Progress: &protocol.Progress{Step: r.step.ID, Waiting: waiting}})
		}
	}
	return caller
}
