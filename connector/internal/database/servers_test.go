package database_test

import (
	"context"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/scripts/testdb/dbserver"
)

// private starts a server that the test may stop or reconfigure.
func private(t *testing.T, engine string, start func(string) (*dbserver.Server, error)) *dbserver.Server {
	server, err := start(engine)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

func admin(t *testing.T, address, statements string) {
	db, err := dbserver.Connect(address)
	require.NoError(t, err)
	defer db.Close()
	db.MustExec(statements)
}

// listen serves a free loopback port, and returns its address.
func listen(ctx context.Context, t *testing.T, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	serve(ctx, listener, handle)
	return listener.Addr().String()
}

// serve handles each connection until the context ends, and then cuts them all.
func serve(ctx context.Context, listener net.Listener, handle func(net.Conn)) {
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(ctx, func() { conn.Close() })
			go handle(conn)
		}
	}()
}

func relayTo(server string) func(net.Conn) {
	return func(client net.Conn) {
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(client, upstream) }()
		_, _ = io.Copy(upstream, client)
	}
}
