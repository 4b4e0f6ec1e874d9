package guard

import (
	"errors"
	"fmt"

	"reckon/connector/internal/database/dsn"
)

// MaxDepth bounds the nesting of parentheses.
const MaxDepth = 1000

// statement is one statement's tokens, with no semicolon.
type statement struct {
	tokens
	engine  string
	dialect dialect
	// closer maps the index of each opening parenthesis to that of its closing one.
	closer map[int]int
	// inner is set for SQL that was a string in another statement.
	inner bool
}

func pairParentheses(ts tokens) (map[int]int, error) {
	closer, open := map[int]int{}, []int{}
	for i, token := range ts {
		switch {
		case token.is("(") && len(open) == MaxDepth:
			return nil, fmt.Errorf("the query nests parentheses more than %d deep; flatten it", MaxDepth)
		case token.is("("):
			open = append(open, i)
		case token.is(")") && len(open) == 0:
			return nil, errors.New("the query has a ) that closes nothing; balance its parentheses")
		case token.is(")"):
			closer[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, errors.New("the query has a ( that is never closed; balance its parentheses")
	}
	return closer, nil
}

// query checks that a query starts at i. It follows WITH clauses, the only place
// where a write can stand inside one, so that elsewhere "update" may be a name.
func (s statement) query(i int) error {
	i = s.skip(i, "(")
	for s.at(i).is("with") {
		var err error
		if i, err = s.commonTables(i + 1); err != nil {
			return err
		}
		i = s.skip(i, "(")
	}
	switch first := s.at(i); {
	case first.is("select", "values", "table"):
		return nil
	case i >= len(s.tokens):
		return errors.New("the statement ends before its query; add a SELECT")
	default:
		return fmt.Errorf("%s is not allowed, because Reckon only reads; write a statement that starts with %s", first.upper(), s.dialect.starts)
	}
}

// commonTables checks the list that follows WITH, and returns where it ends.
func (s statement) commonTables(i int) (int, error) {
	if s.at(i).is("recursive") && !s.at(i+1).is("as", "(") {
		i++
	}
	for {
		i++ // The name.
		if s.at(i).is("(") {
			i = s.closer[i] + 1
		}
		body := s.afterAs(i)
		if !s.at(i).is("as") || !s.at(body).is("(") {
			return 0, errors.New("the WITH clause is incomplete; write WITH name AS (SELECT …) SELECT …")
		}
		if err := s.query(body); err != nil {
			return 0, err
		}
		i = s.closer[body] + 1
		if s.at(i).is("search") {
			i = s.after(i, "set") + 1
		}
		if s.at(i).is("cycle") && s.engine == dsn.Postgres {
			i = s.after(i, "using") + 1
		} else if s.at(i).is("cycle") {
			i = s.after(i, "restrict")
		}
		if !s.at(i).is(",") {
			return i, nil
		}
		i++
	}
}

// afterAs steps over AS [NOT] [MATERIALIZED]. The word after AS may have been scanned as a Name.
func (s statement) afterAs(i int) int {
	i++
	for s.at(i).upper() == "NOT" || s.at(i).upper() == "MATERIALIZED" {
		i++
	}
	return i
}

// after is the index that follows the next use of a keyword.
func (s statement) after(i int, keyword string) int {
	for i < len(s.tokens) && !s.at(i).is(keyword) {
		i++
	}
	return i + 1
}
