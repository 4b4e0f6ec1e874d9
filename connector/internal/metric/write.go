package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/database/condition"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// writer writes one statement of a measure: that of its rows, or that of its totals.
type writer struct {
	*measure
	groups []string
	every  protocol.Grain
	// shared are common tables that its branches read.
	shared []string
}

// write aggregates each table alone, so that no join can repeat a row. Where there are several tables, or two
// periods, their groups are stacked and then folded together. Unlike a join, that keeps every group, null ones too.
func (m *measure) write(groups []string, every protocol.Grain) string {
	w := &writer{measure: m, groups: groups, every: every}
	var days *period.Span
	if m.Period != nil {
		days = new(period.SpanOf(*m.Period))
	}
	if len(m.tables) == 1 && m.Compare == "" {
		return w.aggregate(m.tables[0], days, false, w.figures(w.valueOf)) + w.order()
	}
	var branches []string
	for _, table := range m.tables {
		branches = append(branches, w.branches(table, days)...)
	}
	folded := w.figures(func(metric protocol.Definition, suffix string) string {
		value := "max(" + w.name(metric.Name+suffix) + ")"
		if metric.Metric.OverNoRows != "" {
			return "coalesce(" + value + ", " + metric.Metric.OverNoRows + ")"
		}
		return value
	})
	stacked := "(\n" + strings.Join(branches, "\nUNION ALL\n") + "\n) AS parts"
	statement := selection(slices.Concat(w.keys(), folded), stacked, nil, len(w.keys())) + w.order()
	if w.shared != nil {
		return "WITH " + strings.Join(w.shared, ",\n") + "\n" + statement
	}
	return statement
}

// branches give a table's groups, for the period and for the one that it is compared with.
func (w *writer) branches(table protocol.Definition, days *period.Span) []string {
	switch {
	case w.Compare == "":
		return []string{w.aggregate(table, days, false, w.stackable(table, "", w.valueOf))}
	case w.every == "" || !w.hasWholeRows() || w.before(w.every).Until.Before(days.From):
		return []string{
			w.aggregate(table, days, false, w.stackable(table, "", w.valueOf)),
			w.aggregate(table, new(w.before(w.every)), true, w.stackable(table, previousSuffix, w.valueOf)),
		}
	}
	// Most rows are also another's previous, so the table is read once.
	var values []string
	for _, metric := range w.values {
		if metric.Metric.Table == table.Name {
			values = append(values, w.valueOf(metric, "")+" AS "+w.name(metric.Name))
		}
	}
	// No approved table's name has a space.
	before, once, start := w.before(w.every), w.name(table.Name+" rows"), w.name(periodColumn)
	w.shared = append(w.shared, once+" AS (\n"+w.aggregate(table, &period.Span{From: before.From, Until: days.Until}, false, values)+"\n)")
	column := func(metric protocol.Definition, _ string) string { return w.name(metric.Name) }
	moved := append([]string{w.later(start) + " AS " + start}, w.keys()[1:]...)
	return []string{
		selection(slices.Concat(w.keys(), w.stackable(table, "", column)), once, []string{start + " >= " + w.Writing.Day(days.From)}, 0),
		selection(slices.Concat(moved, w.stackable(table, previousSuffix, column)), once, []string{start + " < " + w.Writing.Day(before.Until)}, 0),
	}
}

// valueSQL gives a metric's value, for the period or, with previousSuffix, for the one before.
type valueSQL func(metric protocol.Definition, suffix string) string

func (w *writer) valueOf(metric protocol.Definition, _ string) string {
	value, _ := w.Dialect.Trim(metric.Metric.Value)
	return value
}

// stackable has a column for every value of every branch. Only those of one table and one period are filled.
func (w *writer) stackable(table protocol.Definition, filled string, value valueSQL) (items []string) {
	suffixes := []string{""}
	if w.Compare != "" {
		suffixes = append(suffixes, previousSuffix)
	}
	for _, metric := range w.values {
		for _, suffix := range suffixes {
			item := w.Writing.NoNumber
			if metric.Metric.Table == table.Name && suffix == filled {
				item = value(metric, suffix)
			}
			items = append(items, item+" AS "+w.name(metric.Name+suffix))
		}
	}
	return items
}

