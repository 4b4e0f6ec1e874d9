package config

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Pairing governs codes, and the browsers that they have paired.
type Pairing struct {
	Off bool
	// Lifetime is how long a browser stays paired. Zero is for as long as it stays in use.
	Lifetime time.Duration
}

// SSO is sign-in with an OpenID Connect provider.
type SSO struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	// Direct reaches the provider without the config's proxy.
	Direct bool
	// Scopes are asked for beside openid. None means the usual ones.
	Scopes      []string
	NameClaim   string
	GroupsClaim string
	// Lifetime is how long a browser stays signed in.
	Lifetime time.Duration
	// Unattended is how long a sign-in's groups are believed for work with no browser.
	Unattended time.Duration
	Groups     []Group
}

// ProviderClient returns the client for requests to the provider.
func (c *Config) ProviderClient() (*http.Client, error) {
	if !c.SSO.Direct {
		return c.HTTPClient()
	}
	client, err := newClient("", c.CAFile)
	if err == nil {
		client.Transport.(*http.Transport).Proxy = nil
	}
	return client, err
}

// Group is what a provider's group gives its members. No Keys means only each catalog's default key.
type Group struct {
	Name         string
	Environments []string
	Keys         []string
	Curator      bool
	Reader       bool
}

// EmailClaim names users unless name_claim is set.
const EmailClaim = "email"

const maxGroups = 1000

var (
	scopePattern = regexp.MustCompile(`^[!#-\[\]-~]+$`)
	keyPattern   = regexp.MustCompile(`^\PC+$`)
)

// readPeople follows the environments, which groups name.
func readPeople(top *table, cfg *Config) {
	pairing := top.section("pairing")
	cfg.Pairing = Pairing{Off: !pairing.flag("enabled", true), Lifetime: pairing.lifetime("lifetime", 0)}
	if sso := top.section("sso"); top.has("sso") {
		cfg.SSO = readSSO(sso, cfg.Environments)
	} else if cfg.Pairing.Off {
		pairing.reject("enabled", "is false and there is no [sso], so nobody could get in. Add [sso], or remove this line")
	}
}

func readSSO(t *table, environments map[string]Environment) *SSO {
	sso := &SSO{
		Issuer: t.url("issuer", "https", "http"), ClientID: t.text("client_id"), ClientSecret: t.text("client_secret"),
		Scopes:    t.list("scopes", scopePattern, `a list with one scope in each item, such as ["email", "groups"]`),
		Direct:    !t.flag("use_proxy", true),
		NameClaim: cmp.Or(t.text("name_claim"), EmailClaim), GroupsClaim: cmp.Or(t.text("groups_claim"), "groups"),
		Lifetime: t.lifetime("lifetime", 12*time.Hour), Unattended: t.lifetime("unattended", 30*day),
	}
	t.require("issuer", `Give the provider's address, such as "https://login.example.com"`)
	t.require("client_id", "Register Reckon with the provider, which gives one")
	if issuer, err := url.Parse(sso.Issuer); err == nil && issuer.Scheme == "http" && !IsLoopback(issuer.Hostname()) {
		t.reject("issuer", "must start with https://, unless it is on this machine")
	} else if strings.Contains(sso.Issuer, "/.well-known/") {
		t.reject("issuer", "must end before /.well-known/")
	}

	const advice = `Add [[sso.groups]] with name = "support" and environments = ["prod"]`
	items, _ := get[[]any](t, "groups", "sections with two brackets: [[sso.groups]]")
	t.require("groups", advice)
	if t.has("groups") && (len(items) == 0 || len(items) > maxGroups) {
		t.reject("groups", "must have from 1 to %d groups. %s", maxGroups, advice)
		return sso
	}
	for i, item := range items {
		values, _ := item.(map[string]any)
		sso.Groups = append(sso.Groups, readGroup(t.doc.table(append(t.pathTo("groups"), strconv.Itoa(i+1)), values), environments))
	}
	return sso
}

func readGroup(t *table, environments map[string]Environment) Group {
	group := Group{
		Name:         t.text("name"),
		Environments: t.list("environments", namePattern, `a list of environments, such as ["prod"]`),
		Keys:         t.list("keys", keyPattern, `a list of tenant keys, where * is any text, such as ["eu-*"]`),
		Curator:      t.flag("curator", false),
		Reader:       t.flag("reader", false),
	}
	if group.Reader && group.Curator {
		t.reject("reader", "only opens shared reports, so the group cannot also be curator. Remove one of the two")
	}
	t.require("name", "Give the group as the provider spells it")
	// A pairing without any has them all. A group that forgot the key must not.
	const advice = "List those that the group may use"
	t.require("environments", advice)
	if t.has("environments") && len(group.Environments) == 0 {
		t.reject("environments", "is empty. %s", advice)
	}
	if i := slices.IndexFunc(group.Environments, func(name string) bool { return environments[name].Name == "" }); i >= 0 {
		t.reject("environments", "names %q, and there is no [environments.%[1]s]", group.Environments[i])
	}
	return group
}

// lifetime also takes days.
func (t *table) lifetime(key string, fallback time.Duration) time.Duration {
	const want = `a time in quotes from "1s" to "3650d", such as "12h" or "90d"`
	template, ok := get[string](t, key, want)
	if !ok {
		return fallback
	}
	text := t.expand(key, template, verbatim)
	value, err := time.ParseDuration(text)
	if digits, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(digits, 10, 16) // which cannot overflow a Duration
		value = time.Duration(days) * day
	}
	if err != nil || value < time.Second || value > 3650*day {
		t.reject(key, "must be %s", want)
	}
	return value
}
