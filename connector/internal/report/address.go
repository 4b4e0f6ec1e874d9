package report

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// The names in the query of a readers' page, beside those of parameters.
const (
	QueryPeriod = ofPeriod
	QueryFrom   = "from"
	QueryTo     = "to"
	// QueryKey is the first environment's tenant key, and QueryKeyOf + NAME another's.
	QueryKey   = ofKey
	QueryKeyOf = ofKey + "."
)

// QueryName is a parameter's own name, unless that has another meaning.
func QueryName(parameter string) string {
	if parameter == QueryPeriod || parameter == QueryKey || strings.HasPrefix(parameter, "utm_") {
		return ofParams + parameter
	}
	return parameter
}

// ReadQuery gives what an address asks for. With an error, it is still as much as could be read.
func ReadQuery(raw string) (request protocol.NewRun, refusal error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		refusal = invalid("Part of this address cannot be read. Check that the link is whole.")
	}
	request.Values, request.Keys = map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(name)
		switch environment, isKey := strings.CutPrefix(name, QueryKeyOf); {
		case strings.HasPrefix(name, "utm_"): // Mail programs add these.
		case len(query[name]) > 1:
			refusal = invalid("This address gives %.50q more than once. Keep one.", name)
		case name == QueryKey:
			request.Key = value
		case isKey:
			request.Keys[environment] = value
		case name != QueryPeriod && name != QueryFrom && name != QueryTo:
			request.Values[strings.TrimPrefix(name, ofParams)] = value
		}
	}
	// A form sends its days even when they are hidden, so a name wins.
	asked := protocol.Period{Name: protocol.PeriodName(query.Get(QueryPeriod)), From: query.Get(QueryFrom), To: query.Get(QueryTo)}
	if asked != (protocol.Period{}) {
		if asked.Name == "" {
			asked.Name = protocol.PeriodCustom
		}
		request.Period = new(period.Bare(asked))
	}
	return request, refusal
}

// AddressOf is the path and query of the page that makes a run again, for the same days, tenants and values.
func AddressOf(report protocol.Report, run protocol.ReportRun) string {
	query := url.Values{}
	// Text that says "last month" refuses a run for the same month under other words.
	needsName := slices.ContainsFunc(report.Review.Flags, func(flag protocol.Flag) bool { return flag.Kind == protocol.FlagPeriod })
	if days := run.Recipe.Period; days != nil && needsName && days.Name != protocol.PeriodCustom {
		query.Set(QueryPeriod, string(days.Name))
	} else if days != nil {
		query.Set(QueryFrom, days.From)
		query.Set(QueryTo, days.To)
	}
	for i, source := range run.Recipe.Sources() {
		if source.Key != "" {
			query.Set(QueryKeyAt(i, source), source.Key)
		}
	}
	for _, parameter := range run.Recipe.Parameters {
		if hasParameter(report.Recipe, parameter.Name) {
			query.Set(QueryName(parameter.Name), parameter.Value)
		}
	}
	return (&url.URL{Path: protocol.ReadersPath + "/" + report.Summary.ID, RawQuery: query.Encode()}).String()
}

// QueryKeyAt names the tenant key of one of a recipe's sources.
func QueryKeyAt(i int, source protocol.Source) string {
	if i == 0 {
		return QueryKey
	}
	return QueryKeyOf + source.Environment
}
