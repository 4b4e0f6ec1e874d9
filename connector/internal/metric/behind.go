package metric

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// sharePrefix begins the name of the column that says what each row adds to a metric.
const sharePrefix = "adds_to_"

// Listing is a query for an approved table's rows. Its :names are the values of Where, and then those of Picking.
type Listing struct {
	Title, SQL string
	Where      []protocol.Filter
	// Keys are the measure's columns that tell its groups apart.
	Keys []string
}

// Picking gives the conditions that pick some groups. Their values are data, so they are bound and never stored.
func Picking(keys []string, groups []map[string]json.RawMessage) (filters []protocol.Filter) {
	for _, group := range groups {
		for _, name := range keys {
			filters = append(filters, protocol.Filter{Column: name, Value: boundValue(group[name])})
		}
	}
	return filters
}

// Behind writes the queries for the rows behind a figure of a measure: one for each of its tables, in each of its periods.
func (c Catalog) Behind(args protocol.MeasureArgs, calendar protocol.Calendar, figure protocol.Behind) (listings []Listing, _ error) {
	m := &measure{MeasureArgs: args, Descriptor: c.engine(), calendar: calendar}
	if err := m.find(c); err != nil {
		return nil, err
	}
	groups, err := m.spelt(slices.Concat(m.per, args.By))
	if err != nil {
		return nil, err
	}
	if len(figure.Groups) > protocol.MaxBehindGroups {
		return nil, fmt.Errorf("this figure joins %d groups, and rows can be fetched for %d; measure with a condition that keeps fewer",
			len(figure.Groups), protocol.MaxBehindGroups)
	}
	w := &writer{measure: m, groups: groups, every: m.Every}
	for _, suffix := range []string{"", previousSuffix} {
		for _, table := range m.tables {
			values := m.valuesBehind(figure.Columns, suffix, table)
			if values == nil {
				continue
			}
			listing, err := w.list(table, suffix != "", values, figure.Groups)
			if err != nil {
				return nil, err
			}
			listings = append(listings, listing)
		}
	}
	if listings == nil {
		return nil, errors.New("that is no figure of this measure; name a metric's column")
	}
	return listings, nil
}

// valuesBehind are the metrics of one table that some columns read, in one period. A change reads both periods.
func (m *measure) valuesBehind(columns []string, suffix string, table protocol.Definition) (values []protocol.Definition) {
	for _, metric := range m.asked {
		reads := slices.Contains(columns, metric.Name+suffix) || slices.Contains(columns, metric.Name+changeSuffix)
		for _, value := range m.values {
			if reads && (suffix == "" || m.Compare != "") && value.Metric.Table == table.Name && slices.Contains(partsOf(metric), value.Name) {
				values = append(values, value)
			}
		}
	}
	return distinct(values)
}

func (w *writer) list(table protocol.Definition, earlier bool, values []protocol.Definition, groups []map[string]json.RawMessage) (Listing, error) {
	listing := Listing{Title: table.Name, Where: w.Where, Keys: slices.Clone(w.groups)}
	if w.every != "" {
		listing.Keys = append(listing.Keys, periodColumn)
	}
	filters := slices.Concat(w.Where, Picking(listing.Keys, groups))
	for i, filter := range filters {
		_, kind, _ := columnOf(table, filter.Column)
		filters[i].Column = w.column(table, filter.Column)
		switch isTime := kind.Type == protocol.ColumnTimestamp || kind.Type == protocol.ColumnInstant; {
		case i < len(w.Where):
		case w.every != "" && filter.Column == periodColumn:
			if _, err := time.Parse(`"`+time.DateOnly+`"`, string(filter.Value)); err != nil {
				return listing, errors.New("its rows have no date, so no period picks them")
			}
			filters[i].Column = w.start(table, earlier)
		case isTime && string(filter.Value) != "null":
			// A cell does not keep the form in which its database compares it.
			return listing, fmt.Errorf("it is grouped by the exact time in %s, which cannot pick its rows; measure with every day instead",
				filter.Column)
		}
	}
	tests, err := conditionsOf(filters, strings.Clone)
	if err != nil {
		return listing, errors.New("its group is no plain text, number or date, so its rows cannot be picked; group by a column that is")
	}
	conditions, tests := slices.Clone(tests[:len(w.Where)]), tests[len(w.Where):]
	if earlier {
		listing.Title += ", the period before"
		conditions = append(conditions, w.within(table, w.before(w.every))...)
	} else if w.Period != nil {
		conditions = append(conditions, w.within(table, period.SpanOf(*w.Period))...)
	}

	var picks, counted []string
	for i := range groups {
		picks = append(picks, strings.Join(tests[i*len(listing.Keys):(i+1)*len(listing.Keys)], " AND "))
	}
	items := []string{w.name(table.Name) + ".*"}
	for _, value := range values {
		f := formulaOf(value, w.Dialect)
		if counted = append(counted, f.counted()...); f.adds() {
			items = append(items, f.share()+" AS "+w.name(sharePrefix+value.Name))
		}
	}
	listing.SQL = selection(items, w.name(table.Name), slices.Concat(conditions, anyOf(picks), anyOf(counted)), 0)
	if table.Table.Time != "" {
		listing.SQL += "\nORDER BY " + w.column(table, table.Table.Time)
	}
	return listing, nil
}

// anyOf is one condition, or none if there are none to choose from or one of them is empty, which always holds.
func anyOf(conditions []string) []string {
	if len(conditions) == 0 || slices.Contains(conditions, "") {
		return nil
	}
	return []string{"(" + strings.Join(conditions, "\n  OR ") + ")"}
}

// boundValue is a group's cell as a condition takes it.
func boundValue(cell json.RawMessage) json.RawMessage {
	var wide struct {
		Decimal json.Number `json:"$decimal"`
		Integer json.Number `json:"$bigint"`
	}
	if json.Unmarshal(cell, &wide) == nil && wide.Decimal+wide.Integer != "" {
		return json.RawMessage(cmp.Or(wide.Decimal, wide.Integer))
	}
	return cell
}
