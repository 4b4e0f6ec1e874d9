// Package convention fixes the zone, currency, locale and week of a step's figures, from what the step could read.
package convention

import (
	"cmp"
	"slices"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// Fetched is what has entered a sandbox since it was last empty. A dataset that has
// been replaced still counts, since a variable may hold its rows.
type Fetched struct {
	Zones      []string `json:"zones,omitempty"`
	Currencies []string `json:"currencies,omitempty"`
	WeekStarts []string `json:"week_starts,omitempty"`
	// WallClocks and Instants name the columns of times without a zone, and with one.
	WallClocks []string `json:"wall_clocks,omitempty"`
	Instants   []string `json:"instants,omitempty"`
	// Untouched are the datasets that no snippet can have changed.
	Untouched map[string]protocol.StepConventions `json:"untouched,omitempty"`
	// Measured are those of them that a measure gave.
	Measured map[string]*protocol.Measured `json:"measured,omitempty"`
}

// Note takes in a step that has ended.
func (f *Fetched) Note(step protocol.Step) {
	if step.Tool == protocol.ToolRunJS {
		f.Untouched, f.Measured = nil, nil
	}
	if step.Header == nil || step.Args.Dataset == "" {
		return
	}
	if f.Untouched == nil {
		f.Untouched = map[string]protocol.StepConventions{}
	}
	if delete(f.Measured, step.Args.Dataset); step.Measured != nil {
		if f.Measured == nil {
			f.Measured = map[string]*protocol.Measured{}
		}
		f.Measured[step.Args.Dataset] = step.Measured
	}
	f.Untouched[step.Args.Dataset] = step.Conventions
	f.addColumns(*step.Header)
	// A file is of no environment.
	if step.Tool.Declaration().Runs == protocol.OnConnector {
		own := step.Conventions
		f.addSource(protocol.Conventions{Timezone: own.Timezone, Currency: own.Currency, Calendar: protocol.Calendar{WeekStart: own.WeekStart}})
	} else if hasUnreadCurrencies(step) {
		f.DoubtCurrency()
	}
}

// DoubtCurrency takes the sign from all that is computed from here on, since the sandbox holds amounts in some other currency.
func (f *Fetched) DoubtCurrency() { f.Currencies = with(f.Currencies, "") }

// hasUnreadCurrencies says that a file has a column of currencies. Its cells stay in the browser, so they could be any.
func hasUnreadCurrencies(step protocol.Step) bool {
	return step.Tool == protocol.ToolReadFile && step.Header != nil && slices.ContainsFunc(step.Header.Columns, database.NamesCurrency)
}

// ConventionsOf gives a step's own. Those of a query or a file are whole only once it has its header.
func (f Fetched) ConventionsOf(step protocol.Step, sources protocol.Sources) protocol.StepConventions {
	declared, locale := step.Tool.Declaration(), sources[0].Conventions.Locale
	if own, untouched := f.Untouched[step.Args.Dataset]; untouched && declared.Yields == protocol.YieldsDisplay {
		return own
	}
	if source, found := sources.Named(step.Args.Environment); found && declared.Runs == protocol.OnConnector {
		f, sources = Fetched{}, protocol.Sources{source}
	}
	if step.Header != nil {
		f = Fetched{}
		f.addColumns(*step.Header)
	}
	if len(f.Zones) == 0 {
		for _, source := range sources {
			f.addSource(source.Conventions)
		}
	}
	conventions := protocol.StepConventions{Timezone: f.Zones[0], Locale: locale, WeekInDoubt: len(f.WeekStarts) > 1}
	if len(f.WeekStarts) == 1 {
		conventions.WeekStart = f.WeekStarts[0]
	}
	if len(f.Zones) > 1 {
		conventions.Timezone, conventions.ZoneInDoubt = zoneOf(sources[0].Conventions), true
	}
	// What is kept apart by a column may be in several currencies.
	if len(f.Currencies) == 1 && (step.Measured == nil || step.Measured.Per == nil) && !hasUnreadCurrencies(step) {
		conventions.Currency = f.Currencies[0]
	}
	conventions.WallClocks = slices.DeleteFunc(slices.Clone(f.WallClocks), func(name string) bool { return slices.Contains(f.Instants, name) })
	// A header gives the kind of every column, so nothing is left to infer.
	if step.Header == nil && len(f.WallClocks) > 0 {
		conventions.AllWallClocks = len(f.Instants) == 0
		conventions.ZoneInDoubt = len(f.Instants) > 0
	}
	return conventions
}

func (f *Fetched) addSource(conventions protocol.Conventions) {
	f.Zones, f.Currencies = with(f.Zones, zoneOf(conventions)), with(f.Currencies, conventions.Currency)
	f.WeekStarts = with(f.WeekStarts, conventions.Calendar.WeekStart)
}

func (f *Fetched) addColumns(header protocol.RowsHeader) {
	for i, kind := range header.Kinds {
		switch kind.Type {
		case protocol.ColumnTimestamp:
			f.WallClocks = with(f.WallClocks, header.Columns[i])
		case protocol.ColumnInstant:
			f.Instants = with(f.Instants, header.Columns[i])
		}
	}
}

func zoneOf(conventions protocol.Conventions) string { return cmp.Or(conventions.Timezone, "UTC") }

func with(set []string, member string) []string {
	if slices.Contains(set, member) {
		return set
	}
	return append(slices.Clip(set), member)
}
