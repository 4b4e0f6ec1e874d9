// Package sshtest gives tests a bastion: OpenSSH's own sshd, on loopback, as the current user.
package sshtest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skeema/knownhosts"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

// HostKeyTypes are those of the server's keys.
var HostKeyTypes = []string{"ed25519", "ecdsa", "rsa"}

// settings forward only to this machine, and run no command.
const settings = `AuthorizedKeysFile "%s"
AuthenticationMethods publickey
PermitRootLogin prohibit-password
StrictModes no
MaxSessions 0
PermitOpen 127.0.0.1:* localhost:*
`

// Server runs one sshd for each connection, as inetd would, so that it can count and cut them.
type Server struct {
	// SSH is how an environment logs in to it.
	config.SSH
	// Connections counts all that were made, and Open those that last.
	Connections, Open atomic.Int32

	t   testing.TB
	dir string
	mu  sync.Mutex
	// sessions are the connections since the last Restart or Vanish.
	sessions []*session
}

type session struct {
	net.Conn
	silent atomic.Bool
}

func (s *session) Write(p []byte) (int, error) {
	if s.silent.Load() {
		return len(p), nil
	}
	return s.Conn.Write(p)
}

// Start makes the keys, and serves until the test ends. known_hosts has only the ed25519 key.
func Start(t testing.TB) *Server {
	sshd, _ := exec.LookPath("sshd")
	sshd = cmp.Or(sshd, "/usr/sbin/sshd")
	require.FileExists(t, sshd, "run: sh scripts/setup/packages.sh sshd")
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755) // As root, Debian's sshd wants the empty folder that its service would make.
	}
	me, err := user.Current()
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)

	s := &Server{t: t, dir: t.TempDir()}
	s.SSH = config.SSH{Address: listener.Addr().String(), User: me.Username, KeyFile: s.NewKey("id", "ed25519", ""), KnownHosts: s.path("known_hosts")}
	text := fmt.Sprintf(settings, s.path("authorized_keys"))
	for _, kind := range HostKeyTypes {
		text += fmt.Sprintf("HostKey %q\n", s.NewKey(kind, kind, ""))
	}
	s.write("sshd_config", text)
	s.Authorize("")
	s.Trust("ed25519")

	var running sync.WaitGroup
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			running.Go(func() { s.serve(sshd, &session{Conn: conn}) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
		if log, _ := os.ReadFile(s.path("log")); t.Failed() {
			t.Logf("sshd:\n%s", log)
		}
	})
	return s
}

func (s *Server) serve(sshd string, client *session) {
	s.mu.Lock()
	s.sessions = append(s.sessions, client)
	s.mu.Unlock()
	s.Connections.Add(1)
	s.Open.Add(1)
	defer s.Open.Add(-1)
	defer client.Close()
	defer context.AfterFunc(s.t.Context(), func() { client.Close() })()
	process := exec.Command(sshd, "-i", "-f", s.path("sshd_config"), "-E", s.path("log"))
	process.Stdout = client
	input, err := process.StdinPipe()
	if err != nil {
		s.t.Error(err)
		return
	}
	go func() {
		_, _ = io.Copy(input, client)
		input.Close()
	}()
	_ = process.Run() // The log says more than the exit status.
}

// Restart ends every connection.
func (s *Server) Restart() { s.forget(func(c *session) { c.Close() }) }

// Vanish leaves every connection open and silent, as a power cut or a firewall does. New ones work.
func (s *Server) Vanish() { s.forget(func(c *session) { c.silent.Store(true) }) }

func (s *Server) forget(end func(*session)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.sessions {
		end(c)
	}
	s.sessions = nil
}

// NewKey returns the path of a new private key.
func (s *Server) NewKey(name, kind, passphrase string) string {
	args := []string{"-q", "-t", kind, "-N", passphrase, "-f", s.path(name)}
	if kind == "rsa" {
		args = append(args, "-b", "2048") // The default takes seconds.
	}
	output, err := exec.Command("ssh-keygen", args...).CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	return s.path(name)
}

// Trust leaves one line in known_hosts, which has the named key.
func (s *Server) Trust(name string) {
	s.write("known_hosts", knownhosts.Normalize(s.Address)+" "+s.public(name))
}

// Authorize admits the client's key, with options such as "restrict".
func (s *Server) Authorize(options string) {
	s.write("authorized_keys", strings.TrimLeft(options+" "+s.public("id"), " "))
}

func (s *Server) public(name string) string {
	text, err := os.ReadFile(s.path(name + ".pub"))
	require.NoError(s.t, err)
	return string(text)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) write(name, text string) {
	require.NoError(s.t, os.WriteFile(s.path(name), []byte(text), 0o600))
}