// figures are the metrics' columns in the result.
func (w *writer) figures(value valueSQL) (items []string) {
	for _, metric := range w.asked {
		figure := func(suffix string) string {
			var parts []string
			for _, name := range partsOf(metric) {
				at := slices.IndexFunc(w.values, func(part protocol.Definition) bool { return part.Name == name })
				parts = append(parts, value(w.values[at], suffix))
			}
			if len(parts) == 1 {
				return parts[0]
			}
			return w.quotient(parts[0], parts[1])
		}
		if items = append(items, figure("")+" AS "+w.name(metric.Name)); w.Compare != "" {
			now, before := figure(""), figure(previousSuffix)
			items = append(items, before+" AS "+w.name(metric.Name+previousSuffix),
				w.quotient(now+" - "+before, "abs("+before+")")+" AS "+w.name(metric.Name+changeSuffix))
		}
	}
	return items
}

func (w *writer) quotient(dividend, divisor string) string {
	return fmt.Sprintf("(%s) * %s / nullif(%s, 0)", dividend, w.Writing.One, divisor)
}

// aggregate groups a table's rows of some days, or of all time. If they are the earlier ones, each is filed under the row that it is compared with.
func (w *writer) aggregate(table protocol.Definition, days *period.Span, earlier bool, values []string) string {
	var keys, conditions []string
	if w.every != "" {
		keys = append(keys, w.start(table, earlier)+" AS "+w.name(periodColumn))
	}
	for _, group := range w.groups {
		keys = append(keys, w.column(table, group))
	}
	if days != nil {
		conditions = w.within(table, *days)
	}
	filters, _ := conditionsOf(w.Where, func(name string) string { return w.column(table, name) })
	return selection(slices.Concat(keys, values), w.name(table.Name), append(conditions, filters...), len(keys))
}

// conditionsOf lets "is not" keep the rows that have no value. SQL would drop them, and North and not North would fall short of the total.
func conditionsOf(filters []protocol.Filter, column func(name string) string) ([]string, error) {
	conditions, _, err := condition.Write(filters, column)
	for i, written := range conditions {
		filter := filters[i]
		if slices.Contains([]string{"<>", "NOT IN", "NOT LIKE"}, condition.Operator(filter)) && string(filter.Value) != "null" {
			conditions[i] = "(" + written + " OR " + column(filter.Column) + " IS NULL)"
		}
	}
	return conditions, err
}

func (w *writer) column(table protocol.Definition, name string) string {
	spelt, _, _ := columnOf(table, name)
	return w.name(spelt)
}

func (w *writer) within(table protocol.Definition, days period.Span) []string {
	at := w.Writing.Comparable.Of(w.column(table, table.Table.Time))
	return []string{at + " >= " + w.Writing.Day(days.From), at + " < " + w.Writing.Day(days.Until)}
}

// start is the first day of the result's row under which a table's row is filed.
func (w *writer) start(table protocol.Definition, earlier bool) string {
	at := w.Writing.Comparable.Of(w.column(table, table.Table.Time))
	start := w.Writing.Start(at, w.every, w.calendar)
	if earlier {
		return w.later(start)
	}
	return start
}

func (w *writer) later(day string) string {
	back, unit := w.back(), "day"
	if back.months > 0 {
		unit = "month"
	}
	return w.Writing.Later.Of(day, strconv.Itoa(cmp.Or(back.months, back.days)), unit)
}

// keys name the columns that tell the result's rows apart.
func (w *writer) keys() (names []string) {
	if w.every != "" {
		names = append(names, w.name(periodColumn))
	}
	for _, group := range w.groups {
		names = append(names, w.name(group))
	}
	return names
}

// order is by period and Per, then by the first metric with the largest first, and then by the other groups.
func (w *writer) order() string {
	keys := len(w.keys())
	places := ordinals(keys)
	if asked := len(w.groups) - len(w.per); asked > 0 {
		places = slices.Insert(places, keys-asked, strconv.Itoa(keys+1)+" "+w.Writing.Descending)
	}
	if places == nil {
		return ""
	}
	return "\nORDER BY " + strings.Join(places, ", ")
}

func (w *writer) name(name string) string { return w.Dialect.QuoteName(name) }

func selection(items []string, from string, conditions []string, groups int) string {
	sql := "SELECT " + strings.Join(items, ",\n  ") + "\nFROM " + from
	if len(conditions) > 0 {
		sql += "\nWHERE " + strings.Join(conditions, " AND ")
	}
	if groups > 0 {
		sql += "\nGROUP BY " + strings.Join(ordinals(groups), ", ")
	}
	return sql
}

func ordinals(count int) (places []string) {
	for place := range count {
		places = append(places, strconv.Itoa(place+1))
	}
	return places
}
