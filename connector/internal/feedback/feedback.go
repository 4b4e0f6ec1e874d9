// Package feedback takes what users say of their answers to the curators.
package feedback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"reckon/connector/internal/access"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Feedback that a user may not see must look like none at all.
var errNotFound = protocol.Problemf(protocol.ProblemNotFound, "There is no such feedback. It may have been dismissed, or taken back.")

// Service returns a *protocol.Problem for whatever the caller can mend; any other error is the store's.
type Service struct {
	Store          *store.Store
	Investigations *investigation.Service
}

// Give marks an answer of who's own.
func (s Service) Give(ctx context.Context, who access.Identity, id string, given protocol.Feedback) error {
	given.Comment = strings.TrimSpace(given.Comment)
	if length := utf8.RuneCountInString(given.Comment); length > protocol.MaxCommentLength {
		return protocol.Problemf(protocol.ProblemTooLarge,
			"A comment can have at most %d characters, and this has %d. Shorten it.", protocol.MaxCommentLength, length)
	}
	_, err := s.Investigations.Change(ctx, who, id, func(c *store.Change) error {
		entries, steps, err := c.Transcript()
		switch {
		case err != nil:
			return err
		case c.Hidden || given.Seq < 1 || given.Seq > len(entries) || entries[given.Seq-1].Kind != protocol.EntryReply:
			return protocol.Problemf(protocol.ProblemInvalid, "Only an answer in one of your investigations can be marked. Give its seq.")
		case !given.Shared:
			return c.PutFeedback(given, nil)
		}
		return c.PutFeedback(given, asked(c.Sources()[0], entries[:given.Seq], steps))
	})
	if errors.Is(err, store.ErrTooMuchFeedback) {
		return protocol.Problemf(protocol.ProblemTooLarge,
			"%d of your answers already wait for a curator. Ask one to go through them first.", protocol.MaxWaitingFeedback)
	}
	return err
}

// asked is what a curator starts from: the question before the last entry, and the last SQL that ran for it.
func asked(source protocol.Source, entries []store.Entry, steps []store.Step) *protocol.TestQuestion {
	q, since := protocol.TestQuestion{Environment: source.Environment, Key: source.Key}, 0
	for _, entry := range entries {
		if entry.Kind == protocol.EntryQuestion {
			q.Question, since = fmt.Sprintf("%.*s", protocol.MaxTestQuestionLength, entry.Text), entry.Seq
		}
	}
	for _, step := range steps {
		isOwn := step.Entry > since && step.Entry <= len(entries) && cmp.Or(step.Args.Environment, q.Environment) == q.Environment
		if !isOwn || step.Tool != protocol.ToolQuery || step.Outcome != protocol.OutcomeOK || len(step.Args.SQL) > protocol.MaxTableSQLBytes {
			continue
		}
		q.SQL, q.Period = step.Args.SQL, ""
		if period := step.Args.Period; period != nil {
			if q.Period = string(period.Name); q.Period == "" || period.Name == protocol.PeriodCustom {
				q.Period = period.From + ".." + period.To
			}
		}
	}
	return &q
}

// Given lists what who has said of an investigation's answers.
func (s Service) Given(ctx context.Context, who access.Identity, id string) ([]protocol.Feedback, error) {
	found, err := s.Investigations.Reach(ctx, who, id)
	given := []protocol.Feedback{}
	if err != nil || found.Owner != who.User {
		return given, err
	}
	items, err := s.Store.FeedbackOn(ctx, id)
	for _, item := range items {
		given = append(given, item.Feedback)
	}
	return given, err
}

// Waiting lists what is before who in an environment, newest first.
func (s Service) Waiting(ctx context.Context, who access.Identity, environment string) ([]protocol.FeedbackItem, error) {
	if !who.MayCurate(environment) {
		return nil, nil
	}
	items, err := s.Store.WaitingFeedback(ctx, environment)
	items = slices.DeleteFunc(items, func(item protocol.FeedbackItem) bool { return !s.isFor(who, item) })
	slices.SortFunc(items, func(a, b protocol.FeedbackItem) int { return b.At.Compare(a.At) })
	return items, err
}

// isFor holds a comment to the same environments and tenants as its investigation, since it may quote a figure.
func (s Service) isFor(who access.Identity, item protocol.FeedbackItem) bool {
	var about store.Investigation
	about.SetSources(item.Sources)
	return who.MayCurate(item.Sources[0].Environment) && s.Investigations.Covers(who.Grant, about)
}

// Open makes the curator one of the colleagues that the investigation is shared with, which its owner can see and undo.
func (s Service) Open(ctx context.Context, who access.Identity, id string, seq int) error {
	return s.curate(ctx, who, id, seq, func(c *store.Change, given protocol.Feedback) error {
		if !given.Shared {
			return protocol.Problemf(protocol.ProblemForbidden, "%s has not shared this investigation. Ask them to.", c.Owner)
		}
		if err := c.AuditFeedback(store.AuditFeedbackOpened, who.User, given); err != nil || c.Owner == who.User {
			return err
		}
		return c.Share(who.User, true)
	})
}

// Dismiss takes an item off every curator's list.
func (s Service) Dismiss(ctx context.Context, who access.Identity, id string, seq int) error {
	return s.curate(ctx, who, id, seq, func(c *store.Change, given protocol.Feedback) error { return c.DismissFeedback(who.User, given) })
}

func (s Service) curate(ctx context.Context, who access.Identity, id string, seq int,
	do func(*store.Change, protocol.Feedback) error,
) error {
	_, err := s.Store.Change(ctx, id, func(c *store.Change) error {
		item, err := c.WaitingFeedback(seq)
		if err != nil {
			return err
		}
		if !s.isFor(who, item) {
			return store.Refusal(errNotFound, store.AuditRecord{Reason: "The feedback is for a curator of its environments and tenant."})
		}
		return do(c, item.Feedback)
	})
	if errors.Is(err, store.ErrNotFound) {
		return errNotFound
	}
	return err
}
