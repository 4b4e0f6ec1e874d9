package health_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// company runs a connector with the manual's recipe for a service.
type company struct {
	*site
	provider  *standIn
	connector *app.App
	logPath   string
}

func newCompany(t *testing.T, service habits, group string, mistakes ...func(*config.SSO)) *company {
	manual, err := os.ReadFile("../../../../docs/people.md")
	require.NoError(t, err)
	recipe := regexp.MustCompile(`\[sso\]\s+issuer += "https://` + parse(t, service.issuer).Host + "[^`]+").Find(manual)
	require.NotEmpty(t, recipe)
	c := &company{site: newSite(t, "sqlite")}
	written, err := config.Load(c.file("recipe.toml", fmt.Sprintf(
		"[environments.prod]\nconnection = %q\n%s\n[[sso.groups]]\nname = %q\nenvironments = ['prod']",
		c.cfg.Environments["prod"].Connection, strings.ReplaceAll(string(recipe), "${SSO_SECRET}", clientSecret), group)))
	require.NoError(t, err)
	for _, mistake := range mistakes {
		mistake(written.SSO)
	}
	c.cfg.SSO, c.cfg.Agent, c.cfg.Browser.Path = written.SSO, nil, "/no/chromium"
	c.provider, c.logPath = c.standIn(service), c.file("log", "")
	log, err := os.Create(c.logPath)
	require.NoError(t, err)
	t.Cleanup(func() { log.Close() })
	c.log = log
	c.connector = c.start()
	return c
}

// signIn returns the user's name, or what they are told.
func (c *company) signIn(account claims) string {
	const redirect = "https://extension.test/"
	verifier := oauth2.GenerateVerifier()
	started := c.post(protocol.SignInStartPath,
		protocol.SignInStart{Redirect: redirect, State: "s", Challenge: oauth2.S256ChallengeFromVerifier(verifier)})
	page := parse(c.T, started.URL)
	require.NotContains(c, strings.Fields(page.Query().Get("scope")), c.provider.unassigned)
	finished := c.post(protocol.SignInFinishPath,
		protocol.SignInFinish{Redirect: redirect, Code: c.provider.logIn(page, account), Verifier: verifier, Browser: "Chrome"})
	return finished.User + finished.Message
}

func (c *company) post(path string, body any) (answer struct{ URL, User, Message string }) {
	text, err := json.Marshal(body)
	require.NoError(c, err)
	response, err := http.Post("http://"+c.listener.Addr().String()+path, "application/json", bytes.NewReader(text))
	require.NoError(c, err)
	defer response.Body.Close()
	require.NoError(c, json.NewDecoder(response.Body).Decode(&answer))
	return answer
}

// troubles are the lines of `reckon health` about sign-in that fail or warn.
func (c *company) troubles() string {
	var lines []string
	checks := health.Run(c.Context(), health.Subject{Config: c.cfg}).Checks
	require.True(c, slices.ContainsFunc(checks, func(check protocol.Check) bool { return check.Code == "sso.client" }), checks)
	for _, check := range checks {
		if strings.HasPrefix(check.Code, "sso.") && check.Status != protocol.CheckOK && check.Status != protocol.CheckSkipped {
			lines = append(lines, fmt.Sprint(check.Code, " ", check.Status, " ", check.Detail, " | ", check.Remedy))
		}
	}
	return strings.Join(lines, "\n")
}

// records are the service's log and the audit log's refusals.
func (c *company) records() (log, audit string) {
	text, err := os.ReadFile(c.logPath)
	require.NoError(c, err)
	require.NoError(c, c.connector.Store.ReadAudit(c.Context(), store.AuditFilter{}, func(record store.AuditRecord) error {
		audit += record.Reason + "\n"
		return nil
	}))
	return string(text), audit
}

func (c *company) pair(user string) {
	code, err := c.connector.Auth.NewCode(c.Context(), access.Grant{User: user})
	require.NoError(c, err)
	_, err = c.connector.Auth.Pair(c.Context(), protocol.PairRequest{Code: code})
	require.NoError(c, err)
}

