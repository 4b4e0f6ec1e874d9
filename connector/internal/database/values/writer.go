package values

import (
	"encoding/base64"
	"fmt"
	"slices"
	"unicode/utf8"

	"reckon/connector/internal/database"
)

const notUTF8 = "text that is not valid UTF-8. Leave it out, or select it with hex() or cast to a binary type"

// Writer appends values to a cell. It keeps its first error for Encoder.EndRow,
// and stops growing once the row is too large.
type Writer struct {
	buf      []byte
	rowStart int
	column   *column
	err      error
}

// Literal appends JSON as it is: true, null, or an array's punctuation.
func (w *Writer) Literal(json string) {
	if w.fits(len(json)) {
		w.buf = append(w.buf, json...)
	}
}

// Unreadable fails the row. The reason completes "the column holds", and gives the next step.
func (w *Writer) Unreadable(reason string) {
	w.fail(&database.Error{Fault: database.FaultQuery, Code: "unreadable_value", Message: fmt.Sprintf("Column %q holds %s.", w.column.Name, reason)})
}

// Text appends a string. Invalid UTF-8 fails the row, since any repair would change the value.
func (w *Writer) Text(text []byte) {
	var bits byte
	escapes := 0
	for _, c := range text {
		bits |= c
		if needsEscape(c) {
			escapes += len(escape(c)) - 1
		}
	}
	if bits >= utf8.RuneSelf && !utf8.Valid(text) {
		w.Unreadable(notUTF8)
	}
	size := len(text) + escapes + len(`""`)
	if !w.fits(size) {
		return
	}
	buf := append(slices.Grow(w.buf, size), '"')
	if escapes == 0 {
		buf = append(buf, text...)
	} else {
		buf = appendEscaped(buf, text)
	}
	buf = append(buf, '"')
	w.buf = buf
}

// Binary appends bytes as base64.
func (w *Writer) Binary(data []byte) {
	if w.fits(base64.StdEncoding.EncodedLen(len(data))) {
		w.buf = append(w.buf, '"')
		w.buf = base64.StdEncoding.AppendEncode(w.buf, data)
		w.buf = append(w.buf, '"')
	}
}

func needsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

func escape(c byte) string {
	const controls = `\u0000\u0001\u0002\u0003\u0004\u0005\u0006\u0007\u0008\u0009\u000a\u000b\u000c\u000d\u000e\u000f` +
		`\u0010\u0011\u0012\u0013\u0014\u0015\u0016\u0017\u0018\u0019\u001a\u001b\u001c\u001d\u001e\u001f`
	switch c {
	case '"':
		return `\"`
	case '\\':
		return `\\`
	case '\n':
		return `\n`
	case '\r':
		return `\r`
	case '\t':
		return `\t`
	}
	return controls[6*int(c):][:6]
}

func appendEscaped(buf, text []byte) []byte {
	for _, c := range text {
		if needsEscape(c) {
			buf = append(buf, escape(c)...)
		} else {
			buf = append(buf, c)
		}
	}
	return buf
}

// fits reports whether the row is sound and has room for more bytes.
func (w *Writer) fits(more int) bool {
	if w.err == nil && len(w.buf)-w.rowStart+more > MaxRowBytes {
		w.err = RowTooLarge()
	}
	return w.err == nil
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
