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
		v.kind = kindNumber
	}
	return v
}

func decodeObject(raw json.RawMessage) value {
	v := value{kind: kindObject}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, _ = decoder.Token()
	for decoder.More() {
		key, _ := decoder.Token()
		var item json.RawMessage
		_ = decoder.Decode(&item)
		v.keys, v.items = append(v.keys, key.(string)), append(v.items, item)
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
		v = decode(content)
		return v, v.kind == kindList
	case "$map":
		return decodeMap(content)
	case "$date":
		v.text = "Invalid Date" // null leaves this in place
	case "$bigint", "$decimal", "$number", "$cycle", "$other":
	default:
		return v, false
	}
	err := json.Unmarshal(content, &v.text)
	switch {
	case tag == "$cycle":
		v.text = "[cycle: " + v.text + "]"
	case tag == "$number" && v.text != "-0":
		v.kind = kindBlank
	case tag == "$number", tag == "$bigint", tag == "$decimal":
		v.kind = kindNumber
	}
	return v, err == nil
}

func decodeMap(content json.RawMessage) (value, bool) {
	v := value{kind: kindMap}
	var entries [][]json.RawMessage
	if json.Unmarshal(content, &entries) != nil {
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
