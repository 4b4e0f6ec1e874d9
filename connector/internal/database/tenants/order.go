package tenants

import (
	"bytes"
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/protocol"
)

// sortable are the types whose order is the same on every server. That of text follows a collation, or an enum.
var sortable = []protocol.ColumnType{
	protocol.ColumnInteger, protocol.ColumnDecimal, protocol.ColumnFloat,
	protocol.ColumnDate, protocol.ColumnTimestamp, protocol.ColumnInstant,
}

// orderOf is as much of a query's ORDER BY as can be carried across tenants. Its notes say what holds only for each.
func orderOf(sql []guard.Term, columns []database.Column) (order []database.SortKey, notes []database.Note) {
	limit := slices.IndexFunc(sql, func(t guard.Term) bool { return t.Is("limit", "fetch", "offset") })
	if limit >= 0 {
		sql = sql[:limit]
		notes = append(notes, database.Note{Text: "The query's limit on rows holds for each tenant, and not for the whole."})
	}
	start := slices.IndexFunc(sql, func(t guard.Term) bool { return t.Is("order") })
	if start < 0 {
		return nil, notes
	}
	for rest := sql[min(start+2, len(sql)):]; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t guard.Term) bool { return t.Is(",", ";") })
		if end < 0 {
			end = len(rest)
		}
		key, found := sortKeyOf(rest[:end], columns)
		if !found {
			break
		}
		order, rest = append(order, key), rest[min(end+1, len(rest)):]
	}
	if order == nil {
		notes = append(notes, database.Note{Text: "ORDER BY holds within each tenant here, and the rows come tenant by tenant. " +
			"To rank across tenants, order by the name of a result column of numbers or times."})
	}
	return order, notes
}

// sortKeyOf reads an item that is a result column's name or number, with its direction.
func sortKeyOf(item []guard.Term, columns []database.Column) (key database.SortKey, found bool) {
	if len(item) == 0 || slices.ContainsFunc(item[1:], func(t guard.Term) bool { return !t.Is("asc", "desc", "nulls", "first", "last") }) {
		return key, false
	}
	has := func(word string) bool {
		return slices.ContainsFunc(item[1:], func(t guard.Term) bool { return t.Is(word) })
	}
	key = database.SortKey{Column: -1, Descending: has("desc"), NullsFirst: has("first")}
	if number, err := strconv.Atoi(item[0].Text); err == nil {
		key.Column = number - 1
	} else if item[0].IsName() {
		if key.Column = slices.IndexFunc(columns, func(c database.Column) bool { return c.Name == item[0].Value }); key.Column < 0 {
			key.Column = slices.IndexFunc(columns, func(c database.Column) bool { return strings.EqualFold(c.Name, item[0].Value) })
		}
	}
	return key, key.Column >= 0 && key.Column < len(columns) && slices.Contains(sortable, columns[key.Column].Declared.Type)
}

// sortRows takes rows that start with their tenant's key. Those that tie stay tenant by tenant.
func sortRows(rows []values.Row, order []database.SortKey) {
	if len(order) == 0 {
		return
	}
	type ranked struct {
		row     values.Row
		numbers []*big.Rat
		place   int
	}
	all := make([]ranked, len(rows))
	for i, row := range rows {
		all[i] = ranked{row: row, place: i}
		for _, key := range order {
			all[i].numbers = append(all[i].numbers, values.NumberIn(row[key.Column+1]))
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		for i, key := range order {
			if sign := compareCells(key, a.row[key.Column+1], b.row[key.Column+1], a.numbers[i], b.numbers[i]); sign != 0 {
				return sign
			}
		}
		return cmp.Compare(a.place, b.place)
	})
	for i, one := range all {
		rows[i] = one.row
	}
}

func compareCells(key database.SortKey, a, b []byte, numberA, numberB *big.Rat) int {
	isNull := func(cell []byte) bool { return string(cell) == "null" }
	switch {
	case bytes.Equal(a, b):
		return 0
	case isNull(a):
		return signOf(!key.NullsFirst)
	case isNull(b):
		return signOf(key.NullsFirst)
	case numberA != nil && numberB != nil:
		return signOf(!key.Descending) * numberA.Cmp(numberB)
	case bytes.Contains(a, []byte(`"-Infinity"}`)), bytes.Contains(b, []byte(`"-Infinity"}`)):
		return signOf(!key.Descending) * signOf(bytes.Contains(b, []byte(`"-Infinity"}`)))
	case numberA != nil || numberB != nil:
		// The other is an infinity or NaN.
		return signOf(!key.Descending) * signOf(numberA == nil)
	}
	// A time with a fraction comes after the same second without one.
	return signOf(!key.Descending) * bytes.Compare(bytes.TrimRight(a, `Z"`), bytes.TrimRight(b, `Z"`))
}

func signOf(positive bool) int {
	if positive {
		return 1
	}
	return -1
}
