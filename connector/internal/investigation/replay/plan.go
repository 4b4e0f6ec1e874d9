package replay

import (
	"regexp"
	"slices"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// Plan returns the steps that replay a thread. Each names the one that it repeats.
func Plan(thread protocol.Thread) []protocol.Step {
	return plan(historyOf(thread).withoutLoss(), shownIn(thread), "")
}

// PlanEdit is Plan with another step in the place of the one with this ID. It
// is empty if the thread has no such step.
func PlanEdit(thread protocol.Thread, id string, edited protocol.Step) []protocol.Step {
	h := historyOf(thread).withoutLoss()
	if !h.replace(id, edited) {
		return nil
	}
	steps := plan(h, shownIn(thread), id)
	expectOnlyNamedColumns(steps)
	return steps
}

// Redraw is an edit of a chart or table as one step. That is possible while its dataset is sure to be as it was,
// so that every later replay draws the same.
func Redraw(thread protocol.Thread, id string, edited protocol.Step) (_ protocol.Step, possible bool) {
	edited.Recomputes, edited.Edited, edited.Redraws, edited.Expected = id, true, true, &protocol.Ending{}
	for at, step := range slices.Backward(thread.Steps) {
		lost := slices.ContainsFunc(thread.Entries, func(e protocol.Entry) bool { return e.Kind == protocol.EntryNotice && e.AfterSteps > at })
		same := step.Args.Dataset == edited.Args.Dataset
		switch {
		case lost:
			return edited, false
		case Origin(step) == id && step.Outcome == protocol.OutcomeOK:
			return edited, Draws(step.Tool) && same
		case step.Fresh || ClearsSandbox(step) || step.Tool == protocol.ToolRunJS || Binds(step) && same:
			return edited, false
		}
	}
	return edited, false
}

// expectOnlyNamedColumns lets an edit mend a step whose dataset has lost a column. Whoever edits has seen today's columns,
// so only one that a later step still spells out is missed.
func expectOnlyNamedColumns(steps []protocol.Step) {
	later := ""
	for i, step := range slices.Backward(steps) {
		if Binds(step) {
			expected := *step.Expected
			expected.Columns = slices.DeleteFunc(slices.Clone(expected.Columns), func(name string) bool { return !spells(later, name) })
			steps[i].Expected = &expected
		} else if step.Tool == protocol.ToolRunJS {
			later += step.Args.Code + "\n"
		}
	}
}

func spells(code, name string) bool {
	return regexp.MustCompile(`(?:^|[^\pL\pN_$])` + regexp.QuoteMeta(name) + `(?:$|[^\pL\pN_$])`).MatchString(code)
}

// shownIn finds the steps whose results are in view: typed ones, charts, and those that a reply cites.
func shownIn(thread protocol.Thread) map[string]bool {
	typed, cited, shown := map[int]bool{}, map[string]bool{}, map[string]bool{}
	for _, entry := range thread.Entries {
		typed[entry.Seq] = entry.Kind == protocol.EntryTyped
		if entry.Kind == protocol.EntryReply {
			cited[entry.PeriodStep] = true
			for _, r := range reference.Find(entry.Text) {
				cited[r.Step] = true
			}
		}
	}
	for _, step := range thread.Steps {
		first := step.Recomputes == ""
		hasResult := step.Tool.Declaration().Yields != protocol.YieldsSchema
		if hasResult && (cited[step.ID] || step.Edited || first && (typed[step.Entry] || Draws(step.Tool))) {
			shown[Origin(step)] = true
		}
	}
	return shown
}

func plan(h history, shown map[string]bool, edited string) []protocol.Step {
	shows := func(e event) bool { return e.succeeded() && (shown[e.ID] || e.ID == edited) }
	stretches := slices.Collect(h.stretches())
	var steps []protocol.Step
	for i, stretch := range stretches {
		if i < len(stretches)-1 && !slices.ContainsFunc(stretch, shows) {
			continue
		}
		needed := slices.DeleteFunc(slices.Clone(stretch), func(e event) bool { return !shows(e) && !e.leftAMark() })
		for j, e := range withoutIdleUnbindings(needed) {
			steps = append(steps, protocol.Step{
				Tool: e.Tool, Title: e.Title, TitleTemplate: e.TitleTemplate, Args: e.Args, PeriodWords: e.PeriodWords,
				Recomputes: e.ID, Expected: e.expected(),
				Fresh: j == 0, Edited: edited != "" && (e.ID == edited || e.Recomputes == edited),
			})
		}
	}
	return steps
}

// leftAMark says that the sandbox may be different for the step. A snippet that
// threw keeps what it had changed, and a query that failed has unbound its name.
func (e event) leftAMark() bool {
	ran := e.Outcome == protocol.OutcomeOK || e.Outcome == protocol.OutcomeFailed && e.StartedAt != nil
	return !e.undone && !e.resetAfter && (Binds(e.Step) || changesSandbox(e.Step) && ran)
}

// withoutIdleUnbindings drops each failed query whose name could not have been
// bound, or is loaded or unbound again before anything can read it.
func withoutIdleUnbindings(events []event) []event {
	var kept []event
	bound, ranCode := map[string]bool{}, false
	for i, e := range events {
		if name := e.Args.Dataset; Binds(e.Step) {
			mayBeBound := bound[name] || ranCode
			if bound[name] = e.succeeded(); !e.succeeded() && (!mayBeBound || rebound(name, events[i+1:])) {
				bound[name] = mayBeBound
				continue
			}
		}
		ranCode = ranCode || e.Tool == protocol.ToolRunJS
		kept = append(kept, e)
	}
	return kept
}

func rebound(name string, later []event) bool {
	next := slices.IndexFunc(later, func(e event) bool { return !Fetches(e.Tool) || e.Args.Dataset == name })
	return next >= 0 && Fetches(later[next].Tool)
}

func (e event) expected() *protocol.Ending {
	if e.Ending != nil {
		return e.Ending
	}
	return &protocol.Ending{Failed: e.Outcome != protocol.OutcomeOK}
}
