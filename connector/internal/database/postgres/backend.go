package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/lib/pq"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/fence"
)

func connect(ctx context.Context, target dsn.Target, limit time.Duration) (engine.Backend, error) {
	s := &backend{target: target, limit: limit}
	if err := s.connect(ctx); err != nil {
		s.Close()
		return nil, connectFault(err)
	}
	return s, nil
}

type backend struct {
	target dsn.Target
	limit  time.Duration
	tls    *tls.Config
	socket net.Conn
	wire   *wire
	conn   *engine.Conn
	abort  sync.Once
	search searchPath
	area   *fence.Area
	// escapesByDefault is set where the server's own clients read a backslash in any string as an escape.
	escapesByDefault bool
}

func (s *backend) connect(ctx context.Context) (err error) {
	if s.tls, err = s.target.TLSConfig(); err != nil {
		return engine.TLSSetup(err)
	}
	network, address := "tcp", s.target.Address()
	if s.target.Socket != "" {
		network, address, s.tls = "unix", fmt.Sprintf("%s/.s.PGSQL.%d", s.target.Socket, s.target.Port), nil
	}
	if s.socket, err = engine.Dial(ctx, s.target, network, address); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { s.socket.Close() })()
	stream, err := s.secure(s.socket)
	if err != nil {
		return err
	}
	s.wire = newWire(stream, s.Abort)

	// A Config built by hand takes nothing from PG* variables. PgBouncer would reject any further start-up parameter.
	connector, err := pq.NewConnectorConfig(pq.Config{
		Host: s.target.Host, Port: uint16(s.target.Port), Database: s.target.Database,
		User: s.target.User, Password: s.target.Password,
		ApplicationName: cmp.Or(s.target.Application, "reckon"), Options: s.target.Routing, ClientEncoding: "UTF8",
		SSLMode: pq.SSLModeDisable, DisablePreparedBinaryResult: true,
	})
	if err != nil {
		return err
	}
	connector.Dialer(s.wire)
	s.conn, err = engine.NewConn(ctx, connector, "postgres")
	return err
}

func (s *backend) Begin(ctx context.Context) error {
	if err := engine.Until(ctx, s.socket, s.begin); err != nil {
		return connectFault(err)
	}
	return nil
}

// Abort cancels before it hangs up, since PgBouncer forwards a cancel only for a client that it still has.
func (s *backend) Abort() {
	s.abort.Do(func() {
		_ = s.cancel() // failing that, the server notices the closed socket, or reaches its time limit
		s.socket.Close()
	})
}

// Close leaves the transaction open. PostgreSQL rolls it back, and PgBouncer discards the server
// connection, so no lock or prepared statement of ours is left for its next client.
func (s *backend) Close() {
	if s.conn != nil {
		s.conn.Close()
	}
	if s.socket != nil {
		s.socket.Close()
	}
}
