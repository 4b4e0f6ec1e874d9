package hosted

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/upstream"
	"reckon/protocol"
)

// timedRecorder notes the longest wait between writes.
type timedRecorder struct {
	*httptest.ResponseRecorder
	last    time.Time
	longest time.Duration
}

func (r *timedRecorder) SetWriteDeadline(time.Time) error {
	r.longest, r.last = max(r.longest, time.Since(r.last)), time.Now()
	return nil
}

func TestAThinkingModelIsNotTakenForADeadReplica(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response := &timedRecorder{ResponseRecorder: httptest.NewRecorder(), last: time.Now()}
		_, err := streamEvents(response, httptest.NewRequest(http.MethodPost, replyPath, nil), func(context.Context, func(protocol.Delta)) (protocol.AgentReply, error) {
			time.Sleep(4 * silence) // on synctest's clock
			return protocol.AgentReply{Text: "At last."}, nil
		})
		require.NoError(t, err)
		require.Less(t, response.longest, silence/2)

		reply, err := readEvents(response.Body, upstream.NewStream(nil))
		require.NoError(t, err)
		require.Equal(t, "At last.", reply.Text)
	})
}
