package provider

import (
	"context"
	"errors"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/text/unicode/norm"

	"reckon/connector/internal/config"
)

// maxSubjectBytes is the standard's own limit.
const maxSubjectBytes = 255

// Claims are what a provider says of someone who has signed in.
type Claims struct {
	Subject string
	// Name is the value of name_claim. Verified is set if that is an email which the provider has verified.
	Name     string
	Verified bool
	// Groups is nil if the provider sent no such claim.
	Groups  []string
	Nonce   string
	Expires time.Time
}

type claimSet map[string]any

// claims asks for what the ID token lacks: the standard lets a provider keep all but the subject for its userinfo endpoint.
func (p *Provider) claims(ctx context.Context, sso *config.SSO, token *oidc.IDToken, said claimSet, tokens *oauth2.Token) (Claims, error) {
	claims := Claims{Subject: token.Subject, Nonce: token.Nonce, Expires: token.Expiry}
	claims.take(sso, said)
	if claims.isWhole(sso) || p.oidc.UserInfoEndpoint() == "" {
		return claims, nil
	}
	var more claimSet
	info, err := p.oidc.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil || info.Claims(&more) != nil {
		// The library's error quotes the answer.
		return Claims{}, errors.New("its userinfo endpoint gave no usable answer")
	}
	if info.Subject != token.Subject {
		return Claims{}, Invalid{"the provider described another account than the ID token's"}
	}
	claims.take(sso, more)
	return claims, nil
}

func (c *Claims) isWhole(sso *config.SSO) bool {
	return c.Groups != nil && c.Name != "" && (c.Verified || sso.NameClaim != config.EmailClaim)
}

// take fills in what is missing. An email and the word that it is verified always come from one source.
func (c *Claims) take(sso *config.SSO, said claimSet) {
	if name, _ := said[sso.NameClaim].(string); name != "" && !c.Verified {
		verified := said["email_verified"] == true || said["email_verified"] == "true"
		// Normalising would turn a Kelvin sign into the K of someone else's address.
		c.Name, c.Verified = name, sso.NameClaim == config.EmailClaim && verified && norm.NFC.IsNormalString(name)
	}
	if c.Groups != nil {
		return
	}
	switch groups := said[sso.GroupsClaim].(type) {
	case string:
		c.Groups = []string{groups}
	case []any:
		c.Groups = []string{}
		for _, group := range groups {
			if name, ok := group.(string); ok {
				c.Groups = append(c.Groups, name)
			}
		}
	}
}
