package health_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"
)

const clientSecret = "Qx8~a+secret/of=the.client"

type claims = map[string]any

// refusal is a token endpoint's error.
type refusal struct {
	status            int
	code, description string
}

// habits are where a sign-in service differs from the next, by its documentation and its users' reports.
type habits struct {
	issuer string
	// scopes are those that it lists. A client that asks for unassigned is refused.
	scopes     []string
	unassigned string
	// codeFirst looks at the code before the client, so that a wrong code tells nothing of the client.
	codeFirst bool
	// formOnly does not read a secret in the header.
	formOnly                         bool
	wrongCode, noSecret, wrongSecret refusal
	// singlePage answers for a code that only a browser may redeem, and spends it.
	singlePage refusal
	// shape changes an ID token's claims on their way out.
	shape func(claims)
}

// standIn plays a service under its own name. The connector reaches it through a proxy that leads nowhere else.
type standIn struct {
	habits
	key   *ecdsa.PrivateKey
	codes sync.Map
	// profiles are what userinfo says, by access token.
	profiles sync.Map
}

func (s *site) standIn(h habits) *standIn {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(s, err)
	template := &x509.Certificate{DNSNames: []string{parse(s.T, h.issuer).Host}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(s, err)
	p := &standIn{habits: h, key: key}
	server := httptest.NewUnstartedServer(p)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	server.StartTLS()
	s.Cleanup(server.Close)
	proxy := httptest.NewServer(tunnelTo(server.Listener.Addr().String()))
	s.Cleanup(proxy.Close)
	s.cfg.Proxy = proxy.URL
	s.cfg.CAFile = s.file("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	return p
}

func tunnelTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}
}

func (p *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch origin := "https://" + r.Host; r.URL.Path {
	case "/keys":
		keys := oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "1", Algorithm: oidc.ES256}}}
		keys.ServeHTTP(w, r)
	case "/authorize":
		answer := url.Values{"error": {"login_required"}}
		if scope := r.FormValue("scope"); p.unassigned != "" && strings.Contains(scope, p.unassigned) {
			answer = url.Values{"error": {"invalid_scope"}, "error_description": {"Invalid scopes: " + scope}}
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	case "/userinfo":
		profile, _ := p.profiles.Load(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		_ = json.NewEncoder(w).Encode(profile)
	case "/token":
		token, refused := p.redeem(r)
		answer := claims{"access_token": "for-" + r.FormValue("code"), "token_type": "Bearer", "id_token": token}
		if token == "" {
			w.WriteHeader(refused.status)
			quoting := strings.NewReplacer("$REQUEST", r.Header.Get("Authorization")+" "+r.Form.Encode(), "$SECRET", clientSecret,
				"$CODE", fmt.Sprintf("%.12s...", r.FormValue("code")))
			answer = claims{"error": refused.code, "error_description": quoting.Replace(refused.description)}
		}
		_ = json.NewEncoder(w).Encode(answer)
	default:
		_ = json.NewEncoder(w).Encode(claims{
			"issuer": p.issuer, "authorization_endpoint": origin + "/authorize", "token_endpoint": origin + "/token", "jwks_uri": origin + "/keys",
			"userinfo_endpoint": origin + "/userinfo", "scopes_supported": p.scopes, "id_token_signing_alg_values_supported": []string{oidc.ES256},
		})
	}
}

func (p *standIn) redeem(r *http.Request) (string, refusal) {
	_, inHeader, _ := r.BasicAuth()
	if inHeader, _ = url.QueryUnescape(inHeader); p.formOnly {
		inHeader = ""
	}
	secret := cmp.Or(inHeader, r.FormValue("client_secret"))
	said, known := p.codes.Load(r.FormValue("code"))
	switch {
	case p.codeFirst && !known:
		return "", p.wrongCode
	case p.singlePage.code != "":
		p.codes.Delete(r.FormValue("code"))
		return "", p.singlePage
	case secret == "":
		return "", p.noSecret
	case secret != clientSecret:
		return "", p.wrongSecret
	case !known:
		return "", p.wrongCode
	}
	p.codes.Delete(r.FormValue("code"))
	return oidctest.SignIDToken(p.key, "1", oidc.ES256, said.(string)), refusal{}
}

// logIn is the user's part, on the service's page.
func (p *standIn) logIn(page *url.URL, account claims) (code string) {
	said := claims{"iss": p.issuer, "aud": page.Query().Get("client_id"), "nonce": page.Query().Get("nonce"), "exp": time.Now().Unix() + 600}
	if maps.Copy(said, account); p.shape != nil {
		p.shape(said)
	}
	text, _ := json.Marshal(said)
	code = "THECODE" + rand.Text()
	p.codes.Store(code, string(text))
	maps.DeleteFunc(said, func(name string, _ any) bool {
		return !slices.Contains([]string{"sub", "email", "email_verified", "hd"}, name)
	})
	p.profiles.Store("for-"+code, said)
	return code
}

const entraTrace = "\r\nTrace ID: 0e8f9824-95f5-481a-8deb-b035b1dd8303\r\nTimestamp: 2026-01-01 00:00:00Z"

var (
	entra = habits{
		issuer: "https://login.microsoftonline.com/TENANT_ID/v2.0", codeFirst: true,
		wrongCode:   refusal{400, "invalid_grant", "AADSTS9002313: Invalid request. Request is malformed or invalid." + entraTrace},
		noSecret:    refusal{401, "invalid_client", "AADSTS7000218: The request body must contain 'client_assertion' or 'client_secret'."},
		wrongSecret: refusal{401, "invalid_client", "AADSTS7000215: Invalid client secret provided." + entraTrace},
		shape: func(said claims) {
			said["tid"] = "TENANT_ID"
			if groups, _ := said["groups"].([]string); len(groups) > 200 {
				delete(said, "groups")
				said["_claim_names"] = claims{"groups": "src1"}
				said["_claim_sources"] = claims{"src1": claims{"endpoint": "https://graph.test/getMemberObjects"}}
			}
		},
	}
	google = habits{
		issuer:      "https://accounts.google.com",
		wrongCode:   refusal{400, "invalid_grant", "Malformed auth code."},
		noSecret:    refusal{400, "invalid_request", "client_secret is missing."},
		wrongSecret: refusal{401, "invalid_client", "The provided client secret is invalid."},
		shape:       func(said claims) { delete(said, "groups") },
	}
	auth0 = habits{
		issuer: "https://NAME.eu.auth0.com/", formOnly: true,
		wrongCode:   refusal{403, "invalid_grant", "Invalid authorization code"},
		noSecret:    refusal{401, "access_denied", "Unauthorized"},
		wrongSecret: refusal{401, "access_denied", "Unauthorized"},
		shape:       func(said claims) { delete(said, "groups") },
	}
	keycloak = habits{
		issuer: "https://keycloak.example.com/realms/REALM", scopes: []string{"openid", "email", "profile", "groups"}, unassigned: "groups",
		wrongCode:   refusal{400, "invalid_grant", "Code not valid"},
		noSecret:    refusal{401, "unauthorized_client", "Invalid client or Invalid client credentials"},
		wrongSecret: refusal{401, "unauthorized_client", "Invalid client or Invalid client credentials"},
	}
)