func noSecret(sso *config.SSO)    { sso.ClientSecret = "" }
func plainGroups(sso *config.SSO) { sso.GroupsClaim = "groups" }

func TestEntraNamesOnlyThoseWhoseAddressItHasVerified(t *testing.T) {
	c := newCompany(t, entra, "support")
	account := func(id, email string, verified any) claims {
		return claims{"sub": id, "email": email, "xms_edov": verified, "roles": []string{"support"}}
	}
	c.pair("paired@example.com")
	require.Empty(t, c.troubles())

	for _, verified := range []any{nil, false, "false", "0"} {
		require.Contains(t, c.signIn(account("impostor", "paired@example.com", verified)), "has not verified the email")
	}
	require.Regexp(t, `^sso.latest warn.* has not verified .*optional claims email and xms_edov`, c.troubles())
	denied := account("impostor", "paired@example.com", true)
	denied["email_verified"] = false
	require.Contains(t, c.signIn(denied), "has not verified the email")

	for _, home := range []string{"live.com", "mail", "https://sts.windows.net/OTHER_TENANT/"} {
		guest := account("guest", "paired@example.com", true)
		guest["idp"] = home
		require.Contains(t, c.signIn(guest), "cannot tell that this account is theirs")
	}
	guest := account("guest", "guest@partner.example", "1")
	guest["idp"] = "live.com"
	require.Equal(t, "guest@partner.example", c.signIn(guest))

	member := account("member", "paired@example.com", true)
	member["idp"] = "https://sts.windows.net/TENANT_ID/"
	require.Equal(t, "paired@example.com", c.signIn(member))
	require.Equal(t, "paired@example.com", c.signIn(account("member", "renamed@example.com", true)))
	require.Contains(t, c.signIn(account("successor", "paired@example.com", true)), "cannot tell that this account is theirs")
	require.Empty(t, c.troubles())
}

func TestEntrasMistakesAreNamed(t *testing.T) {
	member := claims{"sub": "1", "email": "a@example.com", "xms_edov": true, "groups": slices.Repeat([]string{"support"}, 200)}
	t.Run("a single-page application", func(t *testing.T) {
		service := entra
		service.singlePage = refusal{400, "invalid_request",
			"AADSTS9002327: Tokens issued for the 'Single-Page Application' client-type " +
				"may only be redeemed via cross-origin requests." + entraTrace}
		for _, mistakes := range [][]func(*config.SSO){nil, {noSecret}} {
			c := newCompany(t, service, "support", mistakes...)
			require.Regexp(t, "^The sign-in provider refuses the connector itself.*`reckon health`.$", c.signIn(member))
			require.Regexp(t, `^sso.latest warn.*AADSTS9002327.*Trace ID.* \| .*Web platform`, c.troubles())
			log, audit := c.records()
			require.Contains(t, log, "AADSTS9002327")
			require.Contains(t, audit, "AADSTS9002327")
		}
	})
	t.Run("a wrong secret", func(t *testing.T) {
		c := newCompany(t, entra, "support", func(sso *config.SSO) { sso.ClientSecret = "the-id-of-the-secret" })
		require.Contains(t, c.signIn(member), "refuses the connector itself")
		require.Regexp(t, `^sso.latest warn.*AADSTS7000215.* \| Copy client_id and client_secret`, c.troubles())
	})
	t.Run("over 200 groups", func(t *testing.T) {
		c := newCompany(t, entra, "support", plainGroups)
		require.Equal(t, "a@example.com", c.signIn(member))
		require.Contains(t, c.signIn(claims{"sub": "1", "groups": slices.Repeat([]string{"support"}, 201)}), "is in too many groups")
		require.Regexp(t, `^sso.latest warn.*too many groups.*app roles.*groups assigned to the application`, c.troubles())
	})
	t.Run("the common issuer", func(t *testing.T) {
		service := entra
		service.issuer = "https://login.microsoftonline.com/{tenantid}/v2.0"
		c := newCompany(t, service, "support", func(sso *config.SSO) { sso.Issuer = "https://login.microsoftonline.com/common/v2.0" })
		require.Regexp(t, `^sso.provider fail.*your own tenant's id`, c.troubles())
	})
}

