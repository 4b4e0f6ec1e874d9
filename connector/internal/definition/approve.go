package definition

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var (
	errDraftChanged = protocol.Problemf(protocol.ProblemConflict,
		"This draft has changed since you opened it. Read it again before you approve it.")
	errOvertaken = protocol.Problemf(protocol.ProblemConflict, "Someone else changed the approved definitions while this ran. Try again.")
)

// Try runs a table or metric beside those that are approved, and stores nothing.
func (s Service) Try(ctx context.Context, who access.Identity, request protocol.DefinitionDraft) (trial protocol.DefinitionTrial, _ error) {
	b, approved, err := s.benchFor(ctx, who, request.Environment, request.Key)
	if err != nil {
		return trial, err
	}
	draft, err := checked(fromDraft(request), b.db.Engine())
	if err == nil {
		_, trial, err = b.try(ctx, approved, draft)
	}
	return trial, mendable(err)
}

func (s Service) benchFor(ctx context.Context, who access.Identity, name, key string) (bench, metric.Catalog, error) {
	environment, key, err := s.Choose(who, name, key)
	if err != nil {
		return bench{}, nil, err
	}
	approved, err := s.Store.Approved(ctx, environment.Name)
	if err != nil {
		return bench{}, nil, err
	}
	b, err := s.bench(ctx, who.User, environment.Name, key)
	return b, metric.CatalogOf(approved...), err
}

// Approve runs a draft and all that would rest on it, and makes it the team's if none fails.
func (s Service) Approve(ctx context.Context, who access.Identity, id string, approval protocol.DefinitionApproval) (
	trial protocol.DefinitionTrial, _ error,
) {
	draft, err := s.Store.Definition(ctx, id)
	if err := cmp.Or(err, checkVisible(who, draft), checkApproval(who, draft, approval.Draft)); err != nil {
		return trial, explain(err)
	}
	b, before, err := s.benchFor(ctx, who, draft.Environment, cmp.Or(approval.Key, approval.Draft.Key))
	if err != nil {
		return trial, err
	}
	approved, err := checked(draft, b.db.Engine())
	if err != nil {
		return trial, mendable(err)
	}
	approved.ID, approved.CreatedAt, approved.Shared = draft.ID, draft.CreatedAt, true
	approved.Version = max(draft.Version, before[draft.Name].Version) + 1
	o, err := b.settle(ctx, before, metric.CatalogOf(approved))
	if err := cmp.Or(err, mendable(o.faults[draft.Name]), wouldBreak(o.faults)); err != nil {
		return trial, err
	}
	return o.trials[draft.Name], s.revise(ctx, who, id, func(r store.Revision, now protocol.Definition) error {
		if !same(now, draft) {
			return errDraftChanged
		}
		return b.commit(r, before, o.after)
	})
}

func checkApproval(who access.Identity, draft protocol.Definition, asRead protocol.DefinitionDraft) error {
	read := fromDraft(asRead)
	read.Environment = draft.Environment
	read.Text, _ = oneLine(read.Text)
	switch {
	case !who.MayCurate(draft.Environment):
		return errNotCurator
	case draft.Name == "":
		return protocol.Problemf(protocol.ProblemInvalid, "A word is not run, so it needs no approval. Share it.")
	case draft.Shared:
		return protocol.Problemf(protocol.ProblemConflict, "%s has been approved already.", draft.Name)
	case !saysTheSame(read, draft):
		return errDraftChanged
	}
	return nil
}

func wouldBreak(faults map[string]error) error {
	names := slices.Sorted(maps.Keys(faults))
	if len(names) == 0 {
		return nil
	}
	return protocol.Problemf(protocol.ProblemInvalid,
		"This would break %s. %s fails with: %v Change or remove that first, or import them together.",
		listed(names), names[0], sentence.Of(faults[names[0]]))
}

// commit stores the difference between two catalogs, unless the first is no longer what is approved.
func (b bench) commit(r store.Revision, before, after metric.Catalog) error {
	shared, err := r.Shared(b.environment)
	if err != nil {
		return err
	}
	if !same(metric.CatalogOf(shared...), before) {
		return errOvertaken
	}
	for _, name := range before.Names() {
		if _, stays := after[name]; !stays {
			if err := r.Remove(before[name]); err != nil {
				return err
			}
		}
	}
	for _, name := range after.InOrder() {
		var event store.AuditEvent
		if after[name].Version != before[name].Version {
			event = store.AuditDefinitionApproved
		}
		if !same(after[name], before[name]) {
			if _, err := r.Put(after[name], event); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkUnneeded refuses to take away an approved definition that another rests on.
func checkUnneeded(r store.Revision, d protocol.Definition) error {
	if !d.Shared || d.Name == "" {
		return nil
	}
	shared, err := r.Shared(d.Environment)
	catalog := metric.CatalogOf(shared...)
	needers := slices.DeleteFunc(catalog.Names(), func(name string) bool { return !slices.Contains(catalog.Needs(catalog[name]), d.Name) })
	if len(needers) > 0 {
		return protocol.Problemf(protocol.ProblemInvalid, "%s %s on %s. Change or remove %s first.",
			listed(needers), english.PluralWord(len(needers), "rests", "rest"), d.Name, english.PluralWord(len(needers), "that", "those"))
	}
	return err
}

func listed(names []string) string {
	const most = 10
	if len(names) > most {
		names = append(slices.Clone(names[:most]), english.Plural(len(names)-most, "other", ""))
	}
	return english.WordSeries(names, "and")
}
