package guard

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"reckon/protocol"
)

// Tokens splits SQL where the engine's own lexer would. Text that the two might
// read differently is an error, in the form of a refusal.
func Tokens(engine, sql string) ([]Token, error) {
	dialect, known := dialectOf(engine)
	switch {
	case !known:
		return nil, fmt.Errorf("there is no SQL dialect %q", engine)
	case len(sql) > protocol.MaxSourceBytes:
		return nil, fmt.Errorf("the query is longer than %d bytes; shorten it, or split the work over several queries", protocol.MaxSourceBytes)
	case strings.ContainsRune(sql, 0) || !utf8.ValidString(sql):
		return nil, errors.New("the query holds a NUL or bytes that are not UTF-8; remove them")
	}
	s := scanner{dialect: dialect, sql: sql}
	for s.next < len(sql) {
		if err := s.scan(); err != nil {
			return nil, err
		}
	}
	return s.tokens, nil
}

type scanner struct {
	dialect
	sql    string
	next   int
	tokens tokens
	// subscripts says, for each open bracket or parenthesis, whether it is an array subscript.
	subscripts []bool
}

const (
	space  = " \t\n\v\f\r"
	digits = `\d+(?:_\d+)*`
)

var (
	// To all three engines, every character outside ASCII is a letter.
	word      = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)
	number    = regexp.MustCompile(`^(?:` + digits + `\.?(?:` + digits + `)?|\.` + digits + `)(?:[eE][+-]?` + digits + `)?`)
	parameter = regexp.MustCompile(`^:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*`)
)

func (s *scanner) rest() string { return s.sql[s.next:] }

func (s *scanner) last() Token { return s.tokens.at(len(s.tokens) - 1) }

// touching reports whether nothing stands between the last token and the next.
func (s *scanner) touching() bool { return len(s.tokens) > 0 && s.last().End == s.next }

func (s *scanner) emit(kind Kind, length int, value string) {
	end := s.next + length
	s.tokens = append(s.tokens, Token{Kind: kind, Text: s.sql[s.next:end], Start: s.next, End: end, Value: value})
	s.next = end
}

// scan consumes one token, comment or space.
func (s *scanner) scan() error {
	rest := s.rest()
	if strings.IndexByte(space, rest[0]) >= 0 {
		s.next++
		return nil
	}
	if done, err := s.special(s); done || err != nil {
		return err
	}
	if text := word.FindString(rest); text != "" {
		s.emitWord(text)
	} else if text := number.FindString(rest); text != "" {
		s.emit(Number, len(text), text)
	} else if text := parameter.FindString(rest); text != "" {
		s.emit(Parameter, len(text), text[1:])
	} else if rest[0] < ' ' || rest[0] == 0x7f {
		return fmt.Errorf("the query holds the control character %U; remove it", rest[0])
	} else {
		s.emit(Symbol, 1, rest[:1])
	}
	return nil
}

func (s *scanner) emitWord(text string) {
	if s.namesNext(s) {
		s.emit(Name, len(text), text)
	} else {
		s.emit(Word, len(text), strings.ToLower(text))
	}
}

// quoted consumes a string or name that opens with its quote. A doubled quote stands for itself.
func (s *scanner) quoted(kind Kind, backslashes bool) error {
	rest := s.rest()
	length := quotedLength(rest, backslashes)
	if length < 0 {
		return s.unclosed(rest[:1])
	}
	s.emit(kind, length, unquote(rest[:length]))
	return nil
}

// quotedLength is -1 if the quote that opens text is never closed.
func quotedLength(text string, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\', text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return -1
}

func unquote(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

// enclosed consumes text that runs from opener to the first closer, with no escapes.
func (s *scanner) enclosed(kind Kind, opener, closer string) error {
	inside, _, closed := strings.Cut(s.rest()[len(opener):], closer)
	if !closed {
		return s.unclosed(opener)
	}
	s.emit(kind, len(opener)+len(inside)+len(closer), inside)
	return nil
}

// skipLine consumes a comment that ends at any of the given characters.
func (s *scanner) skipLine(ends string) {
	if length := strings.IndexAny(s.rest(), ends); length >= 0 {
		s.next += length
	} else {
		s.next = len(s.sql)
	}
}

func (s *scanner) skipBlock(nested bool) error {
	rest, depth := s.rest(), 1
	for i := 2; i+1 < len(rest); i++ {
		if nested && rest[i:i+2] == "/*" {
			depth++
			i++
		} else if rest[i:i+2] == "*/" {
			if depth--; depth == 0 {
				s.next += i + 2
				return nil
			}
			i++
		}
	}
	return s.unclosed("/*")
}

func (s *scanner) unclosed(opener string) error {
	return fmt.Errorf("the %.40s on line %d is never closed; close it", opener, 1+strings.Count(s.sql[:s.next], "\n"))
}

var errHint = errors.New("a /*+ hint */ can change the server's settings; remove it")

func errPlaceholder(text string) error {
	return fmt.Errorf("nothing is bound to the placeholder %.40s; write the value in its place", text)
}
