package provider

import (
	"context"
	"errors"
	"strings"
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
	// Guest is set if someone other than the company verified the email, so that it may once have been a colleague's.
	Guest bool
	// Groups is nil if the provider sent no such claim. TooManyGroups says that it left the claim out for its size.
	Groups        []string
	TooManyGroups bool
	Nonce         string
	Expires       time.Time
}

type claimSet map[string]any

// claims asks for what the ID token lacks: the standard lets a provider keep all but the subject for its userinfo endpoint.
func (p *Provider) claims(ctx context.Context, sso *config.SSO, token *oidc.IDToken, said claimSet, tokens *oauth2.Token) (Claims, error) {
	claims := Claims{Subject: token.Subject, Nonce: token.Nonce, Expires: token.Expiry}
	elsewhere, _ := said["_claim_names"].(map[string]any)
	claims.TooManyGroups = elsewhere[sso.GroupsClaim] != nil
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
		return Claims{}, Invalid{Reason: "the provider described another account than the ID token's"}
	}
	claims.take(sso, more)
	return claims, nil
}

func (c *Claims) isWhole(sso *config.SSO) bool {
	return (c.Groups != nil || c.TooManyGroups) && c.Name != "" && (c.Verified || sso.NameClaim != config.EmailClaim)
}

// take fills in what is missing. An email and the word that it is verified always come from one source.
func (c *Claims) take(sso *config.SSO, said claimSet) {
	verified, guest := said.vouches(sso)
	if name := said.text(sso.NameClaim); name != "" && !c.Verified {
		c.Name, c.Verified, c.Guest = name, verified && sso.NameClaim == config.EmailClaim, guest
	}
	if c.Groups != nil || sso.GroupsClaim == config.EmailClaim && !verified {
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

// vouches says whether the email is known to be the account's own.
func (s claimSet) vouches(sso *config.SSO) (verified, guest bool) {
	email := s.text(config.EmailClaim)
	switch {
	case !norm.NFC.IsNormalString(email):
		// Normalising would turn a Kelvin sign into the K of someone else's address.
		return false, false
	case sso.Issuer == googleIssuer && s.text("hd") == "" && !strings.HasSuffix(email, "@gmail.com"):
		// A personal account keeps the work address that it was opened with, as verified, after its owner has left.
		return false, false
	case s["email_verified"] != nil:
		return s.isTrue("email_verified"), false
	}
	// Entra's email is free text unless its domain's owner is verified. A guest has an idp outside the tenant.
	home := s.text("idp")
	return s.isTrue("xms_edov"), home != "" && !strings.Contains(home, "/"+s.text("tid")+"/")
}

func (s claimSet) text(claim string) string {
	text, _ := s[claim].(string)
	return text
}

func (s claimSet) isTrue(claim string) bool {
	return s[claim] == true || s[claim] == "true" || s[claim] == "1"
}
