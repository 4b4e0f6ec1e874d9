package schedule_test

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mailPassword = "p@ss/word:1"

// received is a message as its recipient has it.
type received struct {
	id, to, subject, text, html string
	// htmlBytes is before decoding.
	htmlBytes int
	// files are by content id, or else by name.
	files map[string][]byte
}

// inbox keeps what a receiver has accepted.
type inbox struct {
	mutex    sync.Mutex
	messages []received
	// before may refuse a message, and after runs between keeping one and saying so.
	before func(to string) error
	after  func(hangUp func())
	// accepts makes a webhook answer 202, as a Teams workflow does.
	accepts atomic.Bool
}

func (b *inbox) all() []received {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.messages)
}

func (b *inbox) behave(before func(string) error, after func(func())) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.before, b.after, b.messages = before, after, nil
}

func (b *inbox) admit(to string) error {
	b.mutex.Lock()
	before := b.before
	b.mutex.Unlock()
	if before == nil {
		return nil
	}
	return before(to)
}

func (b *inbox) keep(message received, hangUp func()) {
	b.mutex.Lock()
	b.messages = append(b.messages, message)
	after := b.after
	b.mutex.Unlock()
	if after != nil {
		after(hangUp)
	}
}

// mailServer listens on loopback, with TLS if it is given a certificate, and takes mail only after a login.
func mailServer(t *testing.T, secure *tls.Config) (box *inbox, address string) {
	box = &inbox{}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &mailSession{box: box, conn: conn}, nil }))
	server.AllowInsecureAuth = secure == nil
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return box, listener.Addr().String()
}

type mailSession struct {
	box      *inbox
	conn     *smtp.Conn
	loggedIn bool
	to       string
}

func (*mailSession) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*mailSession) Reset()                   {}
func (*mailSession) Logout() error            { return nil }

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.loggedIn = user == "reckon" && password == mailPassword; !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = to
	return s.box.admit(to)
}

func (s *mailSession) Data(r io.Reader) error {
	wire, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if s.to == "small@example.com" && len(wire) > 5000 {
		return smtp.ErrDataTooLarge
	}
	read, err := mail.ReadMessage(bytes.NewReader(wire))
	if err != nil {
		return err
	}
	message := received{to: s.to, files: map[string][]byte{}}
	message.id, _, _ = strings.Cut(strings.Trim(read.Header.Get("Message-Id"), "<>"), "@")
	message.subject, err = new(mime.WordDecoder).DecodeHeader(read.Header.Get("Subject"))
	if err = errors.Join(err, message.readParts(read.Header.Get("Content-Type"), read.Body)); err == nil {
		s.box.keep(message, func() { _ = s.conn.Conn().Close() })
	}
	return err
}

func (m *received) readParts(contentType string, body io.Reader) error {
	_, parameters, _ := mime.ParseMediaType(contentType)
	for parts := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		sent := len(content)
		if err == nil && part.Header.Get("Content-Transfer-Encoding") == "quoted-printable" {
			content, err = io.ReadAll(quotedprintable.NewReader(bytes.NewReader(content)))
		}
		switch kind, id := part.Header.Get("Content-Type"), strings.Trim(part.Header.Get("Content-Id"), "<>"); {
		case err != nil:
		case strings.HasPrefix(kind, "multipart/"):
			err = m.readParts(kind, bytes.NewReader(content))
		case strings.HasPrefix(kind, "text/plain"):
			m.text = string(content)
		case strings.HasPrefix(kind, "text/html"):
			m.html, m.htmlBytes = string(content), sent
		case id != "":
			m.files[id], err = base64.StdEncoding.DecodeString(string(content))
		default:
			m.files[part.FileName()], err = base64.StdEncoding.DecodeString(string(content))
		}
		if err != nil {
			return err
		}
	}
}

// status is a webhook's refusal.
type status int

func (s status) Error() string { return http.StatusText(int(s)) }

// retryAfter is a refusal with that header.
type retryAfter string

func (retryAfter) Error() string { return "later" }

func webhookServer(t *testing.T) (box *inbox, address string) {
	box = &inbox{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body map[string]string
		// A sender that is killed may leave half a request.
		if json.NewDecoder(r.Body).Decode(&body) != nil {
			return
		}
		assert.Len(t, body, 1)
		refusal := box.admit("finance")
		if pause, ok := errors.AsType[retryAfter](refusal); ok {
			w.Header().Set("Retry-After", string(pause))
			refusal = status(http.StatusTooManyRequests)
		}
		if refused, ok := errors.AsType[status](refusal); ok {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(int(refused))
			return
		}
		box.keep(received{id: r.Header.Get("Reckon-Delivery"), to: "finance", text: body["text"]}, func() { panic(http.ErrAbortHandler) })
		if box.accepts.Load() {
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(server.Close)
	return box, server.URL + "/hooks/secret-path"
}
