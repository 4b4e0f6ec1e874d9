package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Filters are those that a run would have, whatever its values. A page needs them when its run is refused.
func (s *Service) Filters(ctx context.Context, who access.Identity, id string, request protocol.NewRun) (protocol.RunFilters, error) {
	report, err := s.Get(ctx, who, id)
	if err != nil {
		return protocol.RunFilters{}, err
	}
	var plan Plan
	if plan.Start, err = startOf(report.Recipe, request); err != nil {
		return protocol.RunFilters{}, err
	}
	plan.Recipe.Parameters = shownParameters(report.Recipe, readsOf(report.Recipe, s.tokenizerOf(report.Recipe)))
	filters, err := s.filtersOf(ctx, who, plan, true)
	return protocol.RunFilters{Filters: filters}, err
}

// checkedFilters refuses a value that is not among today's choices. The refusal names none of them, since a model may read it.
func (s *Service) checkedFilters(ctx context.Context, who access.Identity, plan Plan, attended bool) ([]protocol.RunFilter, error) {
	filters, err := s.filtersOf(ctx, who, plan, attended)
	for _, f := range filters {
		if isAll := f.Optional && f.Value == ""; f.Choices != nil && !isAll && !slices.Contains(f.Choices, f.Value) {
			return nil, invalid("%.80q is not one of the choices for %s. Choose one from its list on the report's page.", f.Value, f.Label)
		}
	}
	return filters, err
}

// filtersOf reads each parameter's choices, as who and for the plan's tenants.
// The server's own words may quote a cell, so they are given only if attended: when nothing stores them and no model reads them.
func (s *Service) filtersOf(ctx context.Context, who access.Identity, plan Plan, attended bool) ([]protocol.RunFilter, error) {
	filters := []protocol.RunFilter{}
	for _, p := range plan.Recipe.Parameters {
		filter := protocol.RunFilter{Name: p.Name, Label: p.Title(), Type: p.Type, Value: p.Value, Optional: p.Optional}
		if isListed(p) {
			filter.Choices = p.Choices.Values
		} else if p.Choices != nil {
			found, err := s.readChoices(ctx, who, plan.Start, p)
			if _, quotesSQL := errors.AsType[*database.Error](err); quotesSQL && who.IsReading() {
				return nil, protocol.Problemf(protocol.ProblemDatabase, "The choices of %s could not be read.", p.Title())
			} else if err != nil {
				return nil, unread(p, err, attended)
			}
			if filter.Choices = found.values; found.areNumbers {
				plan.bindAsNumber(p.Name)
			}
		}
		filters = append(filters, filter)
	}
	return filters, nil
}

// bindAsNumber is for a text parameter whose choices are numbers. SQLite would find no row in which 2024 equals '2024'.
func (p Plan) bindAsNumber(name string) {
	for i, step := range p.Steps {
		if _, reads := step.Args.Params[name]; reads && step.Tool.Queries() && !slices.Contains(step.Args.Numbers, name) {
			p.Steps[i].Args.Numbers = append(p.Steps[i].Args.Numbers, name)
		}
	}
}

func (s *Service) readChoices(ctx context.Context, who access.Identity, start protocol.NewInvestigation, p protocol.Parameter) (
	*choiceList, error,
) {
	sources, err := s.Investigations.Sources(ctx, who, start)
	if err != nil {
		return nil, err
	}
	source, _ := sources.Named(p.Choices.Environment)
	approved, err := s.Store.Approved(ctx, source.Environment)
	if err != nil {
		return nil, err
	}
	sql, err := metric.CatalogOf(approved...).Choices(*p.Choices)
	if err != nil {
		return nil, &database.Error{Fault: database.FaultRefused, Message: err.Error()}
	}
	record := store.AuditRecord{
		Event: store.AuditChoices, User: who.User, Environment: source.Environment, Key: source.Key, Subject: p.Name, SQL: sql,
	}
	db, err := s.Investigations.Open(ctx, source, record)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(protocol.Problemf(protocol.ProblemDatabase, "%v", err)))
	}
	if err := s.Store.Audit(ctx, record); err != nil {
		return nil, err
	}
	list := &choiceList{values: []string{}, seen: map[string]bool{"": true}}
	if source.Tenants != nil {
		list.column = 1
	}
	query := database.Query{SQL: sql, Timeout: s.Config.Limits.Query, MaxBytes: s.Config.Limits.Dataset}
	result, err := db.Query(database.For(ctx, database.Caller{User: who.User}), query, list)
	if err != nil {
		return nil, err
	}
	list.areNumbers = slices.Contains([]database.Kind{database.KindInteger, database.KindDecimal, database.KindFloat}, result.Columns[list.column].Kind)
	return list, nil
}

func unread(p protocol.Parameter, err error, attended bool) error {
	failure, isDatabases := errors.AsType[*database.Error](err)
	if !isDatabases {
		return err
	}
	code, why := protocol.ProblemInvalid, sentence.Of(err).Error()
	if database.Passing(err) {
		code = protocol.ProblemDatabase
	}
	if failure.Fault == database.FaultQuery && !attended {
		why = "Their query failed. The report's owner can see why in Edit."
	}
	if failure.Tenants != nil && attended {
		why = failure.Tenants.Account
	} else if failure.Tenants != nil {
		why = failure.Tenants.Extent()
	}
	return protocol.Problemf(code, "The choices of %s could not be read. %s", p.Title(), why)
}

// choiceList is a sink that keeps each value once, in its order. Null and empty text are no choices.
type choiceList struct {
	values     []string
	seen       map[string]bool
	areNumbers bool
	// column is the place of the query's own, which follows that of any tenants' keys.
	column int
}

func (l *choiceList) Columns(header protocol.RowsHeader) error {
	if len(header.Columns) != l.column+1 {
		return &database.Error{Fault: database.FaultRefused, Message: "Their query must have one column. Leave the others out."}
	}
	return nil
}

func (l *choiceList) Line(line []byte, _ int) error {
	var rows [][]json.RawMessage
	if err := json.Unmarshal(line, &rows); err != nil {
		return err
	}
	for _, row := range rows {
		if value := cellText(row[l.column]); !l.seen[value] {
			l.seen[value], l.values = true, append(l.values, value)
		}
	}
	if len(l.values) > protocol.MaxChoices {
		return &database.Error{Fault: database.FaultRefused, Message: fmt.Sprintf(
			"A drop-down has at most %d. The report's owner can narrow them, or let the value be typed.", protocol.MaxChoices)}
	}
	return nil
}

func cellText(cell json.RawMessage) (text string) {
	var tagged map[string]string
	if json.Unmarshal(cell, &text) == nil {
		return text
	}
	_ = json.Unmarshal(cell, &tagged) // A number or a boolean is its own text.
	return cmp.Or(tagged["$decimal"], tagged["$bigint"], string(cell))
}
