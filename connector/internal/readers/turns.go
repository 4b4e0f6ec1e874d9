package readers

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

const (
	// PagesPerMinute is how many reports one user may open.
	PagesPerMinute = 30
	// waitTime is how long a page waits for its turn.
	waitTime = 2 * time.Minute
	// capacity is shared out in equal parts, so that a reload can change max_runs while readers wait.
	capacity = config.MostRuns * config.MostRuns
)

// Wait tells a reader to come back.
type Wait struct {
	Seconds int
	why     string
}

func (w *Wait) Error() string { return w.Unwrap().Error() }

// Unwrap gives the Problem.
func (w *Wait) Unwrap() error {
	length := english.Plural(w.Seconds, "second", "")
	return protocol.Problemf(protocol.ProblemRateLimited, "%s Wait %s, and then reload this page.", w.why, length)
}

// Turns stands before the browser's own queue, which is first come first served. A user has one page in
// line at a time, and readers together leave one of max_runs free, so no crowd holds up a schedule.
type Turns struct {
	places *semaphore.Weighted
	// users has a *user for each name that has been verified.
	users sync.Map
}

type user struct {
	pages *rate.Limiter
	line  *semaphore.Weighted
}

// NewTurns returns Turns for the life of the process.
func NewTurns() *Turns { return &Turns{places: semaphore.NewWeighted(capacity)} }

// count refuses a user who has opened too many pages.
func (t *Turns) count(name string) (*user, error) {
	found, _ := t.users.LoadOrStore(name, &user{rate.NewLimiter(PagesPerMinute/60.0, PagesPerMinute), semaphore.NewWeighted(1)})
	own := found.(*user)
	if !own.pages.Allow() {
		seconds := math.Ceil((1 - own.pages.Tokens()) / float64(own.pages.Limit()))
		return nil, &Wait{max(1, int(seconds)), fmt.Sprintf("You have opened more than %d reports in a minute.", PagesPerMinute)}
	}
	return own, nil
}

// take waits for a turn, which lasts until done is called. A reader who leaves gives up their place in line.
func (t *Turns) take(ctx context.Context, name string, maxRuns int) (done func(), _ error) {
	own, err := t.count(name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, waitTime, &Wait{30, "Many reports are being opened just now."})
	defer cancel()
	if own.line.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	share := int64(capacity / max(1, cmp.Or(maxRuns, config.DefaultMaxRuns)-1))
	if t.places.Acquire(ctx, share) != nil {
		own.line.Release(1)
		return nil, context.Cause(ctx)
	}
	return func() {
		t.places.Release(share)
		own.line.Release(1)
	}, nil
}
