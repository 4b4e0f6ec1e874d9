package reference

// maxColumns is the widest table. A list of objects with more keys is shown as text.
const maxColumns = 200

// table is a value laid out as text cells.
type table struct {
	Columns []string
	Rows    [][]string
}

// show gives what a reader sees in r's place: a table, or else text.
func (r Reference) show(source StepValue) (string, *table, error) {
	v, err := r.resolve(source.Value)
	var column any
	if len(r.Path) > 0 {
		column = r.Path[len(r.Path)-1]
	}
	switch {
	case err != nil:
		return "", nil, err
	case r.Format != "" && !r.selects():
		text, _ := format(v, r.Format, source.conventionsFor(column))
		return text, nil, nil
	case v.kind != kindList && v.kind != kindObject && v.kind != kindMap:
		return source.cell(v, column), nil, nil
	case len(v.items) == 0:
		return "(none)", nil, nil
	case v.kind != kindList:
		return "", pairs(v), nil
	}
	if rows := records(v, source); rows != nil {
		return "", rows, nil
	}
	return v.joined(), nil, nil
}

func pairs(v value) *table {
	t := &table{Columns: []string{"key", "value"}}
	for i, item := range v.items {
		t.Rows = append(t.Rows, []string{v.keys[i], decode(item).inline()})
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
	for _, object := range objects {
		row := make([]string, len(t.Columns))
		for i, item := range object.items {
			row[position[object.keys[i]]] = source.cell(decode(item), object.keys[i])
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
