package store

import (
	"context"
	"time"
)

// Revoked counts what a revocation removed.
type Revoked struct {
	Browsers int64 `json:"browsers"`
	Codes    int64 `json:"codes"`
}

// RevokeUser ends every way in that a user has, under any spelling, or returns ErrNotFound if that changes nothing.
func (s *Store) RevokeUser(ctx context.Context, user string) (total Revoked, _ error) {
	err := s.changeEachSpelling(ctx, user, func(tx statements, name string) (bool, error) {
		revoked, changed, err := tx.revoke(name)
		total = Revoked{total.Browsers + revoked.Browsers, total.Codes + revoked.Codes}
		return changed, err
	})
	return total, err
}

func (s statements) revoke(user string) (revoked Revoked, changed bool, err error) {
	// Browsers go last: a sign-in or pairing that is under way holds its person's or code's lock, so its browser is seen then.
	err = s.changePerson(user, func(person *Person) error {
		changed = !person.Barred || person.Operator != nil
		person.Barred, person.Operator, person.Groups, person.SignedInAt = true, nil, nil, time.Time{}
		return nil
	})
	if err != nil {
		return revoked, false, err
	}
	if revoked.Codes, err = s.exec(`DELETE FROM pairing_codes WHERE user_name = ?`, user); err != nil {
		return revoked, false, err
	}
	browsers, err := s.removeBrowsers(`user_name = ?`, user)
	if revoked.Browsers = int64(len(browsers)); err != nil || !changed && revoked == (Revoked{}) {
		return revoked, false, err
	}
	return revoked, true, s.audit(AuditRecord{Event: AuditRevoked, User: user, Revoked: &revoked})
}

// RevokeBrowser removes one of a user's browsers, or returns ErrNotFound.
func (s *Store) RevokeBrowser(ctx context.Context, user, id string) error {
	return s.write(ctx, func(tx statements) error {
		removed, err := tx.removeBrowsers(`id = ?`, id)
		if err != nil {
			return err
		}
		if len(removed) == 0 || !SameUser(removed[0].User, user) {
			return ErrNotFound
		}
		return tx.audit(AuditRecord{Event: AuditRevoked, User: removed[0].User, Browser: id})
	})
}

// SetScope edits the scope of a user's paired browsers, unused codes and command line, under any spelling.
// It returns ErrNotFound if they have none of those.
func (s *Store) SetScope(ctx context.Context, user string, edit func(*Scope)) error {
	return s.changeEachSpelling(ctx, user, func(tx statements, name string) (found bool, _ error) {
		set := func(scope *Scope, what, browser string) error {
			found = true
			edit(scope)
			return tx.audit(AuditRecord{Event: AuditScopeSet, User: name, Scope: scope, Subject: what, Browser: browser})
		}
		// The locks are taken in the order that revoke explains.
		err := tx.changePerson(name, func(person *Person) error {
			if person.Operator == nil {
				return nil
			}
			return set(person.Operator, "command line", "")
		})
		if err == nil {
			err = tx.editScopes("pairing_codes", "hash", `user_name = ?`, name, func(_ string, scope *Scope) error { return set(scope, "code", "") })
		}
		if err == nil {
			err = tx.editScopes("browsers", "id", `user_name = ? AND NOT signed_in`, name, func(id string, scope *Scope) error { return set(scope, "browser", id) })
		}
		return found, err
	})
}

func (s statements) editScopes(table, key, where, user string, edit func(key string, scope *Scope) error) error {
	var rows []browserRow
	// This locks the rows on either engine.
	if err := s.list(&rows, `UPDATE `+table+` SET scope = scope WHERE `+where+` RETURNING `+key+` AS id, scope`, user); err != nil {
		return err
	}
	for _, row := range rows {
		if err := edit(row.ID, &row.Scope.V); err != nil {
			return err
		}
		if _, err := s.exec(`UPDATE `+table+` SET scope = ? WHERE `+key+` = ?`, row.Scope, row.ID); err != nil {
			return err
		}
	}
	return nil
}

// RevokedToken says which user and browser had a token, or returns ErrNotFound.
func (s *Store) RevokedToken(ctx context.Context, tokenHash string) (user, browser string, _ error) {
	var row browserRow
	err := s.read(ctx).get(&row, `SELECT user_name, browser_id AS id FROM revoked_tokens WHERE token_hash = ?`, tokenHash)
	return row.User, row.ID, err
}

func (s statements) removeBrowsers(where string, args ...any) ([]browserRow, error) {
	var rows []browserRow
	if err := s.list(&rows, `DELETE FROM browsers WHERE `+where+` RETURNING *`, args...); err != nil {
		return nil, err
	}
	for _, row := range rows {
		if _, err := s.exec(`INSERT INTO revoked_tokens VALUES (?, ?, ?)`, row.TokenHash, row.User, row.ID); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
