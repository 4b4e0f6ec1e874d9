package bastion

import (
	"errors"
	"io"
	"net"
)

// conn is an SSH channel behind a pipe. A bare channel has no deadlines, and its Close
// does not end a Read until the bastion agrees, which one that has gone never does.
type conn struct {
	net.Conn
	remote farEnd
}

func newConn(channel net.Conn, remote farEnd, release func()) net.Conn {
	near, far := net.Pipe()
	// Whichever side fails, the other sees its connection end.
	go func() {
		_, _ = io.Copy(far, channel)
		far.Close()
	}()
	go func() {
		_, _ = io.Copy(channel, far)
		channel.Close()
		release()
	}()
	return conn{near, remote}
}

func (c conn) RemoteAddr() net.Addr { return c.remote }

// Write fails as a socket does, which is how the drivers know a broken connection.
func (c conn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if errors.Is(err, io.ErrClosedPipe) {
		err = &net.OpError{Op: "write", Net: "ssh", Err: net.ErrClosed}
	}
	return n, err
}

// farEnd is an address as the bastion sees it.
type farEnd struct{ network, address string }

func (a farEnd) Network() string { return a.network }

func (a farEnd) String() string { return a.address }
