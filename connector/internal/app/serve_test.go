package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

// pipes is a network in memory, whose deadlines follow synctest's clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error {
	close(p)
	return nil
}

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	p <- theirs
	return ours, nil
}

// ponderer answers after the time that a request has to arrive.
type ponderer struct{ agent.Agent }

func (ponderer) Reply(context.Context, protocol.AgentRequest, func(protocol.Delta)) (protocol.AgentReply, error) {
	time.Sleep(time.Minute)
	return protocol.AgentReply{Text: "At last."}, nil
}

func serveOnPipes(t *testing.T) (*App, pipes) {
	connector, err := Open(t.Context(), &config.Config{
		DataDir: t.TempDir(), Limits: config.DefaultLimits,
		Environments: map[string]config.Environment{"shop": {Name: "shop", Connection: "sqlite:unread.db", Timezone: time.UTC}},
	}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	connector.Investigations.Agent = ponderer{}
	network, served := make(pipes), make(chan error)
	go func() { served <- connector.Serve(t.Context(), network) }()
	t.Cleanup(func() {
		require.NoError(t, <-served)
		require.NoError(t, connector.Close())
	})
	return connector, network
}

func TestARefusedRequestCannotHoldItsConnectionWithABodyThatNeverComes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, network := serveOnPipes(t)
		conn, _ := network.dial(t.Context(), "", "")
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Hour)))
		fmt.Fprint(conn, "POST /v1/investigations HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n")
		answer, err := io.ReadAll(conn)
		require.NoError(t, err)
		require.Contains(t, string(answer), "401 Unauthorized")
	})
}

func TestATurnMayOutlastTheTimeForItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connector, network := serveOnPipes(t)
		code, err := connector.Auth.NewCode(t.Context(), access.Grant{User: "first"})
		require.NoError(t, err)
		client := &http.Client{Transport: &http.Transport{DialContext: network.dial}}
		browser, err := apitest.Pair(t.Context(), client, code, "http://localhost")
		require.NoError(t, err)
		path, err := browser.Create(t.Context(), protocol.NewInvestigation{})
		require.NoError(t, err)
		status, err := browser.Turn(t.Context(), path, "Take your time")
		require.NoError(t, err)
		require.Equal(t, protocol.StatusIdle, status)
	})
}
