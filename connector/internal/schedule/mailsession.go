package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"reckon/connector/internal/config"
)

var errNoToken = errors.New("asking for a token")

// CheckMail logs in to the mail server, and sends nothing. Its error holds no secret, and is a *MailFault unless the settings are unusable.
func CheckMail(ctx context.Context, cfg *config.Config) error {
	session, err := newMailSession(cfg)
	if err != nil {
		return err
	}
	if fault := session.open(ctx); fault != nil {
		return fault
	}
	return session.client.Close()
}

// mailSession is one connection to the mail server.
type mailSession struct {
	client *mail.Client
	// These two are nil unless the login is by token.
	oauth *config.MailOAuth
	web   *http.Client
	// secrets are all that it has logged in with, any of which a server may quote back.
	secrets []string
}

func newMailSession(cfg *config.Config) (*mailSession, error) {
	server, session := cfg.Mail.URL, &mailSession{oauth: cfg.Mail.OAuth}
	verified, err := cfg.MailTLS()
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithTimeout(attemptTime), mail.WithTLSConfig(verified), mail.WithoutNoop()}
	usualPort := "587"
	switch {
	case server.Scheme == "smtps":
		options, usualPort = append(options, mail.WithSSL()), "465"
	case config.IsLoopback(server.Hostname()):
		options, usualPort = append(options, mail.WithTLSPolicy(mail.NoTLS)), "25"
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), usualPort))
	options = append(options, mail.WithPort(port))
	switch user := server.User.Username(); {
	case session.oauth != nil:
		if session.web, err = cfg.HTTPClient(); err != nil {
			return nil, err
		}
		session.secrets = []string{session.oauth.ClientSecret}
		options = append(options, mail.WithUsername(cmp.Or(user, cfg.Mail.From.Address)), mail.WithSMTPAuth(mail.SMTPAuthXOAUTH2))
	case server.User != nil:
		password, _ := server.User.Password()
		session.secrets = []string{"\x00" + user + "\x00" + password, password}
		options = append(options, mail.WithUsername(user), mail.WithPassword(password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	session.client, err = mail.NewClient(server.Hostname(), options...)
	return session, err
}

func (s *mailSession) open(ctx context.Context) *MailFault {
	if s.oauth != nil {
		token, err := s.newToken(ctx)
		if err != nil {
			return faultOf(fmt.Errorf("%w: %w", errNoToken, err), s.secrets)
		}
		s.secrets = append(s.secrets, token.AccessToken)
		s.client.SetPassword(token.AccessToken)
	}
	if err := s.client.DialWithContext(ctx); err != nil {
		return faultOf(err, s.secrets)
	}
	return nil
}

// newToken is asked for each session. One that was kept could be stale, or lack a permission that has been granted since.
func (s *mailSession) newToken(ctx context.Context) (*oauth2.Token, error) {
	defer s.web.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, s.web), attemptTime)
	defer cancel()
	application := clientcredentials.Config{
		TokenURL: s.oauth.TokenURL, ClientID: s.oauth.ClientID, ClientSecret: s.oauth.ClientSecret,
		Scopes: strings.Fields(s.oauth.Scope), AuthStyle: oauth2.AuthStyleInParams,
	}
	return application.Token(ctx)
}
