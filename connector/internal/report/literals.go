package report

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"reckon/connector/internal/database/guard"
)

// A place is a stretch of some text.
type place struct{ from, until int }

// literals are the places in a source that could spell a value from the data. A source that cannot be read is one comment.
type literals struct{ values, comments []place }

// addValue leaves the quotes around a text.
func (l *literals) addValue(text string, from int) {
	at := place{from, from + len(text)}
	if quote := text[len(text)-1]; quote == '\'' || quote == '"' {
		at = place{from + strings.IndexByte(text, quote) + 1, at.until - 1}
	}
	l.values = append(l.values, at)
}

// addComment leaves the marks around it.
func (l *literals) addComment(text string, from int) {
	const marks = "-#/* \t\r\n"
	if words := strings.Trim(text, marks); words != "" {
		from += len(text) - len(strings.TrimLeft(text, marks))
		l.comments = append(l.comments, place{from, from + len(words)})
	}
}

// literalsInSQL leaves out those that are syntax: a column's number after BY, a small LIMIT, and the unit of a date_trunc.
func literalsInSQL(sql string, tokens []guard.Token) (found literals) {
	end, isCounting := 0, false
	for i, token := range tokens {
		found.addComment(sql[end:token.Start], end)
		// To some dialects 0x1f is a name, and to others a number and a word.
		isNumber := unicode.IsDigit(rune(token.Text[0])) || token.Kind == guard.Number ||
			token.IsName() && i > 0 && tokens[i-1].Kind == guard.Number && token.Start == end
		end = token.End
		isUnit := i > 1 && tokens[i-2].Is("date_trunc", "date_part") && tokens[i-1].Is("(")
		isCounting = token.Is("by", "limit") || isCounting && (isNumber && len(token.Text) <= 2 || token.Is(",", "asc", "desc"))
		if token.Kind == guard.String && !isUnit || isNumber && !isCounting {
			found.addValue(token.Text, token.Start)
		}
	}
	found.addComment(sql[end:], end)
	return found
}

var jsComment = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/`)

func literalsInCode(code string) (found literals) {
	const opening = "async function snippet() {"
	unread := literals{comments: []place{{0, len(code)}}}
	program, err := parser.ParseFile(nil, "", opening+code+"\n}", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return unread
	}
	nodes := appendLiterals(nil, reflect.ValueOf(program.Body), map[any]bool{})
	slices.SortFunc(nodes, func(a, b ast.Node) int { return int(a.Idx0() - b.Idx0()) })
	end := 0
	// Outside the literals, nothing else looks like a comment.
	commentsUntil := func(until int) {
		for _, at := range jsComment.FindAllStringIndex(code[end:until], -1) {
			found.addComment(code[end+at[0]:end+at[1]], end+at[0])
		}
	}
	for _, node := range nodes {
		from, until := int(node.Idx0())-1-len(opening), int(node.Idx1())-1-len(opening)
		if from < end || until > len(code) {
			return unread
		}
		commentsUntil(from)
		end = until
		// The parser takes a bare key for a string.
		if _, isString := node.(*ast.StringLiteral); !isString {
			found.values = append(found.values, place{from, until})
		} else if code[from] == '"' || code[from] == '\'' {
			found.addValue(code[from:until], from)
		}
	}
	commentsUntil(len(code))
	return found
}

// appendLiterals searches a syntax tree, for which its package has no walk.
func appendLiterals(nodes []ast.Node, tree reflect.Value, seen map[any]bool) []ast.Node {
	if !tree.IsValid() || !tree.CanInterface() {
		return nodes
	}
	switch kind := tree.Kind(); {
	case kind == reflect.Interface:
		return appendLiterals(nodes, tree.Elem(), seen)
	case kind == reflect.Pointer && !tree.IsNil() && !seen[tree.Interface()]:
		seen[tree.Interface()] = true
		switch node := tree.Interface(); node.(type) {
		case *ast.StringLiteral, *ast.NumberLiteral, *ast.RegExpLiteral, *ast.TemplateElement:
			return append(nodes, node.(ast.Node))
		}
		return appendLiterals(nodes, tree.Elem(), seen)
	case kind == reflect.Slice:
		for i := range tree.Len() {
			nodes = appendLiterals(nodes, tree.Index(i), seen)
		}
	case kind == reflect.Struct:
		for i := range tree.NumField() {
			nodes = appendLiterals(nodes, tree.Field(i), seen)
		}
	}
	return nodes
}
