package metric

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
	"reckon/protocol"
)

// quotientPlaces are more than any engine gives a ratio of its own.
const quotientPlaces = 20

// Sum says how each tenant's totals make those of them all. Only sums and counts are added, and a ratio divides two of those.
type Sum struct {
	Per     []string `json:"per,omitempty"`
	Figures []Figure `json:"figures"`
	// Compares is set where each has its previous value and its change, and HasPeriod where a zone decides which rows count.
	Compares  bool `json:"compares,omitempty"`
	HasPeriod bool `json:"has_period,omitempty"`
}

// Figure is a metric, and the one or two columns of the tenants' totals that make it.
type Figure struct {
	Name  string   `json:"name"`
	Parts []string `json:"parts"`
}

// MeasureOn is Measure for a source, whose key may stand for several tenants.
func (c Catalog) MeasureOn(source protocol.Source, args protocol.MeasureArgs, calendar protocol.Calendar) (Statement, error) {
	return c.measure(measure{MeasureArgs: args, Descriptor: c.engine(), calendar: calendar, onTenants: source.Tenants != nil})
}

// splitForTenants drops a breakdown by tenant, which every result has. It also keeps money apart by any column of
// currencies: a metric that was approved on one tenant needs no per if that tenant has one currency.
func (m *measure) splitForTenants() {
	// A table's own column of that name may mean something else, and is refused as a second one.
	if _, _, err := columnOf(m.tables[0], protocol.TenantColumn); err != nil {
		m.By = slices.DeleteFunc(slices.Clone(m.By), func(column string) bool { return strings.EqualFold(column, protocol.TenantColumn) })
	}
	for _, metric := range slices.Concat(m.asked, m.values) {
		for _, table := range m.tables {
			if metric.Metric.Format != "money" || !m.reads(metric, table) {
				continue
			}
			m.per = append(m.per, slices.DeleteFunc(slices.Clone(table.Table.Header.Columns), func(name string) bool {
				return !database.NamesCurrency(name)
			})...)
		}
	}
}

// reads says whether a metric, or the numerator of a ratio, is over a table.
func (m *measure) reads(metric, table protocol.Definition) bool {
	return slices.ContainsFunc(m.values, func(value protocol.Definition) bool {
		return value.Name == partsOf(metric)[0] && value.Metric.Table == table.Name
	})
}

// ranking is the order of the measure's statement, for the rows of all tenants together.
func (m *measure) ranking(groups []string) (order []database.SortKey) {
	periods := min(len(m.Every), 1)
	for at := range periods + len(m.per) {
		order = append(order, database.SortKey{Column: at})
	}
	return append(order, database.SortKey{Column: periods + len(groups), Descending: true})
}

// parts is the measure whose totals each tenant gives, and how to add them.
func (m *measure) parts() (*measure, *Sum, error) {
	sum := &Sum{Per: m.per, Compares: m.Compare != "", HasPeriod: m.Period != nil}
	for _, metric := range m.asked {
		for _, value := range m.values {
			if slices.Contains(partsOf(metric), value.Name) && !formulaOf(value, m.Dialect).adds() {
				return nil, nil, fmt.Errorf("there is no total of %s across tenants, because %s is no plain sum or count; measure it with none",
					metric.Name, value.Name)
			}
		}
		sum.Figures = append(sum.Figures, Figure{metric.Name, partsOf(metric)})
	}
	parts := *m
	parts.asked = m.values
	return &parts, sum, nil
}

// Of adds up the tenants' totals, exactly.
func (s *Sum) Of(parts *database.Result, rows []values.Row, kinds map[string]protocol.ColumnKind) (*database.Result, error) {
	switch {
	case parts.Tenants.Twins:
		return nil, errors.New("some tenants' keys lead to the same database, so a total would count it twice; measure with no total")
	case parts.Tenants.SeveralZones && s.HasPeriod:
		return nil, errors.New("the tenants' connection strings set different time zones, so their days differ; measure with no total")
	}
	place := map[string]int{}
	for at, column := range parts.Columns {
		place[column.Name] = at
	}
	groups := map[string][]values.Row{}
	for _, row := range rows {
		key := ""
		for _, name := range s.Per {
			key += string(row[place[name]]) + ","
		}
		groups[key] = append(groups[key], row)
	}

	var columns []database.Column
	for _, name := range s.Per {
		columns = append(columns, parts.Columns[place[name]])
	}
	for _, figure := range s.Figures {
		columns = append(columns, database.Column{Name: figure.Name, Kind: database.KindDecimal})
		if s.Compares {
			columns = append(columns, database.Column{Name: figure.Name + previousSuffix, Kind: database.KindDecimal},
				database.Column{Name: figure.Name + changeSuffix, Kind: database.KindDecimal})
		}
	}
	encoder := values.NewEncoder(nil, protocol.MaxDatasetBytes)
	encoder.Kinds = kinds
	err := encoder.Begin(columns)
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		for _, name := range s.Per {
			encoder.Copy(groups[key][0][place[name]])
		}
		total := func(column string) (sum *big.Rat) {
			for _, row := range groups[key] {
				if number := values.NumberIn(row[place[column]]); number != nil {
					sum = number.Add(number, cmp.Or(sum, new(big.Rat)))
				} else if string(row[place[column]]) != "null" {
					err = fmt.Errorf("%s is not a number on every tenant, so it has no total; measure it with none", column)
				}
			}
			return sum
		}
		for _, figure := range s.Figures {
			now := figure.of(total, "")
			if writeNumber(encoder, now); s.Compares {
				before := figure.of(total, previousSuffix)
				writeNumber(encoder, before)
				writeNumber(encoder, change(now, before))
			}
		}
		err = cmp.Or(err, encoder.EndRow())
	}
	if err != nil {
		return nil, err
	}
	return encoder.Finish()
}

// of is nil where SQL would give null.
func (f Figure) of(total func(column string) *big.Rat, suffix string) *big.Rat {
	if len(f.Parts) == 1 {
		return total(f.Parts[0] + suffix)
	}
	return quotient(total(f.Parts[0]+suffix), total(f.Parts[1]+suffix))
}

func quotient(dividend, divisor *big.Rat) *big.Rat {
	if dividend == nil || divisor == nil || divisor.Sign() == 0 {
		return nil
	}
	return new(big.Rat).Quo(dividend, divisor)
}

func change(now, before *big.Rat) *big.Rat {
	if now == nil || before == nil {
		return nil
	}
	return quotient(new(big.Rat).Sub(now, before), new(big.Rat).Abs(before))
}

func writeNumber(encoder *values.Encoder, number *big.Rat) {
	if number == nil {
		encoder.Null()
		return
	}
	places, exact := number.FloatPrec()
	if !exact {
		places = quotientPlaces
	}
	encoder.Cell().Decimal([]byte(number.FloatString(places)))
}
