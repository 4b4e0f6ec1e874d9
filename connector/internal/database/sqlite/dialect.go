package sqlite

import (
	"errors"
	"regexp"
	"strings"

	"reckon/connector/internal/database/guard"
)

var dialect = &guard.Dialect{
	Scan:      scan,
	NamesNext: func(s *guard.Scanner) bool { return s.Last().Is(".") },
	// A misspelt name in double quotes would be read as a string.
	NameQuote:      "`",
	Starts:         "SELECT, WITH, VALUES or EXPLAIN",
	CheckStatement: checkStatement,
	Naming:         guard.Naming{Stored: func(name guard.Token) string { return name.Value }},
	Functions:      guard.Names(`load_extension`, `fts3_tokenizer`, `readfile`, `writefile`, `pragma_optimize`),
	// Any text is greater than any number here, so sum(total) > :least would never hold.
	CastsNumerals: true,
}

// describingPragmas only describe the schema, whatever their argument.
var describingPragmas = []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list"}

func checkStatement(s guard.Candidate) (plan bool, err error) {
	switch {
	case s.At(0).Is("explain"):
		return true, s.CheckQuery(s.Skip(1, "query", "plan"))
	case !s.At(0).Is("pragma"):
		return false, s.CheckQuery(0)
	case s.At(1).Is(describingPragmas...) && !s.At(2).Is("."):
		return false, nil
	}
	return false, errors.New("this PRAGMA could change a setting; read it as a table instead, as in SELECT * FROM pragma_user_version")
}

// SQLite lets $name(…) swallow quotes, so its own placeholders must never get past.
var placeholder = regexp.MustCompile(`^[?$@#:]\w*`)

const byteOrderMark = "\ufeff"

func scan(s *guard.Scanner) (done bool, err error) {
	switch rest := s.Rest(); {
	case strings.HasPrefix(rest, byteOrderMark):
		s.SkipBytes(len(byteOrderMark))
	case strings.HasPrefix(rest, "--"):
		s.SkipLine("\n")
	case strings.HasPrefix(rest, "/*"):
		err = s.SkipBlock(false)
	case rest[0] == '\'':
		err = s.Quoted(guard.String, false)
	case rest[0] == '"', rest[0] == '`':
		err = s.Quoted(guard.Name, false)
	case rest[0] == '[':
		err = s.Enclosed(guard.Name, "[", "]")
	case strings.HasPrefix(rest, "::"):
		err = errors.New("SQLite has no :: cast; write CAST(value AS type)")
	case placeholder.MatchString(rest) && !s.AtParameter():
		err = guard.PlaceholderError(placeholder.FindString(rest))
	default:
		return false, nil
	}
	return true, err
}
