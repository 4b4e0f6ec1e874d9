package bastion

import (
	"context"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	keepAliveEvery = 15 * time.Second
	// idlePatience rides out a bad moment on the network, since giving up ends every query.
	idlePatience = 30 * time.Second
	// A dial that is slow gives up on the connection sooner, to leave its query the time to log in again.
	slowDial     = time.Second
	dialPatience = 4 * time.Second
)

// link is one SSH connection, and the socket under it. It fails if the bastion says nothing at all after a probe.
// Any bytes will do, since the reply may be queued behind rows.
type link struct {
	net.Conn
	client *ssh.Client

	mu sync.Mutex
	// due is zero unless a probe is waiting.
	due time.Time
}

func (l *link) Read(p []byte) (int, error) {
	n, err := l.Conn.Read(p)
	l.mu.Lock()
	defer l.mu.Unlock()
	if n > 0 && !l.due.IsZero() {
		l.setDue(time.Time{})
	}
	return n, err
}

func (l *link) probe(patience time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if due := time.Now().Add(patience); l.due.IsZero() || due.Before(l.due) {
		l.setDue(due)
		go func() { _, _, _ = l.client.SendRequest("keepalive@openssh.com", true, nil) }() // Read sees the reply, or the lack of one.
	}
}

func (l *link) setDue(due time.Time) {
	l.due = due
	_ = l.SetReadDeadline(due) // It fails only on a closed socket.
}

// watch probes at intervals until it is stopped.
func (l *link) watch(every, patience time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for ticks := time.Tick(every); ; {
			select {
			case <-ticks:
				l.probe(patience)
			case <-ctx.Done():
				return
			}
		}
	}()
	return cancel
}

// keepAlive returns when the connection has ended.
func (l *link) keepAlive() {
	defer l.watch(keepAliveEvery, idlePatience)()
	_ = l.client.Wait() // Each of its users finds out for itself.
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	defer l.watch(slowDial, dialPatience)()
	return l.client.DialContext(ctx, network, address)
}
