package bastion

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reckon/connector/internal/database/bastion/sshtest"
)

func echoServer(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func echo(conn net.Conn) error {
	if _, err := conn.Write([]byte("x")); err != nil {
		return err
	}
	_, err := io.ReadFull(conn, make([]byte, 1))
	return err
}

func TestOneConnectionIsSharedAndMadeAgain(t *testing.T) {
	t.Parallel()
	server, address := sshtest.Start(t), echoServer(t)
	tunnel := New(Settings(server.SSH))
	for round, upset := range []func(){func() {}, server.Restart, server.Vanish} {
		upset()
		var all errgroup.Group
		for range 20 {
			all.Go(func() error {
				ctx, cancel := context.WithTimeout(t.Context(), idlePatience) // A dial does not wait for the keep-alive to notice.
				defer cancel()
				conn, err := tunnel.Dial(ctx, "tcp", address)
				if err != nil {
					return err
				}
				defer conn.Close()
				return echo(conn)
			})
		}
		require.NoError(t, all.Wait())
		require.EqualValues(t, round+1, server.Connections.Load())
	}
}

func TestDeadlinesAndCloseNeedNoAnswerFromTheBastion(t *testing.T) {
	t.Parallel()
	server := sshtest.Start(t)
	tunnel := New(Settings(server.SSH))
	conn, err := tunnel.Dial(t.Context(), "tcp", echoServer(t))
	require.NoError(t, err)
	tunnel.Close()
	tunnel.hangUpIfUnused()
	require.NoError(t, echo(conn), "closing the tunnel stops nothing that uses it")

	server.Vanish()
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(10*time.Millisecond)))
	require.ErrorIs(t, echo(conn), os.ErrDeadlineExceeded)
	require.NoError(t, conn.SetReadDeadline(time.Time{}))
	time.AfterFunc(10*time.Millisecond, func() { conn.Close() })
	require.Error(t, echo(conn))
	require.Eventually(t, func() bool { return server.Open.Load() == 0 }, time.Minute, 10*time.Millisecond)
}

func TestKeysAndKnownHosts(t *testing.T) {
	t.Parallel()
	server := sshtest.Start(t)
	connect := func(settings Settings) error {
		tunnel := New(settings)
		defer tunnel.Close()
		return tunnel.Connect(t.Context())
	}
	refused := func(settings Settings, stage Stage, words string) string {
		t.Helper()
		fault, ok := errors.AsType[*Fault](connect(settings))
		require.True(t, ok, words)
		require.Contains(t, fault.Message, words)
		require.Equal(t, stage, fault.Stage, words)
		require.NotContains(t, fault.Message, "127.0.0.1")
		return fmt.Sprint(fault.Cause)
	}
	good := Settings(server.SSH)
	for _, kind := range sshtest.HostKeyTypes {
		server.Trust(kind)
		require.NoError(t, connect(good), kind)
	}
	line, err := os.ReadFile(good.KnownHosts)
	require.NoError(t, err)
	require.NoError(t, exec.Command("ssh-keygen", "-H", "-f", good.KnownHosts).Run())
	require.NoError(t, connect(good), "hashed names")
	know := func(text string) { require.NoError(t, os.WriteFile(good.KnownHosts, []byte(text), 0o600)) }
	know("# a comment\r\n" + strings.ReplaceAll(string(line), "\n", "\r\n"))
	require.NoError(t, connect(good), "Windows' line ends")

	withKey := func(path string) Settings { return Settings{good.Address, good.User, path, good.KnownHosts} }
	refused(withKey(server.NewKey("stranger", "ed25519", "")), StageLogin, "rejected the login")
	refused(withKey(server.NewKey("locked", "ed25519", "two words")), StageFiles, "has a passphrase")
	refused(withKey(good.KeyFile+".pub"), StageFiles, "not a private key")
	refused(withKey(good.KeyFile+".gone"), StageFiles, "cannot be read")

	server.Trust("stranger")
	refused(good, StageHostKey, "another machine is answering")
	know(string(line) + "@revoked " + string(line))
	refused(good, StageHostKey, "not one that known_hosts accepts")
	know("")
	require.Contains(t, refused(good, StageHostKey, "not in known_hosts"), "SHA256:")
	know("\ufeff" + string(line))
	refused(good, StageFiles, "byte-order mark")
	know("bastion ssh-ed25519 ???")
	refused(good, StageFiles, "ssh-keyscan")
}
