package api

import (
	"encoding/json"
	"net/http"
	"time"

	"reckon/protocol"
)

// stallTime is how long a caller may go without reading before its stream is dropped.
const stallTime = 30 * time.Second

// Write sends part of an NDJSON stream at once. It blocks while the caller is
// behind, and a failure cancels the call's context.
func (c *call) Write(lines []byte) (int, error) {
	if !c.streaming {
		c.streaming = true
		c.w.Header().Set("Content-Type", "application/x-ndjson")
		// Asks a reverse proxy not to hold lines back.
		c.w.Header().Set("X-Accel-Buffering", "no")
	}
	control := http.NewResponseController(c.w)
	_ = control.SetWriteDeadline(time.Now().Add(stallTime))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	written, err := c.w.Write(lines)
	if err != nil {
		return written, err
	}
	return written, control.Flush()
}

func (c *call) emit(event protocol.Event) { _ = json.NewEncoder(c).Encode(event) }
