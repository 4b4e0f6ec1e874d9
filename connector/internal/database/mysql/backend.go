package mysql

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/fence"
)

func connect(ctx context.Context, target dsn.Target, limit time.Duration) (engine.Backend, error) {
	network := "tcp"
	if target.Socket != "" {
		network = "unix"
	}
	socket, err := engine.Dial(ctx, target, network, target.Address())
	if err != nil {
		return nil, connectFault(err)
	}
	s, err := start(ctx, target, socket, limit)
	if err != nil {
		return nil, connectFault(err)
	}
	return s, nil
}

type backend struct {
	target dsn.Target
	limit  time.Duration
	socket *meteredConn
	conn   *engine.Conn
	server serverState
	// modes are the session's sql_mode.
	modes []string
	clock clock
	area  *fence.Area
	abort sync.Once
	// aborted ends with Abort, and so stops what a second connection is doing for the query.
	aborted     context.Context
	markAborted context.CancelFunc
}

// start logs in over an open socket and makes the session read-only.
func start(ctx context.Context, target dsn.Target, socket net.Conn, limit time.Duration) (*backend, error) {
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	s := &backend{target: target, limit: limit, socket: newMeteredConn(socket)}
	s.aborted, s.markAborted = context.WithCancel(context.WithoutCancel(ctx))
	err := s.logIn(ctx)
	if err == nil {
		err = setupFault(s.setUp(limit))
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *backend) logIn(ctx context.Context) (err error) {
	// Built by hand, so that multiStatements, allowAllFiles and parseTime are off whatever the connection string said.
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = s.target.User, s.target.Password, s.target.Database
	config.ConnectionAttributes = "program_name:" + strings.ReplaceAll(cmp.Or(s.target.Application, "reckon"), ",", " ")
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return s.socket, nil }
	config.AllowFallbackToPlaintext = s.target.TLS == dsn.TLSPrefer
	config.AllowCleartextPasswords = s.target.ProvesServer()
	if s.target.Socket != "" {
		config.Net = "unix"
	} else if config.TLS, err = s.target.TLSConfig(); err != nil {
		return engine.TLSSetup(err)
	}
	config.Addr = s.target.Address()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}
	s.conn, err = engine.NewConn(ctx, connector, "mysql")
	return err
}

// aside does a job on a second connection, while the first is busy with a query.
func (s *backend) aside(limit time.Duration, job func(second *backend) error) error {
	_, err := engine.WithPassword(context.Background(), s.target, func(target dsn.Target) (none struct{}, _ error) {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		socket, err := engine.DialAgain(ctx, target, s.socket)
		if err != nil {
			return none, err
		}
		second, err := start(ctx, target, socket, limit)
		if err != nil {
			return none, connectFault(err)
		}
		defer second.Close()
		defer context.AfterFunc(ctx, func() { socket.Close() })()
		if err := second.Begin(ctx); err != nil {
			return none, err
		}
		return none, job(second)
	})
	return err
}

// Abort needs KILL, since the server goes on with a query whose client has hung up.
func (s *backend) Abort() {
	s.abort.Do(func() {
		s.socket.Close()
		s.markAborted()
		// If this fails, the server's time limit ends the query.
		_ = s.aside(engine.AbortTimeout, func(second *backend) error {
			if second.server.Instance != s.server.Instance {
				return nil // There the ID is another query's.
			}
			return second.conn.Exec(fmt.Sprintf("KILL QUERY %d", s.server.ID))
		})
	})
}

func (s *backend) Close() {
	if s.conn != nil {
		s.conn.Close()
	}
	s.socket.Close()
}

func (s *backend) isMariaDB() bool { return strings.Contains(s.server.Version, "MariaDB") }
