package store

import (
	"context"
	"errors"
	"strings"
	"time"
)

// Why a sign-in that the provider vouches for is refused.
var (
	ErrReplayed  = errors.New("the sign-in has been used")
	ErrNoGroup   = errors.New("the account is in no group")
	ErrUnnamed   = errors.New("the account has no name")
	ErrNameTaken = errors.New("the name is another's")
	ErrBarred    = errors.New("the user is revoked")
)

// SignIn is an ID token that has been verified, and the browser that brought it.
type SignIn struct {
	Account
	// Name counts only at an account's first sign-in. It joins a user that the store already has only if Verified.
	Name     string
	Verified bool
	Groups   []string
	// Nonce cannot be used again. It is kept until the ID token Expires.
	Nonce   string
	Expires time.Time

	TokenHash, Label string
	// Replaces is the hash of the browser's last token. If that is this user's, the browser keeps its id.
	Replaces string
	// StaleBefore dates the user's signed-in browsers that are too old to keep.
	StaleBefore time.Time
}

// SignIn records a user's groups and lets their browser in. With ErrNoGroup and ErrBarred, the result names the user if they are known.
func (s *Store) SignIn(ctx context.Context, in SignIn) (Browser, error) {
	now := now()
	row := browserRow{ID: NewID(), TokenHash: in.TokenHash, Label: in.Label, PairedAt: now.UnixMicro(), LastSeenAt: now.UnixMicro(), SignedIn: true}
	err := s.write(ctx, func(tx statements) (err error) {
		if err := tx.spendNonce(in.Nonce, in.Expires); err != nil {
			return err
		}
		if row.User, err = tx.recordGroups(in, now); err != nil || len(in.Groups) == 0 {
			return err
		}
		err = tx.get(&row.ID, `UPDATE browsers SET token_hash = ?, label = ?, paired_at = ?, last_seen_at = ? WHERE token_hash = ? AND user_name = ? AND signed_in RETURNING id`,
			row.TokenHash, row.Label, row.PairedAt, row.LastSeenAt, in.Replaces, row.User)
		if errors.Is(err, ErrNotFound) {
			err = tx.addBrowser(row)
		}
		if err != nil {
			return err
		}
		if _, err := tx.exec(`DELETE FROM browsers WHERE user_name = ? AND signed_in AND paired_at < ?`, row.User, in.StaleBefore.UnixMicro()); err != nil {
			return err
		}
		details := map[string]string{"issuer": in.Issuer, "account": in.Subject, "groups": strings.Join(in.Groups, ", ")}
		return tx.audit(AuditRecord{Event: AuditSignedIn, User: row.User, Browser: row.ID, Details: details})
	})
	// That much is committed, so that their other browsers lose the groups too.
	if err == nil && len(in.Groups) == 0 {
		err = ErrNoGroup
	}
	return row.browser(), err
}

func (s statements) spendNonce(nonce string, expires time.Time) error {
	// The hour allows for replicas whose clocks differ.
	if _, err := s.exec(`DELETE FROM spent_nonces WHERE expires_at < ?`, time.Now().Add(-time.Hour).UnixMicro()); err != nil {
		return err
	}
	added, err := s.exec(`INSERT INTO spent_nonces VALUES (?, ?) ON CONFLICT DO NOTHING`, nonce, expires.UnixMicro())
	if err == nil && added == 0 {
		return ErrReplayed
	}
	return err
}

func (s statements) recordGroups(in SignIn, at time.Time) (name string, _ error) {
	known := true
	err := s.get(&name, `SELECT name FROM people WHERE account = ?`, in.key())
	if errors.Is(err, ErrNotFound) {
		switch {
		case len(in.Groups) == 0:
			return "", ErrNoGroup
		case in.Name == "":
			return "", ErrUnnamed
		}
		name, known, err = s.spelling(in.Name)
	}
	if _, twins := errors.AsType[Twins](err); twins {
		return "", ErrNameTaken
	} else if err != nil {
		return "", err
	}
	return name, s.changePerson(name, func(person *Person) error {
		switch {
		case person.Account == in.Account:
		case person.Issuer == in.Issuer, known && !in.Verified && !person.Open:
			return ErrNameTaken
		default:
			// Any that are left came through a provider that the config no longer has.
			if _, err := s.removeBrowsers(`user_name = ? AND signed_in`, name); err != nil {
				return err
			}
		}
		if person.Barred {
			return ErrBarred
		}
		person.Account, person.Groups, person.SignedInAt, person.Open = in.Account, in.Groups, at, false
		return nil
	})
}
