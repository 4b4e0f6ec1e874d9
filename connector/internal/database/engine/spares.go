package engine

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"reckon/connector/internal/database/dsn"
)

const (
	// MaxSpares bounds the idle connections to all databases together, however many tenants there are.
	MaxSpares = 8
	// spareLife is also how long a spare may miss a change to its account, since it has logged in already.
	spareLife = time.Minute
	// staleAfter is how much longer than its login a spare may take to answer. One that a firewall has forgotten never does.
	staleAfter = time.Second
)

// Spares keeps one session logged in for each database that was used lately, so that its next job need not wait for a login.
// A spare has run nothing, and does one job like any other session. A nil Spares keeps none.
type Spares struct {
	life   time.Duration
	mu     sync.Mutex
	kept   *simplelru.LRU[login, *spare]
	closed bool
}

// login is all that a session is made from.
type login struct {
	target dsn.Target
	limit  time.Duration
}

type spare struct {
	// ready closes when the login has ended, leaving a session or nil.
	ready   chan struct{}
	session Backend
	took    time.Duration
	expiry  *time.Timer
}

// Warmer is a Backend with work that only some jobs need, and that a spare has time for.
type Warmer interface {
	Warm(ctx context.Context) error
}

// NewSpares holds nothing until a job has ended.
func NewSpares() *Spares {
	kept, _ := simplelru.NewLRU[login, *spare](MaxSpares, nil) // It fails only for a size below 1.
	return &Spares{life: spareLife, kept: kept}
}

// Close disconnects the spares, and keeps no more.
func (all *Spares) Close() {
	all.mu.Lock()
	all.closed = true
	all.mu.Unlock()
	all.clear()
}

// clear reports whether there were any.
func (all *Spares) clear() bool {
	if all == nil {
		return false
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	spares := all.kept.Values()
	all.kept.Purge()
	for _, s := range spares {
		go s.discard()
	}
	return len(spares) > 0
}

// replenish logs in for the next job, in the background. It comes after a job and not during it,
// so as not to compete with that job for the last connection that the account may have.
func (all *Spares) replenish(engine *Descriptor, to login) {
	if all == nil || to.target.IsFile() {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.closed || all.kept.Contains(to) {
		return
	}
	if all.kept.Len() == MaxSpares {
		_, oldest, _ := all.kept.RemoveOldest()
		go oldest.discard()
	}
	s := &spare{ready: make(chan struct{})}
	s.expiry = time.AfterFunc(all.life, func() { all.expire(to, s) })
	all.kept.Add(to, s)
	go s.logIn(engine, to)
}

// logIn keeps no error. The next job makes its own attempt, and reports that.
func (s *spare) logIn(engine *Descriptor, to login) {
	defer close(s.ready)
	s.session, _ = WithPassword(context.Background(), to.target, func(target dsn.Target) (Backend, error) {
		started := time.Now()
		ctx, cancel := context.WithTimeout(context.Background(), shorter(connectTimeout, target.ConnectTimeout))
		defer cancel()
		session, err := engine.Connect(ctx, target, to.limit)
		if err != nil {
			return nil, err
		}
		if warmer, ok := session.(Warmer); ok {
			if err := warmer.Warm(ctx); err != nil {
				session.Close()
				return nil, err
			}
		}
		s.took = time.Since(started)
		return session, nil
	})
}

func (all *Spares) expire(to login, s *spare) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if kept, _ := all.kept.Peek(to); kept == s {
		all.kept.Remove(to)
		go s.discard()
	}
}

func (s *spare) discard() {
	s.expiry.Stop()
	if <-s.ready; s.session != nil {
		s.session.Close()
	}
}

// begin returns a spare whose transaction has begun, or nil. Beginning proves that the server is still there,
// before any of the job is sent, so a spare that has died costs no query and repeats none.
func (all *Spares) begin(ctx context.Context, to login) Backend {
	s := all.take(to)
	if s == nil {
		return nil
	}
	select {
	case <-s.ready:
		ctx, cancel := context.WithTimeout(ctx, s.took+staleAfter)
		defer cancel()
		if s.session != nil && s.session.Begin(ctx) == nil {
			s.expiry.Stop()
			return s.session
		}
	case <-ctx.Done():
	}
	go s.discard()
	return nil
}

func (all *Spares) take(to login) *spare {
	if all == nil {
		return nil
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	s, _ := all.kept.Peek(to)
	all.kept.Remove(to)
	return s
}
