package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	veilMark = regexp.MustCompile(`⟦\d+⟧`)
	// onlyDate matches a month, day or time, which the model must read in order to move it.
	onlyDate = regexp.MustCompile(`^(?:19|20)\d\d-[01]\d(?:-[0-3]\d(?:[T ][\d:.Z]*)?)?$`)
)

// veil keeps a recipe's values from the model. They were released, if at all, to another investigation and under
// the privacy of that day. Each is sent as a numbered mark, and is put back wherever the reply has that mark.
type veil struct {
	// values are hidden wherever they are spelt. The text of a measure's condition always is.
	values phrases
	hidden []string
	// inSource has those that stood in SQL or code, and so are escaped for it.
	inSource map[string]bool
}

func isSource(key string) bool { return key == "sql" || key == "code" }

// cover writes JSON with marks in the place of values.
func (v *veil) cover(shown any) (string, error) {
	encoded, err := json.Marshal(shown)
	if err != nil {
		return "", err
	}
	v.inSource = map[string]bool{}
	return withTexts(string(encoded), func(key, text string) string {
		places := v.values.find(text)
		if key == "value" {
			places = [][]int{{0, len(text)}}
		}
		for _, at := range slices.Backward(places) {
			value := text[at[0]:at[1]]
			if onlyDate.MatchString(value) || key == "id" || key == "tool" {
				continue
			}
			if !slices.Contains(v.hidden, value) {
				v.hidden = append(v.hidden, value)
			}
			v.inSource[value] = v.inSource[value] || isSource(key)
			text = fmt.Sprintf("%s⟦%d⟧%s", text[:at[0]], slices.Index(v.hidden, value)+1, text[at[1]:])
		}
		return text
	})
}

// uncover reads the JSON in a reply, which may have a fence and words around it.
func (v *veil) uncover(reply string, into any) (refusal error) {
	plain, err := withTexts(reply[max(0, strings.Index(reply, "{")):], func(key, text string) string {
		return veilMark.ReplaceAllStringFunc(text, func(mark string) string {
			number, _ := strconv.Atoi(strings.Trim(mark, "⟦⟧"))
			if number < 1 || number > len(v.hidden) {
				refusal = invalid("It has a value that the report does not.")
				return mark
			}
			value := v.hidden[number-1]
			if isSource(key) && !v.inSource[value] && strings.ContainsAny(value, "'\"`\\") {
				refusal = invalid("It writes a value with a quotation mark into SQL or code.")
			}
			return value
		})
	})
	if err != nil {
		return invalid("It is not a report, and says: “%.300s”", reply)
	}
	if err := json.Unmarshal([]byte(plain), into); err != nil {
		return invalid("It is not a report: %v.", err)
	}
	return refusal
}

// withTexts rewrites each string in the JSON value that starts a text, given the key that it is under.
func withTexts(source string, change func(key, text string) string) (string, error) {
	var walk func(key string, value any) any
	walk = func(key string, value any) any {
		switch value := value.(type) {
		case string:
			return change(key, value)
		case []any:
			for i, item := range value {
				value[i] = walk(key, item)
			}
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				value[name] = walk(name, value[name])
			}
		}
		return value
	}
	var whole any
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		return "", err
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(walk("", whole))
	return out.String(), err
}
