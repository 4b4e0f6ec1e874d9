package hosted_test

import (
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reckon/connector/internal/agent/hosted"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

// askAtOnce has people each make some requests, and counts the waits that they are shown.
func askAtOnce(t *testing.T, rate, people, requests int) int64 {
	server, model := scripted(t)
	server.Handle(func(modeltest.Request) modeltest.Reply { return modeltest.Say("OK") })
	handler := hosted.NewHandler(model, map[string]config.Connector{"london": {Token: londonToken, Rate: rate}}, slog.New(slog.DiscardHandler))
	client := connect(t, start(t, handler).URL, londonToken)
	var waits atomic.Int64
	var all errgroup.Group
	for range people {
		all.Go(func() (err error) {
			for n := 0; n < requests && err == nil; n++ {
				_, err = client.Reply(t.Context(), question(), func(delta protocol.Delta) {
					if delta.Wait != nil {
						waits.Add(1)
					}
				})
			}
			return err
		})
	}
	require.NoError(t, all.Wait())
	return waits.Load()
}

func TestTheDefaultRateTakesTwoHundredQuestionsAtOnce(t *testing.T) {
	require.Zero(t, askAtOnce(t, config.DefaultRate, 200, 3))
}

// Six too many at one a second is more than the usual three retries would cover.
func TestPastItsRateAQuestionWaitsItsTurn(t *testing.T) {
	askAtOnce(t, 60, 66, 1)
}
