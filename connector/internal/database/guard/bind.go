package guard

import (
	"fmt"
	"strconv"
	"strings"
)

// Numeral is a parameter's value that is a number. It is bound as text, so that no digit is lost.
type Numeral string

// bind replaces each parameter with a placeholder. Values never enter the text.
func (s Candidate) bind(sql string, params map[string]any) (string, []any, error) {
	var (
		text    strings.Builder
		args    []any
		copied  int
		numbers = map[string]int{}
	)
	for i, token := range s.tokens {
		if token.Kind != Parameter {
			continue
		}
		value, given := params[token.Value]
		if !given {
			return "", nil, fmt.Errorf("the parameter %.64s has no value; give it one, or write the value in its place", token.Text)
		}
		numeral, isNumeral := value.(Numeral)
		if isNumeral && !s.dialect.KeepsNumerals {
			value = string(numeral)
		}
		// PostgreSQL can infer no type from ":region IS NULL", so that use is given its own.
		tested := s.dialect.Numbered && (s.Spell(i+1, "is", "null") || s.Spell(i+1, "is", "not", "null"))
		// One number per name lets PostgreSQL infer a type from any of its uses.
		if tested {
			args = append(args, value)
		} else if !s.dialect.Numbered || numbers[token.Value] == 0 {
			args = append(args, value)
			numbers[token.Value] = len(args)
		}
		text.WriteString(sql[copied:token.Start])
		switch {
		case tested:
			text.WriteString("CAST($" + strconv.Itoa(len(args)) + " AS text)")
		case s.dialect.Numbered:
			text.WriteString("$" + strconv.Itoa(numbers[token.Value]))
		case isNumeral && s.dialect.CastsNumerals:
			text.WriteString("CAST(? AS NUMERIC)")
		default:
			text.WriteString("?")
		}
		copied = token.End
	}
	text.WriteString(sql[copied:s.At(len(s.tokens)-1).End])
	return text.String(), args, nil
}
