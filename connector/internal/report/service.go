// Package report keeps saved reports: recipes that are drafted from an
// investigation and run afresh, with no model.
package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// MaxReports is the most that one user may own.
const MaxReports = 500

// Another's private report must look like none at all.
var errNotFound = protocol.Problemf(protocol.ProblemNotFound,
	"There is no such report. It may have been deleted, or no longer be shared with you.")

// Service is safe for concurrent use. Its methods return a *protocol.Problem
// for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config         *config.Config
	Store          *store.Store
	Databases      investigation.Databases
	Investigations *investigation.Service
}

// List returns the reports that who may run, by title.
func (s *Service) List(ctx context.Context, who access.Identity) (protocol.Reports, error) {
	reports, err := s.Store.Reports(ctx, who.User)
	reports = slices.DeleteFunc(reports, func(r protocol.ReportSummary) bool { return !mayRead(who, r) })
	slices.SortFunc(reports, func(a, b protocol.ReportSummary) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.ID, b.ID))
	})
	return protocol.Reports{Reports: reports}, err
}

// Get reads a report.
func (s *Service) Get(ctx context.Context, who access.Identity, id string) (protocol.Report, error) {
	report, err := s.read(ctx, who, id)
	return s.present(who, report), err
}

// Draft makes a recipe of an investigation, and stores nothing.
func (s *Service) Draft(ctx context.Context, who access.Identity, investigationID string) (protocol.Draft, error) {
	thread, err := s.Investigations.Thread(ctx, who, investigationID)
	if err != nil {
		return protocol.Draft{}, err
	}
	made, err := draft(thread)
	if err != nil {
		return made, err
	}
	return made, s.checkEnvironments(who, made.Recipe)
}

// Create saves a recipe as a private report of who's.
func (s *Service) Create(ctx context.Context, who access.Identity, recipe protocol.Recipe) (protocol.Report, error) {
	recipe, err := s.acceptToSave(ctx, who, recipe)
	if err != nil {
		return protocol.Report{}, err
	}
	count, err := s.Store.CountReports(ctx, who.User)
	if err != nil {
		return protocol.Report{}, err
	}
	if count >= MaxReports {
		return protocol.Report{}, protocol.Problemf(protocol.ProblemTooLarge, "You have %d reports, which is the most. Delete one first.", count)
	}
	report, err := s.Store.AddReport(ctx, who.User, recipe)
	return s.present(who, report), err
}

// Change edits a report, or shares it or stops sharing it.
func (s *Service) Change(ctx context.Context, who access.Identity, id string, change protocol.ReportChange) (protocol.Report, error) {
	before, err := s.readOwn(ctx, who, id)
	if err != nil {
		return protocol.Report{}, err
	}
	if change.Recipe != nil {
		recipe, err := s.acceptToSave(ctx, who, *change.Recipe)
		if err != nil {
			return protocol.Report{}, err
		}
		recipe.LastStep = max(recipe.LastStep, lastStepOf(before.Recipe))
		change.Recipe = new(s.withKeysKept(who, recipe, before.Recipe))
	}
	report, err := s.Store.ChangeReport(ctx, id, change)
	if errors.Is(err, store.ErrNotFound) && change.Base != nil {
		err = protocol.Problemf(protocol.ProblemConflict, "This report was saved from somewhere else after you began to edit it. Open it again, or save yours as a copy.")
	}
	return s.present(who, report), orNotFound(err)
}

// Delete removes a report.
func (s *Service) Delete(ctx context.Context, who access.Identity, id string) error {
	if _, err := s.readOwn(ctx, who, id); err != nil {
		return err
	}
	return orNotFound(s.Store.DeleteReport(ctx, id))
}

func mayRead(who access.Identity, report protocol.ReportSummary) bool {
	return (report.Owner == who.User || report.Shared) && within(report, who.MayUse)
}

func (s *Service) read(ctx context.Context, who access.Identity, id string) (protocol.Report, error) {
	report, err := s.Store.Report(ctx, id)
	if err == nil && !mayRead(who, report.Summary) {
		return protocol.Report{}, store.Refusal(errNotFound, store.AuditRecord{Reason: "The report is another user's, or uses an environment that this one may not."})
	}
	return report, orNotFound(err)
}

func (s *Service) readOwn(ctx context.Context, who access.Identity, id string) (protocol.Report, error) {
	report, err := s.read(ctx, who, id)
	if err == nil && report.Summary.Owner != who.User {
		return report, protocol.Problemf(protocol.ProblemForbidden,
			"Only %s can change this report. Export it and import the file to have a copy of your own.", report.Summary.Owner)
	}
	return report, err
}

// present adds a report's review, and leaves out each tenant key outside who's pairing.
func (s *Service) present(who access.Identity, report protocol.Report) protocol.Report {
	recipe := &report.Recipe
	recipe.LastStep = lastStepOf(*recipe)
	report.Review = new(s.reviewAsOf(*recipe, report.Summary.UpdatedAt))
	sources := recipe.Sources()
	for i, source := range sources {
		withheld := s.withholds(who, source)
		if withheld || s.Config.Environments[source.Environment].Resolver == "" {
			sources[i].Key = ""
		}
		report.KeyWithheld = report.KeyWithheld || withheld
	}
	recipe.SetSources(sources)
	return report
}

func (s *Service) accept(who access.Identity, recipe protocol.Recipe) (protocol.Recipe, error) {
	recipe, err := s.settle(recipe)
	if err != nil {
		return recipe, err
	}
	return recipe, s.checkEnvironments(who, recipe)
}

// placing gives a recipe's period its days at some moment. All its environments must give a week or a fiscal year the same ones.
func (s *Service) placing(recipe protocol.Recipe, moment time.Time) func(protocol.Period) (protocol.Period, error) {
	today, first := s.dayIn(recipe.Environment, moment), s.Config.Environments[recipe.Environment]
	return func(asked protocol.Period) (protocol.Period, error) {
		placed, err := period.Place(asked, today, first.Calendar)
		for _, source := range recipe.Environments {
			if other, _ := period.Place(asked, today, s.Config.Environments[source.Environment].Calendar); other != placed {
				return placed, invalid("%s and %s start their weeks or fiscal years differently, so %s is not the same days in both. "+
					"Choose another period, or give its first and last day.", recipe.Environment, source.Environment, asked.Name)
			}
		}
		return placed, err
	}
}

// dayIn is the day on which a moment falls for an environment, which may have left the config.
func (s *Service) dayIn(environment string, moment time.Time) time.Time {
	return period.DayOf(moment, cmp.Or(s.Config.Environments[environment].Timezone, time.UTC))
}

func orNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errNotFound
	}
	return err
}
