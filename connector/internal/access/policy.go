package access

import (
	"slices"
	"time"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// idleDays is how long a pairing lasts unused, where pairing.lifetime is not set.
const idleDays = 90

const keepPairings = `To keep unused pairings, whoever runs the connector can add lifetime = "3650d" under [pairing].`

// policy judges stored records by a config, so a changed lifetime or group holds for those already in.
type policy struct{ *config.Config }

func (p policy) wayIn() string {
	switch {
	case p.SSO == nil:
		return "Run `reckon pair` for a new code."
	case p.Pairing.Off:
		return "Sign in from Reckon's side panel."
	}
	return "Sign in, or run `reckon pair` for a new code."
}

// Expiry is when a browser's token ends under a config, unless it is used before then.
func Expiry(cfg *config.Config, browser store.Browser) time.Time {
	switch {
	case browser.SignedIn && cfg.SSO != nil:
		return browser.PairedAt.Add(cfg.SSO.Lifetime)
	case browser.SignedIn || cfg.Pairing.Off:
		return browser.PairedAt
	case cfg.Pairing.Lifetime > 0:
		return browser.PairedAt.Add(cfg.Pairing.Lifetime)
	}
	return browser.LastSeenAt.AddDate(0, 0, idleDays)
}

func (p policy) leftIdle(browser store.Browser, at time.Time) bool {
	return !browser.SignedIn && p.Pairing == config.Pairing{} && !at.Before(Expiry(p.Config, browser))
}

// ofBrowser returns at least one scope, or a Problem. at is the time by which expiry is judged.
func (p policy) ofBrowser(browser store.Browser, person store.Person, at time.Time) ([]store.Scope, error) {
	expired := !at.Before(Expiry(p.Config, browser))
	switch {
	case browser.SignedIn && p.SSO == nil:
		return nil, refusal("Sign-in has been turned off. %s", p.wayIn())
	case browser.SignedIn && expired:
		return nil, refusal("Your sign-in has expired. Sign in again.")
	case browser.SignedIn:
		if scopes := p.ofGroups(person); len(scopes) > 0 {
			return scopes, nil
		}
		return nil, refusal("None of your groups may use Reckon any more. Sign in again, or ask whoever runs the connector.")
	case p.Pairing.Off:
		return nil, refusal("Pairing codes have been turned off. %s", p.wayIn())
	case p.leftIdle(browser, at):
		return nil, refusal("This browser's pairing has expired, after %d days unused. %s %s", idleDays, p.wayIn(), keepPairings)
	case expired:
		return nil, refusal("This browser's pairing has expired. %s", p.wayIn())
	}
	return []store.Scope{browser.Scope}, nil
}

func (p policy) ofGroups(person store.Person) (scopes []store.Scope) {
	if p.SSO == nil || p.SSO.Issuer != person.Issuer || person.Barred {
		return nil
	}
	for _, group := range p.SSO.Groups {
		if slices.Contains(person.Groups, group.Name) {
			scopes = append(scopes, store.Scope{Environments: group.Environments, Keys: group.Keys, Curator: group.Curator, Reader: group.Reader})
		}
	}
	return scopes
}

// standing is all that a user has with no browser at hand.
func (p policy) standing(person store.Person, browsers []store.Browser) (scopes []store.Scope) {
	if person.Operator != nil {
		scopes = append(scopes, *person.Operator)
	}
	if p.SSO != nil && time.Since(person.SignedInAt) < p.SSO.Unattended {
		scopes = append(scopes, p.ofGroups(person)...)
	}
	for _, browser := range browsers {
		if own, err := p.ofBrowser(browser, person, time.Now()); err == nil {
			scopes = append(scopes, own...)
		}
	}
	return scopes
}
