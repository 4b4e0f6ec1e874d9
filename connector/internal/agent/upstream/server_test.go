package upstream

import (
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// trickle is an answer that never ends: size bytes after each pause.
type trickle struct {
	pause   time.Duration
	size    int
	request *http.Request
}

func (t trickle) RoundTrip(request *http.Request) (*http.Response, error) {
	t.request = request
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(t)}, nil
}

func (t trickle) Read(p []byte) (int, error) {
	select {
	case <-time.After(t.pause):
		return min(len(p), t.size), nil
	case <-t.request.Context().Done():
		return 0, t.request.Context().Err()
	}
}

func TestAnAnswerIsBoundedInSilenceTimeAndSize(t *testing.T) {
	for _, test := range []struct {
		answer   trickle
		saying   string
		attempts int
		took     time.Duration // on synctest's clock
	}{
		{trickle{pause: time.Hour, size: 1}, "sent nothing for 1m0s", 2, 2 * time.Minute},
		{trickle{pause: 59 * time.Second, size: 1}, "still replying", 1, 15 * time.Minute},
		{trickle{size: 8000}, "still replying", 1, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			server := &Server{Client: &http.Client{Transport: test.answer}, Silence: time.Minute}
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://model.invalid", nil)
			require.NoError(t, err)
			started, attempts := time.Now(), 0
			err = server.Retry(t.Context(), NewStream(nil), func() error {
				attempts++
				response, err := server.Do(request)
				require.NoError(t, err)
				defer response.Body.Close()
				_, err = io.Copy(io.Discard, response.Body)
				return err
			})
			require.ErrorContains(t, err, test.saying)
			require.Equal(t, test.attempts, attempts)
			require.Equal(t, test.took, time.Since(started))
		})
	}
}

func TestEachRetryWaitsAsLongAsItIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		err := (&Server{Backoff: Backoff}).Retry(t.Context(), NewStream(nil), func() error {
			return &StatusError{Status: http.StatusTooManyRequests, RetryAfter: retryAfter(http.Header{"Retry-After": {"7.5"}})}
		})
		require.ErrorContains(t, err, "limiting the rate")
		require.Equal(t, 22500*time.Millisecond, time.Since(started), "three waits, on synctest's clock")
	})
}
