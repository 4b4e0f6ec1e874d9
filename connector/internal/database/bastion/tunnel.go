// Package bastion reaches databases through an SSH server.
package bastion

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/singleflight"
)

// linger lets a closed tunnel serve a run of jobs, such as health's, with one login.
const linger = time.Second

// Settings say how to log in. The files are read at each login, so an edit needs no reload.
type Settings struct {
	// Address is host:port.
	Address, User, KeyFile, KnownHosts string
}

// Tunnel shares one SSH connection among all who dial through it, and makes another when that breaks.
// It is safe for concurrent use, and its errors are a *Fault or the context's.
type Tunnel struct {
	Settings
	logins singleflight.Group

	mu     sync.Mutex
	link   *link
	users  int
	closed bool
}

// New connects to nothing.
func New(settings Settings) *Tunnel { return &Tunnel{Settings: settings} }

// Close hangs up once nothing uses the tunnel. It stops no query, and the tunnel still works afterwards.
func (t *Tunnel) Close() {
	defer t.use()()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
}

// Connect logs in, unless it has already.
func (t *Tunnel) Connect(ctx context.Context) error {
	_, err := t.connected(ctx)
	return err
}

// Dial connects to an address as the bastion sees it.
func (t *Tunnel) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	release := t.use()
	channel, err := t.open(ctx, network, address)
	if err != nil {
		release()
		return nil, err
	}
	return newConn(channel, farEnd{network, address}, release), nil
}

// open tries twice, since the shared connection may have died unnoticed.
func (t *Tunnel) open(ctx context.Context, network, address string) (net.Conn, error) {
	for retried := false; ; retried = true {
		l, err := t.connected(ctx)
		if err != nil {
			return nil, err
		}
		channel, err := l.dial(ctx, network, address)
		if err == nil {
			return channel, nil
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if refusal, ok := errors.AsType[*ssh.OpenChannelError](err); ok {
			return nil, notForwarded(refusal)
		}
		if t.drop(l); retried {
			return nil, &Fault{StageForward, "The SSH connection to the bastion keeps breaking. Look in the bastion's log for the reason.", err}
		}
	}
}

// connected logs in once for all who ask meanwhile. One of them leaving does not fail the rest.
func (t *Tunnel) connected(ctx context.Context) (*link, error) {
	if l := t.current(); l != nil {
		return l, nil
	}
	login := t.logins.DoChan("", func() (any, error) {
		defer t.use()()
		if l := t.current(); l != nil {
			return l, nil // Another login has just ended.
		}
		l, err := t.logIn()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.link = l
		return l, err
	})
	select {
	case result := <-login:
		return result.Val.(*link), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *Tunnel) current() *link {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.link
}

func (t *Tunnel) drop(l *link) {
	l.client.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.link == l {
		t.link = nil
	}
}

// use keeps a closed tunnel from hanging up.
func (t *Tunnel) use() (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.users++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.users--; t.closed && t.users == 0 {
			time.AfterFunc(linger, t.hangUpIfUnused)
		}
	}
}

func (t *Tunnel) hangUpIfUnused() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.users == 0 && t.link != nil {
		t.link.client.Close()
		t.link = nil
	}
}
