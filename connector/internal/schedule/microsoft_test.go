package schedule

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

const (
	appSecret   = "ApZ8Q~2ml/BG7+x"
	tokenPrefix = "eyJ0eXAi.bearer."
	mailbox     = "reports@example.com"
	application = `oauth = { token_url = "ENTRA", client_id = "app", client_secret = "` + appSecret +
		`", scope = "https://outlook.office365.com/.default" }`
)

// microsoft stands in for Entra and Exchange Online, with the replies that their users report. A token is good for one login.
type microsoft struct {
	entra, proxy             *httptest.Server
	exchange                 string
	issued, tunnels, arrived atomic.Int64
	valid                    atomic.Value
	entraDown                atomic.Bool
	// loginReply, if it is set, refuses every login.
	loginReply atomic.Pointer[smtp.SMTPError]
}

func startMicrosoft(t *testing.T) *microsoft {
	m := &microsoft{}
	m.entra, m.proxy = httptest.NewTLSServer(http.HandlerFunc(m.issue)), httptest.NewServer(http.HandlerFunc(m.tunnel))
	t.Cleanup(m.entra.Close)
	t.Cleanup(m.proxy.Close)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &exchangeSession{microsoft: m}, nil }))
	server.AllowInsecureAuth = true
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	m.exchange = listener.Addr().String()
	return m
}

func (m *microsoft) issue(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	form := fmt.Sprint(r.FormValue("grant_type"), " ", r.FormValue("client_id"), " ", r.FormValue("scope"))
	switch secret := r.FormValue("client_secret"); {
	case m.entraDown.Load():
		http.Error(w, "<html>"+secret, http.StatusServiceUnavailable)
	case form != "client_credentials app https://outlook.office365.com/.default" || secret != appSecret:
		w.WriteHeader(http.StatusUnauthorized)
		description := "AADSTS7000215: Invalid client secret provided.\r\nTrace ID: " + secret
		_ = json.NewEncoder(w).Encode(object{"error": "invalid_client", "error_description": description})
	default:
		token := fmt.Sprint(tokenPrefix, m.issued.Add(1))
		m.valid.Store(token)
		_ = json.NewEncoder(w).Encode(object{"token_type": "Bearer", "expires_in": 3599, "access_token": token})
	}
}

// tunnel is a proxy that leads only to Entra.
func (m *microsoft) tunnel(w http.ResponseWriter, _ *http.Request) {
	m.tunnels.Add(1)
	far, err := net.Dial("tcp", m.entra.Listener.Addr().String())
	if err != nil {
		return
	}
	defer far.Close()
	near, _, _ := http.NewResponseController(w).Hijack()
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(near, far) }()
	_, _ = io.Copy(far, near)
}

// config has the given login in mail.url, and the rest of [mail].
func (m *microsoft) config(t *testing.T, login, from, more string) *config.Config {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.entra.Certificate().Raw})),
		"reckon.toml": fmt.Sprintf("proxy = %q\nca_file = 'ca.pem'\n[environments.shop]\nconnection = 'sqlite:shop.db'\n"+
			"[mail]\nurl = 'smtp://%s%s'\nfrom = %q\ndomains = ['example.com']\n%s",
			m.proxy.URL, login, m.exchange, from, strings.ReplaceAll(more, "ENTRA", m.entra.URL)),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	cfg, err := config.Load(filepath.Join(folder, "reckon.toml"))
	require.NoError(t, err)
	return cfg
}

type exchangeSession struct {
	*microsoft
	from string
}

// saslFunc is a mechanism of one step.
type saslFunc func(response []byte) error

func (f saslFunc) Next(response []byte) ([]byte, bool, error) { return nil, true, f(response) }

func reply(code int, enhanced smtp.EnhancedCode, text string) *smtp.SMTPError {
	return &smtp.SMTPError{Code: code, EnhancedCode: enhanced, Message: text}
}

func (*exchangeSession) AuthMechanisms() []string             { return []string{sasl.Login, "XOAUTH2"} }
func (*exchangeSession) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*exchangeSession) Reset()                               {}
func (*exchangeSession) Logout() error                        { return nil }

