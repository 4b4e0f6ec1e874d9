// Package kept stores a run's document as it was shown, when someone asks, and says who may open it.
package kept

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// One that the user may not open must look like none at all.
var (
	errNotFound = protocol.Problemf(protocol.ProblemNotFound,
		"There is no such kept run. It may have been deleted, or no longer be shared with you.")
	errClosed = store.Refusal(errNotFound, store.AuditRecord{
		Reason: "The run is kept with something that this user may not open, or read a tenant that they may not use.",
	})
)

// Service is safe for concurrent use. Its methods return a *protocol.Problem
// for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config         *config.Config
	Store          *store.Store
	Investigations *investigation.Service
	Reports        *report.Service
}

// Keep stores a page that shows a run of an investigation. It is an export, and is audited or refused as one.
func (s *Service) Keep(ctx context.Context, who access.Identity, id string, request protocol.NewKeptRun) (protocol.KeptRun, error) {
	if err := check(request); err != nil {
		return protocol.KeptRun{}, err
	}
	run := store.KeptRun{Owner: who.User, Title: request.Title, For: request.For, Answer: request.Answer}
	err := s.Investigations.Exporting(ctx, who, id, func(c *store.Change) (err error) {
		switch {
		case c.Shared != nil:
			run.Investigation = c.Shared.Original
		case !c.Hidden:
			run.Investigation = c.ID
		case c.RunOf.Report != "":
			run.Report = c.RunOf.Report
		default:
			return protocol.Problemf(protocol.ProblemInvalid, "This run is of a report that is not saved. Save the report, and run it again.")
		}
		// PostgreSQL's text cannot hold NUL.
		storable := strings.NewReplacer("\x00", "\ufffd").Replace
		run, err = c.Keep(run, storable(request.Page), storable(request.ForReaders), request.Rows)
		return err
	})
	if errors.Is(err, store.ErrTooMuchKept) {
		err = protocol.Problemf(protocol.ProblemTooLarge, "%s has no room for another kept run: the most is %s, or %s in all. "+
			"Delete some under Reports, in the panel.", who.User, humanize.Comma(protocol.MaxKeptRuns), humanize.Bytes(protocol.MaxKeptTotalBytes))
	}
	if err != nil {
		return protocol.KeptRun{}, err
	}
	return s.present(who, run, ""), nil
}

func check(request protocol.NewKeptRun) error {
	switch {
	case request.Page == "":
		return protocol.Problemf(protocol.ProblemInvalid, "A kept run needs its page. Send the HTML as \"page\".")
	case max(len(request.Page), len(request.ForReaders)) > protocol.MaxKeptBytes:
		return ErrTooLarge
	case utf8.RuneCountInString(request.For) > protocol.MaxKeptForLength:
		return protocol.Problemf(protocol.ProblemTooLarge, "What a run was for can have %d characters. Shorten it.", protocol.MaxKeptForLength)
	}
	return protocol.CheckName("A title", request.Title)
}

// ErrTooLarge refuses a page.
var ErrTooLarge = protocol.Problemf(protocol.ProblemTooLarge,
	"A kept run can have %s, and this one has more. Show fewer charts or rows, or download it instead.", humanize.Bytes(protocol.MaxKeptBytes))

// OfReport lists those that who may open, newest first.
func (s *Service) OfReport(ctx context.Context, who access.Identity, id string) (protocol.KeptRuns, error) {
	found, err := s.Reports.Get(ctx, who, id)
	if err != nil {
		return protocol.KeptRuns{}, err
	}
	runs, err := s.Store.KeptOfReport(ctx, id)
	return s.covered(who, runs, found.Summary.Owner), err
}

// OfInvestigation is like OfReport. A run of a colleague's investigation has those of the original.
func (s *Service) OfInvestigation(ctx context.Context, who access.Identity, id string) (protocol.KeptRuns, error) {
	found, err := s.Investigations.Reach(ctx, who, id)
	if err != nil {
		return protocol.KeptRuns{}, err
	}
	if found.Shared != nil {
		id, found.Owner = found.Shared.Original, found.Shared.Owner
	}
	runs, err := s.Store.KeptOfInvestigation(ctx, id)
	return s.covered(who, runs, found.Owner), err
}

