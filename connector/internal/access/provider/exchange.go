package provider

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

// Refused is the provider's objection to the connector's own request, which another sign-in would meet again.
type Refused struct {
	// Said is its reason, which is for IT.
	Said string
	// Client is set if it objects to client_id or client_secret.
	Client bool
}

func (e Refused) Error() string { return e.Said }

var (
	clientPattern = regexp.MustCompile(`^(invalid|unauthorized)_client|client_(id|secret)`)
	piecePattern  = regexp.MustCompile(`[\w~+/%-]{8,}`)
	spacePattern  = regexp.MustCompile(`[\s\pC]+`)
)

// exchange sends a secret in the header, and then in the form, since a provider may take only one. The library would
// do so too, but report only the second answer, which may just say that the first attempt spent the code.
func exchange(ctx context.Context, flow *oauth2.Config, code, verifier string) (*oauth2.Token, error) {
	try := func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		flow.Endpoint.AuthStyle = style
		tokens, err := flow.Exchange(ctx, code, oauth2.VerifierOption(verifier))
		if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
			header := base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(flow.ClientID) + ":" + url.QueryEscape(flow.ClientSecret)))
			err = judge(answer, flow.ClientSecret, header, verifier, code)
		}
		return tokens, err
	}
	if flow.ClientSecret == "" {
		return try(oauth2.AuthStyleInParams)
	}
	tokens, first := try(oauth2.AuthStyleInHeader)
	if _, wrongCode := errors.AsType[Invalid](first); first == nil || wrongCode {
		return tokens, first
	}
	tokens, second := try(oauth2.AuthStyleInParams)
	if refused, ok := errors.AsType[Refused](first); second != nil && ok && !refused.Client {
		return nil, first
	}
	return tokens, second
}

func judge(answer *oauth2.RetrieveError, secrets ...string) error {
	status := answer.Response.StatusCode
	said := quote(strings.TrimSuffix(answer.ErrorCode+": "+answer.ErrorDescription, ": "), secrets...)
	switch {
	case answer.ErrorCode == "":
		return fmt.Errorf("its token endpoint answered with status %d", status)
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return fmt.Errorf("its token endpoint answered with status %d (%s)", status, said)
	case answer.ErrorCode == "invalid_grant":
		return Invalid{Reason: "the provider refused the code (invalid_grant)", Said: said}
	}
	// Auth0 says access_denied with a 401, and Google invalid_request with "client_secret is missing".
	return Refused{Said: said, Client: status == http.StatusUnauthorized || clientPattern.MatchString(said)}
}

// quote makes one short line of a provider's words, which may repeat the request, whole or in part.
func quote(text string, secrets ...string) string {
	var forms []string
	for _, secret := range secrets {
		if secret != "" {
			forms = append(forms, secret, url.QueryEscape(secret))
		}
	}
	for _, form := range forms {
		text = strings.ReplaceAll(text, form, "[hidden]")
	}
	text = piecePattern.ReplaceAllStringFunc(text, func(piece string) string {
		if slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(form, piece) }) {
			return "[hidden]"
		}
		return piece
	})
	return fmt.Sprintf("%.240s", spacePattern.ReplaceAllString(text, " "))
}
