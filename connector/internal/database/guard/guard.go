// Package guard decides whether SQL is one statement that only reads.
//
// It is the first of the layers in docs/read-only.md, and stops what a read-only
// transaction lets through. It reads tokens, not grammar: SQL that is merely
// wrong goes on to the server, which explains it better.
// A parser would have to know every version of every dialect, and refuse the rest.
package guard

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/sentence"
)

// Statement is SQL that may be sent.
type Statement struct {
	// SQL ends at its last token, and has the engine's placeholders for parameters.
	SQL  string
	Args []any
	// Plan is set for an EXPLAIN.
	Plan bool
	// Tokens are those of the SQL as it was written, before its parameters were bound.
	Tokens []Token
	read   Candidate
}

// Dialect is what differs between engines. Each has one, in its own folder.
type Dialect struct {
	// Scan consumes a comment, a quoted token or an oddity, and otherwise leaves the scanner where it is.
	Scan func(*Scanner) (done bool, err error)
	// NamesNext reports whether a word at this point is a name even if it spells a keyword.
	NamesNext func(*Scanner) bool
	// NameQuote encloses a name so that it can be nothing else.
	NameQuote string

	// CheckStatement checks what kind of statement it is. Starts lists the kinds, for a refusal.
	CheckStatement func(Candidate) (plan bool, err error)
	Starts         string
	// CycleUsing is set where a CYCLE clause ends with USING and a name, rather than RESTRICT.
	CycleUsing bool

	// Functions have an effect that a read-only transaction allows, or run SQL that the guard cannot see.
	Functions *regexp.Regexp
	// CallsAfterDot, if set, reports whether (argument).name may be a call.
	CallsAfterDot func(name string) bool
	// Excuses, if set, may allow the call of a listed function at i, or give its own reason not to.
	Excuses func(s Candidate, i int) (bool, error)

	Naming Naming

	// Numbered placeholders are $1, $2; the others are ?.
	Numbered bool
	// CastsNumerals is set where a number that is bound as text would compare as text.
	CastsNumerals bool
	// KeepsNumerals leaves each Numeral among a Statement's Args, for a backend that must give every value a type.
	KeepsNumerals bool
}

// QuoteName makes any text a name.
func (d *Dialect) QuoteName(name string) string {
	return d.NameQuote + strings.ReplaceAll(name, d.NameQuote, d.NameQuote+d.NameQuote) + d.NameQuote
}

// Check accepts a statement and binds params to its :names, or says what to change.
func (d *Dialect) Check(sql string, params map[string]any) (Statement, error) {
	statement, err := d.check(sql, params)
	return statement, sentence.Of(err)
}

func (d *Dialect) check(sql string, params map[string]any) (Statement, error) {
	s, err := d.readCandidate(sql)
	if err != nil {
		return Statement{}, err
	}
	plan, err := d.CheckStatement(s)
	if err != nil {
		return Statement{}, err
	}
	if err := s.checkEffects(); err != nil {
		return Statement{}, err
	}
	bound, args, err := s.bind(sql, params)
	if err != nil {
		return Statement{}, err
	}
	return Statement{SQL: bound, Args: args, Plan: plan, Tokens: s.tokens, read: s}, nil
}

// Names matches a whole name, in any case, against any of the patterns.
func Names(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.Join(patterns, "|") + `)$`)
}

func (d *Dialect) readCandidate(sql string) (Candidate, error) {
	all, err := d.Tokens(sql)
	if err != nil {
		return Candidate{}, err
	}
	s := Candidate{dialect: d, tokens: all, inners: new([]Candidate)}
	for s.At(len(s.tokens) - 1).Is(";") {
		s.tokens = s.tokens[:len(s.tokens)-1]
	}
	if len(s.tokens) == 0 {
		return Candidate{}, errors.New("the query is empty; write a SELECT")
	}
	if slices.ContainsFunc(s.tokens, func(t Token) bool { return t.Is(";") }) {
		return Candidate{}, errors.New("a query is one statement; remove the semicolon, and send each SELECT on its own")
	}
	s.closer, err = pairParentheses(s.tokens)
	return s, err
}
