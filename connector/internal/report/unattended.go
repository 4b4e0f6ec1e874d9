package report

import (
	"cmp"
	"context"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// Pin checks a run's choices without starting it, and returns them with the period and every tenant key spelt out.
func (s *Service) Pin(ctx context.Context, who access.Identity, report protocol.Report, request protocol.NewRun) (protocol.NewRun, error) {
	request.Tenants = nil
	plan, err := s.Plan(report, request, time.Now())
	if err != nil {
		return request, err
	}
	sources, err := s.Investigations.Sources(ctx, who, plan.Start)
	if err != nil {
		return request, err
	}
	if _, err := s.checkedFilters(ctx, who, plan, true); err != nil {
		return request, err
	}
	if report.Review.UsesPeriod {
		request.Period = new(period.Bare(*cmp.Or(request.Period, report.Recipe.Period)))
	}
	request.Key, request.Keys = sources[0].Key, map[string]string{}
	for _, source := range sources[1:] {
		if source.Key != "" {
			request.Keys[source.Environment] = source.Key
		}
	}
	// Its recipients then get the same tenants' figures however the owner's access changes, or get none.
	request.Tenants = map[string]protocol.Tenants{}
	for _, source := range sources {
		if source.Tenants != nil {
			request.Tenants[source.Environment] = protocol.Tenants{Patterns: source.Tenants.Patterns}
		}
	}
	return request, nil
}

// Stored reads a report whoever may see it, to judge its schedules.
func (s *Service) Stored(ctx context.Context, id string) (protocol.Report, error) {
	report, err := s.Store.Report(ctx, id)
	report.Review = new(s.reviewAsOf(report.Recipe, report.Summary.UpdatedAt))
	return report, err
}
