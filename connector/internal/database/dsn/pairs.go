package dsn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// pairForm is one way to write a list of name=value pairs.
type pairForm struct {
	// pair matches a name, its value and the separator after them.
	pair    *regexp.Regexp
	unquote func(value string) string
	// suggests reports whether such options are a habit of the engine's drivers.
	suggests func(engine Syntax, options []option) bool
}

// Quoted values, as each form writes them.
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
	libpqPairs = pairForm{
		pair: regexp.MustCompile(`(?s)^([\w-]+)\s*=\s*(` + libpqQuoted + `|(?:[^'\s\\]|\\.)(?:[^\s\\]|\\.)*|$)(?:\s+|$)`),
		unquote: func(value string) string {
			if strings.HasPrefix(value, "'") {
				value = value[1 : len(value)-1]
			}
			return backslashed.ReplaceAllString(value, "$1")
		},
		suggests: func(engine Syntax, _ []option) bool { return engine.SpacedPairs },
	}

	// semicolonPairs is .NET's and ODBC's Host=db;User ID=ann;Password="a;b";.
	semicolonPairs = pairForm{
		pair: regexp.MustCompile(`^([\w -]+?)\s*=\s*(` + singleQuoted + `|` + doubleOrBrace + `|[^;\s'"{][^;]*?|)\s*(?:;[;\s]*|$)`),
		unquote: func(value string) string {
			if value == "" || !strings.ContainsAny(value[:1], `'"{`) {
				return value
			}
			closer := value[len(value)-1:]
			return strings.ReplaceAll(value[1:len(value)-1], closer+closer, closer)
		},
		suggests: func(engine Syntax, options []option) bool {
			return slices.ContainsFunc(options, func(o option) bool { return slices.Contains(engine.TellingOptions, fold(o.name)) })
		},
	}
)

func (p Parser) readPairs(text string, form pairForm, defaultEngine string) (settings, error) {
	var options []option
	found := settings{}
	for text != "" {
		match := form.pair.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("part %d of the connection string is not name=value; "+
				"close its quotes, or put a value that holds a space or a semicolon in single quotes", len(options)+1)
		}
		options = append(options, option{match[1], form.unquote(match[2])})
		text = text[len(match[0]):]
	}
	if err := p.apply(found, options); err != nil {
		return nil, err
	}
	_, port := splitAddress(found[keyHost])
	engine := cmp.Or(defaultEngine,
		p.server(func(s Syntax) bool { return s.TellingOptions != nil && s.Port == cmp.Or(found[keyPort], port) }),
		p.server(func(s Syntax) bool { return form.suggests(s, options) }))
	if found[keyEngine] != "" {
		// An ODBC Driver has more words, as in "PostgreSQL Unicode".
		first, _, _ := strings.Cut(found[keyEngine], " ")
		engine = p.serverWithScheme(first)
	}
	if p.servers().named(engine).Name == "" {
		return nil, p.noEngineNamed()
	}
	found[keyEngine] = engine
	return found, nil
}

func (p Parser) noEngineNamed() error {
	products := p.servers().each(func(s Syntax) string { return s.Product })
	remedy := english.WordSeries(p.servers().each(func(s Syntax) string { return "Engine=" + s.Name }), "or")
	for _, s := range p {
		if s.File {
			remedy += fmt.Sprintf(" (for %s, write %s)", s.Product, s.example())
		}
	}
	return fmt.Errorf("the connection string does not say that it is for %s; add %s", english.WordSeries(products, "or"), remedy)
}
