package outside

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/investigation"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// Wait is how long a call waits for the investigation, while another replica or the user works on it.
	Wait = 2 * time.Minute
	poll = 100 * time.Millisecond
	// stopTime bounds the ending of a call that was cancelled.
	stopTime = 5 * time.Second
)

// Begin starts an investigation for an outside agent, in its user's History.
func (s Service) Begin(ctx context.Context, o Agent, request protocol.NewInvestigation) (string, error) {
	if err := s.mayBegin(ctx, o); err != nil {
		return "", err
	}
	created, err := s.CreateWith(ctx, o.Identity, request, func(c *store.Change) error {
		if !o.MayUse(c.Sources()) {
			return protocol.Problemf(protocol.ProblemForbidden, "This connection was set up for another environment or tenant key. The user can change that in the client's settings.")
		}
		c.Client, c.Outside.FirstBudget = cmp.Or(o.name(), "MCP client"), c.Budget
		return nil
	})
	return created.ID, err
}

// Call runs one step for an outside agent. As for ours, a bad call is a step that fails with the reason.
func (s Service) Call(ctx context.Context, o Agent, id string, call protocol.ToolCall) (Handout, error) {
	step := investigation.StepFromCall(call)
	asked, err := s.run(ctx, o, id, needsSandbox(step), func(c *store.Change) error {
		return s.Queue(c, entryOf(o, c), step)
	})
	if err != nil {
		return Handout{}, err
	}
	var with extras
	switch {
	case step.Tool == protocol.ToolRenderChart:
		with.picture, with.noPicture = s.pictureOf(ctx, o, id, asked[0])
	case step.Tool.Declaration().Yields == protocol.YieldsSchema:
		if with.schema, err = s.FirstSchema(ctx, o.Identity, id); err != nil {
			return Handout{}, err
		}
	}
	return s.handOut(ctx, o, id, asked, with)
}

// Follow runs a report's plan as the first steps of an investigation, with its text as the answer.
// Unlike a run for the user's eyes, it passes the gate at the investigation's own privacy.
func (s Service) Follow(ctx context.Context, o Agent, id string, plan []protocol.Step, text string, notes []string) (Handout, error) {
	steps := investigation.StepsOfPlan(plan)
	if len(steps) > 0 {
		// The sandbox is empty already, and a Recompute would take a fresh start for another replay.
		steps[0].Fresh = false
	}
	// Even with no snippet it runs in a sandbox, where the verdict is made.
	asked, err := s.run(ctx, o, id, true, func(c *store.Change) error {
		c.Turn.Replaying = true
		if err := s.Queue(c, entryOf(o, c), steps...); err != nil {
			return err
		}
		return c.Append(store.Entry{Entry: protocol.Entry{Kind: protocol.EntryReply, Text: text}})
	})
	if err != nil {
		return Handout{}, err
	}
	return s.handOut(ctx, o, id, asked, extras{text: text, notes: notes})
}

// SaveAnswer keeps an outside agent's answer for the user, if its references resolve. A title renames the investigation.
func (s Service) SaveAnswer(ctx context.Context, o Agent, id, title, text string) (Handout, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return Handout{}, protocol.Problemf(protocol.ProblemInvalid, "The answer is empty. Give its text.")
	case len(text) > protocol.MaxMessageBytes:
		return Handout{}, protocol.Problemf(protocol.ProblemTooLarge, "An answer can have at most %d bytes, and this has %d. Shorten it.", protocol.MaxMessageBytes, len(text))
	}
	var broken string
	err := whenFree(ctx, func() error {
		return s.admit(ctx, o, id, func(c *store.Change) error {
			entries, steps, err := c.Transcript()
			if err != nil {
				return err
			}
			var answer store.Entry
			if answer, broken = investigation.AnswerOf(text, steps, stepsBeforeAnswer(entries, steps)); broken != "" {
				return c.Sending(o.recipient(), protocol.SentPart{Kind: protocol.SentNotice, Entry: c.Entries, Text: broken})
			}
			c.Title = cmp.Or(investigation.OneLine(title), c.Title, "An answer")
			if len(entries) == 0 || entries[len(entries)-1].Kind != protocol.EntryOutside {
				if err := c.Append(entryOf(o, c)); err != nil {
					return err
				}
			}
			return c.Append(answer)
		})
	})
	switch {
	case err != nil:
		return Handout{}, err
	case broken != "":
		return Handout{}, protocol.Problemf(protocol.ProblemInvalid, "%s", broken)
	}
	return s.handOut(ctx, o, id, nil, extras{})
}

