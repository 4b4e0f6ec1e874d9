// Package readers makes shared reports into web pages with no script, for people who only read.
package readers

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"slices"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/kept"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// runTime bounds a page's run, once it has its turn.
const runTime = 5 * time.Minute

var (
	errNotFound = protocol.Problemf(protocol.ProblemNotFound, "There is no such report. It may have been deleted, or not be shared with you.")
	errTooSlow  = protocol.Problemf(protocol.ProblemInternal,
		"This report took more than %.0f minutes, and was stopped. Try a shorter period, or tell its owner.", runTime.Minutes())
	errDatabase = protocol.Problemf(protocol.ProblemInternal,
		"This report's database could not be read. Check what you chose and try again, or tell the report's owner.")
)

// Service is safe for concurrent use. Its methods take an identity that is Reading.
// With an error they return as much of the page as they have, on which to show it.
type Service struct {
	Config  *config.Config
	Reports *report.Service
	Kept    *kept.Service
	Browser *headless.Pool
	Turns   *Turns
}

// List is the page of all that who can open.
func (s *Service) List(ctx context.Context, who access.Identity) (Page, error) {
	page := Page{Title: "Reports", IsList: true}
	all, err := s.Reports.List(ctx, who)
	for _, summary := range all.Reports {
		if s.checkOffered(summary) != nil {
			continue
		}
		if report.Unfilled(summary.Title) != summary.Title {
			summary.Title = s.usualTitle(ctx, who, summary)
		}
		page.Reports = append(page.Reports, summary)
	}
	if len(page.Reports) > 0 {
		s.Browser.Warm()
	}
	return page, err
}

// usualTitle is filled in as a run with no choices would have it.
func (s *Service) usualTitle(ctx context.Context, who access.Identity, summary protocol.ReportSummary) string {
	if found, err := s.Reports.Get(ctx, who, summary.ID); err == nil && !found.KeyWithheld {
		if plan, err := s.Reports.Plan(found, protocol.NewRun{}, time.Now()); err == nil {
			return plan.Recipe.Title
		}
	}
	return report.Unfilled(summary.Title)
}

// checkOffered holds a page to `export`, since any browser can save or print one.
func (s *Service) checkOffered(summary protocol.ReportSummary) error {
	if !summary.Shared {
		return errNotFound
	}
	for _, name := range append([]string{summary.Environment}, summary.Environments...) {
		if !s.Config.Environments[name].Export {
			return protocol.Problemf(protocol.ProblemForbidden,
				"Exports are turned off for %s, so this report opens only in Reckon's extension. Whoever runs the connector can allow them.", name)
		}
	}
	return nil
}

// find reads a report that has a page, and begins that page.
func (s *Service) find(ctx context.Context, who access.Identity, id string) (found protocol.Report, page Page, err error) {
	found, err = s.Reports.Get(ctx, who, id)
	if problem, ok := errors.AsType[*protocol.Problem](err); ok && problem.Code == protocol.ProblemNotFound {
		return found, page, errors.Join(errNotFound, err) // The first is shown, and the second audited.
	} else if err != nil {
		return found, page, err
	}
	if err := s.checkOffered(found.Summary); err != nil {
		return found, page, err
	}
	runs, err := s.Kept.OfReport(ctx, who, id)
	return found, Page{Title: report.Unfilled(found.Summary.Title), ID: id, Kept: runs.Runs}, err
}

