package report

import (
	"context"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Run prepares a run, under who's own pairing whoever owns the report.
func (s *Service) Run(ctx context.Context, who access.Identity, id string, request protocol.NewRun) (protocol.ReportRun, error) {
	report, err := s.Get(ctx, who, id)
	if err != nil {
		return protocol.ReportRun{}, err
	}
	return s.RunAsOf(ctx, who, report, request, time.Now())
}

// RunAsOf prepares a run whose period is what it meant at some moment, so that Monday's "yesterday" is Sunday even on Tuesday.
func (s *Service) RunAsOf(ctx context.Context, who access.Identity, report protocol.Report, request protocol.NewRun, moment time.Time) (protocol.ReportRun, error) {
	plan, err := s.Plan(report, request, moment)
	if err != nil {
		return protocol.ReportRun{}, err
	}
	return s.prepare(ctx, who, store.RunOf{Report: report.Summary.ID}, plan)
}

// RunRecipe prepares the run that a recipe would have if it were saved today, and saves nothing.
func (s *Service) RunRecipe(ctx context.Context, who access.Identity, recipe protocol.Recipe, request protocol.NewRun) (protocol.ReportRun, error) {
	recipe, err := s.accept(who, recipe)
	if err != nil {
		return protocol.ReportRun{}, err
	}
	return s.RunAsOf(ctx, who, protocol.Report{Recipe: recipe, Review: new(s.Review(recipe))}, request, time.Now())
}

// Try prepares a run of a recipe for the days that it was written for, and saves nothing. A dry one only fills in the recipe.
func (s *Service) Try(ctx context.Context, who access.Identity, recipe protocol.Recipe, dry bool) (protocol.ReportRun, error) {
	recipe, err := s.accept(who, recipe)
	if err != nil {
		return protocol.ReportRun{}, err
	}
	found := s.Review(recipe)
	recipe.Period = nil
	if found.UsesPeriod {
		recipe.Period = found.WrittenFor
	}
	plan, err := s.planFor(recipe, protocol.NewRun{}, func(own protocol.Period) (protocol.Period, error) {
		return asWritten(own, s.dayIn(recipe.Environment, time.Now()), s.Config.Environments[recipe.Environment].Calendar)
	})
	if err != nil || dry {
		return protocol.ReportRun{Recipe: plan.Recipe}, err
	}
	return s.prepare(ctx, who, store.RunOf{}, plan)
}

func (s *Service) prepare(ctx context.Context, who access.Identity, of store.RunOf, plan Plan) (protocol.ReportRun, error) {
	if err := s.checkEnvironments(who, plan.Recipe); err != nil {
		return protocol.ReportRun{}, err
	}
	filters, err := s.checkedFilters(ctx, who, plan, of.Report == "")
	if err != nil {
		return protocol.ReportRun{}, err
	}
	run, err := s.Investigations.PrepareRun(ctx, who, plan.Start, of, plan.Steps)
	plan.Recipe.SetSources(run.Sources())
	return protocol.ReportRun{Investigation: run, Recipe: plan.Recipe, Notes: plan.Notes, Filters: filters}, err
}
