package investigation

import (
	"context"
	"encoding/json"
	"slices"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Sending records that parts of who's investigation are going to an agent now. They must not leave unless it succeeds.
// A stored receipt proves nothing: it never goes if no question follows, history is cut to fit, or the server is down.
func (s *Service) Sending(ctx context.Context, who access.Identity, id, to string, parts ...protocol.SentPart) error {
	_, err := s.Change(ctx, who, id, func(c *store.Change) error { return c.Sending(to, parts...) })
	return err
}

// witnessedReply asks the agent, and records what each request holds just before it leaves.
// If that cannot be recorded, the request is not made and the error is the store's.
func (t *turn) witnessedReply(ctx context.Context, request protocol.AgentRequest, onDelta func(protocol.Delta)) (reply protocol.AgentReply, unrecorded, err error) {
	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	reply, err = t.Agent.Reply(agent.WithWitness(asking, func(messages []protocol.AgentMessage) error {
		parts := append(SettingParts(request.Setting), messageParts(messages)...)
		change, err := t.underLease(ctx, func(c *store.Change) error { return c.Sending(t.Agent.Name(), parts...) })
		if unrecorded = err; err != nil {
			cancel()
			return err
		}
		t.committed(change)
		t.emit(protocol.Event{Investigation: &change.Investigation.Investigation})
		return nil
	}), request, onDelta)
	return reply, unrecorded, err
}

// SettingParts has all of a setting, so that a field which is added to it is accounted for.
func SettingParts(setting protocol.Setting) []protocol.SentPart {
	parts := []protocol.SentPart{{Kind: protocol.SentSchemaText, Text: setting.Schema}, {Kind: protocol.SentNotes, Text: setting.Notes}}
	if setting.Definitions != "" {
		parts = append(parts, protocol.SentPart{Kind: protocol.SentNotes, Text: setting.Definitions})
	}
	setting.Schema, setting.Notes, setting.Definitions, setting.Environments = "", "", "", slices.Clone(setting.Environments)
	for i, environment := range setting.Environments {
		parts = append(parts, protocol.SentPart{Kind: protocol.SentNotes, Text: environment.Notes})
		setting.Environments[i].Notes = ""
	}
	rest, _ := json.Marshal(setting) // it has only text and numbers
	return append(parts, protocol.SentPart{Kind: protocol.SentSetting, Text: string(rest)})
}

// messageParts leaves out the agent's own replies. A user's message with no parts was added
// on the way, such as the stub for turns that were cut, which quotes their start.
func messageParts(messages []protocol.AgentMessage) (parts []protocol.SentPart) {
	for _, message := range messages {
		if message.Role == protocol.RoleUser && message.Parts == nil {
			parts = append(parts, protocol.SentPart{Kind: protocol.SentNotice, Text: message.Text})
		}
		parts = append(parts, message.Parts...)
	}
	return parts
}

// Sent is all that has gone to an agent from an investigation, and what is stored for one but has not.
func (s *Service) Sent(ctx context.Context, who access.Identity, id string) (protocol.SentAccount, error) {
	account := protocol.SentAccount{NotSent: []protocol.SentPart{}}
	investigation, err := s.Reach(ctx, who, id)
	if err != nil {
		return account, err
	}
	entries, steps, err := s.Store.Transcript(ctx, id)
	if err != nil {
		return account, err
	}
	// This is read last, so that nothing which has gone is listed as not sent.
	if account.Sent, err = s.Store.Sent(ctx, id); err != nil {
		return account, err
	}
	gone := map[protocol.SentPart]bool{}
	for i, delivery := range account.Sent {
		gone[delivery.Part] = true
		if delivery.Part.Kind == protocol.SentNotes && investigation.Owner != who.User {
			account.Sent[i].Part.Text, account.Sent[i].Hidden = "", true
		}
	}
	schema := protocol.SentPart{Kind: protocol.SentSchemaText, Text: investigation.Schema.String()}
	for _, part := range append([]protocol.SentPart{schema}, messageParts(transcript(entries, steps))...) {
		if part.Text != "" && !gone[part] {
			account.NotSent = append(account.NotSent, part)
		}
	}
	return account, nil
}
