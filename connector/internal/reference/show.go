package reference

import (
	"errors"
	"slices"
	"strings"
)

// maxColumns is the widest table. A list of objects with more keys is shown as text.
const maxColumns = 200

// table is a value laid out as text cells.
type table struct {
	Columns []string
	Rows    [][]string
}

// none stands for a figure that a period with no rows does not have.
const none = "(none)"

// show gives what a reader sees in r's place: a table, or else text.
func (r Reference) show(source StepValue) (string, *table, error) {
	if source.Excerpts != nil {
		place, err := r.Place(source.Excerpts)
		return place, nil, err
	}
	v, err := r.walk(source.Value)
	if errors.As(err, new(throughNothing)) || err == nil && v.isAbsent() {
		return none, nil, nil
	}
	if err == nil {
		v, err = r.suit(v)
	}
	name := r.name()
	switch {
	case err != nil:
		return "", nil, err
	case r.Format != "" && !r.selects():
		text, _ := format(v, r.Format, name, source.Conventions)
		return text, nil, nil
	case v.kind != kindList && v.kind != kindObject && v.kind != kindMap:
		return source.single(name, v), nil, nil
	case len(v.items) == 0:
		return none, nil, nil
	case v.kind != kindList:
		return "", pairs(v, source), nil
	}
	if rows := records(v, source); rows != nil {
		return "", rows, nil
	}
	items := make([]string, len(v.items))
	for i, item := range v.items {
		items[i] = source.single(name, decode(item))
	}
	return strings.Join(items, ", "), nil, nil
}

// name is the key under which r's value stands.
func (r Reference) name() string {
	for _, segment := range slices.Backward(r.Path) {
		if key, isKey := segment.(string); isKey {
			return key
		}
	}
	return ""
}

func pairs(v value, source StepValue) *table {
	t := &table{Columns: []string{"key", "value"}}
	for i, item := range v.items {
		t.Rows = append(t.Rows, []string{v.keys[i], source.single(v.keys[i], decode(item))})
	}
	return t
}

// records lays out a list of objects, and is nil for any other list.
func records(list value, source StepValue) *table {
	t := &table{}
	position := map[string]int{}
	objects := make([]value, len(list.items))
	for i, item := range list.items {
		if objects[i] = decode(item); objects[i].kind != kindObject {
			return nil
		}
		for _, key := range objects[i].keys {
			if _, known := position[key]; !known {
				position[key] = len(t.Columns)
				t.Columns = append(t.Columns, key)
			}
		}
	}
	if len(t.Columns) == 0 || len(t.Columns) > maxColumns {
		return nil
	}
	cells := make([][]value, len(t.Columns))
	for at := range cells {
		cells[at] = make([]value, len(objects))
	}
	for row, object := range objects {
		t.Rows = append(t.Rows, make([]string, len(t.Columns)))
		for i, item := range object.items {
			cells[position[object.keys[i]]][row] = decode(item)
		}
	}
	for at, name := range t.Columns {
		for row, text := range source.column(name, cells[at]) {
			t.Rows[row][at] = text
		}
	}
	return t
}
