package provider

import (
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/config"
)

const googleIssuer = "https://accounts.google.com"

var (
	entraPattern = regexp.MustCompile(`^https://login\.microsoftonline\.(com|us)/`)
	auth0Pattern = regexp.MustCompile(`\.auth0\.com/?$`)
)

// NeverSendsGroups returns what to do if the provider is known never to send groups_claim.
func NeverSendsGroups(sso *config.SSO) string {
	switch {
	case sso.Issuer == googleIssuer && !slices.Contains([]string{"hd", config.EmailClaim, "sub"}, sso.GroupsClaim):
		return `Google sends no groups. Set groups_claim = "hd" and name a group after your domain, or "email" and name each after a person.`
	case auth0Pattern.MatchString(sso.Issuer) && slices.Contains([]string{"groups", "roles", "permissions", "entitlements"}, sso.GroupsClaim):
		return `Auth0 drops a claim of that name. Have an Action set one such as "https://example.com/groups", and name it in groups_claim.`
	}
	return ""
}

// GroupsAdvice says what IT can do about claims that have no groups.
func (c Claims) GroupsAdvice(sso *config.SSO) string {
	switch known := NeverSendsGroups(sso); {
	case known != "":
		return known
	case c.TooManyGroups:
		return `Use app roles with groups_claim = "roles", or have the provider send only the groups assigned to the application.`
	case sso.Issuer == googleIssuer:
		return "It is a personal Google account, which no company's domain covers."
	}
	return "Give the account a group or role at the provider, and check that groups_claim names the claim that has it."
}

// NameAdvice says what IT can do about an account that has no name which can be believed.
func NameAdvice(sso *config.SSO) string {
	if entraPattern.MatchString(sso.Issuer) && sso.NameClaim == config.EmailClaim {
		return "Add the optional claims email and xms_edov to the ID token, and give the account an email in a domain that Entra has verified."
	}
	return "Check name_claim and scopes. If the provider verifies nobody's email, set name_claim to a claim that people cannot edit."
}

// Advice says what IT can do about a refusal.
func (e Refused) Advice() string {
	switch {
	case strings.Contains(e.Said, "AADSTS9002327") || strings.Contains(e.Said, "AADSTS700025"):
		return "In Entra, move the redirect addresses to the Web platform, and set client_secret."
	case e.Client:
		return "Copy client_id and client_secret from the provider again. Only a public client has no client_secret."
	}
	return "Check that the provider has Reckon as a web application, with the authorization code flow."
}