func (s *exchangeSession) Auth(string) (sasl.Server, error) {
	return saslFunc(func(response []byte) error {
		if refused := s.loginReply.Load(); refused != nil {
			return refused
		}
		if string(response) == fmt.Sprint("user=", mailbox, "\x01auth=Bearer ", s.valid.Swap(""), "\x01\x01") {
			return nil
		}
		// Exchange does not quote the login back, but another server might.
		quoted := fmt.Sprintf("%q %s", response, base64.StdEncoding.EncodeToString(response))
		return reply(535, smtp.EnhancedCode{5, 7, 3}, "Authentication unsuccessful "+quoted)
	}), nil
}

func (s *exchangeSession) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *exchangeSession) Data(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	if s.from != mailbox {
		return reply(554, smtp.EnhancedCode{5, 2, 252}, "SendAsDenied; "+mailbox+" not allowed to send as "+s.from+
			"; STOREDRV.Submission.Exception:SendAsDeniedException.MapiExceptionSendAsDenied; `x` \x1b[2J"+strings.Repeat(" 0.35250:1F009983,", 90))
	}
	s.arrived.Add(1)
	return err
}

func TestMicrosoft365TakesANewTokenForEachMessage(t *testing.T) {
	m := startMicrosoft(t)
	cfg := m.config(t, "", mailbox, application)
	require.NoError(t, CheckMail(t.Context(), cfg))
	for range 2 {
		require.Nil(t, sendMail(t.Context(), cfg, "finance@example.com", "id", letter{}))
	}
	require.Equal(t, []int64{3, 3, 2}, []int64{m.issued.Load(), m.tunnels.Load(), m.arrived.Load()})

	cfg.CAFile = ""
	fault := new(MailFault)
	require.ErrorAs(t, CheckMail(t.Context(), cfg), &fault)
	require.Regexp(t, "no token.*ca_file.*unknown authority", fault.What+fault.Remedy+fault.Error())
}

func TestARefusalHasTheServersOwnReasonAndNoSecret(t *testing.T) {
	const password, asMailbox = "reports:pa55word@", "reports%40example.com@"
	m, off := startMicrosoft(t), smtp.EnhancedCode{5, 7, 139}
	for _, c := range []struct {
		login, from, more string
		loginReply        *smtp.SMTPError
		entraDown         bool
		want              string
		then              recourse
	}{
		{
			login: password, loginReply: reply(535, off, "Authentication unsuccessful, basic authentication is disabled."),
			want: `basic authentication turned off \(535 5.7.139 Authentication unsuccessful, basic.*Set mail.oauth`,
		},
		{
			login: password, loginReply: reply(550, smtp.EnhancedCode{5, 7, 30}, "Basic authentication is not supported for Client Submission."),
			want: `basic authentication turned off \(550 5.7.30 Basic.*Set mail.oauth`,
		},
		{
			login: password, loginReply: reply(535, off, "Authentication unsuccessful, the user credentials were incorrect. pa55word"),
			want: `refused the connector's login \(535 5.7.139 .*credentials were incorrect`,
		},
		{
			more: application, loginReply: reply(535, off, "Authentication unsuccessful, SmtpClientAuthentication is disabled for the Tenant."),
			want: `SMTP turned off \(535 .*for the Tenant.*Turn on Authenticated SMTP`,
		},
		{from: "other@example.com", more: application, want: `refused the connector's login \(535 5.7.3 Authentication unsuccessful`},
		{
			login: asMailbox, from: "other@example.com", more: application,
			want: `own address \(554 5.2.252 SendAsDenied; reports@example.com not allowed to send as other@example.com; .*Set mail.from`,
		},
		{more: strings.Replace(application, appSecret, appSecret+"old", 1), want: `refused a token .*\(401 invalid_client AADSTS7000215`},
		{more: application, entraDown: true, want: `no token for the mail server for now \(503\)`, then: tryAgain},
	} {
		m.loginReply.Store(c.loginReply)
		m.entraDown.Store(c.entraDown)
		refused := sendMail(t.Context(), m.config(t, c.login, cmp.Or(c.from, mailbox), c.more), "finance@example.com", "id", letter{})
		require.NotNil(t, refused, c.want)
		require.Regexp(t, c.want, refused.words)
		require.Equal(t, c.then, refused.then, c.want)
		require.Less(t, len(refused.words), 500)
		for _, unwanted := range []string{appSecret, tokenPrefix, "pa55word", "dXNlcj", "\x1b", "\n", "`x`", "<html>", "size"} {
			require.NotContains(t, fmt.Sprint(refused.words, refused.cause), unwanted)
		}
	}
	require.Zero(t, m.arrived.Load())
}
