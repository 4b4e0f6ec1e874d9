package definition

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// maxColumnNameBytes bounds each name that a draft has, since no database has checked them yet.
const maxColumnNameBytes = 300

// Propose stores a draft. It takes the place of the draft with its ID, which must be who's own unless they are a curator.
func (s Service) Propose(ctx context.Context, who access.Identity, request protocol.DefinitionDraft) (protocol.Definition, error) {
	if err := s.checkMayUse(who, request.Environment); err != nil {
		return protocol.Definition{}, err
	}
	language, err := s.languageOf(ctx, who, request)
	if err != nil {
		return protocol.Definition{}, err
	}
	draft, err := checked(fromDraft(request), language)
	if err != nil {
		return draft, mendable(err)
	}
	draft.Owner, draft.Proposed = who.User, true
	put := func(r store.Revision) (err error) {
		draft, err = r.Put(draft, store.AuditDefinitionProposed)
		return err
	}
	if request.ID == "" {
		err = explain(s.Store.Revise(ctx, who.User, put))
		return draft, err
	}
	err = s.revise(ctx, who, request.ID, func(r store.Revision, old protocol.Definition) error {
		switch {
		case old.Name == "" || old.Environment != draft.Environment:
			return protocol.Problemf(protocol.ProblemInvalid, "That id is not of a table or metric in this environment. Leave it out.")
		case old.Shared:
			// An approved one stays in use until the draft is approved in its place.
			return put(r)
		case old.Name == draft.Name:
			draft.Version = old.Version
		}
		draft.ID, draft.Owner, draft.CreatedAt, draft.ByModel = old.ID, old.Owner, old.CreatedAt, old.ByModel && saysTheSame(old, draft)
		return put(r)
	})
	return draft, err
}

// languageOf names the engine that a draft is written for. A catalog's tenants need not have the catalog's own.
func (s Service) languageOf(ctx context.Context, who access.Identity, draft protocol.DefinitionDraft) (string, error) {
	if environment, key, err := s.Choose(who, draft.Environment, draft.Key); err == nil {
		if db, err := s.Databases.Database(ctx, environment.Name, key); err == nil {
			return db.Engine(), nil
		}
	}
	language, err := s.Databases.Language(draft.Environment)
	if err != nil {
		return "", protocol.Problemf(protocol.ProblemDatabase, "%v", sentence.Of(err))
	}
	return language.Engine(), nil
}

// KeepDraft stores what the agent wrote for a user, in the place of what it wrote before under that name. It runs nothing.
func KeepDraft(ctx context.Context, records *store.Store, user, engine string, request protocol.DefinitionDraft) error {
	draft, err := checked(fromDraft(request), engine)
	if err != nil {
		return mendable(err)
	}
	draft.Owner, draft.Proposed, draft.ByModel = user, true, true
	return explain(records.Revise(ctx, user, func(r store.Revision) error {
		earlier, err := r.Drafts(draft.Environment, user, draft.Name)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(earlier, func(d protocol.Definition) bool { return d.ByModel }); at >= 0 {
			draft.ID, draft.CreatedAt = earlier[at].ID, earlier[at].CreatedAt
		}
		_, err = r.Put(draft, store.AuditDefinitionProposed)
		return err
	}))
}

func fromDraft(draft protocol.DefinitionDraft) protocol.Definition {
	return protocol.Definition{Environment: draft.Environment, Name: draft.Name, Text: draft.Text, Table: draft.Table, Metric: draft.Metric}
}

// written is only what an author decides, tidied. The rest is found by running it, and is never taken from a client.
func written(d protocol.Definition) protocol.Definition {
	own := protocol.Definition{Environment: d.Environment, Name: strings.TrimSpace(d.Name), Text: strings.TrimSpace(d.Text)}
	if t := d.Table; t != nil {
		own.Table = &protocol.ApprovedTable{
			SQL: strings.TrimSpace(t.SQL), Key: trimmed(t.Key), Time: strings.TrimSpace(t.Time), Replaces: trimmed(t.Replaces),
		}
	}
	if m := d.Metric; m != nil {
		own.Metric = &protocol.Metric{
			Table: strings.ToLower(strings.TrimSpace(m.Table)), Value: strings.TrimSpace(m.Value),
			Ratio: trimmed(m.Ratio), Format: m.Format, Per: trimmed(m.Per),
		}
		for i, name := range own.Metric.Ratio {
			own.Metric.Ratio[i] = strings.ToLower(name)
		}
	}
	return own
}

func trimmed(names []string) (tidy []string) {
	for _, name := range names {
		tidy = append(tidy, strings.TrimSpace(name))
	}
	return tidy
}

func saysTheSame(a, b protocol.Definition) bool { return reflect.DeepEqual(written(a), written(b)) }

// checked is written, once all is well that can be seen without a database.
func checked(d protocol.Definition, engine string) (_ protocol.Definition, err error) {
	d = written(d)
	if d.Text, err = oneLine(d.Text); err != nil {
		return d, err
	}
	if err := metric.Check(d, engine); err != nil {
		return d, err
	}
	var names []string
	if d.Table != nil {
		d.Table.Engine, names = engine, slices.Concat(d.Table.Key, d.Table.Replaces, []string{d.Table.Time})
	} else {
		names = slices.Concat(d.Metric.Ratio, d.Metric.Per, []string{d.Metric.Table})
	}
	for _, name := range names {
		if len(name) > maxColumnNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
			return d, protocol.Problemf(protocol.ProblemInvalid,
				"%.60q cannot be a name. A name is one line, of at most %d bytes.", name, maxColumnNameBytes)
		}
	}
	return d, nil
}
