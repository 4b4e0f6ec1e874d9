package values

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"reckon/protocol"
)

// JSON embeds a document on one line, tagging the numbers that a double would
// change and escaping the objects that could be mistaken for tags.
func (w *Writer) JSON(document []byte) {
	switch {
	case !utf8.Valid(document):
		w.Unreadable(notUTF8)
	case !json.Valid(document):
		w.Unreadable("JSON that is not valid. Cast it to text")
	default:
		w.jsonValue(document, 0)
	}
}

// Object appends an object with these distinct keys. For each, value appends exactly one value.
func (w *Writer) Object(keys []string, value func(i int)) {
	if len(keys) == 1 && strings.HasPrefix(keys[0], "$") {
		w.column.hasOtherTag = true
		w.Literal(`{"$object":`)
		defer w.Literal("}")
	}
	w.Literal("{")
	for i, key := range keys {
		if i > 0 {
			w.Literal(",")
		}
		w.Text([]byte(key))
		w.Literal(":")
		value(i)
	}
	w.Literal("}")
}

// jsonValue copies the first value in valid JSON and returns what follows it.
func (w *Writer) jsonValue(text []byte, depth int) []byte {
	text = skipSpace(text)
	switch text[0] {
	case '[', '{':
		return w.jsonContainer(text, depth+1)
	case '"':
		end := stringEnd(text)
		w.buf = append(w.buf, text[:end]...)
		return text[end:]
	}
	end := bytes.IndexAny(text, ",]} \t\r\n")
	if end < 0 {
		end = len(text)
	}
	switch scalar := text[:end]; {
	case !isFinite(scalar): // true, false or null
		w.buf = append(w.buf, scalar...)
	case bytes.ContainsAny(scalar, ".eE"):
		w.Decimal(scalar)
	default:
		w.Integer(scalar)
	}
	return text[end:]
}

func (w *Writer) jsonContainer(text []byte, depth int) []byte {
	if depth > protocol.MaxValueDepth {
		w.fail(tooDeep(w.column.Name))
	}
	start, isObject := len(w.buf), text[0] == '{'
	var keys lookalike
	for w.fits(0) {
		punctuation := text[0]
		w.buf = append(w.buf, punctuation)
		text = skipSpace(text[1:])
		if punctuation == ']' || punctuation == '}' {
			break
		}
		if text[0] == ']' || text[0] == '}' {
			continue
		}
		if isObject && punctuation != ':' {
			keys.add(text)
		}
		text = skipSpace(w.jsonValue(text, depth))
	}
	if keys.isTag() {
		w.column.hasOtherTag = true
		w.buf = append(slices.Insert(w.buf, start, []byte(`{"$object":`)...), '}')
	}
	return text
}

// lookalike finds out whether an object, once parsed, has one key and that key starts with $.
// The text may repeat the key, or spell it with escapes.
type lookalike struct {
	key      string
	ordinary bool
}

func (l *lookalike) add(text []byte) {
	if l.ordinary || text[1] != '$' && text[1] != '\\' {
		l.ordinary = true
		return
	}
	var key string
	err := json.Unmarshal(text[:stringEnd(text)], &key)
	l.ordinary = err != nil || key[0] != '$' || l.key != "" && l.key != key
	l.key = key
}

func (l *lookalike) isTag() bool { return l.key != "" && !l.ordinary }

// stringEnd finds the end of the string that starts text: the next quote that follows an even number of backslashes.
func stringEnd(text []byte) int {
	for end := 1; ; {
		end += bytes.IndexByte(text[end:], '"') + 1
		backslashes := 0
		for text[end-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

// skipSpace relies on valid JSON having no other control character outside its strings.
func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
