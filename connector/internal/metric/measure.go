package metric

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/condition"
	"reckon/connector/internal/database/engine"
	"reckon/protocol"
)

// The names of a measure's own columns.
const (
	periodColumn   = "period"
	previousSuffix = "_previous"
	changeSuffix   = "_change"
)

// Statement is a measure, written out.
type Statement struct {
	SQL      string
	Uses     []protocol.DefinitionUse
	Measured protocol.Measured
	Plan
}

// Plan is what it takes to run a step, beyond its SQL.
type Plan struct {
	// Totals is a second statement, if they were asked for.
	// A ratio or a distinct count cannot be added up from groups, and SQLite has no ROLLUP.
	Totals string                         `json:"totals,omitempty"`
	Kinds  map[string]protocol.ColumnKind `json:"kinds,omitempty"`
	Notes  []database.Note                `json:"notes,omitempty"`
	// Order ranks the rows of several tenants together, and Sum adds their totals.
	Order []database.SortKey `json:"order,omitempty"`
	Sum   *Sum               `json:"sum,omitempty"`
}

// Params are the values that a measure's statements bind.
func Params(step protocol.Args) map[string]any {
	_, params, _ := condition.Write(Bound(step).Where, strings.Clone)
	return params
}

// measure is a measure's arguments, with every name found.
type measure struct {
	protocol.MeasureArgs
	*engine.Descriptor
	calendar protocol.Calendar
	// asked are the metrics to show, and values those that aggregate rows for them.
	asked, values []protocol.Definition
	tables        []protocol.Definition
	// per are the columns that the metrics are never summed across.
	per       []string
	onTenants bool
}

// Measure writes the SQL for a measure whose period has been placed.
func (c Catalog) Measure(args protocol.MeasureArgs, calendar protocol.Calendar) (Statement, error) {
	return c.measure(measure{MeasureArgs: args, Descriptor: c.engine(), calendar: calendar})
}

func (c Catalog) measure(m measure) (statement Statement, err error) {
	if err := m.find(c); err != nil {
		return statement, err
	}
	groups, err := m.spelt(slices.Concat(m.per, m.By))
	if err != nil {
		return statement, err
	}
	if err := cmp.Or(m.checkTimes(), m.checkFilters(), m.checkColumnNames(groups)); err != nil {
		return statement, err
	}
	if statement.SQL, statement.Uses, err = c.Expand(m.write(groups, m.Every)); err != nil {
		return statement, err
	}
	totals := &m
	if m.onTenants {
		statement.Order = m.ranking(groups)
	}
	if m.onTenants && m.Total {
		if totals, statement.Sum, err = m.parts(); err != nil {
			return statement, err
		}
	}
	if m.Total {
		if statement.Totals, _, err = c.Expand(totals.write(m.per, "")); err != nil {
			return statement, err
		}
	}
	for _, metric := range distinct(slices.Concat(m.values, m.asked)) {
		statement.Uses = append(statement.Uses, UseOf(metric))
	}
	statement.Measured.Per, statement.Measured.Filtered, statement.Notes = m.per, m.filtered(), m.notes()
	statement.Measured.Metrics, statement.Kinds = m.columns()
	for _, metric := range m.asked {
		columns := []string{metric.Name}
		if m.Compare != "" {
			columns = append(columns, metric.Name+previousSuffix)
		}
		if f := formulaOf(metric, m.Dialect); f.adds() {
			statement.Measured.Adds = append(statement.Measured.Adds, columns...)
		} else if f.unrounded().adds() {
			statement.Measured.Rounded = append(statement.Measured.Rounded, columns...)
		}
	}
	return statement, nil
}

func (m *measure) find(c Catalog) (err error) {
	for _, name := range m.Metrics {
		metric, err := c.metric(name)
		if err != nil {
			return err
		}
		m.asked, m.per = append(m.asked, metric), append(m.per, metric.Metric.Per...)
		for _, name := range partsOf(metric) {
			part, err := c.metric(name)
			if err != nil {
				return fmt.Errorf("the metric %s is a ratio of %s, and %w", metric.Name, name, err)
			}
			table := c[part.Metric.Table]
			switch {
			case part.Metric.Ratio != nil:
				return fmt.Errorf("the metric %s divides %s, which is itself a ratio; divide two metrics that have a value", metric.Name, name)
			case table.Table == nil || table.Table.Header == nil:
				return fmt.Errorf("the metric %s is over %.60q, which is not an approved table; approve that first", name, part.Metric.Table)
			}
			m.values, m.tables, m.per = append(m.values, part), append(m.tables, table), append(m.per, part.Metric.Per...)
		}
	}
	m.asked, m.values, m.tables = distinct(m.asked), distinct(m.values), distinct(m.tables)
	if m.onTenants {
		m.splitForTenants()
	}
	m.per, err = m.spelt(m.per)
	return err
}

