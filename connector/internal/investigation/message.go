package investigation

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"reckon/connector/internal/database/sentence"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var errNoModel = protocol.Problemf(protocol.ProblemNoModel,
	"No model is configured, so questions cannot be answered. Add an [agent] section to the connector's config, or type a step: /measure, /sql, /js or /chart.")

// Send stores a message and drives its turn. Sending it again carries the same turn on.
func (s *Service) Send(ctx context.Context, caller Caller, message protocol.Message) error {
	t, err := s.newTurn(caller, message.Driver)
	if err != nil {
		return err
	}
	entry, steps, err := t.read(message)
	if err != nil {
		return err
	}
	return t.drive(ctx, func(c *store.Change) error {
		seq, err := c.MessageSeq(message.ID)
		if err != nil {
			return err
		}
		if seq > 0 {
			if err := t.repeatFrom(c, seq); err != nil {
				return err
			}
			return t.carryOn(c)
		}
		switch {
		case c.Shared != nil && (!message.Recompute || message.Text != ""):
			return protocol.Problemf(protocol.ProblemInvalid, "A run of a shared investigation can only be recomputed. Continue in a copy.")
		case c.Shared == nil && c.Hidden:
			return protocol.Problemf(protocol.ProblemInvalid, "A report's run takes no messages. Start an investigation.")
		}
		return t.begin(c, message, entry, steps)
	})
}

func (t *turn) read(message protocol.Message) (store.Entry, []store.Step, error) {
	text := strings.TrimSpace(message.Text)
	entry := store.Entry{Entry: protocol.Entry{Kind: protocol.EntryTyped, Text: text}, MessageID: message.ID}
	if err := protocol.CheckName("A message's id", message.ID); err != nil {
		return entry, nil, err
	}
	if kept, ok := cutRemember(text); ok {
		entry.Kind, entry.Text = protocol.EntryDefinition, kept
		return entry, nil, nil
	}
	switch {
	case message.Recompute:
		entry.Text = "Recompute"
		return entry, nil, nil
	case message.File != nil:
		entry.Text = "Attached " + OneLine(message.File.File)
		step, err := t.attach(*message.File)
		return entry, []store.Step{step}, err
	case text == "":
		return entry, nil, protocol.Problemf(protocol.ProblemInvalid, "The message is empty. Type a question.")
	case len(text) > protocol.MaxMessageBytes:
		return entry, nil, protocol.Problemf(protocol.ProblemTooLarge, "A message can have at most %d bytes, and this has %d. Shorten it.", protocol.MaxMessageBytes, len(text))
	case isTyped(text) && !isDraftRequest(text):
		step, err := parseTyped(text)
		if err == nil && !t.hasBrowser() && !t.driver.CanRun(step.Tool) {
			err = protocol.Problemf(protocol.ProblemInvalid, "%s runs in the browser. Type it in the side panel.", step.Tool.Declaration().Command.Name)
		}
		return entry, []store.Step{step}, err
	case t.Agent == nil:
		return entry, nil, errNoModel
	}
	entry.Kind = protocol.EntryQuestion
	return entry, nil, nil
}

func (t *turn) begin(c *store.Change, message protocol.Message, entry store.Entry, steps []store.Step) error {
	named := typedEnvironment(strings.TrimSpace(message.Text))
	if err := checkNamed(c.Investigation, named); err != nil {
		return err
	}
	if err := t.checkExposed(c.Investigation); err != nil && !message.Recompute {
		return err
	}
	lease := c.Lease
	if err := StopTurn(c); err != nil {
		return err
	}
	c.Lease = lease
	if entry.Kind == protocol.EntryDefinition {
		return remember(c, entry, named)
	}
	if err := noticeSandbox(c, t.driver.Sandbox); err != nil {
		return err
	}
	c.Turn = store.Turn{WantsReply: entry.Kind == protocol.EntryQuestion, Replaying: message.Recompute || message.Replaces != "", StepsBefore: c.Steps}
	if err := t.declare(c, steps); err != nil {
		return err
	}
	if len(steps) > 0 && steps[0].Invalid != "" {
		return protocol.Problemf(protocol.ProblemInvalid, "That cannot run. %v", sentence.Of(errors.New(steps[0].Invalid)))
	}
	if c.Turn.Replaying {
		var err error
		if steps, err = replayOf(c, steps, message); err != nil {
			return err
		}
		if err := t.declare(c, steps); err != nil {
			return err
		}
	}
	if entry.Kind == protocol.EntryQuestion && isDraftRequest(entry.Text) {
		c.Drafting, c.Title = true, cmp.Or(c.Title, "Draft definitions")
	}
	if c.Title == "" || entry.Kind == protocol.EntryQuestion && isNamedAfterFile(c) {
		c.Title = OneLine(entry.Text)
		if len(steps) > 0 {
			c.Title = steps[0].Title
		}
	}
	return c.Append(entry, steps...)
}

// carryOn picks a turn up where an earlier request left it.
func (t *turn) carryOn(c *store.Change) error {
	if err := interruptRunning(c); err != nil {
		return err
	}
	return noticeSandbox(c, t.driver.Sandbox)
}

// repeatFrom sends again what a retrying sender may have missed.
func (t *turn) repeatFrom(c *store.Change, seq int) error {
	entries, steps, err := c.Transcript()
	if err != nil {
		return err
	}
	for _, entry := range entries[seq-1:] {
		t.missed = append(t.missed, protocol.Event{Entry: &entry.Entry})
	}
	for _, step := range steps {
		if step.Entry >= seq {
			t.missed = append(t.missed, protocol.Event{Step: step.Public()})
		}
	}
	return nil
}

// Resume starts a report's run, or carries on a paused turn, with more budget if that is granted.
func (s *Service) Resume(ctx context.Context, caller Caller, resume protocol.Resume) error {
	t, err := s.newTurn(caller, resume.Driver)
	if err != nil {
		return err
	}
	return t.drive(ctx, func(c *store.Change) error {
		if resume.Grant && c.Status == protocol.StatusPaused {
			if c.Budget += s.Config.Limits.Release; c.Budget < c.ReleasedBytes {
				// What is waiting is more than one grant covers, and the user has been shown its size.
				c.Budget = c.ReleasedBytes + s.Config.Limits.Release
			}
			if err := c.Audit(store.AuditRecord{Event: store.AuditGrant, Budget: c.Budget}); err != nil {
				return err
			}
		}
		if !c.Turn.WantsReply && c.EndedSteps == c.Steps {
			// Nothing is left to run, so an outside agent keeps its own sandbox.
			return nil
		}
		return t.carryOn(c)
	})
}
