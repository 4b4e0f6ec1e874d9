package hosted_test

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/hosted"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
)

// borrowCertificate writes httptest's certificate and key to one file.
func borrowCertificate(t *testing.T) (path string, trusting *http.Client) {
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	path = filepath.Join(t.TempDir(), "agent.pem")
	pair := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	require.NoError(t, os.WriteFile(path, pair, 0o600))
	return path, donor.Client()
}

type logLine struct{ Msg, Address string }

type logLines chan logLine

func (lines logLines) Write(data []byte) (int, error) {
	var line logLine
	err := json.Unmarshal(data, &line)
	lines <- line
	return len(data), err
}

func TestServesTLSAndFinishesAReplyWhenToldToStop(t *testing.T) {
	certificate, trusting := borrowCertificate(t)
	server, model := scripted(t)
	logs := make(logLines, 10)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error, 1)
	cfg := &config.Hosted{Listen: "127.0.0.1:0", TLSCert: certificate, TLSKey: certificate, Connectors: allowed}
	agent, err := hosted.NewServer(cfg, model, slog.New(slog.NewJSONHandler(logs, nil)))
	require.NoError(t, err)
	go func() { stopped <- agent.Serve(ctx) }()
	listening := <-logs
	require.Equal(t, "listening", listening.Msg)
	require.Regexp(t, `^https://127\.0\.0\.1:[1-9]`, listening.Address)

	health, err := trusting.Get(listening.Address + "/healthz")
	require.NoError(t, err)
	defer health.Body.Close()
	body, err := io.ReadAll(health.Body)
	require.NoError(t, err)
	require.Contains(t, string(body), `"service":"reckon-agent"`)

	server.Handle(func(modeltest.Request) modeltest.Reply {
		stop()
		return modeltest.Say((<-logs).Msg)
	})
	client, err := hosted.NewClient(listening.Address, londonToken, 0, trusting)
	require.NoError(t, err)
	reply, err := client.Reply(t.Context(), question(), ignore)
	require.NoError(t, err)
	require.Equal(t, "draining", reply.Text)
	require.NoError(t, <-stopped)
}
