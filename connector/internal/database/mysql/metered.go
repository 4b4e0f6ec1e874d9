package mysql

import (
	"io"
	"net"

	"reckon/connector/internal/database/values"
)

// readAhead allows for the driver's buffer and for TLS's framing.
const readAhead = 500_000

// meteredConn stops the driver from collecting a huge row, which it would do in full before showing any of it.
type meteredConn struct {
	net.Conn
	// read counts the bytes since the last row of a query; a catalog look-up counts as one row.
	read int
}

func (c *meteredConn) Read(p []byte) (int, error) {
	if c.exceeded() {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := c.Conn.Read(p)
	c.read += n
	return n, err
}

func (c *meteredConn) reset() { c.read = 0 }

func (c *meteredConn) exceeded() bool { return c.read > values.MaxRowBytes+readAhead }
