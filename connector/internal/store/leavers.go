package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"reckon/protocol"
)

// ErrSameUser refuses a transfer from a user to themselves.
var ErrSameUser = errors.New("both names are one user's")

// Work counts a user's records, by their table.
type Work map[string]int64

func (w Work) details() map[string]string {
	details := map[string]string{}
	for table, count := range w {
		details[table] = strconv.FormatInt(count, 10)
	}
	return details
}

// WorkOf counts what Erase would delete, and Transfer hand on.
func (s *Store) WorkOf(ctx context.Context, user string) (Work, error) {
	return s.read(ctx).workOf(user)
}

func (s statements) workOf(user string) (Work, error) {
	work := Work{}
	for _, held := range holdings {
		if !held.work {
			continue
		}
		var count int64
		if err := s.get(&count, `SELECT count(*) FROM `+held.table+` WHERE `+held.column+` = ? AND `+cmp.Or(held.seen, "true"), user); err != nil {
			return nil, err
		}
		work[held.table] = count
	}
	return work, nil
}

// Erase revokes a user, spelt as the store has them, and deletes all that is theirs, shared or not.
// The audit log stays, and so does the record that refuses their sign-ins.
func (s *Store) Erase(ctx context.Context, user string) (work Work, _ error) {
	err := s.write(ctx, func(tx statements) (err error) {
		if _, _, err := tx.revoke(user); err != nil {
			return err
		}
		if work, err = tx.workOf(user); err != nil {
			return err
		}
		if err := s.changeEach(tx, sharedWith, user, func(c *Change) error { return c.Share(user, false) }); err != nil {
			return err
		}
		if err := tx.deleteRunsOf(user); err != nil {
			return err
		}
		// The record of one of Twins would only keep the other's name in doubt.
		spellings, err := tx.spellings(user)
		if err != nil {
			return err
		}
		for _, held := range holdings {
			if held.column == "" || held.table == "people" && len(spellings) == 1 {
				continue
			}
			if _, err := tx.exec(`DELETE FROM `+held.table+` WHERE `+held.column+` = ?`, user); err != nil {
				return err
			}
		}
		return tx.audit(AuditRecord{Event: AuditErased, User: user, Details: work.details()})
	})
	return work, err
}

// deleteRunsOf deletes colleagues' runs of a user's investigations and reports, each of which holds a copy.
func (s statements) deleteRunsOf(user string) error {
	var reports []string
	if err := s.list(&reports, `SELECT id FROM reports WHERE owner = ?`, user); err != nil {
		return err
	}
	var runs []jsonColumn[Investigation]
	if err := s.list(&runs, `SELECT body FROM investigations WHERE hidden`); err != nil {
		return err
	}
	for _, run := range unwrap(runs) {
		if run.Shared != nil && run.Shared.Owner == user || run.RunOf != nil && slices.Contains(reports, run.RunOf.Report) {
			if _, err := s.exec(`DELETE FROM investigations WHERE id = ?`, run.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// Transfer gives one user's work to another, whole or not at all. Both are spelt as the store has them.
// It gives no access, except that Twins become one user, with the ways in of both.
func (s *Store) Transfer(ctx context.Context, from, to string) (work Work, _ error) {
	if from == to {
		return nil, ErrSameUser
	}
	err := s.write(ctx, func(tx statements) (err error) {
		if work, err = tx.workOf(from); err != nil {
			return err
		}
		if err := s.transferInvestigations(tx, from, to); err != nil {
			return err
		}
		if SameUser(from, to) {
			err = s.join(tx, from, to)
		} else {
			_, err = tx.exec(`UPDATE kept_runs SET handed_on = true WHERE owner = ?`, from)
		}
		if err != nil {
			return err
		}
		for _, held := range holdings {
			if !held.work {
				continue
			}
			if _, err := tx.exec(`UPDATE `+held.table+` SET `+held.column+` = ? WHERE `+held.column+` = ?`, to, from); err != nil {
				return err
			}
		}
		var crowded []string
		const crowding = `SELECT environment FROM definitions WHERE owner = ? AND NOT shared AND name = '' GROUP BY environment HAVING count(*) > ?`
		if err := tx.list(&crowded, crowding, to, protocol.MaxDefinitions); err != nil {
			return err
		} else if len(crowded) > 0 {
			return ErrTooManyDefinitions
		}
		return tx.audit(AuditRecord{Event: AuditTransferred, User: from, Subject: to, Details: work.details()})
	})
	return work, err
}

// transferInvestigations changes the owner within each body.
func (s *Store) transferInvestigations(tx statements, from, to string) error {
	// A run was made under its owner's own access, and nobody else can open it.
	if _, err := tx.exec(`DELETE FROM investigations WHERE owner = ? AND hidden`, from); err != nil {
		return err
	}
	if err := tx.deleteRunsOf(from); err != nil {
		return err
	}
	return s.changeEach(tx, `SELECT id FROM investigations WHERE owner = ?`, from, func(c *Change) error {
		c.Owner = to
		return c.Share(to, false)
	})
}

func (s *Store) join(tx statements, from, to string) error {
	var old Person
	if err := tx.changePerson(from, func(person *Person) error { old = *person; return nil }); err != nil {
		return err
	}
	if _, err := tx.removeBrowsers(`user_name = ? AND signed_in`, from); err != nil {
		return err
	}
	if _, err := tx.exec(`DELETE FROM people WHERE name = ?`, from); err != nil {
		return err
	}
	err := tx.changePerson(to, func(person *Person) error {
		if person.Subject == "" {
			person.Account, person.Groups, person.SignedInAt = old.Account, old.Groups, old.SignedInAt
		}
		person.Barred, person.Operator = person.Barred || old.Barred, cmp.Or(person.Operator, old.Operator)
		return nil
	})
	if err != nil {
		return err
	}
	err = s.changeEach(tx, sharedWith, from, func(c *Change) error {
		if err := c.Share(from, false); err != nil {
			return err
		}
		return c.Share(to, c.Owner != to)
	})
	for _, held := range holdings {
		if err == nil && held.column != "" && !held.work {
			_, err = tx.exec(`UPDATE `+held.table+` SET `+held.column+` = ? WHERE `+held.column+` = ?`, to, from)
		}
	}
	return err
}

const sharedWith = `SELECT investigation_id FROM shares WHERE user_name = ?`

// changeEach applies a change to each investigation that a query about a user selects.
func (s *Store) changeEach(tx statements, selectIDs, user string, apply func(*Change) error) error {
	var ids []string
	if err := tx.list(&ids, selectIDs, user); err != nil {
		return err
	}
	for _, id := range ids {
		found, err := tx.investigation(id, s.forUpdate)
		if err == nil {
			err = (&Change{Investigation: found}).run(tx, apply)
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}
