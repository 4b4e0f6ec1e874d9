package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// SameUser says whether two names differ only in case, in outer spaces, or in how an accent is encoded.
func SameUser(a, b string) bool { return folded(a) == folded(b) }

// folded lowers case and does not fold it, which would make one person of Weiß and Weiss.
func folded(name string) string {
	return norm.NFC.String(cases.Lower(language.Und).String(strings.TrimSpace(name)))
}

// Twins are spellings of one name that an upgraded store holds as different people. Only
// an administrator knows whether they are, so their work stays apart until one is transferred.
type Twins []string

func (t Twins) Error() string {
	return fmt.Sprintf("%q are kept as different people; if they are one, join them with `reckon users transfer %q %q`", []string(t), t[0], t[1])
}

// Spelling returns a user's name as the store first had it, and whether it has it at all.
// The error is Twins if it has several spellings and none is this one.
func (s *Store) Spelling(ctx context.Context, user string) (name string, known bool, _ error) {
	return s.read(ctx).spelling(user)
}

func (s statements) spelling(user string) (name string, known bool, _ error) {
	names, err := s.spellings(user)
	switch {
	case err != nil || len(names) == 0:
		return strings.TrimSpace(user), false, err
	case slices.Contains(names, user):
		return user, true, nil
	case len(names) > 1:
		return "", true, Twins(names)
	}
	return names[0], true, nil
}

func (s statements) spellings(user string) ([]string, error) {
	users, err := s.users()
	return users[folded(user)], err
}

// Twins lists the names that have several spellings.
func (s *Store) Twins(ctx context.Context) (twins []Twins, _ error) {
	users, err := s.read(ctx).users()
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if len(users[name]) > 1 {
			twins = append(twins, users[name])
		}
	}
	return twins, err
}

// users has the spellings of every name in the store, by their folded form.
func (s statements) users() (map[string][]string, error) {
	var selects, names []string
	for _, held := range holdings {
		if held.column != "" {
			selects = append(selects, `SELECT DISTINCT `+held.column+` FROM `+held.table)
		}
	}
	err := s.list(&names, strings.Join(selects, " UNION "))
	slices.Sort(names)
	users := map[string][]string{}
	for _, name := range names {
		users[folded(name)] = append(users[folded(name)], name)
	}
	return users, err
}

// changeEachSpelling is one transaction, which returns ErrNotFound unless it changes something.
func (s *Store) changeEachSpelling(ctx context.Context, user string, change func(tx statements, name string) (bool, error)) error {
	return s.write(ctx, func(tx statements) error {
		names, err := tx.spellings(user)
		if err != nil {
			return err
		}
		outcome := ErrNotFound
		for _, name := range names {
			if changed, err := change(tx, name); err != nil {
				return err
			} else if changed {
				outcome = nil
			}
		}
		return outcome
	})
}

// auditedAs is the condition for a user's audit entries, which keep every spelling that they were written with.
func (s statements) auditedAs(user string) (condition string, names []any, _ error) {
	var all []string
	err := s.list(&all, `SELECT DISTINCT user_name FROM audit`)
	names = []any{user}
	for _, name := range all {
		if SameUser(name, user) {
			names = append(names, name)
		}
	}
	return `user_name IN (?` + strings.Repeat(", ?", len(names)-1) + `)`, names, err
}
