package investigation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const historyPage = 50

// History lists a page of who's investigations, or of those shared with them. after is the previous page's Next.
func (s *Service) History(ctx context.Context, who access.Identity, search, after string, shared bool) (protocol.History, error) {
	history := protocol.History{Investigations: []protocol.Investigation{}}
	if len([]rune(search)) > protocol.MaxTitleLength {
		return history, protocol.Problemf(protocol.ProblemTooLarge, "A search can have at most %d characters. Shorten it.", protocol.MaxTitleLength)
	}
	query := store.HistoryQuery{Owner: who.User, Shared: shared, Search: search, Limit: historyPage + 1}
	query.Skip = func(found store.Investigation) bool { return !s.Covers(who.Grant, found) }
	if after != "" {
		var micros int64
		if _, err := fmt.Sscanf(after, "%d.%s", &micros, &query.BeforeID); err != nil {
			return history, protocol.Problemf(protocol.ProblemInvalid, "after must be the previous page's next.")
		}
		query.BeforeTime = time.UnixMicro(micros)
	}
	found, err := s.Store.History(ctx, query)
	if len(found) > historyPage {
		found = found[:historyPage]
		last := found[historyPage-1]
		history.Next = fmt.Sprintf("%d.%s", last.UpdatedAt.UnixMicro(), last.ID)
	}
	for _, investigation := range found {
		if abandoned(investigation) {
			investigation.Status = protocol.StatusIdle
		}
		history.Investigations = append(history.Investigations, seenBy(who, investigation))
	}
	return history, err
}

// Thread reads a whole investigation. A turn that nobody is driving any more is ended first.
func (s *Service) Thread(ctx context.Context, who access.Identity, id string) (protocol.Thread, error) {
	investigation, err := s.Reach(ctx, who, id)
	if err != nil {
		return protocol.Thread{}, err
	}
	if investigation.Owner != who.User {
		if _, err := s.visit(ctx, who, id, func(c *store.Change) error { return c.ReadShare(who.User) }); err != nil {
			return protocol.Thread{}, err
		}
	}
	if abandoned(investigation) {
		if ended, err := s.visit(ctx, who, id, stopIfAbandoned); err == nil {
			investigation = ended.Investigation
		} else {
			s.Log.Warn("cannot end an abandoned turn", "investigation", id, "error", err)
		}
	}
	if investigation.Shared != nil {
		if investigation.Shared.Behind, err = s.isBehind(ctx, investigation); err != nil {
			return protocol.Thread{}, err
		}
	}
	investigation.Investigation = seenBy(who, investigation)
	entries, steps, err := s.Store.Transcript(ctx, id)
	return threadOf(investigation, entries, steps), err
}

// Reach reads an investigation that is who's own, or is shared with them.
func (s *Service) Reach(ctx context.Context, who access.Identity, id string) (store.Investigation, error) {
	investigation, err := s.Store.Investigation(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return store.Investigation{}, ErrNotFound
	case err != nil:
		return store.Investigation{}, err
	case !s.Covers(who.Grant, investigation):
		return store.Investigation{}, errNotCovered
	case investigation.Owner != who.User:
		if err = s.Store.FindShare(ctx, id, who.User); errors.Is(err, store.ErrNotFound) {
			return store.Investigation{}, errNotShared
		}
	}
	return investigation, err
}

func threadOf(investigation store.Investigation, entries []store.Entry, steps []store.Step) protocol.Thread {
	thread := protocol.Thread{Investigation: investigation.Investigation, Entries: []protocol.Entry{}, Steps: []protocol.Step{}}
	for _, entry := range entries {
		thread.Entries = append(thread.Entries, entry.Entry)
	}
	for _, step := range steps {
		thread.Steps = append(thread.Steps, *step.Public())
	}
	return thread
}

// Stop ends the turn, whichever window or replica is driving it.
func (s *Service) Stop(ctx context.Context, who access.Identity, id string) (protocol.Thread, error) {
	if _, err := s.Change(ctx, who, id, StopTurn); err != nil {
		return protocol.Thread{}, err
	}
	return s.Thread(ctx, who, id)
}

func stopIfAbandoned(c *store.Change) error {
	if abandoned(c.Investigation) {
		return StopTurn(c)
	}
	return nil
}
