package investigation

import (
	"context"
	"errors"
	"slices"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var errRunIsNotKept = protocol.Problemf(protocol.ProblemInvalid, "A run cannot be shared or copied. Use the report or investigation that it is of.")

// The caller is told only that there is no such investigation. The audit log says why.
var (
	errNotShared  = store.Refusal(ErrNotFound, store.AuditRecord{Reason: "It is another user's, and not shared with this one."})
	errNotCovered = store.Refusal(ErrNotFound, store.AuditRecord{Reason: "It uses an environment or a tenant key that this user may not."})
)

// Sharing says who may read an investigation of who's, and who else could.
func (s *Service) Sharing(ctx context.Context, who access.Identity, id string) (protocol.Sharing, error) {
	sharing := protocol.Sharing{Eligible: []string{}}
	investigation, err := s.Reach(ctx, who, id)
	switch {
	case err != nil:
		return sharing, err
	case investigation.Owner != who.User:
		return sharing, ErrNotFound
	case investigation.Hidden:
		return sharing, errRunIsNotKept
	}
	if sharing.With, err = s.Store.Shares(ctx, id); err != nil {
		return sharing, err
	}
	slices.Sort(sharing.With)
	colleagues, err := access.Colleagues(ctx, s.Store, s.Config)
	for _, colleague := range colleagues {
		_, listed := slices.BinarySearch(sharing.With, colleague.User)
		if !listed && colleague.User != who.User && s.Covers(colleague, investigation) {
			sharing.Eligible = append(sharing.Eligible, colleague.User)
		}
	}
	return sharing, err
}

// Share lets a colleague read an investigation, or ends that. Their access is checked again at each request.
func (s *Service) Share(ctx context.Context, who access.Identity, id string, change protocol.SharingChange) (protocol.Sharing, error) {
	sharing, err := s.Sharing(ctx, who, id)
	if err != nil {
		return sharing, err
	}
	if err := protocol.CheckName("A colleague's name", change.User); err != nil {
		return sharing, err
	}
	change.User, _, err = s.Store.Spelling(ctx, change.User)
	if twins, ok := errors.AsType[store.Twins](err); ok {
		return sharing, protocol.Problemf(protocol.ProblemInvalid, "%d colleagues have that name, with different capitals. Choose one from the list.", len(twins))
	} else if err != nil {
		return sharing, err
	}
	if change.Shared && !slices.Contains(sharing.Eligible, change.User) && !slices.Contains(sharing.With, change.User) {
		return sharing, protocol.Problemf(protocol.ProblemForbidden,
			"No colleague named %q may use this investigation's database, or each of them if it has several. Check the name, or ask whoever runs the connector to give them access.", change.User)
	}
	if _, err := s.Change(ctx, who, id, func(c *store.Change) error { return c.Share(change.User, change.Shared) }); err != nil {
		return sharing, err
	}
	return s.Sharing(ctx, who, id)
}

// Unread lists the IDs of the latest investigations that colleagues have shared with who, and that who has not opened.
func (s *Service) Unread(ctx context.Context, who access.Identity) (ids []string, _ error) {
	found, err := s.Store.UnreadShares(ctx, who.User, historyPage)
	for _, investigation := range found {
		if s.Covers(who.Grant, investigation) {
			ids = append(ids, investigation.ID)
		}
	}
	return ids, err
}

// isBehind says whether the owner has added to a shared investigation since this run of it was made.
func (s *Service) isBehind(ctx context.Context, run store.Investigation) (bool, error) {
	original, err := s.Store.Investigation(ctx, run.Shared.Original)
	return original.Entries > run.CopiedAt, err
}

// Run gives who a hidden copy of a colleague's investigation, to recompute under their own pairing. It lasts as long as the share.
func (s *Service) Run(ctx context.Context, who access.Identity, id string) (run protocol.Investigation, _ error) {
	_, err := s.visit(ctx, who, id, func(c *store.Change) (err error) {
		if c.Owner == who.User {
			return protocol.Problemf(protocol.ProblemInvalid, "This investigation is your own. Use Recompute.")
		}
		run, err = s.copyOf(c, who, store.AuditRun, seenBy(who, c.Investigation).Shared)
		return err
	})
	return run, err
}

// Copy gives who an investigation of their own that carries on from this one.
// Their run of a shared one becomes that copy, and so keeps its sandbox, unless it lacks what the owner has added.
func (s *Service) Copy(ctx context.Context, who access.Identity, id string) (made protocol.Investigation, _ error) {
	if run, err := s.Reach(ctx, who, id); err != nil {
		return made, err
	} else if run.Shared != nil {
		if behind, err := s.isBehind(ctx, run); err != nil {
			return made, err
		} else if behind {
			id = run.Shared.Original
		}
	}
	_, err := s.visit(ctx, who, id, func(c *store.Change) (err error) {
		switch {
		case c.Shared != nil:
			original := c.Shared.Original
			c.Hidden, c.Shared = false, nil
			made = c.Investigation.Investigation
			return c.Audit(store.AuditRecord{Event: store.AuditCopied, Investigation: original, Subject: c.ID})
		case c.Hidden:
			return errRunIsNotKept
		}
		made, err = s.copyOf(c, who, store.AuditCopied, nil)
		return err
	})
	return made, err
}

// copyOf keeps the original's privacy and what it has released, since the copy's agent will read the same receipts.
func (s *Service) copyOf(original *store.Change, who access.Identity, event store.AuditEvent, runOf *protocol.Shared) (protocol.Investigation, error) {
	if err := s.checkConfigured(original); err != nil {
		return protocol.Investigation{}, err
	}
	made, err := original.Copy(who.User, func(c *store.Change) error {
		c.CopiedAt = original.Entries
		c.Hidden, c.Shared, c.Client, c.Outside = runOf != nil, runOf, "", store.Outside{}
		if err := c.Audit(store.AuditRecord{Event: store.AuditCreated, Subject: original.ID}); err != nil {
			return err
		}
		return StopTurn(c)
	})
	if err != nil {
		return protocol.Investigation{}, err
	}
	return made.Investigation, original.Audit(store.AuditRecord{Event: event, User: who.User, Subject: made.ID})
}

// visit is like Change, but also admits a colleague that the investigation is shared with.
func (s *Service) visit(ctx context.Context, who access.Identity, id string, apply func(*store.Change) error) (*store.Change, error) {
	change, err := s.Store.Change(ctx, id, func(c *store.Change) error {
		if !s.Covers(who.Grant, c.Investigation) {
			return errNotCovered
		}
		if c.Owner != who.User {
			if err := c.FindShare(who.User); errors.Is(err, store.ErrNotFound) {
				return errNotShared
			} else if err != nil {
				return err
			}
		}
		return apply(c)
	})
	if errors.Is(err, store.ErrNotFound) {
		err = ErrNotFound
	}
	return change, err
}

// seenBy is an investigation as its owner sees it, or as a colleague does.
func seenBy(who access.Identity, investigation store.Investigation) protocol.Investigation {
	seen := investigation.Investigation
	if investigation.Owner != who.User {
		seen.SharedWith, seen.Shared = 0, &protocol.Shared{Owner: investigation.Owner, Original: seen.ID}
	}
	return seen
}
