// Package password gets a short-lived password, such as a cloud's token, from a program.
package password

import (
	"context"
	"sync"
	"time"
)

const (
	// After renewAfter the program runs again in the background, and after maxAge a login waits for it.
	// An RDS token lasts 15 minutes, and one from Azure as little as 5. One that ends sooner is replaced when a login is refused.
	renewAfter = 3 * time.Minute
	maxAge     = 5 * time.Minute
	timeLimit  = 30 * time.Second
)

// Command is an environment's password_command. It is safe for concurrent use, and runs once for all who ask meanwhile.
type Command struct {
	args  []string
	dir   string
	limit time.Duration

	mu sync.Mutex
	// latest is the last run that gave a password. running is nil between runs.
	latest, running *run
}

type run struct {
	started  time.Time
	done     chan struct{}
	password string
	err      error
}

// New runs nothing yet. The program starts in dir.
func New(args []string, dir string) *Command {
	return &Command{args: args, dir: dir, limit: timeLimit, latest: &run{}}
}

// String keeps the password out of logs.
func (*Command) String() string { return "password_command" }

// Get returns a recent password. If that would be the one that was refused, the program runs again.
// Its errors are a *database.Error or the context's.
func (c *Command) Get(ctx context.Context, refused string) (string, error) {
	c.mu.Lock()
	// Without its monotonic reading, the clock also counts the time that a laptop sleeps.
	latest, age := c.latest, time.Since(c.latest.started.Round(0))
	usable := age < maxAge && latest.password != refused
	if c.running == nil && (!usable || age > renewAfter) {
		c.running = &run{started: time.Now(), done: make(chan struct{})}
		go c.finish(c.running)
	}
	running := c.running
	c.mu.Unlock()
	if usable {
		return latest.password, nil
	}
	select {
	case <-running.done:
		return running.password, running.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *Command) finish(r *run) {
	defer close(r.done)
	r.password, r.err = c.execute()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running = nil; r.err == nil {
		c.latest = r
	}
}
