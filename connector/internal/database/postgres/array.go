package postgres

import (
	"bytes"

	"reckon/connector/internal/database/values"
)

// array decodes {1,NULL,{"a \"b\""}} as nested JSON arrays. Like PostgreSQL's
// own to_json, it drops the bounds of an array that does not start at 1.
func array(element decoder, delimiter byte) decoder {
	return func(w *values.Writer, text []byte) {
		text = text[max(bytes.IndexByte(text, '{'), 0):]
		for len(text) > 0 {
			size := 1
			switch text[0] {
			case '{':
				w.Literal("[")
			case '}':
				w.Literal("]")
			case delimiter:
				w.Literal(",")
			case '"':
				var value []byte
				value, size = unescape(text)
				element(w, value)
			default:
				for size < len(text) && text[size] != delimiter && text[size] != '}' {
					size++
				}
				if string(text[:size]) == "NULL" {
					w.Literal("null")
				} else {
					element(w, text[:size])
				}
			}
			text = text[size:]
		}
	}
}

// unescape reads the quoted element at the start of text, in place, and says how many bytes it took up.
func unescape(text []byte) (value []byte, size int) {
	value = text[:0]
	for size = 1; size < len(text)-1 && text[size] != '"'; size++ {
		if text[size] == '\\' {
			size++
		}
		value = append(value, text[size])
	}
	return value, min(size+1, len(text))
}
