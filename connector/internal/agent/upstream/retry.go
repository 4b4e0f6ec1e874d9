package upstream

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"reckon/protocol"
)

const (
	// Backoff is the usual Server.Backoff.
	Backoff     = 500 * time.Millisecond
	maxAttempts = 4
	// A person is waiting. Past this, they are told when to come back.
	maxRetryAfter = 20 * time.Second
)

// Stream passes a reply's text on, and takes it back when the reply starts again.
type Stream struct {
	onDelta func(protocol.Delta)
	written bool
}

// NewStream returns a Stream that writes to onDelta.
func NewStream(onDelta func(protocol.Delta)) *Stream { return &Stream{onDelta: onDelta} }

// Write passes on the next piece of text.
func (s *Stream) Write(text string) {
	if text != "" {
		s.written = true
		s.onDelta(protocol.Delta{Text: text})
	}
}

// Restart voids the text so far, if there is any.
func (s *Stream) Restart() {
	if s.written {
		s.written = false
		s.onDelta(protocol.Delta{Restart: true})
	}
}

// Retry runs attempt until it succeeds or is not worth running again. The SDKs'
// own retries are off: they miss errors inside a stream, and one of them waits
// as long as it is told to. The error is a *protocol.Problem or the context's.
func (s *Server) Retry(ctx context.Context, stream *Stream, attempt func() error) error {
	stalls := 0
	for n := 1; ; n++ {
		stream.Restart()
		err := attempt()
		if err == nil || ctx.Err() != nil {
			return s.Explain(ctx, err)
		}
		if errors.Is(err, errStalled) {
			stalls++ // each costs minutes, so only the first is retried
		}
		f := s.diagnose(err)
		if !f.passing || n == maxAttempts || stalls > 1 || f.wait > maxRetryAfter {
			return protocol.Problemf(f.problem.Code, "%s%s", f.problem.Message, f.inTurn)
		}
		backoff := s.Backoff << (n - 1)
		select {
		case <-time.After(max(f.wait, backoff-rand.N(backoff/4+1))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
