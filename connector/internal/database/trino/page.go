package trino

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

// resultReader takes a result's columns, and then each row as a JSON array that is valid until the call returns.
type resultReader interface {
	begin(columns []resultColumn) error
	row(text []byte) error
}

// readPage hands a page's rows to the reader as they arrive, and returns what the client needs of the rest.
func (w *wire) readPage(body io.Reader) ([]byte, error) {
	p, kept := newPage(body), map[string]json.RawMessage{}
	var next string
	err := p.each("{", "}", func(key []byte) error {
		switch name := string(bytes.Trim(key, `"`)); name {
		case "data":
			return p.each("[", "]", w.row)
		case "columns":
			return w.begin(p.next())
		case "nextUri":
			if json.Unmarshal(p.next(), &next) != nil {
				return errMalformed
			}
			w.follow(next)
		case "id", "error":
			kept[name] = bytes.Clone(p.next())
		default:
			p.next()
		}
		return nil
	})
	switch p.next(); { // Reading to the end keeps the connection.
	case err != nil && !errors.Is(err, errMalformed):
		return nil, err
	case errors.Is(p.Err(), bufio.ErrTooLong):
		return nil, values.RowTooLarge()
	case p.Err() != nil:
		return nil, engine.ConnectionLost()
	case err != nil, kept["id"] == nil:
		return nil, errMalformed
	}
	w.follow(next)
	w.whole = next == ""
	kept["nextUri"], _ = json.Marshal(next)
	return json.Marshal(kept)
}

func (w *wire) begin(text []byte) error {
	if w.begun {
		return nil
	}
	var columns []resultColumn
	if json.Unmarshal(text, &columns) != nil {
		return errMalformed
	}
	w.begun = true
	return w.reader.begin(columns)
}

func (w *wire) row(text []byte) error {
	if !w.begun {
		return errMalformed
	}
	return w.reader.row(text)
}

// page splits JSON into whole values, and the brackets of those that each has entered.
// It holds one row at a time, and reads it once, where encoding/json would take several times as long.
type page struct {
	*bufio.Scanner
	entering bool
}

func newPage(body io.Reader) *page {
	p := &page{Scanner: bufio.NewScanner(body)}
	p.Buffer(make([]byte, 64_000), values.MaxRowBytes)
	var end valueEnd
	p.Split(func(data []byte, _ bool) (advance int, token []byte, _ error) {
		text := skipSeparators(data)
		length := min(len(text), 1)
		if !p.entering {
			length = end.find(text)
		}
		if advance = len(data) - len(text); length == 0 {
			return advance, nil, nil
		}
		end = valueEnd{}
		return advance + length, text[:length], nil
	})
	return p
}

// next is empty once the page has ended or failed.
func (p *page) next() []byte {
	if !p.Scan() {
		return nil
	}
	return p.Bytes()
}

// each visits the elements of the array that comes next, or the keys of the object. The visitor then reads the key's value.
func (p *page) each(opener, closer string, visit func([]byte) error) error {
	p.entering = true
	first := p.next()
	if p.entering = false; string(first) != opener {
		return errMalformed
	}
	for text := p.next(); string(text) != closer; text = p.next() {
		if text == nil {
			return errMalformed
		}
		if err := visit(text); err != nil {
			return err
		}
	}
	return nil
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipSeparators(text []byte) []byte {
	for len(text) > 0 && isSeparator(text[0]) {
		text = text[1:]
	}
	return text
}

// valueEnd is a search for the end of a JSON value, which goes on where it left off when more of the text has come.
type valueEnd struct {
	at, depth int
	inString  bool
}

// find is the length of the value or closing bracket that starts the text, or 0 if it may be longer than that.
func (v *valueEnd) find(text []byte) int {
	at, depth, inString := v.at, v.depth, v.inString
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case inString && c == '\\':
			at++
		case c == '"':
			if inString = !inString; !inString && depth == 0 {
				return at + 1
			}
		case inString:
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			if depth--; depth == 0 {
				return at + 1
			} else if depth < 0 {
				return max(at, 1)
			}
		case depth == 0 && isSeparator(c):
			return at
		}
	}
	*v = valueEnd{at, depth, inString}
	return 0
}

// members appends the elements of a whole array, or the keys and values of a whole object.
func members(all [][]byte, container []byte) [][]byte {
	for rest := skipSeparators(container[1:]); len(rest) > 1; rest = skipSeparators(rest) {
		length := new(valueEnd).find(rest)
		if length == 0 {
			break
		}
		all, rest = append(all, rest[:length]), rest[length:]
	}
	return all
}
