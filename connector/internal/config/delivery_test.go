package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMailByTokenAndWebhookFormats(t *testing.T) {
	const delivery = prod + `[mail]
url = "smtp://smtp.example.com"
from = "reports@example.com"
domains = ["example.com"]
oauth = { token_url = "https://login.example.com/token", client_id = "app", client_secret = "s3cret", scope = "send" }
[webhooks.finance]
url = "https://chat.example.com/a"
format = "google_chat"
[webhooks.support]
url = "https://chat.example.com/b"
`
	cfg, err := Load(write(t, delivery))
	require.NoError(t, err)
	require.Equal(t, &MailOAuth{"https://login.example.com/token", "app", "s3cret", "send"}, cfg.Mail.OAuth)
	require.Equal(t, FormatGoogleChat, cfg.Webhooks["finance"].Format)
	require.Equal(t, FormatSlack, cfg.Webhooks["support"].Format)

	for _, c := range []struct{ old, next, want string }{
		{"https://login", "http://login", "mail.oauth.token_url would carry the secret unencrypted"},
		{`, scope = "send"`, "", "mail.oauth.scope is missing"},
		{"smtp://", "smtp://reports:s3cret@", "mail.url has a password"},
		{"google_chat", "Google Chat", `The nearest is "google_chat"`},
	} {
		_, err := Load(write(t, strings.Replace(delivery, c.old, c.next, 1)))
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "s3cret")
	}
}
