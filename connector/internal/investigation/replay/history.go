// Package replay says which steps bring an investigation's sandbox and figures
// back, and whether they ended as they did before. It never reads a snippet:
// no reading of JavaScript can tell what one has changed.
package replay

import (
	"cmp"
	"slices"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// event is a step as it bears on the sandbox.
type event struct {
	protocol.Step
	// resetBefore and resetAfter say that the sandbox was emptied there.
	resetBefore, resetAfter bool
	// echo marks a step of a replay that went differently. It is kept only for
	// the steps that were then built on what it left.
	echo bool
	// undone marks a step whose effect a replay has since taken back.
	undone bool
}

// history is what made the sandbox's present state, oldest first.
type history []event

func historyOf(thread protocol.Thread) history {
	var h history
	for turn := range byEntry(eventsOf(thread)) {
		if e := turn[0]; e.Redraws {
			if e.succeeded() {
				h.replace(e.Recomputes, e.Step)
			} else if e.resetBefore || e.resetAfter {
				h = append(h, event{resetBefore: true})
			}
			continue
		}
		if turn[0].Fresh {
			h = h.withoutLoss()
			for _, e := range turn {
				if e.Edited {
					h.replace(e.Recomputes, e.Step)
				}
			}
			if faithful(turn) {
				h.takeColumns(turn)
				h.takeChoices(turn)
				continue
			}
		}
		for _, e := range turn {
			e.echo, e.resetBefore = e.Recomputes != "", e.resetBefore || e.Fresh
			h = append(h, e)
		}
	}
	return h
}

func eventsOf(thread protocol.Thread) []event {
	events := make([]event, len(thread.Steps))
	for i, step := range thread.Steps {
		events[i] = event{Step: step, resetAfter: ClearsSandbox(step)}
	}
	for _, entry := range thread.Entries {
		if entry.Kind == protocol.EntryNotice && entry.AfterSteps < len(events) {
			events[entry.AfterSteps].resetBefore = true
		}
	}
	return events
}

func byEntry(events []event) func(func([]event) bool) {
	return split(events, func(last, next event) bool { return last.Entry != next.Entry })
}

// stretches are the runs of events that shared one sandbox.
func (h history) stretches() func(func([]event) bool) {
	return split(h, func(last, next event) bool { return last.resetAfter || next.resetBefore })
}

func split(events []event, between func(last, next event) bool) func(func([]event) bool) {
	return func(yield func([]event) bool) {
		for start, end := 0, 1; start < len(events); end++ {
			if end == len(events) || between(events[end-1], events[end]) {
				if !yield(events[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// faithful says that a replay left the sandbox as the steps that it repeats did.
func faithful(turn []event) bool {
	lostMidway := slices.ContainsFunc(turn[1:], func(e event) bool { return e.resetBefore })
	return !lostMidway && !slices.ContainsFunc(turn, func(e event) bool {
		return e.Differs != "" || e.Outcome == protocol.OutcomeInterrupted && changesSandbox(e.Step)
	})
}

// takeColumns makes those that an edit was run on the ones that the next replay must find.
func (h history) takeColumns(turn []event) {
	if !slices.ContainsFunc(turn, func(e event) bool { return e.Edited }) {
		return
	}
	endings := map[string]*protocol.Ending{}
	for _, e := range turn {
		if e.succeeded() && Binds(e.Step) {
			endings[e.Recomputes] = e.Ending
		}
	}
	for i := range h {
		h[i].Ending = cmp.Or(endings[h[i].ID], h[i].Ending)
	}
}

// takeChoices makes the next replay of a file start from how this one read it.
func (h history) takeChoices(turn []event) {
	for _, e := range turn {
		if e.Tool != protocol.ToolReadFile || !e.succeeded() {
			continue
		}
		if i := slices.IndexFunc(h, func(first event) bool { return first.ID == e.Recomputes }); i >= 0 {
			h[i].Args.Sheet, h[i].Args.Choices = e.Args.Sheet, e.Args.Choices
		}
	}
}

// replace puts an edited step in the place of the one with this ID, and of its
// echoes. It is expected to succeed, however either has ended. The steps that took up its period take the new one.
func (h history) replace(id string, edited protocol.Step) (found bool) {
	var days *protocol.Period
	for i := range h {
		e := &h[i]
		if e.ID != id && e.Recomputes != id {
			if found && edited.Tool.Queries() && !e.Tool.Queries() && edited.Args.Period != nil && period.SameDays(e.Args.Period, days) {
				e.Args.Period = edited.Args.Period
			}
			continue
		}
		found, days = true, e.Args.Period
		e.TitleTemplate, e.PeriodWords = edited.TitleTemplate, edited.PeriodWords
		e.Title, e.Args, e.Outcome, e.Ending = edited.Title, edited.Args, protocol.OutcomeOK, nil
		if edited.Outcome == protocol.OutcomeOK {
			e.Ending = edited.Ending
		}
		e.Edited, e.resetAfter, e.undone = true, false, false
	}
	return found
}

// withoutLoss takes back the resets after which nothing has succeeded in the
// sandbox, and what failed there. Getting back what they took is what a replay is for.
func (h history) withoutLoss() history {
	kept, seen := 0, 0
	for stretch := range h.stretches() {
		first := seen == 0
		if seen += len(stretch); first || slices.ContainsFunc(stretch, func(e event) bool { return e.succeeded() && !e.echo && usesSandbox(e.Step) }) {
			kept = seen
		}
	}
	rest := slices.DeleteFunc(slices.Clone(h[kept:]), func(e event) bool { return e.echo })
	for i := range rest {
		rest[i].resetBefore, rest[i].resetAfter, rest[i].undone = false, false, usesSandbox(rest[i].Step)
	}
	if kept > 0 {
		h[kept-1].resetAfter = false
	}
	return append(h[:kept], rest...)
}

func (e event) succeeded() bool { return e.Outcome == protocol.OutcomeOK && !e.undone }

// Origin is the ID by which a step is known in every replay.
func Origin(step protocol.Step) string { return cmp.Or(step.Recomputes, step.ID) }
