package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"reckon/protocol"
)

// Change is one transaction on one investigation. Its fields are saved at the end.
type Change struct {
	Investigation
	// Written lists the entries and steps that were stored, in order, as the panel may see them.
	Written []protocol.Event
	tx      statements
}

func (c *Change) create(tx statements, apply func(*Change) error) error {
	c.ID, c.CreatedAt = NewID(), now()
	c.UpdatedAt = c.CreatedAt
	if _, err := tx.exec(`INSERT INTO investigations VALUES (?, ?, ?, '', 0, '')`, c.ID, c.Owner, c.Hidden); err != nil {
		return err
	}
	return c.run(tx, apply)
}

func (c *Change) run(tx statements, apply func(*Change) error) error {
	c.tx = tx
	if err := apply(c); err != nil {
		return err
	}
	_, err := tx.exec(`UPDATE investigations SET hidden = ?, search = ?, updated_at = ?, body = ? WHERE id = ?`,
		c.Hidden, searchable(c.Title), c.UpdatedAt.UnixMicro(), asJSON(c.Investigation), c.ID)
	return err
}

var entryEvents = map[protocol.EntryKind]AuditEvent{protocol.EntryQuestion: AuditQuestion, protocol.EntryReply: AuditAnswer}

// Append adds an entry to the transcript, with the steps that it asks for.
func (c *Change) Append(entry Entry, steps ...Step) error {
	c.Entries++
	c.UpdatedAt = now()
	entry.Seq, entry.At = c.Entries, c.UpdatedAt
	messageID := sql.NullString{String: entry.MessageID, Valid: entry.MessageID != ""}
	if _, err := c.tx.exec(`INSERT INTO entries VALUES (?, ?, ?, ?, ?)`, c.ID, entry.Seq, messageID, searchText(entry, steps), asJSON(entry)); err != nil {
		return err
	}
	if event, audited := entryEvents[entry.Kind]; audited && entry.Text != "" {
		if err := c.Audit(AuditRecord{Event: event, Text: entry.Text}); err != nil {
			return err
		}
	}
	c.Written = append(c.Written, protocol.Event{Entry: &entry.Entry})
	return c.AppendSteps(entry.Seq, steps...)
}

// Amend stores an entry again. Only what the panel does not get may have changed.
func (c *Change) Amend(entry Entry) error {
	_, err := c.tx.exec(`UPDATE entries SET body = ? WHERE investigation_id = ? AND seq = ?`, asJSON(entry), c.ID, entry.Seq)
	return err
}

// AppendSteps adds steps to the entry that has the latest ones.
func (c *Change) AppendSteps(entry int, steps ...Step) error {
	for _, step := range steps {
		c.Steps++
		step.Number, step.ID = c.Steps, c.StepID(c.Steps)
		step.Entry, step.State = entry, protocol.StepPending
		if _, err := c.tx.exec(`INSERT INTO steps VALUES (?, ?, ?, ?)`, c.ID, step.Number, step.State, asJSON(step)); err != nil {
			return err
		}
		c.Written = append(c.Written, protocol.Event{Step: step.Public()})
	}
	return nil
}

// searchText is what History finds an entry by: its own words, and the SQL that it asks for.
func searchText(entry Entry, steps []Step) string {
	texts := []string{cmp.Or(entry.Shown, entry.Text)}
	for _, step := range steps {
		if step.Args.SQL != "" {
			texts = append(texts, step.Args.SQL)
		}
	}
	return searchable(strings.Join(texts, " "))
}

// MessageSeq finds the entry that a sender's id was stored with. It is 0 if there is none.
func (c *Change) MessageSeq(messageID string) (int, error) {
	var seq int
	err := c.tx.get(&seq, `SELECT seq FROM entries WHERE investigation_id = ? AND message_id = ?`, c.ID, messageID)
	if errors.Is(err, ErrNotFound) {
		return 0, nil
	}
	return seq, err
}

// Step reads a step by its number, or returns ErrNotFound.
func (c *Change) Step(number int) (Step, error) {
	var body jsonColumn[Step]
	err := c.tx.get(&body, `SELECT body FROM steps WHERE investigation_id = ? AND number = ?`, c.ID, number)
	return body.V, err
}

// Transcript reads every entry and step, as this change has left them.
func (c *Change) Transcript() ([]Entry, []Step, error) { return c.tx.transcript(c.ID) }

// MoveStep stores a step only if it is still in the state from.
func (c *Change) MoveStep(step Step, from protocol.StepState) error {
	moved, err := c.tx.exec(`UPDATE steps SET state = ?, body = ? WHERE investigation_id = ? AND number = ? AND state = ?`,
		step.State, asJSON(step), c.ID, step.Number, from)
	if err != nil {
		return err
	}
	if moved != 1 {
		return fmt.Errorf("step %s is no longer %s", step.ID, from)
	}
	c.Written = append(c.Written, protocol.Event{Step: step.Public()})
	return nil
}

// Audit adds a record about this investigation to the audit log. Its user is the owner, and its
// sources are all of the investigation's, unless it names one.
func (c *Change) Audit(record AuditRecord) error {
	record.User, record.Investigation = cmp.Or(record.User, c.Owner), cmp.Or(record.Investigation, c.ID)
	if record.Event == AuditCreated {
		record.Privacy = c.Privacy
	}
	if record.Environment == "" {
		sources := c.Sources()
		record.Environment, record.Key = sources[0].Environment, sources[0].Key
		for _, other := range sources[1:] {
			record.Environments = append(record.Environments, protocol.Source{Environment: other.Environment, Key: other.Key})
		}
	}
	return c.tx.audit(record)
}

// Delete removes the investigation with its entries and steps. Its audit records stay.
func (c *Change) Delete() error {
	_, err := c.tx.exec(`DELETE FROM investigations WHERE id = ?`, c.ID)
	return err
}
