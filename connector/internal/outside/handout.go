package outside

import (
	"cmp"
	"context"
	"slices"
	"time"

	"reckon/connector/internal/gate"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Handout is all that an outside agent gets for a call. It has been recorded as sent.
type Handout struct {
	Investigation protocol.Investigation
	// Briefing comes with an investigation's first result, and again when it has changed.
	Briefing string
	// Today is the date in the first environment's zone, since a client may stay connected for days.
	Today   string
	Notices []string
	// Schema comes with an investigation's first look-up.
	Schema gate.Receipt
	// Earlier are the receipts of calls that were cancelled, or held at the budget.
	Earlier []gate.Receipt
	// Steps are the call's own. Of their results, only the receipts may be passed on.
	Steps   []store.Step
	Picture gate.Picture
	// Text is a report's, with its references as they are. A sealed agent gets none, since prose may quote a value.
	Text string
}

// extras come with some tools' receipts.
type extras struct {
	text      string
	notes     []string
	schema    func(*store.Change) error
	picture   gate.Picture
	noPicture error
}

// handOut gives the agent what it is owed. As for ours, a receipt that goes past the budget is held until the user allows more.
func (s Service) handOut(ctx context.Context, o Agent, id string, asked []int, with extras) (Handout, error) {
	elsewhere, err := s.spentElsewhere(ctx, o.Identity, id)
	if err != nil {
		return Handout{}, err
	}
	briefing, err := s.briefingFor(ctx, o, id)
	if err != nil {
		return Handout{}, err
	}
	var out Handout
	var refusal error
	_, err = s.Change(ctx, o.Identity, id, func(c *store.Change) error {
		if pauseIfSpent(c, elsewhere) {
			refusal = errSpent(c.Investigation)
			return nil
		}
		out = Handout{Today: time.Now().In(s.Config.Environments[c.Sources()[0].Environment].Timezone).Format(time.DateOnly)}
		out.Investigation, out.Notices, c.Outside.Notices = c.Investigation.Investigation, c.Outside.Notices, nil
		parts, err := takeOwed(c, asked, &out)
		if err != nil {
			return err
		}
		due := briefing.takeIfDue(c, o)
		out.Briefing, parts = due.text, slices.Concat(due.parts, parts)
		if with.schema != nil {
			if err := with.schema(c); err != nil {
				return err
			}
			out.Schema = c.Schema
			parts = append(parts, protocol.SentPart{Kind: protocol.SentSchemaText, Text: c.Schema.String()})
		}
		if c.Privacy != protocol.PrivacySealed {
			out.Text, out.Notices = with.text, append(out.Notices, with.notes...)
			parts = append(parts, protocol.SentPart{Kind: protocol.SentTyped, Entry: c.Entries, Text: with.text})
		}
		switch size := int64(len(with.picture.PNG())); {
		case with.noPicture != nil:
			out.Notices = append(out.Notices, "The chart was drawn, but its picture could not be fetched. The user can see it in the panel.")
		case size > budgetLeft(c.Investigation, elsewhere):
			out.Notices = append(out.Notices, "The chart's picture is left out, since it would pass the release budget. The user can see it in the panel.")
		case size > 0:
			out.Picture, c.ReleasedBytes = with.picture, c.ReleasedBytes+size
			parts = append(parts, protocol.SentPart{Kind: protocol.SentNotice, Entry: c.Entries, Text: with.picture.String()})
		}
		for _, notice := range out.Notices {
			parts = append(parts, protocol.SentPart{Kind: protocol.SentNotice, Entry: c.Entries, Text: notice})
		}
		return c.Sending(o.recipient(), parts...)
	})
	return out, cmp.Or(err, refusal)
}

// takeOwed puts the call's own steps in a handout, and any earlier receipt that the agent never had.
func takeOwed(c *store.Change, asked []int, out *Handout) (parts []protocol.SentPart, _ error) {
	ended := func(number int) bool { return number <= c.EndedSteps }
	// A call on another replica may have taken this one's as earlier.
	due := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Outside.Owed, asked))))
	for _, number := range due {
		if !ended(number) {
			continue
		}
		step, err := c.Step(number)
		if err != nil {
			return nil, err
		}
		if parts = append(parts, step.SentPart()); slices.Contains(asked, number) {
			out.Steps = append(out.Steps, step)
		} else {
			out.Earlier = append(out.Earlier, step.Receipt)
		}
	}
	if len(out.Steps) < len(asked) {
		return nil, investigation.ErrLeaseLost
	}
	c.Outside.Owed = slices.DeleteFunc(c.Outside.Owed, ended)
	return parts, nil
}

// pictureOf is that of a chart's step, if it was drawn and the gate releases it.
func (s Service) pictureOf(ctx context.Context, o Agent, id string, number int) (gate.Picture, error) {
	var step store.Step
	read, err := s.Change(ctx, o.Identity, id, func(c *store.Change) (err error) {
		step, err = c.Step(number)
		return err
	})
	if err != nil || step.Outcome != protocol.OutcomeOK {
		return gate.Picture{}, err
	}
	return investigation.GateFor(read.Investigation, step).Picture(func() ([]byte, error) { return o.Sandboxes.Chart(ctx, o.Identity, id, step.ID) })
}
