package sqlite

import (
	"errors"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
)

func isDoubleQuoted(token guard.Token) bool { return token.Text[0] == '"' }

// checkQuotedNames compiles the statement with backticks for its double quotes, in which SQLite would take a misspelt
// name for a string. It has a switch for that, but the switch also breaks old views that were written so on purpose.
func (s *backend) checkQuotedNames(query guard.Statement) error {
	if !slices.ContainsFunc(query.Tokens, isDoubleQuoted) {
		return nil
	}
	var strict strings.Builder
	for i, token := range query.Tokens {
		if i > 0 && query.Tokens[i-1].End < token.Start {
			strict.WriteByte(' ')
		}
		switch {
		case isDoubleQuoted(token):
			strict.WriteString(" " + dialect.QuoteName(token.Value) + " ")
		case token.Kind == guard.Parameter:
			strict.WriteString("? ")
		default:
			strict.WriteString(token.Text)
		}
	}
	prepared, err := s.prepare(strict.String(), nil)
	if err == nil {
		prepared.close()
		return nil
	}
	// Any other fault is left for the statement as it was written.
	failure, ok := errors.AsType[*database.Error](err)
	if !ok || !strings.HasPrefix(failure.Message, "no such column") {
		return nil
	}
	failure.Message += ". Double quotes enclose a name; text goes in single quotes."
	return failure
}
