// Package check is a query's second reader. It looks for the mistakes that give a wrong figure and no error.
// It reads clauses and names, not a grammar, and says nothing of what it cannot read: a false alarm costs more than a miss.
package check

import (
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// maxEffort bounds the work on one statement, whose common tables could each be followed twice by the next.
const maxEffort = 200_000

// Suspicion is a check that follows from names and keys alone.
type Suspicion struct {
	protocol.QueryCheck
	// Probe is a query that has a row if the check holds. With none, it does. It may read the query's own parameters.
	Probe string
	// Differ is set where it holds only if the probe's rows, from all tenants, have more than one value.
	Differ bool
}

// Schema is what is known of a database.
type Schema struct {
	Engine *engine.Descriptor
	// Table is nil for one that cannot be described. It is asked only when a check needs it.
	Table func(name string) *database.Table
	// Replaced names the approved table that is to be read in place of a real one, by that one's name in lower case.
	Replaced map[string]string
	// Exempt are the checks that a curator has turned off.
	Exempt []protocol.Exemption
	// OnTenants says that the query runs on several, whose figures will be set against each other.
	OnTenants bool
}

// Suspect reads one statement. If its rows are kept, something else may count them.
func (s Schema) Suspect(sql string, rowsAreKept bool) []Suspicion {
	tokens, err := s.Engine.Dialect.Tokens(sql)
	if err != nil {
		return nil
	}
	r := &reader{Schema: s, sql: sql, tokens: tokens, tables: map[string]*table{}, subqueries: map[int]*query{}}
	whole := r.query(guard.Nest(tokens), nil, nil)
	r.bypassed()
	for _, b := range whole.blocks {
		// A star delivers the marks too.
		if rowsAreKept && b.passesRowsOn() && b.clauses["select"].index("*") < 0 {
			for _, t := range (tally{block: b}).followed() {
				t.leftIn()
			}
		}
	}
	for _, b := range r.blocks {
		for _, t := range b.tallies() {
			t.repeatedRows()
			t.leftIn()
			t.mixedUnits()
		}
		b.walk(func(terms terms, at int) {
			if !r.tired() {
				b.notInNull(terms, at)
				b.lastDay(terms, at)
				b.integerDivision(terms, at)
			}
		})
	}
	if r.effort > maxEffort {
		return nil
	}
	return r.found
}

// suspect takes the label of the column that the check is about, if there is one.
func (r *reader) suspect(code protocol.CheckCode, column, probe, format string, args ...any) {
	check := protocol.QueryCheck{Code: code, Text: fmt.Sprintf(format, args...), Column: strings.ToLower(column)}
	isOff := slices.Contains(r.Exempt, protocol.Exemption{Code: code, Column: check.Column})
	if !isOff && !slices.ContainsFunc(r.found, func(other Suspicion) bool {
		return other.Text == check.Text && (other.Probe == "" || other.Probe == probe)
	}) {
		r.found = append(r.found, Suspicion{QueryCheck: check, Probe: probe})
	}
}

// labelOf names the first of some columns that comes straight from a table.
func labelOf(columns []column) string {
	for _, c := range columns {
		if t, name := c.origin(); t != nil {
			return t.label(name)
		}
	}
	return ""
}

func (r *reader) tired() bool {
	r.effort++
	return r.effort > maxEffort
}

// bypassed lets a query join the real table to the approved one, for a column that the latter lacks.
func (r *reader) bypassed() {
	var read []string
	for _, b := range r.blocks {
		for _, s := range b.sources {
			read = append(read, s.bareName)
		}
	}
	slices.Sort(read)
	read = slices.Compact(read)
	for _, name := range read {
		if approved := r.Replaced[name]; approved != "" && !slices.Contains(read, approved) {
			r.suspect(protocol.CheckBypassed, "", "",
				"This reads %s, and so may count rows that the team leaves out. Read the approved table %s instead.", name, approved)
		}
	}
}

// mentions says whether the statement has a name anywhere, other than before one of these words.
func (r *reader) mentions(name string, unlessBefore ...string) bool {
	for i, token := range r.tokens {
		if token.IsName() && strings.EqualFold(token.Value, name) && !r.tokens[min(i+1, len(r.tokens)-1)].Is(unlessBefore...) {
			return true
		}
	}
	return false
}
