package health_test

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
)

// site is a healthy installation, for a test to break before it calls start.
type site struct {
	*testing.T
	cfg      *config.Config
	db       *testdb.DB
	model    *modeltest.Server
	listener net.Listener
	// down keeps start from serving.
	down    bool
	secrets []string
	// log gets the service's log, if it is set.
	log io.Writer
}

func newSite(t *testing.T, engine string) *site {
	s := &site{T: t, db: testdb.New(t, engine), model: modeltest.New(t, modeltest.OpenAI), listener: listen(t)}
	s.db.MustExec("CREATE TABLE orders (id int)")
	s.model.Handle(modeltest.Ollama(16_384, "OK"))
	reader := s.db.Reader(t)
	s.secrets = []string{modeltest.Key, "hunter2"}
	if password, ok := parse(t, reader).User.Password(); ok {
		s.secrets = append(s.secrets, password)
	}
	path := filepath.Join(t.TempDir(), "reckon.toml")
	text := fmt.Sprintf("listen = %q\n[environments.prod]\nconnection = %q", s.listener.Addr(), reader)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	var err error
	s.cfg, err = config.Load(path)
	require.NoError(t, err)
	agent := s.model.Config()
	s.cfg.Agent = &agent
	return s
}

func (s *site) start() *app.App {
	if s.down {
		return nil
	}
	s.down = true
	ctx, stop := context.WithCancel(s.Context())
	connector, err := app.Open(ctx, s.cfg, slog.New(slog.NewTextHandler(cmp.Or(s.log, io.Discard), nil)))
	require.NoError(s, err)
	served := make(chan error, 1)
	go func() { served <- connector.Serve(ctx, s.listener) }()
	s.Cleanup(func() {
		stop()
		require.NoError(s, <-served)
		require.NoError(s, connector.Close())
	})
	health.AwaitService(ctx, s.cfg)
	return connector
}

// stop leaves the port free.
func (s *site) stop() {
	s.down = true
	require.NoError(s, s.listener.Close())
}

func (s *site) edit(change func(*config.Environment)) {
	env := s.cfg.Environments["prod"]
	change(&env)
	s.cfg.Environments["prod"] = env
}

func (s *site) editURL(change func(*url.URL)) {
	s.edit(func(env *config.Environment) {
		address := parse(s.T, env.Connection)
		change(address)
		env.Connection = address.String()
	})
}

func (s *site) file(name, content string) string {
	path := filepath.Join(filepath.Dir(s.cfg.Path), name)
	require.NoError(s, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *site) resolveWith(script string) {
	s.edit(func(env *config.Environment) { env.Resolver, env.ResolveKey = s.file("resolve.js", script), "acme" })
}

// certificate writes a self-signed certificate and its key to one file.
func (s *site) certificate(life time.Duration) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(s, err)
	template := &x509.Certificate{DNSNames: []string{"reckon.test"}, NotAfter: time.Now().Add(life)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(s, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(s, err)
	return s.file("tls.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
}

func (s *site) serveTLS(life time.Duration) {
	path := s.certificate(life)
	s.cfg.TLSCert, s.cfg.TLSKey = path, path
}

func parse(t *testing.T, address string) *url.URL {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	return parsed
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// deadAddress is where a server of this test's has stopped listening.
func deadAddress(t *testing.T) string {
	listener := listen(t)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}
