// Package reference reads the {{s3.late}} by which an answer cites a step's
// value. The panel does the same in TypeScript, and both pass the cases in
// protocol/testdata/references.json.
package reference

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reckon/protocol"
)

// Reference is one {{…}} in a text.
type Reference struct {
	// Start and End are the byte offsets of Text, which includes the braces.
	Start, End int
	Text       string
	Step       string
	// Path holds a string for each key and an int for each index.
	Path []any
	// Format is as written after the bar, such as "money:USD" or the selector "first:5".
	Format string
	// Err says why it is malformed.
	Err error
}

// maxLength is the most characters in a reference, with its braces. Anything longer is text.
const maxLength = 1000

const quoted = `"(?:[^"\\\n]|\\.)*"`

var (
	// Anything that opens like a reference is one, so that a mistake is reported and not printed.
	openingPattern = regexp.MustCompile(`\{\{ *(s\d+)`)
	segmentPattern = regexp.MustCompile(`^(?:\.([\pL\pM\pN_$]+)|\[(?:(\d{1,9})|(` + quoted + `)|'([^'\\]*)')\])`)
	// Inside a Markdown table, the bar has to be escaped.
	barPattern = regexp.MustCompile(`^\\?\|(.*)$`)
)

// Find returns the references in text, in order, malformed ones included.
func Find(text string) []Reference {
	var found []Reference
	end := 0
	for _, at := range openingPattern.FindAllStringSubmatchIndex(text, -1) {
		if at[0] < end {
			continue
		}
		length, closed := bodyLength(text[at[1]:], maxLength-(at[1]-at[0])-len("}}"))
		if !closed {
			continue
		}
		end = at[1] + length + len("}}")
		r := Reference{Start: at[0], End: end, Text: text[at[0]:end], Step: text[at[2]:at[3]]}
		r.Path, r.Format, r.Err = parse(text[at[1]:][:length])
		found = append(found, r)
	}
	return found
}

// bodyLength counts the bytes before the closing braces, if those come on this
// line and within room characters. Other braces must be in double quotes.
func bodyLength(text string, room int) (length int, closed bool) {
	var inQuotes, escaped bool
	for i, char := range text {
		switch {
		case room < 0, char == '\n':
			return 0, false
		case escaped:
			escaped = false
		case char == '"':
			inQuotes = !inQuotes
		case inQuotes:
			escaped = char == '\\'
		case char == '{', char == '}':
			return i, strings.HasPrefix(text[i:], "}}")
		}
		room--
	}
	return 0, false
}

// trim takes off tabs and spaces, such as the no-break ones of pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(char rune) bool { return char == '\t' || unicode.Is(unicode.Zs, char) })
}

// parse reads what follows the step's name.
func parse(rest string) (path []any, format string, err error) {
	for match := segmentPattern.FindStringSubmatch(rest); match != nil; match = segmentPattern.FindStringSubmatch(rest) {
		segment, err := parseSegment(match)
		if err != nil {
			return nil, "", fmt.Errorf("the key in %s is not a JSON string", match[0])
		}
		path, rest = append(path, segment), rest[len(match[0]):]
	}
	if rest = trim(rest); rest == "" {
		return path, "", nil
	}
	bar := barPattern.FindStringSubmatch(rest)
	if bar == nil {
		return nil, "", errors.New(`a reference holds only a path and a format, as in {{s3.top[0]["unit price"]|number:2}}; compute anything else in a step`)
	}
	format = trim(bar[1])
	if err := checkSuffix(format); err != nil {
		return nil, "", err
	}
	return path, format, nil
}

func parseSegment(match []string) (any, error) {
	name, index, doubleQuoted, singleQuoted := match[1], match[2], match[3], match[4]
	switch {
	case index != "":
		return strconv.Atoi(index)
	case doubleQuoted != "":
		var key string
		err := json.Unmarshal([]byte(doubleQuoted), &key)
		return key, err
	}
	return name + singleQuoted, nil
}

// Resolve returns the part of a step's tagged value that r names, having
// checked that r's format suits it. Errors quote only r, never the value.
func (r Reference) Resolve(stepValue json.RawMessage) (json.RawMessage, error) {
	part, err := r.resolve(stepValue)
	return part.raw, err
}

func (r Reference) resolve(stepValue json.RawMessage) (value, error) {
	part, err := r.walk(stepValue)
	if err != nil {
		return value{}, err
	}
	return r.suit(part)
}

// throughNothing is a path through an empty list, null or undefined. Its writer is told, and its reader sees none.
type throughNothing struct{ error }

func (r Reference) walk(stepValue json.RawMessage) (value, error) {
	if r.Err != nil {
		return value{}, r.Err
	}
	if !json.Valid(stepValue) {
		return value{}, fmt.Errorf("%s has no value", r.Step)
	}
	part := decode(stepValue)
	if count, isResult := part.child("row_count"); isResult && slices.Equal(r.Path, []any{"rows", "length"}) {
		if _, isCut := part.child("sample"); isCut {
			return count, nil
		}
	}
	for i, segment := range r.Path {
		next, found := part.child(fmt.Sprint(segment))
		if !found && i == 0 {
			next, found = r.sampleFor(part)
		}
		if !found {
			err := fmt.Errorf("%s has no %#v", r.prefix(i), segment)
			if _, isIndex := segment.(int); part.isAbsent() || isIndex && part.kind == kindList && len(part.items) == 0 {
				err = throughNothing{err}
			}
			return value{}, err
		}
		part = next
	}
	return part, nil
}

// suit checks that r's format suits a value, and applies it if it is a selector.
func (r Reference) suit(part value) (value, error) {
	var wanted string
	name, argument, _ := strings.Cut(r.Format, ":")
	if known, isSelector := selectors[name]; isSelector {
		part, wanted = known.pick(part, argument)
	} else if r.Format != "" {
		_, wanted = format(part, r.Format, "", protocol.StepConventions{})
	}
	if wanted != "" {
		return value{}, fmt.Errorf("%s is not %s, so it cannot take the format %s", r.prefix(len(r.Path)), wanted, r.Format)
	}
	return part, nil
}

// prefix spells the step and the first n segments of the path.
func (r Reference) prefix(n int) string {
	spelled := r.Step
	for _, segment := range r.Path[:n] {
		if key, isKey := segment.(string); isKey {
			spelled += "." + key
		} else {
			spelled += fmt.Sprintf("[%d]", segment)
		}
	}
	return spelled
}
