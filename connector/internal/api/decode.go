package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"reckon/protocol"
)

var errLargeBody = protocol.Problemf(protocol.ProblemTooLarge, "A request can have at most %d bytes. Send less.", protocol.MaxBodyBytes)

// decode reads the body as JSON, within the limits of size and nesting.
func (c *call) decode(into any) error { return c.decodeUpTo(into, protocol.MaxBodyBytes, errLargeBody) }

func (c *call) decodeUpTo(into any, limit int64, refusal error) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, limit))
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		return refusal
	case err != nil:
		return protocol.Problemf(protocol.ProblemInvalid, "The request was cut short. Send it again.")
	}
	return Decode(body, into)
}

// Decode reads JSON as a route does, so that a recipe's file means the same on the command line.
func Decode(body []byte, into any) error {
	switch {
	case !utf8.Valid(body):
		return protocol.Problemf(protocol.ProblemInvalid, "The request is not UTF-8. Encode it as UTF-8.")
	case nestsTooDeep(body):
		return protocol.Problemf(protocol.ProblemTooLarge, "A request's JSON can nest at most %d deep. Flatten it.", protocol.MaxBodyDepth)
	}
	return inPlainWords(json.Unmarshal(body, into), body)
}

func nestsTooDeep(body []byte) bool {
	tokens := json.NewDecoder(bytes.NewReader(body))
	tokens.UseNumber()
	for depth := 0; depth <= protocol.MaxBodyDepth; {
		token, err := tokens.Token()
		if err != nil {
			return false
		}
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
	}
	return true
}

var (
	wanted = map[reflect.Kind]string{
		reflect.String: "text in quotes", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Int64: "a whole number",
		reflect.Slice: "a list in [ ]", reflect.Struct: "an object in { }", reflect.Map: "an object in { }",
	}
	written = map[string]string{"string": "text", "bool": "true or false", "array": "a list", "object": "an object"}
)

// inPlainWords explains a failure to decode, since a person may have written the body: a recipe's file.
func inPlainWords(err error, body []byte) error {
	if _, explained := errors.AsType[*protocol.Problem](err); err == nil || explained {
		return err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return protocol.Problemf(protocol.ProblemInvalid, "%.200s must be %s, and is %s. Correct it and try again.",
			placeOf(body, wrong.Offset), wanted[wrong.Type.Kind()], cmp.Or(written[wrong.Value], "a "+wrong.Value[:min(len(wrong.Value), 40)]))
	}
	return protocol.Problemf(protocol.ProblemInvalid, "The request is not the JSON that this route takes: %.200s.", err.Error())
}

// placeOf names the value that reaches this offset, as in: "blocks" › item 2 › "step" › "title".
func placeOf(body []byte, offset int64) string {
	tokens := json.NewDecoder(bytes.NewReader(body))
	tokens.UseNumber()
	var path []string
	var reaches func() bool
	reaches = func() bool {
		opening, err := tokens.Token()
		if _, nests := opening.(json.Delim); err != nil || tokens.InputOffset() >= offset || !nests {
			return err != nil || tokens.InputOffset() >= offset
		}
		for item := 1; tokens.More(); item++ {
			name := "item " + strconv.Itoa(item)
			if opening == json.Delim('{') {
				key, _ := tokens.Token()
				name = strconv.Quote(key.(string))
			}
			if path = append(path, name); reaches() {
				return true
			}
			path = path[:len(path)-1]
		}
		_, _ = tokens.Token()
		return false
	}
	if reaches(); len(path) == 0 {
		return "The request"
	}
	return "The value at " + strings.Join(path, " › ")
}
