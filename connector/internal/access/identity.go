package access

import (
	"context"
	"errors"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// seenInterval spares the store a write on every request.
	seenInterval = time.Minute
	// expiryGrace lets a request that was admitted finish, since a query that is cut off never runs again.
	expiryGrace = 10 * time.Minute
)

// Identity is who is making a request.
type Identity struct {
	Grant
	// Browser is the pairing's id. It is empty on the command line, and in unattended work.
	Browser string
	// Origin is set on a loan. It is where the lender came from, which the audit log records in place of the borrower.
	Origin *store.Origin

	operator bool
	// recheck is nil for an identity that cannot change.
	recheck func(context.Context) (Identity, error)
}

// Operator is someone at the connector's own command line. They can read its
// config, so a narrower scope would protect nothing.
func Operator(user string) Identity {
	return Identity{Grant: Grant{User: user, Keys: []string{"*"}, Curator: true}, operator: true}
}

// Operator is the function of that name, with the user spelt as the store has them.
func (s *Service) Operator(ctx context.Context, user string) (Identity, error) {
	name, _, err := s.store.Spelling(ctx, user)
	return Operator(name), err
}

// Recheck returns the identity as it is now, or a Problem if it has been revoked or has expired.
func (who Identity) Recheck(ctx context.Context) (Identity, error) {
	if who.recheck == nil {
		return who, nil
	}
	return who.recheck(ctx)
}

// Reading is the identity on the readers' pages, where what it has as a reader counts too.
func (who Identity) Reading() Identity { return who.always(func(now *Identity) { now.reading = true }) }

// always changes an identity, and whatever it is found to be when it is rechecked.
func (who Identity) always(change func(*Identity)) Identity {
	changed := who
	change(&changed)
	changed.recheck = func(ctx context.Context) (Identity, error) {
		now, err := who.Recheck(ctx)
		return now.always(change), err
	}
	return changed
}

// Identify finds a token's owner. Nothing is cached, so a revocation holds at once on every replica.
func (s *Service) Identify(ctx context.Context, token string) (Identity, error) {
	tokenHash := hash(token)
	if lender, lent := s.loans.Load(tokenHash); lent {
		return lender.(Identity).Recheck(ctx)
	}
	browser, err := s.store.BrowserByToken(ctx, tokenHash)
	if errors.Is(err, store.ErrNotFound) {
		var record store.AuditRecord
		if record.User, record.Browser, err = s.store.RevokedToken(ctx, tokenHash); err == nil {
			record.Reason = "The token was revoked."
		}
		return Identity{}, store.Refusal(s.unknownBrowser(), record)
	} else if err != nil {
		return Identity{}, err
	}
	who, err := s.identify(ctx, browser, time.Now())
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		return who, store.Refusal(problem, store.AuditRecord{User: browser.User, Browser: browser.ID})
	}
	if err == nil && time.Since(browser.LastSeenAt) > seenInterval {
		// A store that cannot be written should still be readable.
		_ = s.store.MarkSeen(ctx, browser.ID)
	}
	return who, err
}

func (s *Service) identify(ctx context.Context, browser store.Browser, at time.Time) (_ Identity, err error) {
	var person store.Person
	if browser.SignedIn {
		if person, err = s.store.Person(ctx, browser.User); err != nil {
			return Identity{}, err
		}
	}
	scopes, err := s.policy().ofBrowser(browser, person, at)
	if err != nil {
		return Identity{}, err
	}
	recheck := func(ctx context.Context) (Identity, error) {
		// Its id outlasts a renewed token.
		now, err := s.store.Browser(ctx, browser.ID)
		if errors.Is(err, store.ErrNotFound) {
			return Identity{}, s.unknownBrowser()
		} else if err != nil {
			return Identity{}, err
		}
		return s.identify(ctx, now, time.Now().Add(-expiryGrace))
	}
	return Identity{Grant: grantOf(browser.User, scopes...), Browser: browser.ID, recheck: recheck}, nil
}

func (s *Service) unknownBrowser() *protocol.Problem {
	return refusal("This browser is not paired, or its pairing was revoked. %s", s.policy().wayIn())
}

// Lend returns a token that stands for who, in this process alone, until end is called.
func (s *Service) Lend(who Identity) (token string, end func()) {
	token = newToken()
	// The borrower must not be able to unpair the lender.
	s.loans.Store(hash(token), who.always(func(now *Identity) { now.Browser, now.Origin = "", who.Origin }))
	return token, func() { s.loans.Delete(hash(token)) }
}

func refusal(format string, args ...any) *protocol.Problem {
	return protocol.Problemf(protocol.ProblemUnauthorized, format, args...)
}
