package guard

import (
	"errors"
	"fmt"
)

// MaxDepth bounds the nesting of parentheses.
const MaxDepth = 1000

// Candidate is one statement that has yet to be accepted: its tokens, with no semicolon.
type Candidate struct {
	tokens
	dialect *Dialect
	// closer maps the index of each opening parenthesis to that of its closing one.
	closer map[int]int
	// inner is set for SQL that was a string in another statement.
	inner bool
	// inners collects such SQL, once it is accepted.
	inners *[]Candidate
}

// Closer is the index of the parenthesis that closes the one at i.
func (s Candidate) Closer(i int) int { return s.closer[i] }

func pairParentheses(ts tokens) (map[int]int, error) {
	closer, open := map[int]int{}, []int{}
	for i, token := range ts {
		switch {
		case token.Is("(") && len(open) == MaxDepth:
			return nil, fmt.Errorf("the query nests parentheses more than %d deep; flatten it", MaxDepth)
		case token.Is("("):
			open = append(open, i)
		case token.Is(")") && len(open) == 0:
			return nil, errors.New("the query has a ) that closes nothing; balance its parentheses")
		case token.Is(")"):
			closer[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, errors.New("the query has a ( that is never closed; balance its parentheses")
	}
	return closer, nil
}

// CheckQuery checks that a query starts at i. It follows WITH clauses, the only place
// where a write can stand inside one, so that elsewhere "update" may be a name.
func (s Candidate) CheckQuery(i int) error {
	i = s.Skip(i, "(")
	for s.At(i).Is("with") {
		var err error
		if _, i, err = s.commonTables(i + 1); err != nil {
			return err
		}
		i = s.Skip(i, "(")
	}
	switch first := s.At(i); {
	case first.Is("select", "values", "table"):
		return nil
	case i >= len(s.tokens):
		return errors.New("the statement ends before its query; add a SELECT")
	default:
		return fmt.Errorf("%s is not allowed, because Reckon only reads; write a statement that starts with %s", first.upper(), s.dialect.Starts)
	}
}

// commonTables checks the list that follows WITH, and returns where each name is, and where the list ends.
func (s Candidate) commonTables(i int) (names []int, end int, _ error) {
	if s.At(i).Is("recursive") && !s.At(i+1).Is("as", "(") {
		i++
	}
	for {
		names, i = append(names, i), i+1
		if s.At(i).Is("(") {
			i = s.closer[i] + 1
		}
		body := s.afterAs(i)
		if !s.At(i).Is("as") || !s.At(body).Is("(") {
			return nil, 0, errors.New("the WITH clause is incomplete; write WITH name AS (SELECT …) SELECT …")
		}
		if err := s.CheckQuery(body); err != nil {
			return nil, 0, err
		}
		i = s.closer[body] + 1
		if s.At(i).Is("search") {
			i = s.after(i, "set") + 1
		}
		if s.At(i).Is("cycle") && s.dialect.CycleUsing {
			i = s.after(i, "using") + 1
		} else if s.At(i).Is("cycle") {
			i = s.after(i, "restrict")
		}
		if !s.At(i).Is(",") {
			return names, i, nil
		}
		i++
	}
}

// afterAs steps over AS [NOT] [MATERIALIZED]. The word after AS may have been scanned as a Name.
func (s Candidate) afterAs(i int) int {
	i++
	for s.At(i).upper() == "NOT" || s.At(i).upper() == "MATERIALIZED" {
		i++
	}
	return i
}

// after is the index that follows the next use of a keyword.
func (s Candidate) after(i int, keyword string) int {
	for i < len(s.tokens) && !s.At(i).Is(keyword) {
		i++
	}
	return i + 1
}