// Open runs a report with the choices in an address's query.
func (s *Service) Open(ctx context.Context, who access.Identity, id, query string) (Page, error) {
	found, page, err := s.find(ctx, who, id)
	if err != nil {
		return page, err
	}
	if len(headless.FileSteps(found.Recipe)) > 0 {
		return page, protocol.Problemf(protocol.ProblemInvalid, "This report asks for a file, so it runs only in Reckon's extension.")
	}
	if err := s.Browser.Available(); err != nil {
		return page, err
	}
	s.Browser.Warm()
	request, badQuery := report.ReadQuery(query)
	page.Fields = s.fieldsOf(who, asAsked(found, request), withValues(filtersOf(found.Recipe), request))
	ctx, stop := whileAdmitted(ctx, who)
	defer stop(nil)
	done, err := s.Turns.take(ctx, who.User, s.Config.Browser.MaxRuns)
	if err != nil {
		return page, err
	}
	defer done()
	ctx, cancel := context.WithTimeoutCause(ctx, runTime, errTooSlow)
	defer cancel()
	if err = cmp.Or(badQuery, s.settleKeys(who, found.Recipe, &request)); err == nil {
		err = s.run(ctx, who, found, request, &page)
	}
	// A database's own words can quote the SQL.
	if problem, ok := errors.AsType[*protocol.Problem](err); ok && problem.Code == protocol.ProblemDatabase {
		err = errDatabase
	} else if ok && problem.Code == protocol.ProblemInvalid {
		// A value was refused, so the form needs its choices.
		if read, err := s.Reports.Filters(ctx, who, id, request); err == nil {
			page.Fields = s.fieldsOf(who, asAsked(found, request), withValues(read.Filters, request))
		}
	}
	return page, err
}

// whileAdmitted ends when who's access does. Nothing else asks while a page is in line, or a snippet runs.
func whileAdmitted(ctx context.Context, who access.Identity) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
			_, err := who.Recheck(ctx)
			if problem, refused := errors.AsType[*protocol.Problem](err); refused {
				cancel(problem)
			}
		}
	}()
	return ctx, cancel
}

// settleKeys refuses a tenant outside who's access. A reader with just one is shown that one.
func (s *Service) settleKeys(who access.Identity, recipe protocol.Recipe, request *protocol.NewRun) error {
	for i, source := range asAsked(protocol.Report{Recipe: recipe}, *request).Sources() {
		catalog := s.Config.Environments[source.Environment]
		keys := who.KeysIn(catalog)
		switch {
		case catalog.Resolver == "" || source.Key == protocol.EveryTenant || who.MayUseKey(catalog, cmp.Or(source.Key, catalog.ResolveKey)):
		case source.Key != "":
			return store.Refusal(protocol.Problemf(protocol.ProblemForbidden, "You may not read that tenant. Choose one of yours."),
				store.AuditRecord{Environment: source.Environment, Key: source.Key})
		case len(keys) != 1 || slices.ContainsFunc(keys, isPattern):
			return protocol.Problemf(protocol.ProblemInvalid, "Choose a tenant.")
		case i == 0:
			request.Key = keys[0]
		default:
			request.Keys[source.Environment] = keys[0]
		}
	}
	return nil
}

func (s *Service) run(ctx context.Context, who access.Identity, found protocol.Report, request protocol.NewRun, page *Page) error {
	var run protocol.ReportRun
	defer func() {
		// Nobody will open it again. If this fails, retention removes it.
		if id := run.Investigation.ID; id != "" {
			_ = s.Reports.Investigations.Delete(context.WithoutCancel(ctx), who, id)
		}
	}()
	result, err := s.Browser.RunReport(ctx, who, func(ctx context.Context) (_ protocol.ReportRun, err error) {
		// The wait for a turn may have outlasted part of their access.
		now, err := who.Recheck(ctx)
		if err == nil {
			run, err = s.Reports.RunAsOf(ctx, now, found, request, time.Now())
		}
		return run, err
	}, nil)
	if err != nil {
		return err
	}
	defer result.Close()
	sheet, err := result.Sheet(ctx)
	if err != nil {
		return err
	}
	page.Title, page.Byline, page.Lang, page.Failed = result.Title, sheet.Byline, sheet.Lang, len(result.Faults) > 0
	page.Fields, page.Sheet = s.fieldsOf(who, run.Recipe, run.Filters), template.HTML(sheet.HTML)
	return nil
}
