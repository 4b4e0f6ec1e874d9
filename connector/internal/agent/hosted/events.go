package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"reckon/protocol"
)

// streamEvents answers with work's deltas and then its reply or problem. It
// stops the work, and the spending, when the connector leaves or stops reading.
func streamEvents(w http.ResponseWriter, r *http.Request, work func(context.Context, func(protocol.Delta)) (protocol.AgentReply, error)) (protocol.Usage, error) {
	ctx, cancel := context.WithCancel(r.Context())
	var beating sync.WaitGroup
	defer beating.Wait()
	defer cancel()

	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the text back
	control, encoder := http.NewResponseController(w), json.NewEncoder(w)
	var writing sync.Mutex
	send := func(e event) {
		writing.Lock()
		defer writing.Unlock()
		if errors.Join(control.SetWriteDeadline(time.Now().Add(silence)), encoder.Encode(e), control.Flush()) != nil {
			cancel()
		}
	}
	beating.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(heartbeat):
				send(event{})
			}
		}
	})

	reply, err := work(ctx, func(delta protocol.Delta) { send(event{Delta: &delta}) })
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		send(event{Problem: problem})
	} else if err == nil {
		send(event{Reply: &reply})
	}
	return reply.Usage, err
}
