package access

import (
	"context"
	"maps"
	"slices"
	"time"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// Standing is a user's access as it is now, for work that no browser asks for: what their paired browsers
// have, their groups for sso.unattended after a sign-in, and what Enrol gave. With none, it returns a Problem.
func (s *Service) Standing(ctx context.Context, user string) (Identity, error) {
	person, err := s.store.Person(ctx, user)
	if err != nil {
		return Identity{}, err
	}
	browsers, err := s.store.BrowsersOf(ctx, user)
	if err != nil {
		return Identity{}, err
	}
	policy := s.policy()
	scopes := policy.standing(person, browsers)
	switch {
	case len(scopes) > 0 && onlyRead(scopes):
		return Identity{}, refusal("%s may now only read shared reports.", user)
	case len(scopes) > 0:
		return Identity{Grant: grantOf(user, scopes...), recheck: func(ctx context.Context) (Identity, error) { return s.Standing(ctx, user) }}, nil
	case len(policy.ofGroups(person)) > 0:
		return Identity{}, refusal("%s has not signed in since %s, so their access cannot be confirmed. They must sign in again.", user, person.SignedInAt.Format(time.DateOnly))
	case person.Barred:
		return Identity{}, refusal("%s has been revoked. Whoever runs the connector can hand their work on, with `reckon users transfer`.", user)
	case slices.ContainsFunc(browsers, func(browser store.Browser) bool { return policy.leftIdle(browser, time.Now()) }):
		return Identity{}, refusal("%s has not used Reckon for %d days, so they must pair again. %s", user, idleDays, keepPairings)
	}
	return Identity{}, refusal("%s has no access any more. They must pair or sign in again.", user)
}

// Enrol gives an Operator a Standing, which `reckon users` can then narrow or revoke. Anyone else has theirs already.
func (s *Service) Enrol(ctx context.Context, who Identity) error {
	if !who.operator {
		return nil
	}
	return s.store.Enrol(ctx, who.User, who.scope())
}

// Colleagues lists the standing of everyone who has one that they could use in a browser, by name.
func Colleagues(ctx context.Context, records *store.Store, cfg *config.Config) (grants []Grant, _ error) {
	known, err := records.People(ctx)
	if err != nil {
		return nil, err
	}
	all, err := records.Browsers(ctx)
	people, browsers := map[string]store.Person{}, map[string][]store.Browser{}
	for _, person := range known {
		person.Operator = nil
		people[person.Name], browsers[person.Name] = person, nil
	}
	for _, browser := range all {
		browsers[browser.User] = append(browsers[browser.User], browser)
	}
	for _, user := range slices.Sorted(maps.Keys(browsers)) {
		if scopes := (policy{cfg}).standing(people[user], browsers[user]); len(scopes) > 0 {
			grants = append(grants, grantOf(user, scopes...))
		}
	}
	return grants, err
}
