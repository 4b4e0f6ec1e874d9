package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"reckon/connector/internal/gate"
	"reckon/protocol"
)

// AuditSent is committed before the texts that it lists leave for an agent.
const AuditSent AuditEvent = "agent.sent"

// SentPart is the step's receipt.
func (s Step) SentPart() protocol.SentPart {
	return protocol.SentPart{Kind: protocol.SentReceipt, Entry: s.Entry, Step: s.ID, Text: s.Receipt.String()}
}

// Sending records that parts are going to an agent now: in the audit log, the investigation's account and its totals.
// They must not leave until the change is committed. A part that the recipient has had is not recorded again.
func (c *Change) Sending(to string, parts ...protocol.SentPart) error {
	var earlier []struct {
		Number                  int
		Step, Digest, Recipient string
	}
	if err := c.tx.list(&earlier, `SELECT number, step, digest, recipient FROM sent WHERE investigation_id = ?`, c.ID); err != nil {
		return err
	}
	number, counted, had, sentSteps := 0, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, row := range earlier {
		number, counted[row.Digest], sentSteps[row.Step] = max(number, row.Number), true, true
		had[row.Digest] = had[row.Digest] || row.Recipient == to
	}
	c.ownTotals()

	record := AuditRecord{Event: AuditSent, To: to}
	for _, part := range parts {
		if part.Kind == protocol.SentSchemaText && part.Entry == 0 {
			c.SchemaBytes = int64(len(part.Text))
		}
		digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %d %s %s", part.Kind, part.Entry, part.Step, part.Text)))
		if had[digest] || part.Text == "" {
			continue
		}
		delivery := protocol.Delivery{Part: part, To: to, At: now()}
		if part.Kind == protocol.SentReceipt {
			delivery.Rows, delivery.CodeLines = gate.RowsIn(part.Text), gate.CodeLinesIn(part.Text)
		}
		number++
		if _, err := c.tx.exec(`INSERT INTO sent VALUES (?, ?, ?, ?, ?, ?, ?)`, c.ID, number, part.Kind, part.Step, digest, to, asJSON(delivery)); err != nil {
			return err
		}
		if !counted[digest] {
			c.count(delivery)
		}
		had[digest], sentSteps[part.Step] = true, true
		record.Sent = append(record.Sent, part)
	}
	if len(record.Sent) == 0 {
		return nil
	}
	c.Sent.LeftOut = nil
	for step := 1; step < c.SentSteps; step++ {
		if !sentSteps[c.StepID(step)] {
			c.Sent.LeftOut = append(c.Sent.LeftOut, c.StepID(step))
		}
	}
	return c.Audit(record)
}

// ownTotals starts them for an investigation that has none, and unshares those of a copy.
func (c *Change) ownTotals() {
	if c.Sent == nil {
		c.Sent, c.SentBytes = &protocol.SentTotals{Incomplete: true}, 0
	}
	c.Sent = new(*c.Sent)
}

func (c *Change) count(delivery protocol.Delivery) {
	part := delivery.Part
	c.Sent.Bytes += int64(len(part.Text))
	c.Sent.Rows += delivery.Rows
	c.Sent.CodeLines += delivery.CodeLines
	if part.Kind == protocol.SentQuestion || part.Kind == protocol.SentTyped {
		c.Sent.Messages++
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(part.Step, "s")); err == nil {
		c.Sent.Receipts++
		c.SentSteps, c.SentBytes = max(c.SentSteps, number), c.SentBytes+int64(len(part.Text))
	}
}

// Sent reads what has gone to an agent from an investigation, in order.
func (s *Store) Sent(ctx context.Context, id string) ([]protocol.Delivery, error) {
	var bodies []jsonColumn[protocol.Delivery]
	err := s.read(ctx).list(&bodies, `SELECT body FROM sent WHERE investigation_id = ? ORDER BY number`, id)
	return unwrap(bodies), err
}
