package config

import (
	"cmp"
	"crypto/tls"
	"net/mail"
	"net/url"
	"regexp"
	"strings"
)

// Mail is the server through which schedules send.
type Mail struct {
	// URL is smtps:// or smtp://, and may hold a password.
	URL  *url.URL
	From *mail.Address
	// Domains, in lower case, are the only ones that a recipient may have.
	Domains []string
	// OAuth is nil unless the login is by token.
	OAuth *MailOAuth
}

// MailOAuth is an application that gets its tokens by the client credentials grant.
type MailOAuth struct {
	TokenURL, ClientID, ClientSecret, Scope string
}

// Webhook is a chat service, or a program, that schedules post to.
type Webhook struct {
	// URL is a secret.
	URL    string
	Format WebhookFormat
}

// WebhookFormat is the shape of a webhook's requests.
type WebhookFormat string

// The formats.
const (
	FormatSlack      WebhookFormat = "slack"
	FormatTeams      WebhookFormat = "teams"
	FormatGoogleChat WebhookFormat = "google_chat"
	FormatDiscord    WebhookFormat = "discord"
	FormatJSON       WebhookFormat = "json"
)

var domainPattern = regexp.MustCompile(`(?i)^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

func readMail(top *table) *Mail {
	t := top.section("mail")
	if !top.has("mail") {
		return nil
	}
	const domains = `a list of domains with no @ or *, such as ["example.com"]`
	t.require("url", `Add url = "smtps://USER:${MAIL_PASSWORD}@HOST"`)
	t.require("from", `Add the sender's address, such as from = "reckon@example.com"`)
	t.require("domains", "Reports go to no others, so add "+domains)
	settings := &Mail{}
	settings.URL, _ = url.Parse(t.url("url", "smtps", "smtp"))
	if server := settings.URL; strings.Trim(server.Path, "/") != "" || server.RawQuery != "" || server.Fragment != "" {
		t.reject("url", "must end with its host or port. A password with punctuation belongs in a ${NAME}")
	}
	var err error
	if settings.From, err = mail.ParseAddress(t.text("from")); err != nil && t.has("from") {
		t.reject("from", `must be one address, such as "reckon@example.com" or "Reckon <reckon@example.com>"`)
	}
	for _, domain := range t.list("domains", domainPattern, domains) {
		settings.Domains = append(settings.Domains, strings.ToLower(domain))
	}
	if t.has("domains") && len(settings.Domains) == 0 {
		t.reject("domains", "must be %s", domains)
	}
	if oauth := t.section("oauth"); t.has("oauth") {
		settings.OAuth = readMailOAuth(oauth)
		if _, has := settings.URL.User.Password(); has {
			t.reject("url", "has a password, which mail.oauth takes the place of. Remove one of the two")
		}
	}
	return settings
}

func readMailOAuth(t *table) *MailOAuth {
	t.require("token_url", `For Microsoft 365 it is "https://login.microsoftonline.com/TENANT_ID/oauth2/v2.0/token"`)
	t.require("client_id", "Give the application's ID")
	t.require("client_secret", `Add client_secret = "${MAIL_SECRET}", and put the secret in the env_file`)
	t.require("scope", `For Microsoft 365 it is "https://outlook.office365.com/.default"`)
	return &MailOAuth{encryptedURL(t, "token_url", "the secret"), t.text("client_id"), t.text("client_secret"), t.text("scope")}
}

func readWebhooks(top *table) map[string]Webhook {
	if !top.has("webhooks") {
		top.section("webhooks")
		return nil
	}
	webhooks := map[string]Webhook{}
	top.each("webhooks", `Add [webhooks.NAME] with url = "${WEBHOOK_URL}"`, func(name string, t *table) {
		t.require("url", `Add url = "${WEBHOOK_URL}", and put the address in the env_file`)
		format := t.choice("format",
			string(FormatSlack), string(FormatTeams), string(FormatGoogleChat), string(FormatDiscord), string(FormatJSON))
		webhooks[name] = Webhook{encryptedURL(t, "url", "reports"), cmp.Or(WebhookFormat(format), FormatSlack)}
	})
	return webhooks
}

// encryptedURL takes http:// only on loopback. Carried is what is sent there.
func encryptedURL(t *table, key, carried string) string {
	text := t.url(key, "https", "http")
	if address, _ := url.Parse(text); address.Scheme == "http" && !IsLoopback(address.Hostname()) {
		t.reject(key, "would carry %s unencrypted. Use https://", carried)
	}
	return text
}

// MailTLS verifies the mail server, by the system's authorities and those in ca_file.
func (c *Config) MailTLS() (_ *tls.Config, err error) {
	settings := &tls.Config{ServerName: c.Mail.URL.Hostname()}
	if c.CAFile != "" {
		settings.RootCAs, err = rootsWith(c.CAFile)
	}
	return settings, err
}
