package dsn

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// pairSyntax is one way to write a list of name=value pairs.
type pairSyntax struct {
	// pair matches a name, its value and the separator after them.
	pair    *regexp.Regexp
	unquote func(value string) string
	// guess names the engine from the drivers' habits, or is empty.
	guess func(options []option) string
}

// Quoted values, as each syntax writes them.
const (
	libpqQuoted   = `'(?:[^'\\]|\\.)*'`
	singleQuoted  = `'(?:[^']|'')*'`
	doubleOrBrace = `"(?:[^"]|"")*"|\{(?:[^}]|\}\})*\}`
)

var (
	pairStart = regexp.MustCompile(`^[\w -]+=`)
	// Whatever ends the first value separates them all.
	semicolonStart = regexp.MustCompile(`(?s)^[\w -]+=\s*(?:(?:` + libpqQuoted + `)+|` + doubleOrBrace + `|[^;\s'"{][^;\s]*|[^;='"{]*)\s*;`)
	backslashed    = regexp.MustCompile(`(?s)\\(.)`)

	// libpqPairs is host=db user=ann password='it\'s'.
	libpqPairs = pairSyntax{
		pair: regexp.MustCompile(`(?s)^([\w-]+)\s*=\s*(` + libpqQuoted + `|(?:[^'\s\\]|\\.)(?:[^\s\\]|\\.)*|$)(?:\s+|$)`),
		unquote: func(value string) string {
			if strings.HasPrefix(value, "'") {
				value = value[1 : len(value)-1]
			}
			return backslashed.ReplaceAllString(value, "$1")
		},
		guess: func([]option) string { return Postgres },
	}

	// semicolonPairs is .NET's and ODBC's Host=db;User ID=ann;Password="a;b";.
	semicolonPairs = pairSyntax{
		pair: regexp.MustCompile(`^([\w -]+?)\s*=\s*(` + singleQuoted + `|` + doubleOrBrace + `|[^;\s'"{][^;]*?|)\s*(?:;[;\s]*|$)`),
		unquote: func(value string) string {
			if value == "" || !strings.ContainsAny(value[:1], `'"{`) {
				return value
			}
			closer := value[len(value)-1:]
			return strings.ReplaceAll(value[1:len(value)-1], closer+closer, closer)
		},
		guess: func(options []option) string {
			switch {
			case hasName(options, "host", "username", "searchpath"):
				return Postgres
			case hasName(options, "uid", "user"):
				return MySQL
			}
			return ""
		},
	}
)

func readPairs(text string, syntax pairSyntax, defaultEngine string) (settings, error) {
	var options []option
	found := settings{}
	for text != "" {
		match := syntax.pair.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("part %d of the connection string is not name=value; "+
				"close its quotes, or put a value that holds a space or a semicolon in single quotes", len(options)+1)
		}
		options = append(options, option{match[1], syntax.unquote(match[2])})
		text = text[len(match[0]):]
	}
	if err := found.apply(options); err != nil {
		return nil, err
	}
	_, port := splitAddress(found[keyHost])
	byPort := map[string]string{"5432": Postgres, "3306": MySQL}[cmp.Or(found[keyPort], port)]
	engine := cmp.Or(defaultEngine, byPort, syntax.guess(options))
	if found[keyEngine] != "" {
		engine = engineNamedBy(found[keyEngine])
	}
	if engine != Postgres && engine != MySQL {
		return nil, errors.New("the connection string does not say that it is for PostgreSQL or MySQL; " +
			"add Engine=postgres or Engine=mysql (for SQLite, write sqlite:FILE)")
	}
	found[keyEngine] = engine
	return found, nil
}

// engineNamedBy reads an Engine, or an ODBC Driver such as "PostgreSQL Unicode".
func engineNamedBy(name string) string {
	first, _, _ := strings.Cut(strings.ToLower(name), " ")
	return schemes[first]
}

func hasName(options []option, names ...string) bool {
	return slices.ContainsFunc(options, func(o option) bool { return slices.Contains(names, fold(o.name)) })
}