// partsOf names the metrics whose values make a metric: itself, or a numerator and a denominator.
func partsOf(metric protocol.Definition) []string {
	if metric.Metric.Ratio != nil {
		return metric.Metric.Ratio
	}
	return []string{metric.Name}
}

func distinct(definitions []protocol.Definition) (kept []protocol.Definition) {
	for _, definition := range definitions {
		if !slices.ContainsFunc(kept, func(other protocol.Definition) bool { return other.Name == definition.Name }) {
			kept = append(kept, definition)
		}
	}
	return kept
}

// spelt checks that every table has these columns, and gives each once, as the first table spells it.
func (m *measure) spelt(names []string) (columns []string, err error) {
	for _, name := range names {
		var column string
		for _, table := range slices.Backward(m.tables) {
			if column, _, err = columnOf(table, name); err != nil && len(m.tables) > 1 {
				return nil, fmt.Errorf("%w; measure the metrics of each table apart, if only one has it", err)
			} else if err != nil {
				return nil, err
			}
		}
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

func (m *measure) checkTimes() error {
	if m.Compare != "" && m.Period == nil {
		return errors.New("a comparison needs a period; give one, such as last_month")
	}
	for _, table := range m.tables {
		if table.Table.Time == "" && (m.Period != nil || m.Every != "") {
			return fmt.Errorf("the table %s has no time column, so its metrics are the same for any period; measure them with none", table.Name)
		}
	}
	return nil
}

// filtered names the columns of the conditions, which checkFilters has found.
func (m *measure) filtered() string {
	var names []string
	for _, filter := range m.Where {
		names = append(names, filter.Column)
	}
	columns, _ := m.spelt(names)
	return english.WordSeries(columns, "and")
}

var plainDate = regexp.MustCompile(`"\d{4}-\d\d-\d\d"`)

func (m *measure) checkFilters() error {
	if at := slices.IndexFunc(m.Where, func(f protocol.Filter) bool { return f.Param != "" }); at >= 0 {
		return fmt.Errorf("the parameter :%.64s has no value; add it to the report, or write the value in its place", m.Where[at].Param)
	}
	if _, _, err := condition.Write(m.Where, strings.Clone); err != nil {
		return err
	}
	for _, filter := range m.Where {
		if _, err := m.spelt([]string{filter.Column}); err != nil {
			return err
		}
		for _, table := range m.tables {
			_, kind, _ := columnOf(table, filter.Column)
			isTime := kind.Type == protocol.ColumnTimestamp || kind.Type == protocol.ColumnInstant
			if operator := condition.Operator(filter); isTime && plainDate.Match(filter.Value) && operator != ">=" && operator != "<" {
				return fmt.Errorf("the column %s has a time of day, so a date would match only its midnight; give a period, or use >= and <", filter.Column)
			}
		}
	}
	return nil
}

func (m *measure) checkColumnNames(groups []string) error {
	names := slices.Clone(groups)
	if m.onTenants {
		names = append(names, protocol.TenantColumn)
	}
	if m.Every != "" {
		names = append(names, periodColumn)
	}
	for _, metric := range distinct(slices.Concat(m.asked, m.values)) {
		if names = append(names, metric.Name); m.Compare != "" {
			names = append(names, metric.Name+previousSuffix, metric.Name+changeSuffix)
		}
	}
	for i, name := range names {
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("this would have two columns called %s; leave one of them out", name)
		}
	}
	return nil
}

// columns says which metric is behind each, and how they are shown.
func (m *measure) columns() (metrics map[string]string, kinds map[string]protocol.ColumnKind) {
	metrics, kinds = map[string]string{}, map[string]protocol.ColumnKind{}
	add := func(column, metric string, format protocol.Format) {
		metrics[column], kinds[column] = metric, protocol.ColumnKind{Format: format}
	}
	for _, metric := range m.asked {
		format := cmp.Or(metric.Metric.Format, "number")
		// An amount that is kept per currency need not be in the environment's.
		if format == "money" && m.per != nil || metric.Metric.Format == "" && metric.Metric.Ratio != nil {
			format = "number:2"
		}
		if add(metric.Name, metric.Name, format); m.Compare != "" {
			add(metric.Name+previousSuffix, metric.Name, format)
			add(metric.Name+changeSuffix, metric.Name, "change")
		}
	}
	switch m.Every {
	case "":
	case protocol.GrainMonth:
		kinds[periodColumn] = protocol.ColumnKind{Type: protocol.ColumnDate, Format: "month"}
	default:
		kinds[periodColumn] = protocol.ColumnKind{Type: protocol.ColumnDate}
	}
	return metrics, kinds
}
