package readers

import (
	"cmp"
	"slices"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/report"
	"reckon/protocol"
)

// Field is one control of a report's form. With Options it is a drop-down.
type Field struct {
	Name, Label, Value, Hint string
	Type                     protocol.ParameterType
	Options                  []Option
	// OfCustom is shown only while the period is custom.
	OfCustom bool
}

// Option is one line of a drop-down.
type Option struct{ Value, Label string }

// asAsked is a recipe with the tenants and period of a request, whether or not it can run with them.
func asAsked(found protocol.Report, request protocol.NewRun) protocol.Recipe {
	recipe := found.Recipe
	sources := recipe.Sources()
	for i, source := range sources {
		sources[i].Key = cmp.Or(strings.TrimSpace(request.Keys[source.Environment]), source.Key)
	}
	sources[0].Key = cmp.Or(strings.TrimSpace(request.Key), recipe.Key)
	recipe.SetSources(sources)
	if recipe.Period = nil; found.Review != nil && found.Review.UsesPeriod {
		recipe.Period = cmp.Or(request.Period, found.Recipe.Period, &protocol.Period{})
	}
	return recipe
}

// filtersOf is what can be known of a report's filters without reading its database.
func filtersOf(recipe protocol.Recipe) (filters []protocol.RunFilter) {
	for _, p := range recipe.Parameters {
		filter := protocol.RunFilter{Name: p.Name, Label: p.Title(), Type: p.Type, Value: p.Value, Optional: p.Optional}
		if p.Choices != nil {
			filter.Choices = p.Choices.Values
		}
		filters = append(filters, filter)
	}
	return filters
}

func withValues(filters []protocol.RunFilter, request protocol.NewRun) []protocol.RunFilter {
	for i, filter := range filters {
		if value, asked := request.Values[filter.Name]; asked {
			filters[i].Value = value
		}
	}
	return filters
}

func (s *Service) fieldsOf(who access.Identity, run protocol.Recipe, filters []protocol.RunFilter) (fields []Field) {
	for i, source := range run.Sources() {
		catalog := s.Config.Environments[source.Environment]
		keys := who.KeysIn(catalog)
		field := Field{Name: report.QueryKeyAt(i, source), Label: "Tenant", Value: source.Key}
		if i > 0 {
			field.Label += " in " + source.Environment
		}
		switch {
		case catalog.Resolver == "":
			continue
		case slices.ContainsFunc(keys, isPattern):
			field.Hint = strings.Join(keys, ", ")
		case len(keys) == 1 && cmp.Or(source.Key, keys[0]) == keys[0]:
			continue
		case source.Key == protocol.EveryTenant:
			field.Options = append([]Option{{source.Key, "Every tenant"}}, optionsOf(keys, func(key string) string { return key })...)
		default:
			field.Options = optionsOf(keys, func(key string) string { return key })
		}
		fields = append(fields, field)
	}
	if days := run.Period; days != nil {
		fields = append(fields,
			Field{Name: report.QueryPeriod, Label: "Period", Value: string(days.Name), Options: s.periods(run)},
			Field{Name: report.QueryFrom, Label: "First day", Value: days.From, Type: protocol.ParameterDate, OfCustom: true},
			Field{Name: report.QueryTo, Label: "Last day", Value: days.To, Type: protocol.ParameterDate, OfCustom: true})
	}
	for _, filter := range filters {
		field := Field{Name: report.QueryName(filter.Name), Label: filter.Label, Value: filter.Value, Type: filter.Type}
		field.Options = optionsOf(filter.Choices, func(value string) string { return value })
		if filter.Optional && filter.Choices != nil {
			field.Options = slices.Insert(field.Options, 0, Option{Label: "All"})
		} else if filter.Optional {
			field.Hint = "All"
		}
		fields = append(fields, field)
	}
	return fields
}

// periods leaves out fiscal ones where they would only repeat the calendar's.
func (s *Service) periods(run protocol.Recipe) []Option {
	names := slices.DeleteFunc(slices.Clone(protocol.NamedPeriods), func(name protocol.PeriodName) bool {
		return name.IsFiscal() && name != run.Period.Name && s.Config.Environments[run.Environment].Calendar.FiscalYearStart == 0
	})
	return append(optionsOf(names, spoken), Option{string(protocol.PeriodCustom), "Custom dates"})
}

// Unlisted says that a drop-down lacks its value, and so must not seem to have another.
func (f Field) Unlisted() bool {
	return !slices.ContainsFunc(f.Options, func(option Option) bool { return option.Value == f.Value })
}

func optionsOf[Value ~string](values []Value, label func(string) string) (options []Option) {
	for _, value := range values {
		options = append(options, Option{string(value), label(string(value))})
	}
	return options
}

// spoken takes a name in ASCII, such as last_7_days.
func spoken(name string) string {
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

func isPattern(key string) bool { return strings.Contains(key, "*") }
