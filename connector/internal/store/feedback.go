package store

import (
	"context"
	"errors"
	"strconv"

	"reckon/protocol"
)

// Feedback is given by an investigation's owner, and opened or dismissed by a curator.
const (
	AuditFeedbackGiven     AuditEvent = "feedback.given"
	AuditFeedbackOpened    AuditEvent = "feedback.opened"
	AuditFeedbackDismissed AuditEvent = "feedback.dismissed"
)

// ErrTooMuchFeedback is returned in place of going past protocol.MaxWaitingFeedback.
var ErrTooMuchFeedback = errors.New("too much feedback")

const ownedFeedback = ` FROM feedback f JOIN investigations i ON i.id = f.investigation_id WHERE `

func (s statements) feedback(where string, args ...any) ([]protocol.FeedbackItem, error) {
	var rows []struct {
		Owner  string
		Shared bool
		Body   jsonColumn[protocol.FeedbackItem]
	}
	err := s.list(&rows, `SELECT i.owner, f.shared, f.body`+ownedFeedback+where, args...)
	items := make([]protocol.FeedbackItem, len(rows))
	for i, row := range rows {
		items[i] = row.Body.V
		if items[i].User, items[i].Feedback.Shared = row.Owner, row.Shared; !row.Shared {
			items[i].Asked = nil
		}
	}
	return items, err
}

// FeedbackOn lists an investigation's.
func (s *Store) FeedbackOn(ctx context.Context, investigation string) ([]protocol.FeedbackItem, error) {
	return s.read(ctx).feedback(`i.id = ? ORDER BY seq`, investigation)
}

// WaitingFeedback lists what is before an environment's curators, in no order.
func (s *Store) WaitingFeedback(ctx context.Context, environment string) ([]protocol.FeedbackItem, error) {
	return s.read(ctx).feedback(`waiting AND environment = ?`, environment)
}

// WaitingFeedback reads one answer's, or returns ErrNotFound.
func (c *Change) WaitingFeedback(seq int) (protocol.FeedbackItem, error) {
	items, err := c.tx.feedback(`waiting AND i.id = ? AND seq = ?`, c.ID, seq)
	if err == nil && len(items) == 0 {
		err = ErrNotFound
	}
	return append(items, protocol.FeedbackItem{})[0], err
}

// PutFeedback stores it in the place of any that the answer has.
func (c *Change) PutFeedback(given protocol.Feedback, asked *protocol.TestQuestion) error {
	if _, err := c.tx.exec(`DELETE FROM feedback WHERE investigation_id = ? AND seq = ?`, c.ID, given.Seq); err != nil {
		return err
	}
	item := protocol.FeedbackItem{Feedback: given, Investigation: c.ID, At: now(), Sources: c.Sources(), Asked: asked}
	environment, waiting, others := item.Sources[0].Environment, !given.Right || given.Comment != "", 0
	const counting = `SELECT count(*)` + ownedFeedback + `waiting AND environment = ? AND owner = ?`
	if err := c.tx.get(&others, counting, environment, c.Owner); err != nil {
		return err
	}
	if waiting && others >= protocol.MaxWaitingFeedback {
		return ErrTooMuchFeedback
	}
	_, err := c.tx.exec(`INSERT INTO feedback VALUES (?, ?, ?, ?, ?, ?)`, c.ID, given.Seq, environment, waiting, given.Shared, asJSON(item))
	if err != nil {
		return err
	}
	return c.AuditFeedback(AuditFeedbackGiven, c.Owner, given)
}

// DismissFeedback takes it off the curators' list. Its owner still sees how they marked the answer.
func (c *Change) DismissFeedback(curator string, given protocol.Feedback) error {
	if _, err := c.tx.exec(`UPDATE feedback SET waiting = FALSE WHERE investigation_id = ? AND seq = ?`, c.ID, given.Seq); err != nil {
		return err
	}
	return c.AuditFeedback(AuditFeedbackDismissed, curator, given)
}

// AuditFeedback records what a user did with it.
func (c *Change) AuditFeedback(event AuditEvent, user string, given protocol.Feedback) error {
	record := AuditRecord{Event: event, User: user, Subject: "wrong", Text: given.Comment}
	if given.Right {
		record.Subject = "right"
	}
	record.Details = map[string]string{"entry": strconv.Itoa(given.Seq), "shared": strconv.FormatBool(given.Shared)}
	return c.Audit(record)
}
