package guard

import (
	"errors"
	"fmt"
	"strings"
)

// checkEffects looks through the whole statement for clauses and calls that do more than read.
func (s statement) checkEffects() error {
	for i, token := range s.tokens {
		switch {
		case token.is("into"):
			return errors.New("INTO writes to a table, variable or file; remove it, and the rows come back as the result")
		case s.locks(i):
			return errors.New("FOR UPDATE, FOR SHARE and LOCK IN SHARE MODE lock rows; remove the locking clause")
		case s.spell(i, "next", "value", "for"):
			return errors.New("NEXT VALUE FOR advances a sequence; select from the sequence instead")
		case s.calls(i) && s.dialect.functions.MatchString(token.Value):
			if err := s.checkCall(i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s statement) locks(i int) bool {
	return s.spell(i, "for", "update") || s.spell(i, "for", "share") || s.spell(i, "for", "key", "share") ||
		s.spell(i, "for", "no", "key", "update") || s.spell(i, "lock", "in", "share", "mode")
}

// likelyColumns are listed functions that after a dot are surely columns: called
// that way they lack a column list, or the read-only transaction stops them.
var likelyColumns = names(`nextval`, `setval`, `crosstab\d?`, `connectby`)

func (s statement) calls(i int) bool {
	if !s.at(i).isName() {
		return false
	}
	return s.at(i+1).is("(") || s.dialect.dotCalls && s.at(i-1).is(".") && !likelyColumns.MatchString(s.at(i).Value)
}

// checkCall refuses a listed function. The exception is crosstab, PostgreSQL's
// usual way to pivot, when the SQL that it is given can be checked in turn.
func (s statement) checkCall(i int) error {
	name := strings.ToLower(s.at(i).Value)
	if name != "crosstab" || s.inner {
		return fmt.Errorf("the function %.64s() can do more than read rows; remove the call", name)
	}
	for j := i + 2; j < s.closer[i+1]; j += 2 {
		argument := s.at(j)
		if argument.Kind != String || hasPrefixFold(argument.Text, "e") || !s.at(j+1).is(",", ")") {
			return errors.New("the function crosstab() runs the SQL that it is given; pass each query as one plain or $$-quoted string")
		}
		if err := checkInner(s.engine, argument.Value); err != nil {
			return fmt.Errorf("inside crosstab(): %w", err)
		}
	}
	return nil
}

// checkInner allows no further crosstab, so that no text is scanned more than twice.
func checkInner(engine, sql string) error {
	s, err := readStatement(engine, sql)
	if err != nil {
		return err
	}
	s.inner = true
	if err := s.query(0); err != nil {
		return err
	}
	return s.checkEffects()
}
