package reference

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

type kind int

const (
	kindOther  kind = iota // a boolean, a date or anything else that is only text
	kindString             // may spell a number
	kindNumber             // of any width
	kindBlank              // null, NaN or an infinity: a calculation's way to have no figure
	kindList               // an array or a set
	kindObject
	kindMap
)

// value is one level of tagged JSON. Its children are decoded when asked for.
type value struct {
	raw  json.RawMessage
	kind kind
	text string
	// keys name the items of an object or map, in their own order.
	keys  []string
	items []json.RawMessage
}

// decode takes valid JSON. A tag with the wrong content is shown as the object that it is.
func decode(raw json.RawMessage) value {
	raw = bytes.TrimSpace(raw)
	v := value{raw: raw, text: string(raw)}
	switch raw[0] {
	case '{':
		v = decodeObject(raw)
		if len(v.keys) == 1 {
			if tagged, ok := decodeTag(v.keys[0], v.items[0]); ok {
				v = tagged
			}
		}
		v.raw = raw
	case '[':
		v.kind = kindList
		_ = json.Unmarshal(raw, &v.items)
	case '"':
		v.kind = kindString
		_ = json.Unmarshal(raw, &v.text)
	case 'n':
		v.kind = kindBlank
	case 't', 'f':
	default:
		v.kind, v.text = kindNumber, shortest(v.text)
	}
	return v
}

// shortest spells a JSON number as the panel does, where 19.90 has become the
// double 19.9. A number that a double would change comes tagged.
func shortest(number string) string {
	double, _ := strconv.ParseFloat(number, 64)
	if double == 0 {
		return "0"
	}
	// encoding/json writes numbers as JavaScript does.
	text, err := json.Marshal(double)
	if err != nil {
		return number
	}
	return string(text)
}

// decodeObject keeps the last value of a repeated key, as JavaScript does.
func decodeObject(raw json.RawMessage) value {
	v := value{kind: kindObject}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, _ = decoder.Token()
	position := map[string]int{}
	for decoder.More() {
		token, _ := decoder.Token()
		key := token.(string)
		var item json.RawMessage
		_ = decoder.Decode(&item)
		if at, repeated := position[key]; repeated {
			v.items[at] = item
			continue
		}
		position[key] = len(v.keys)
		v.keys, v.items = append(v.keys, key), append(v.items, item)
	}
	return v
}

func decodeTag(tag string, content json.RawMessage) (value, bool) {
	var v value
	switch tag {
	case "$undefined":
		return value{text: "undefined"}, true
	case "$object":
		if content[0] != '{' {
			return v, false
		}
		return decodeObject(content), true
	case "$set":
		if content[0] != '[' {
			return v, false
		}
		return decode(content), true
	case "$map":
		return decodeMap(content)
	case "$date":
		if content[0] == 'n' {
			return value{text: "Invalid Date"}, true
		}
	case "$bigint", "$decimal", "$number", "$cycle", "$other":
	default:
		return v, false
	}
	if content[0] != '"' {
		return v, false
	}
	v.text = decode(content).text
	switch {
	case tag == "$cycle":
		v.text = "[cycle: " + v.text + "]"
	case tag == "$number" && v.text != "-0":
		v.kind = kindBlank
	case tag == "$number", tag == "$bigint", tag == "$decimal":
		v.kind = kindNumber
	}
	return v, true
}

func decodeMap(content json.RawMessage) (value, bool) {
	v := value{kind: kindMap}
	var entries [][]json.RawMessage
	if content[0] != '[' || json.Unmarshal(content, &entries) != nil {
		return v, false
	}
	for _, entry := range entries {
		if len(entry) != 2 {
			return v, false
		}
		v.keys, v.items = append(v.keys, decode(entry[0]).inline()), append(v.items, entry[1])
	}
	return v, true
}

// child finds a key or index as JavaScript would, where rows[1] is rows["1"].
func (v value) child(name string) (value, bool) {
	for i, item := range v.items {
		if v.kind == kindList && name == strconv.Itoa(i) || v.kind != kindList && name == v.keys[i] {
			return decode(item), true
		}
	}
	if name == "length" && (v.kind == kindList || v.kind == kindMap) {
		return decode(json.RawMessage(strconv.Itoa(len(v.items)))), true
	}
	return value{}, false
}

// isAbsent is true of null, undefined and NaN: what a query or a calculation gives for a period with no rows.
func (v value) isAbsent() bool {
	return v.kind == kindBlank && (v.text == "null" || v.text == "NaN") || v.kind == kindOther && v.text == "undefined"
}

// inline is the value on one line, as in a table's cell.
func (v value) inline() string {
	switch v.kind {
	case kindList:
		return "[" + v.joined() + "]"
	case kindObject, kindMap:
		return "{" + v.joined() + "}"
	}
	return v.text
}

func (v value) joined() string {
	parts := make([]string, len(v.items))
	for i, item := range v.items {
		parts[i] = decode(item).inline()
		if v.kind != kindList {
			parts[i] = v.keys[i] + ": " + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}
