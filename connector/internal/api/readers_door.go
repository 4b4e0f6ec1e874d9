package api

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"reckon/connector/internal/access"
	"reckon/connector/internal/readers"
	"reckon/protocol"
)

const (
	pageCodePath   = protocol.ReadersPath + "/sign-in"
	pageSignInPath = protocol.ReadersPath + "/sign-in/start"
	pageLabel      = "Readers' pages"

	// tokenCookie lasts as long as browsers allow. The connector judges when its token has expired.
	tokenCookie, tokenCookieTime = "reckon_reader", 400 * 24 * time.Hour
	// signInCookie ties a sign-in to the browser that began it. It has PKCE's verifier, and the page to return to.
	signInCookie, signInTime = "reckon_sign_in", 15 * time.Minute
	// maxReturnBytes leaves room in a cookie.
	maxReturnBytes = 2500
)

var (
	// errSignedOut is no refusal: it is how every reader begins.
	errSignedOut = protocol.Problemf(protocol.ProblemUnauthorized, "Sign in to read reports.")
	ownPage      = regexp.MustCompile(`^/r(/[a-z0-9]+)*(\?[!-~]*)?$`)
)

// identifyReader is the check before the pages, which alone take a cookie and a web page's origin.
func (s *Server) identifyReader(r *http.Request) (who access.Identity, _ error) {
	forms := http.NewCrossOriginProtection()
	_ = forms.AddTrustedOrigin(s.Config.PublicURL) // It may be empty.
	if forms.Check(r) != nil {
		return who, protocol.Problemf(protocol.ProblemForbidden, "That form was sent from another site, so nothing was done.")
	}
	if slices.Contains([]string{pageCodePath, pageSignInPath, protocol.ReadersRedirectPath}, r.URL.Path) {
		return who, nil
	}
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !isBearer {
		token = cookieOf(r, tokenCookie)
	}
	if token == "" {
		return who, errSignedOut
	}
	who, err := s.Auth.Identify(r.Context(), token)
	if err != nil {
		return who, err
	}
	return who.Reading(), s.checkReach(r, token, who)
}

// originOf is the connector's address as its caller knows it. The host has been checked.
func (s *Server) originOf(r *http.Request) string {
	switch {
	case s.Config.PublicURL != "":
		return s.Config.PublicURL
	case r.TLS != nil:
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// showDoor makes the call's page the one that signs in, and returns where that leads: next, if it is one of our pages.
func (s *Server) showDoor(c *call, next string) string {
	if len(next) > maxReturnBytes || !ownPage.MatchString(next) {
		next = protocol.ReadersPath
	}
	c.page = readers.Page{Title: "Sign in to Reckon", Door: &readers.Door{WaysIn: s.Auth.WaysIn(), Next: next}}
	return next
}

func (s *Server) enterCode(c *call) error {
	c.r.Body = http.MaxBytesReader(c.w, c.r.Body, MaxHeaderBytes)
	next := s.showDoor(c, c.r.PostFormValue("next"))
	paired, err := s.Auth.PairAt(c.ctx, access.PageDoor, protocol.PairRequest{Code: c.r.PostFormValue("code"), Browser: pageLabel})
	if err != nil {
		return err
	}
	s.setCookie(c, tokenCookie, paired.Token, tokenCookieTime)
	return c.seeOther(next)
}

// startPageSignIn is a link, since the page's policy would keep a form from leaving for the provider.
func (s *Server) startPageSignIn(c *call) error {
	next := s.showDoor(c, c.r.URL.Query().Get("next"))
	verifier := oauth2.GenerateVerifier()
	challenge := oauth2.S256ChallengeFromVerifier(verifier)
	provider, err := s.Auth.StartSignIn(c.ctx, protocol.SignInStart{
		Redirect: s.originOf(c.r) + protocol.ReadersRedirectPath, State: challenge, Challenge: challenge, Afresh: c.r.URL.Query().Has("afresh"),
	})
	if err != nil {
		return err
	}
	s.setCookie(c, signInCookie, verifier+"."+base64.RawURLEncoding.EncodeToString([]byte(next)), signInTime)
	return c.seeOther(provider.URL)
}

func (s *Server) finishPageSignIn(c *call) error {
	verifier, encoded, begun := strings.Cut(cookieOf(c.r, signInCookie), ".")
	asked, _ := base64.RawURLEncoding.DecodeString(encoded)
	next, query := s.showDoor(c, string(asked)), c.r.URL.Query()
	if !begun || query.Get("state") != oauth2.S256ChallengeFromVerifier(verifier) {
		return protocol.Problemf(protocol.ProblemUnauthorized, "That sign-in took too long, or was not begun in this browser. Sign in again.")
	}
	s.setCookie(c, signInCookie, "", -time.Second)
	if query.Get("code") == "" {
		return protocol.Problemf(protocol.ProblemUnauthorized,
			"The provider did not sign you in (%.240s). Try again, use another account, or ask whoever runs the connector.",
			cmp.Or(query.Get("error_description"), query.Get("error"), "it gave no reason"))
	}
	entered, err := s.Auth.FinishSignIn(c.ctx, access.PageDoor, protocol.SignInFinish{
		Redirect: s.originOf(c.r) + protocol.ReadersRedirectPath, Code: query.Get("code"), Verifier: verifier,
		Browser: pageLabel, Replaces: cookieOf(c.r, tokenCookie),
	})
	if err != nil {
		return err
	}
	s.setCookie(c, tokenCookie, entered.Token, tokenCookieTime)
	return c.seeOther(next)
}

func (s *Server) signOut(c *call) error {
	if err := s.Auth.Unpair(c.ctx, c.who); err != nil {
		return err
	}
	s.setCookie(c, tokenCookie, "", -time.Second)
	return c.seeOther(protocol.ReadersPath)
}

// setCookie is Lax, so that a link in a mail or on another site opens the page, and that site's forms and frames do not.
func (s *Server) setCookie(c *call, name, value string, life time.Duration) {
	http.SetCookie(c.w, &http.Cookie{
		Name: name, Value: value, Path: protocol.ReadersPath, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.r.TLS != nil || strings.HasPrefix(s.Config.PublicURL, "https:"),
	})
}

func cookieOf(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}