func TestGoogleAdmitsADomainOrAPersonButNoPersonalAccount(t *testing.T) {
	worker := claims{"sub": "1", "email": "a@example.com", "email_verified": true, "hd": "example.com"}
	personal := claims{"sub": "2", "email": "a@example.com", "email_verified": true}
	for claim, group := range map[string]string{"hd": "example.com", "email": "a@example.com"} {
		c := newCompany(t, google, group, func(sso *config.SSO) { sso.GroupsClaim = strings.Replace(sso.GroupsClaim, "hd", claim, 1) })
		require.Contains(t, c.signIn(personal), "nothing is open to you")
		require.Contains(t, c.troubles(), "personal Google account")
		require.Contains(t, c.signIn(claims{"sub": "3", "email": "a@other.example", "email_verified": true, "hd": "other.example"}), "no group")
		require.Equal(t, "a@example.com", c.signIn(worker))
		require.Empty(t, c.troubles())
	}
	c := newCompany(t, google, "support", noSecret, plainGroups)
	require.Regexp(t, `^sso.groups fail.*groups_claim = "hd".*\nsso.client fail.*client_secret is missing`, c.troubles())
	require.Contains(t, c.signIn(worker), "refuses the connector itself")
}

func TestAuth0SendsGroupsUnderAnotherName(t *testing.T) {
	roles := []string{"support"}
	member := claims{"sub": "1", "email": "a@example.com", "email_verified": true, "groups": roles, "https://example.com/groups": roles}
	c := newCompany(t, auth0, "support")
	require.Equal(t, "a@example.com", c.signIn(member))
	require.Empty(t, c.troubles())

	c = newCompany(t, auth0, "support", plainGroups)
	require.Contains(t, c.signIn(member), "named no groups")
	require.Regexp(t, `^sso.groups fail.*Auth0 drops.*\nsso.latest warn.*Auth0 drops`, c.troubles())
	require.Regexp(t, `^sso.client fail.*access_denied: Unauthorized`, newCompany(t, auth0, "support", noSecret).troubles())
}

func TestKeycloakRefusesAScopeThatItLists(t *testing.T) {
	c := newCompany(t, keycloak, "/support")
	require.Equal(t, "a@example.com", c.signIn(claims{"sub": "1", "email": "a@example.com", "email_verified": true, "groups": "/support"}))
	require.Empty(t, c.troubles())

	c = newCompany(t, keycloak, "/support", func(sso *config.SSO) { sso.Scopes = nil })
	require.Regexp(t, `^sso.scopes fail.*Invalid scopes: openid email profile groups \| Set scopes = `, c.troubles())
}

func TestAProvidersReasonIsShortAndHasNoSecretOrCode(t *testing.T) {
	for _, code := range []string{"invalid_request", "invalid_grant"} {
		service := keycloak
		service.singlePage = refusal{400, code, "Bad\x1b[2J\n$CODE $SECRET $REQUEST" + strings.Repeat(" and more", 50_000)}
		c := newCompany(t, service, "/support")
		told := c.signIn(claims{"sub": "1"})
		require.NotContains(t, told, "Bad")
		log, audit := c.records()
		require.Contains(t, audit, code+": Bad [2J [hidden]... [hidden] Basic [hidden] code=[hidden]&code_verifier=[hidden]&")
		all := told + log + audit + c.troubles()
		header := base64.StdEncoding.EncodeToString([]byte("CLIENT_ID:" + url.QueryEscape(clientSecret)))
		for _, secret := range []string{clientSecret, url.QueryEscape(clientSecret), header, "THECODE", strings.Repeat(" and more", 30)} {
			require.NotContains(t, all, secret)
		}
	}
}
