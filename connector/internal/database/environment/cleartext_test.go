package environment

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/bastion/sshtest"
	"reckon/scripts/testdb/dbserver"
)

func checkCleartext(t *testing.T, server *dbserver.Server, bastion *sshtest.Server) {
	pair, err := tls.LoadX509KeyPair(server.CAFile, filepath.Join(filepath.Dir(server.CAFile), "server.key"))
	require.NoError(t, err)
	behind, err := url.Parse(server.URL)
	require.NoError(t, err)
	front := &tokenFront{server: behind, certificate: pair, token: strings.Repeat("token", 400)}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go front.serve(conn)
		}
	}()
	env := config.Environment{Connection: "mysql://iam@" + listener.Addr().String() + "/mysql", PasswordCommand: []string{"echo", front.token}}
	for _, env.SSH = range []*config.SSH{nil, &bastion.SSH} {
		for _, env.SSLMode = range []string{"", "disable", "prefer", "require"} {
			_, err := selectOne(t, env)
			require.Equal(t, database.FaultTLS, faultOf(err), env.SSLMode)
			require.ErrorContains(t, err, "only over verified TLS")
		}
	}
	require.Zero(t, front.heard.Load())

	env.CAFile = server.CAFile
	for _, env.SSLMode = range []string{"", "verify-ca"} {
		row, err := selectOne(t, env)
		require.NoError(t, err)
		require.Equal(t, "[1]", row)
	}
}

// tokenFront asks for a token with the cleartext plugin, as RDS does, and then hands the client to a real server.
type tokenFront struct {
	server      *url.URL
	certificate tls.Certificate
	token       string
	heard       atomic.Int32
}

// peeked lets the server's greeting go both to the client and to the front's own login.
type peeked struct {
	net.Conn
	in *bufio.Reader
}

func (p peeked) Read(b []byte) (int, error) { return p.in.Read(b) }

func (f *tokenFront) serve(client net.Conn) {
	defer client.Close()
	socket, err := net.Dial("tcp", f.server.Host)
	if err != nil {
		return
	}
	defer socket.Close()
	server := peeked{socket, bufio.NewReader(socket)}
	header, err := server.in.Peek(4)
	if err != nil {
		return
	}
	greeting, _ := server.in.Peek(4 + int(header[0]))
	_, _ = client.Write(greeting)

	var sequence byte
	receive := func() string {
		var header [4]byte
		_, _ = io.ReadFull(client, header[:])
		body := make([]byte, binary.LittleEndian.Uint16(header[:]))
		_, _ = io.ReadFull(client, body)
		sequence = header[3]
		return string(body)
	}
	send := func(body string) { _, _ = client.Write(append([]byte{byte(len(body)), 0, 0, sequence + 1}, body...)) }
	const tlsRequestBytes = 32
	if len(receive()) == tlsRequestBytes {
		client = tls.Server(client, &tls.Config{Certificates: []tls.Certificate{f.certificate}})
		receive()
	}
	send("\xfemysql_clear_password\x00")
	if receive() != f.token+"\x00" {
		return
	}
	f.heard.Add(1)

	login := mysql.NewConfig()
	login.User, login.DBName = f.server.User.Username(), "mysql"
	login.Passwd, _ = f.server.User.Password()
	login.DialFunc = func(context.Context, string, string) (net.Conn, error) { return server, nil }
	connector, err := mysql.NewConnector(login)
	if err != nil {
		return
	}
	if _, err := connector.Connect(context.Background()); err != nil {
		return
	}
	send("\x00\x00\x00\x02\x00\x00\x00") // OK
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}
