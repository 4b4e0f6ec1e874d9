package investigation

import (
	"encoding/json"
	"time"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// lastTenants are each counted as they end, since the wait is longest for those.
const lastTenants = 10

// caller gives the step its user's share of the database, and tells a browser that can show it how the step is getting on.
func (r *stepRun) caller() database.Caller {
	caller := database.Caller{User: r.who.User}
	if !r.driver.Has(protocol.AbilityWaiting) {
		return caller
	}
	tell := func(wait protocol.RowsWait) {
		if r.dataset == nil {
			r.emit(protocol.Event{Progress: &protocol.Progress{Step: r.step.ID, Waiting: wait.Waiting, Tenants: wait.Tenants}})
		} else if !r.dataset.begun {
			// A broken stream fails again at the header, which ends the query.
			_ = json.NewEncoder(r.dataset.out).Encode(wait)
		}
	}
	caller.Waiting = func(waiting bool) { tell(protocol.RowsWait{Waiting: waiting}) }
	var told time.Time
	var finished bool
	caller.Progress = func(done, of int) {
		// Its totals and checks go through the tenants again, which must not look like starting over.
		if !finished && (of-done <= lastTenants || time.Since(told) > progressInterval) {
			told, finished = time.Now(), done == of
			tell(protocol.RowsWait{Tenants: &protocol.TenantProgress{Done: done, Of: of}})
		}
	}
	return caller
}
