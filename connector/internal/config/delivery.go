package config

import (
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
}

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
	return settings
}

func readWebhooks(top *table) map[string]string {
	if !top.has("webhooks") {
		top.section("webhooks")
		return nil
	}
	addresses := map[string]string{}
	top.each("webhooks", `Add [webhooks.NAME] with url = "${WEBHOOK_URL}"`, func(name string, t *table) {
		t.require("url", `Add url = "${WEBHOOK_URL}", and put the address in the env_file`)
		addresses[name] = t.url("url", "https", "http")
		if address, _ := url.Parse(addresses[name]); address.Scheme == "http" && !IsLoopback(address.Hostname()) {
			t.reject("url", "would carry reports unencrypted. Use https://")
		}
	})
	return addresses
}

// MailTLS verifies the mail server, by the system's authorities and those in ca_file.
func (c *Config) MailTLS() (_ *tls.Config, err error) {
	settings := &tls.Config{ServerName: c.Mail.URL.Hostname()}
	if c.CAFile != "" {
		settings.RootCAs, err = rootsWith(c.CAFile)
	}
	return settings, err
}
