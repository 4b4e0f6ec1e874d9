package investigation

import (
	"context"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Consult puts one question to the agent for who, and returns its reply as it is, with the steps that it took. It is an ordinary
// turn with no browser, in a hidden investigation, so all that is sent passes the gate and is in the audit log.
func (s *Service) Consult(
	ctx context.Context, who access.Identity, request protocol.NewInvestigation, question string,
) (reply string, steps []protocol.Step, _ error) {
	switch {
	case s.Agent == nil:
		return "", nil, errNoModel
	case len(question) > protocol.MaxMessageBytes:
		return "", nil, protocol.Problemf(protocol.ProblemTooLarge,
			"The model can be sent at most %d bytes at once, and this needs %d. Split it.", protocol.MaxMessageBytes, len(question))
	}
	created, err := s.CreateWith(ctx, who, request, func(c *store.Change) error {
		c.Hidden, c.RunOf = true, &store.RunOf{}
		c.Columns.Code = nil // No shield has told the user of it, and no step would show it.
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	var last protocol.Entry
	t := &turn{Service: s, who: who, id: created.ID, driver: protocol.Driver{ID: store.NewID()}, emit: func(event protocol.Event) {
		if event.Entry != nil {
			last = *event.Entry
		}
		if event.Step != nil {
			steps = append(steps, *event.Step)
		}
	}}
	err = t.drive(ctx, func(c *store.Change) error {
		// The reply's references are not to this investigation's steps, so none is sent back to be corrected.
		c.Turn = store.Turn{WantsReply: true, Corrected: true}
		return c.Append(note(protocol.EntryQuestion, question))
	})
	switch {
	case err != nil:
		return "", nil, err
	case last.Kind == protocol.EntryFailure:
		return "", nil, protocol.Problemf(last.Code, "%s", last.Text)
	case t.state.Status != protocol.StatusIdle:
		return "", nil, protocol.Problemf(protocol.ProblemForbidden, "The agent used up the release budget without answering. Try again.")
	}
	return last.Text, steps, nil
}
