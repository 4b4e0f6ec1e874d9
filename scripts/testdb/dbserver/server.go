// Package dbserver starts throw-away database servers, and administers them.
package dbserver

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const (
	password = "reckon"
	// startTimeout is generous, because CI machines are slow and busy.
	startTimeout = 5 * time.Minute
)

// supervise runs a server until standard input closes, so that it ends with
// its owner even when the owner is killed. $0 is the signal that stops it.
const supervise = `exec 3<&0; "$@" & server=$!; { read -r _ <&3; kill -s "$0" $server; } & wait $server; kill $! 2>/dev/null`

// Server is a private database server on a free loopback port.
type Server struct {
	// URL is the administrator's connection string.
	URL string
	// SecureURL is Trino's alone, which has a second port for TLS.
	SecureURL string
	// CAFile verifies the certificate, issued for 127.0.0.1, of a server from StartTLS.
	CAFile string

	dir, port string
	owner     *account
	command   []string
	signal    string
	lifeline  io.Closer
	exited    chan struct{}
}

// Start starts a "postgres" or "mysql" server. The caller must Close it.
func Start(engine string) (*Server, error) {
	return launch(func(s *Server) error { return s.install(engine) })
}

// StartTLS is Start for a server that also accepts TLS.
func StartTLS(engine string) (*Server, error) {
	return launch(func(s *Server) error {
		s.CAFile = s.path("server.crt")
		return s.install(engine)
	})
}

func (s *Server) install(engine string) error {
	switch engine {
	case "postgres":
		return s.installPostgres()
	case "mysql":
		// Only MariaDB can still be made to speak old TLS.
		if mysqld := os.Getenv(OracleVariable); mysqld != "" && s.CAFile == "" {
			return s.installOracleMySQL(mysqld)
		}
		return s.installMariaDB()
	}
	return fmt.Errorf("there is no %q server; use postgres or mysql", engine)
}

func launch(install func(*Server) error) (*Server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "testdb")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, port: port, signal: "TERM"}
	if err = install(s); err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Start brings a stopped server back, on the same port, and waits until it answers.
func (s *Server) Start() error {
	if s.lifeline != nil {
		return nil
	}
	log, err := os.Create(s.path("log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.process("sh", append([]string{"-c", supervise, s.signal}, s.command...)...)
	cmd.Stdout, cmd.Stderr = log, log
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.lifeline, s.exited = lifeline, make(chan struct{})
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		close(s.exited)
	}()
	return s.awaitReady()
}

func (s *Server) awaitReady() error {
	deadline := time.After(startTimeout)
	for {
		err := execute(s.URL, "SELECT 1")
		if err == nil {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-s.exited:
		case <-deadline:
		}
		log, _ := os.ReadFile(s.path("log"))
		return fmt.Errorf("%s did not start: %w\n%s", s.command[0], err, log)
	}
}

// Stop ends the server and its connections, and keeps its data.
func (s *Server) Stop() error {
	if s.lifeline == nil {
		return nil
	}
	s.lifeline.Close()
	s.lifeline = nil
	select {
	case <-s.exited:
		return nil
	case <-time.After(startTimeout):
		return fmt.Errorf("%s did not stop", s.command[0])
	}
}

// Restart is Stop, then Start.
func (s *Server) Restart() error { return s.RestartWith() }

// RestartWith adds flags to the server's own, for good.
func (s *Server) RestartWith(flags ...string) error {
	if err := s.Stop(); err != nil {
		return err
	}
	s.command = append(s.command, flags...)
	return s.Start()
}

// Close stops the server and removes its data.
func (s *Server) Close() error { return errors.Join(s.Stop(), os.RemoveAll(s.dir)) }

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) process(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, s.owner.attributes()
	return cmd
}

func (s *Server) run(program string, args ...string) error {
	if output, err := s.process(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (s *Server) write(name, text string) error {
	if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
		return err
	}
	return s.owner.own(s.path(name))
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
