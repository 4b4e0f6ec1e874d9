package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// The audited events about people. A transfer's user gave, and its subject received.
const (
	AuditSignedIn    AuditEvent = "user.signed_in"
	AuditEnrolled    AuditEvent = "user.enrolled"
	AuditScopeSet    AuditEvent = "user.set"
	AuditAdmitted    AuditEvent = "user.admitted"
	AuditErased      AuditEvent = "user.erased"
	AuditTransferred AuditEvent = "user.transferred"
)

// Person is what is known of a user apart from their browsers.
type Person struct {
	Name string `json:"name"`
	Account
	// Groups are those of the latest sign-in that the config then named.
	Groups     []string  `json:"groups,omitempty"`
	SignedInAt time.Time `json:"signed_in_at,omitzero"`
	// Operator is what the command line has given their unattended runs.
	Operator *Scope `json:"operator,omitempty"`
	// Barred refuses their sign-ins, from a revocation until they are admitted.
	Barred bool `json:"barred,omitempty"`
	// Open lets the next account that claims the name have it, verified or not.
	Open bool `json:"open,omitempty"`
}

// Account is a provider's own name for someone, which unlike an email is never given to another.
type Account struct {
	Issuer  string `json:"issuer,omitempty"`
	Subject string `json:"subject,omitempty"`
}

func (a Account) key() sql.NullString {
	return sql.NullString{String: a.Issuer + " " + a.Subject, Valid: a.Subject != ""}
}

// Person reads one. For a user with no record, only the name is filled in.
func (s *Store) Person(ctx context.Context, name string) (Person, error) {
	var body jsonColumn[Person]
	err := s.read(ctx).get(&body, `SELECT body FROM people WHERE name = ?`, name)
	if errors.Is(err, ErrNotFound) {
		return Person{Name: name}, nil
	}
	return body.V, err
}

// People lists those with a record, by name.
func (s *Store) People(ctx context.Context) ([]Person, error) {
	var bodies []jsonColumn[Person]
	err := s.read(ctx).list(&bodies, `SELECT body FROM people ORDER BY name`)
	return unwrap(bodies), err
}

// changePerson locks a record, making it if need be.
func (s statements) changePerson(name string, apply func(*Person) error) error {
	body := asJSON(Person{Name: name})
	err := s.get(&body, `INSERT INTO people VALUES (?, NULL, ?) ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING body`, name, body)
	if err != nil {
		return err
	}
	if err := apply(&body.V); err != nil {
		return err
	}
	_, err = s.exec(`UPDATE people SET account = ?, body = ? WHERE name = ?`, body.V.key(), body, name)
	return err
}

// Enrol gives a user's unattended runs a scope, unless they have one.
func (s *Store) Enrol(ctx context.Context, user string, scope Scope) error {
	return s.write(ctx, func(tx statements) error {
		return tx.changePerson(user, func(person *Person) error {
			if person.Operator != nil {
				return nil
			}
			person.Operator = &scope
			return tx.audit(AuditRecord{Event: AuditEnrolled, User: user, Scope: &scope})
		})
	})
}

// Admit lets a revoked user sign in again, or returns ErrNotFound. With newAccount, the
// name leaves the account that has it, and goes to the next that claims it.
func (s *Store) Admit(ctx context.Context, user string, newAccount bool) error {
	return s.changeEachSpelling(ctx, user, func(tx statements, name string) (bool, error) {
		record := AuditRecord{Event: AuditAdmitted, User: name}
		err := tx.changePerson(name, func(person *Person) error {
			if person.Barred = false; !newAccount {
				return nil
			}
			record.Subject = "with a new account"
			person.Account, person.Groups, person.SignedInAt, person.Open = Account{}, nil, time.Time{}, true
			_, err := tx.removeBrowsers(`user_name = ? AND signed_in`, name)
			return err
		})
		if err != nil {
			return false, err
		}
		return true, tx.audit(record)
	})
}
