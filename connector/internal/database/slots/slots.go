// Package slots limits how many queries run at once, and shares the places fairly between users.
//
// A running query cannot be set aside, so taking turns is not enough: a quarter of the slots
// are kept for users who have nothing running.
package slots

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// Board holds the slots of any number of things, each known by a name. Its zero value is ready.
type Board struct {
	mu sync.Mutex
	// lines holds only the names that have a query running or waiting.
	lines map[string]*line
}

type line struct {
	running int
	users   map[string]*user
	// waiting is in order of arrival.
	waiting []*request
	// started counts the queries that were let in.
	started int
}

// user is one who has a query in a line.
type user struct {
	running, present int
	// lastStarted is the line's count when it last let this user in.
	lastStarted int
}

type request struct {
	user *user
	// width is each request's own, since a reload may change it while others run.
	width    int
	admitted chan struct{}
}

// Take waits for one of the name's slots, of which there are width. It fails only when the context ends.
// If it has to wait, it first calls waits.
func (b *Board) Take(ctx context.Context, name string, width int, who string, waits func()) (free func(), _ error) {
	r := b.join(name, width, who)
	free = func() { b.leave(name, who, r) }
	select {
	case <-r.admitted:
		return free, nil
	default:
		waits()
	}
	select {
	case <-r.admitted:
		return free, nil
	case <-ctx.Done():
		free()
		return nil, ctx.Err()
	}
}

func (b *Board) join(name string, width int, who string) *request {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lines == nil {
		b.lines = map[string]*line{}
	}
	l := cmp.Or(b.lines[name], &line{users: map[string]*user{}})
	u := cmp.Or(l.users[who], &user{})
	b.lines[name], l.users[who] = l, u
	u.present++
	r := &request{user: u, width: width, admitted: make(chan struct{})}
	l.waiting = append(l.waiting, r)
	l.admit()
	return r
}

func (b *Board) leave(name, who string, r *request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lines[name]
	if at := slices.Index(l.waiting, r); at >= 0 {
		l.waiting = slices.Delete(l.waiting, at, at+1)
	} else {
		l.running--
		r.user.running--
	}
	if r.user.present--; r.user.present == 0 {
		delete(l.users, who)
	}
	if len(l.users) == 0 {
		delete(b.lines, name)
	}
	l.admit()
}

// admit fills the free slots: first for whoever has the fewest running, and among those for whoever was served longest ago.
func (l *line) admit() {
	for len(l.waiting) > 0 {
		next := slices.MinFunc(l.waiting, func(a, b *request) int {
			return cmp.Or(a.user.running-b.user.running, a.user.lastStarted-b.user.lastStarted)
		})
		if l.running >= next.width || next.user.running > 0 && l.running >= Share(next.width) {
			return
		}
		at := slices.Index(l.waiting, next)
		l.waiting = slices.Delete(l.waiting, at, at+1)
		l.running++
		l.started++
		next.user.running++
		next.user.lastStarted = l.started
		close(next.admitted)
	}
}

// Share is the most of width slots that one user can hold.
func Share(width int) int { return max(1, width-max(1, width/4)) }