// stepsBeforeAnswer counts the steps that earlier answers were written on.
func stepsBeforeAnswer(entries []store.Entry, steps []store.Step) (count int) {
	for _, entry := range entries {
		for entry.Kind == protocol.EntryReply && count < len(steps) && steps[count].Entry <= entry.Seq {
			count++
		}
	}
	return count
}

func entryOf(o Agent, c *store.Change) store.Entry {
	return store.Entry{Entry: protocol.Entry{Kind: protocol.EntryOutside, Text: cmp.Or(o.name(), c.Client)}}
}

// run takes the steps that request appends to their end, and returns their numbers.
func (s Service) run(ctx context.Context, o Agent, id string, inSandbox bool, request func(*store.Change) error) (asked []int, err error) {
	var entries int
	ask := func(ctx context.Context) error {
		return s.admit(ctx, o, id, func(c *store.Change) error {
			before := c.Steps
			if err := request(c); err != nil {
				return err
			}
			for asked = nil; len(asked) < c.Steps-before; {
				asked = append(asked, before+len(asked)+1)
			}
			entries, c.Outside.Owed = c.Entries, append(c.Outside.Owed, asked...)
			return nil
		})
	}
	err = whenFree(ctx, func() error {
		if inSandbox && o.Sandboxes != nil {
			// No browser is started, and no sandbox is touched, for a call that will be refused.
			if err := s.admit(ctx, o, id, func(*store.Change) error { return nil }); err != nil {
				return err
			}
			return o.Sandboxes.Carry(ctx, o.Identity, id, ask)
		}
		if err := ask(ctx); err != nil {
			return err
		}
		return s.RunQueued(ctx, o.Identity, id, entries)
	})
	if err != nil {
		s.stop(ctx, o, id, asked)
	}
	return asked, err
}

func needsSandbox(step store.Step) bool {
	return replay.Binds(step.Step) || step.Invalid == "" && step.Tool.Declaration().Runs == protocol.InBrowser
}

// admit is the transaction with which each call begins. Past the budget it pauses the investigation instead.
func (s Service) admit(ctx context.Context, o Agent, id string, apply func(*store.Change) error) error {
	elsewhere, err := s.spentElsewhere(ctx, o.Identity, id)
	if err != nil {
		return err
	}
	var refusal error
	_, err = s.Change(ctx, o.Identity, id, func(c *store.Change) error {
		if c.Client == "" || !o.MayUse(c.Sources()) {
			// What the user did in the panel is not this agent's to read or to add to.
			return investigation.ErrNotFound
		}
		if err := s.Admit(c); err != nil {
			return err
		}
		if pauseIfSpent(c, elsewhere) {
			refusal = errSpent(c.Investigation)
			return nil
		}
		c.Status, c.Turn = protocol.StatusIdle, store.Turn{}
		return apply(c)
	})
	return cmp.Or(err, refusal)
}

// whenFree tries a call until the investigation is free for it.
func whenFree(ctx context.Context, try func() error) error {
	for began := time.Now(); ; {
		if err := try(); !errors.Is(err, investigation.ErrWorking) || time.Since(began) > Wait {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(poll):
		}
	}
}

// stop ends the turn of a call that was cancelled or cut off, so that the next need not wait for its lease.
func (s Service) stop(ctx context.Context, o Agent, id string, asked []int) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	_, _ = s.Change(ctx, o.Identity, id, func(c *store.Change) error {
		if slices.Contains(asked, c.Steps) && c.Status == protocol.StatusWorking && !c.Turn.WantsReply {
			return investigation.StopTurn(c)
		}
		return nil
	})
}
