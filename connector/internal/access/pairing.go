package access

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// CodeLifetime is how long a pairing code can be used.
const CodeLifetime = 15 * time.Minute

const (
	// A code has 60 bits, and wrong guesses are limited to one a second after the first few.
	codeLength = 12
	guessBurst = 10
)

// codeAsTyped undoes grouping, and digits typed for the letters that they resemble.
var codeAsTyped = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

// NewCode returns a code that pairs one browser with the grant.
func (s *Service) NewCode(ctx context.Context, grant Grant) (string, error) {
	policy := s.policy()
	if policy.Pairing.Off {
		return "", errors.New("pairing codes are turned off; sign in from the side panel, or remove `enabled = false` under [pairing]")
	}
	if err := CheckGrant(grant, policy.Environments); err != nil {
		return "", err
	}
	user, _, err := s.store.Spelling(ctx, grant.User)
	if err != nil {
		return "", err
	}
	code := rand.Text()[:codeLength]
	if err := s.store.AddCode(ctx, hash(code), user, grant.scope(), time.Now().Add(CodeLifetime)); err != nil {
		return "", err
	}
	return code[:4] + "-" + code[4:8] + "-" + code[8:], nil
}

// Difference is how a grant compares with the codes and paired browsers that its user has already.
type Difference struct {
	// Browsers, and so many unused Codes, may use something that the grant may not.
	Browsers []store.Browser
	Codes    int
	// Groups are those of a sign-in, if they give something that the grant does not.
	Groups []string
	// Widens is set if the grant gives something that none of the user's paired browsers has.
	Widens bool
}

// Compare takes a grant whose user is spelt as the store has them.
func (s *Service) Compare(ctx context.Context, grant Grant) (difference Difference, _ error) {
	policy := s.policy()
	exceeds := func(scopes ...store.Scope) bool {
		return grantOf(grant.User, scopes...).Exceeds(grant, policy.Environments)
	}
	browsers, browsersErr := s.store.BrowsersOf(ctx, grant.User)
	codes, codesErr := s.store.CodesOf(ctx, grant.User)
	person, personErr := s.store.Person(ctx, grant.User)
	var paired []store.Scope
	for _, browser := range browsers {
		if _, err := policy.ofBrowser(browser, person, time.Now()); err != nil || browser.SignedIn {
			continue
		}
		if paired = append(paired, browser.Scope); exceeds(browser.Scope) {
			difference.Browsers = append(difference.Browsers, browser)
		}
	}
	for _, code := range codes {
		if exceeds(code) {
			difference.Codes++
		}
	}
	if scopes := policy.ofGroups(person); len(scopes) > 0 && exceeds(scopes...) {
		difference.Groups = person.Groups
	}
	difference.Widens = len(paired) > 0 && grant.Exceeds(grantOf(grant.User, paired...), policy.Environments)
	return difference, errors.Join(browsersErr, codesErr, personErr)
}

// CheckGrant finds what an administrator has mistyped.
func CheckGrant(grant Grant, environments map[string]config.Environment) error {
	if err := protocol.CheckName("A user's name", grant.User); err != nil {
		return err
	}
	if grant.Reader && grant.Curator {
		return errors.New("a reader only opens shared reports, and so cannot be a curator; leave out one of the two")
	}
	for _, key := range grant.Keys {
		if err := protocol.CheckName("A key pattern", key); err != nil {
			return err
		}
	}
	for _, name := range grant.Environments {
		if _, ok := environments[name]; !ok {
			return fmt.Errorf("there is no environment %q; the config has: %s", name, strings.Join(slices.Sorted(maps.Keys(environments)), ", "))
		}
	}
	return nil
}

// Pair spends a code and returns a new browser's token.
func (s *Service) Pair(ctx context.Context, request protocol.PairRequest) (protocol.PairResponse, error) {
	return s.PairAt(ctx, AnyDoor, request)
}

// PairAt is Pair for a caller that is known to be a panel or a page.
func (s *Service) PairAt(ctx context.Context, door Door, request protocol.PairRequest) (protocol.PairResponse, error) {
	if err := checkLabel(request.Browser); err != nil {
		return protocol.PairResponse{}, err
	}
	if policy := s.policy(); policy.Pairing.Off {
		return protocol.PairResponse{}, refusal("Pairing codes have been turned off. %s", policy.wayIn())
	}
	// The guess is paid for first, so that parallel guesses are limited too.
	now := time.Now()
	guess := s.guesses.ReserveN(now, 1)
	if guess.DelayFrom(now) > 0 {
		guess.CancelAt(now)
		return protocol.PairResponse{}, protocol.Problemf(protocol.ProblemRateLimited, "Too many wrong codes have been tried. Wait a few seconds and try again.")
	}
	code := codeAsTyped.Replace(strings.ToUpper(strings.TrimSpace(request.Code)))
	if door == PanelDoor {
		// RedeemCode reports whatever is wrong.
		if scope, _ := s.store.CodeScope(ctx, hash(code)); scope.Reader {
			return protocol.PairResponse{}, ErrReadersCode
		}
	}
	token := door.newToken()
	browser, err := s.store.RedeemCode(ctx, hash(code), hash(token), request.Browser)
	if errors.Is(err, store.ErrNotFound) {
		return protocol.PairResponse{}, protocol.Problemf(protocol.ProblemUnauthorized, "That code is wrong, used or expired. Run `reckon pair` for a new one.")
	}
	if err != nil {
		return protocol.PairResponse{}, err
	}
	guess.CancelAt(now)
	return protocol.PairResponse{Token: token, User: browser.User}, nil
}

func checkLabel(label string) error {
	if label == "" {
		return nil
	}
	return protocol.CheckName("A browser's label", label)
}

// Unpair ends the calling browser's own pairing.
func (s *Service) Unpair(ctx context.Context, who Identity) error {
	return s.store.RevokeBrowser(ctx, who.User, who.Browser)
}
