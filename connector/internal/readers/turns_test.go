package readers

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestReadersTakeTurnsAndLeaveAPlaceForSchedules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, served := NewTurns(), make(chan string, 10)
		open := func(ctx context.Context, name string) {
			go func() {
				if done, err := turns.take(ctx, name, 2); err == nil {
					served <- name
					time.Sleep(time.Second)
					done()
				}
			}()
			synctest.Wait()
		}
		leaving, leave := context.WithCancel(t.Context())
		for _, name := range []string{"eager", "eager", "eager"} {
			open(t.Context(), name)
		}
		open(leaving, "gone")
		open(t.Context(), "second")
		open(t.Context(), "third")
		require.Len(t, served, 1, "of two places, readers have one")
		leave()
		for _, want := range []string{"eager", "second", "third", "eager", "eager"} {
			require.Equal(t, want, <-served)
		}
		time.Sleep(time.Minute)
	})
}

func TestAReaderIsToldHowLongToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := NewTurns()
		for range PagesPerMinute {
			_, err := turns.count("eager")
			require.NoError(t, err)
		}
		var wait *Wait
		_, err := turns.take(t.Context(), "eager", 1)
		require.ErrorAs(t, err, &wait)
		time.Sleep(time.Duration(wait.Seconds) * time.Second)
		done, err := turns.take(t.Context(), "eager", 1)
		require.NoError(t, err)
		defer done()

		_, err = turns.take(t.Context(), "second", 1)
		require.ErrorContains(t, err, "Many reports are being opened")
	})
}
