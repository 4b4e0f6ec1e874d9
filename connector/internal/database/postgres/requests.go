package postgres

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// The requests that a client may send in place of a login.
const (
	cancelRequest = 80877102
	tlsRequest    = 80877103
)

var errNotPostgres = errors.New("the server does not speak PostgreSQL's protocol")

func request(conn net.Conn, code uint32, body []byte) error {
	message := binary.BigEndian.AppendUint32(nil, uint32(8+len(body)))
	message = binary.BigEndian.AppendUint32(message, code)
	_, err := conn.Write(append(message, body...))
	return err
}

// secure starts TLS if the target wants it. lib/pq could, but wire must see the messages in the clear.
func (s *backend) secure(socket net.Conn) (net.Conn, error) {
	if s.tls == nil {
		return socket, nil
	}
	if s.target.DirectTLS {
		config := s.tls.Clone()
		config.NextProtos = []string{"postgresql"}
		encrypted := tls.Client(socket, config)
		return encrypted, encrypted.Handshake()
	}
	if err := request(socket, tlsRequest, nil); err != nil {
		return nil, err
	}
	var answer [1]byte
	if _, err := io.ReadFull(socket, answer[:]); err != nil {
		return nil, err
	}
	switch {
	case answer[0] == 'S':
		encrypted := tls.Client(socket, s.tls)
		return encrypted, encrypted.Handshake()
	case answer[0] != 'N':
		return nil, errNotPostgres
	case s.target.TLS != dsn.TLSPrefer:
		return nil, engine.TLSUnavailable()
	}
	return socket, nil
}

// cancel asks the server to stop this session's statement, and waits until it has heard.
func (s *backend) cancel() error {
	deadline := time.Now().Add(engine.AbortTimeout)
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	socket, err := engine.DialAgain(ctx, s.target, s.socket)
	if err != nil {
		return err
	}
	defer socket.Close()
	if err := socket.SetDeadline(deadline); err != nil {
		return err
	}
	stream, err := s.secure(socket)
	if err != nil {
		return err
	}
	if err := request(stream, cancelRequest, s.wire.cancelKey); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, stream)
	return err
}