func (s *Service) covered(who access.Identity, runs []store.KeptRun, host string) protocol.KeptRuns {
	list := protocol.KeptRuns{Runs: []protocol.KeptRun{}}
	for _, run := range runs {
		if s.Investigations.CoversAll(who.Grant, run.Sources) {
			list.Runs = append(list.Runs, s.present(who, run, host))
		}
	}
	return list
}

// Own lists who's. Those of what is no longer shared with them count toward their limit, and so are there to be deleted.
func (s *Service) Own(ctx context.Context, who access.Identity) (protocol.KeptRuns, error) {
	runs, err := s.Store.KeptBy(ctx, who.User)
	list, closed := protocol.KeptRuns{Runs: []protocol.KeptRun{}}, map[string]bool{}
	for _, run := range runs {
		if !s.Investigations.CoversAll(who.Grant, run.Sources) {
			continue
		}
		// A schedule keeps many that are alike.
		alike := run.Report + run.Investigation
		if _, known := closed[alike]; !known {
			_, err := s.admit(ctx, who, run)
			if closed[alike] = errors.Is(err, errClosed); err != nil && !closed[alike] {
				return list, err
			}
		}
		if closed[alike] {
			run = store.KeptRun{ID: run.ID, Owner: run.Owner, HandedOn: run.HandedOn, At: run.At, Bytes: run.Bytes}
		}
		shown := s.present(who, run, "")
		shown.Closed = closed[alike]
		list.Runs = append(list.Runs, shown)
	}
	return list, err
}

// Open gives a run's page, and audits that. One who is Reading gets the page that was kept for readers.
func (s *Service) Open(ctx context.Context, who access.Identity, id string) (protocol.KeptPage, error) {
	run, err := s.Store.KeptRun(ctx, id)
	if err != nil {
		return protocol.KeptPage{}, orNotFound(err)
	}
	host, err := s.admit(ctx, who, run)
	if err != nil {
		return protocol.KeptPage{}, err
	}
	if err := s.Investigations.CheckExport(run.Sources); err != nil {
		return protocol.KeptPage{}, err
	}
	page, err := s.Store.OpenKept(ctx, who.User, run, who.IsReading())
	return protocol.KeptPage{Run: s.present(who, run, host), Page: inert(page)}, orNotFound(err)
}

// Delete removes one of who's, or one that is kept with a report or an investigation of theirs.
func (s *Service) Delete(ctx context.Context, who access.Identity, id string) error {
	run, err := s.Store.KeptRun(ctx, id)
	if err != nil {
		return orNotFound(err)
	}
	if run.Owner != who.User || !s.Investigations.CoversAll(who.Grant, run.Sources) {
		if host, err := s.admit(ctx, who, run); err != nil {
			return err
		} else if host != who.User {
			return protocol.Problemf(protocol.ProblemForbidden, "This kept run is %s's. Ask them to delete it.", run.Owner)
		}
	}
	return orNotFound(s.Store.DeleteKept(ctx, who.User, run))
}

// admit returns errClosed unless who may open a run. Its host is the owner of its report or investigation.
func (s *Service) admit(ctx context.Context, who access.Identity, run store.KeptRun) (host string, err error) {
	if run.Report != "" {
		var found protocol.Report
		found, err = s.Reports.Get(ctx, who, run.Report)
		host = found.Summary.Owner
	} else {
		var found store.Investigation
		found, err = s.Investigations.Reach(ctx, who, run.Investigation)
		host = found.Owner
	}
	if _, refused := errors.AsType[*protocol.Problem](err); refused || !s.Investigations.CoversAll(who.Grant, run.Sources) {
		return "", errClosed
	}
	return host, err
}

func (s *Service) present(who access.Identity, run store.KeptRun, host string) protocol.KeptRun {
	first, _ := run.Sources.Named("")
	when := run.At.In(cmp.Or(s.Config.Environments[first.Environment].Timezone, time.UTC)).Format("Jan 2, 2006, 15:04 MST")
	byline := fmt.Sprintf("Kept by %s on %s", run.Owner, when)
	if run.HandedOn {
		byline = fmt.Sprintf("Kept on %s, and since handed on to %s", when, run.Owner)
	}
	return protocol.KeptRun{
		ID: run.ID, Title: run.Title, For: run.For, Answer: run.Answer, Report: run.Report, Investigation: run.Investigation,
		Owner: run.Owner, At: run.At, Byline: byline, Bytes: run.Bytes, Deletable: who.User == run.Owner || who.User == host,
	}
}

func orNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errNotFound
	}
	return err
}
