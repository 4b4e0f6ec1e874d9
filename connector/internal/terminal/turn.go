// Package terminal shows a turn to someone who has no side panel.
package terminal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// Turn follows a turn's events, and prints a line for each step as it ends.
type Turn struct {
	// HasBrowser says that datasets are delivered.
	HasBrowser bool

	progress      io.Writer
	investigation protocol.Investigation
	last          protocol.Entry
	steps         []protocol.Step
	locals        map[string]protocol.Local
}

// NewTurn returns a Turn that prints its steps to progress.
func NewTurn(progress io.Writer) *Turn {
	return &Turn{progress: progress, locals: map[string]protocol.Local{}}
}

// Show takes the next event.
func (t *Turn) Show(event protocol.Event) {
	switch {
	case event.Investigation != nil:
		t.investigation = *event.Investigation
	case event.Entry != nil:
		t.last = *event.Entry
	case event.Wait != nil:
		pause := (time.Duration(event.Wait.MS) * time.Millisecond).Round(time.Second)
		fmt.Fprintf(t.progress, "%s Trying again in %s; Ctrl-C stops.\n", reference.Harmless(event.Wait.Reason, ""), max(pause, time.Second))
	case event.Local != nil:
		t.locals[event.Local.Step] = *event.Local
	case event.Step != nil && event.Step.State == protocol.StepEnded && event.Step.Tool != protocol.ToolAnswer:
		t.steps = append(t.steps, *event.Step)
		fmt.Fprintln(t.progress, reference.Harmless(t.stepLine(*event.Step), ""))
		for _, check := range t.checks(*event.Step) {
			fmt.Fprintln(t.progress, "    Check:", reference.Harmless(check, ""))
		}
		for _, note := range t.notes(*event.Step) {
			fmt.Fprintln(t.progress, "    Note:", reference.Harmless(note, ""))
		}
	}
}

// checks has those that privacy kept from the agent too.
func (t *Turn) checks(step protocol.Step) (texts []string) {
	for _, check := range slices.Concat(step.Checks, t.locals[step.ID].Checks) {
		texts = append(texts, check.Text)
	}
	return texts
}

// notes has those that privacy kept from the agent too.
func (t *Turn) notes(step protocol.Step) []string {
	withheld := t.locals[step.ID]
	return slices.Concat(step.Notes, withheld.Notes, step.Asides, withheld.Asides)
}

func (t *Turn) stepLine(step protocol.Step) string {
	line := step.ID + "  " + step.Title
	switch {
	case step.Outcome != protocol.OutcomeOK:
		return line + ": " + cmp.Or(t.locals[step.ID].Error, step.Error)
	case step.Rows == nil:
		return line
	case step.Args.Dataset == "" || t.HasBrowser:
		return line + ": " + countRows(*step.Rows)
	default:
		return line + ": " + countRows(*step.Rows) + "; no dataset was delivered, because there is no browser"
	}
}

// Answer is how a turn ended well.
type Answer struct {
	// Text has its references filled in.
	Text          string                 `json:"answer"`
	Investigation protocol.Investigation `json:"investigation"`
	Steps         []protocol.Step        `json:"steps"`
	Marks         []reference.Mark       `json:"marks,omitempty"`
	// Failed says that a figure could not be filled. Text then says so too.
	Failed bool `json:"failed,omitempty"`
}

// Answer returns the finished turn's answer, or why it has none.
func (t *Turn) Answer() (Answer, error) {
	text := t.last.Text
	switch {
	case t.investigation.Status == protocol.StatusPaused:
		return Answer{}, fmt.Errorf("the agent has used the release budget of %s; ask a narrower question, or raise limits.release",
			humanize.Bytes(uint64(t.investigation.Budget)))
	case t.last.Kind == protocol.EntryFailure:
		return Answer{}, errors.New(reference.Harmless(text, "\n"))
	case t.last.Kind == protocol.EntryTyped && t.steps[0].Outcome != protocol.OutcomeOK:
		return Answer{}, fmt.Errorf("the %s failed", strings.ToLower(t.steps[0].Tool.Declaration().Noun))
	case t.last.Kind == protocol.EntryTyped && !t.steps[0].Tool.Queries():
		text = "{{s1}}"
	case t.last.Kind == protocol.EntryTyped:
		text = "{{s1.rows}}"
		if _, err := reference.Find(text)[0].Resolve(t.locals["s1"].Value); err != nil {
			text = "The first of {{s1.row_count}} rows:\n{{s1.sample}}"
		}
		if t.steps[0].Args.Total {
			text += "\n\nTotal:\n{{s1.totals}}"
		}
	}
	filled, unfilled := reference.Fill(text, t.step(t.last.PeriodStep).PeriodWords, t.sourceOf, t.last.OwnNumbers...)
	if len(unfilled) > 0 {
		filled = t.verdict(reference.Find(text), unfilled) + "\n\n" + filled
	}
	marks := reference.Marks(text, t.sourceOf, t.last.OwnNumbers...)
	return Answer{Text: filled, Investigation: t.investigation, Steps: t.steps, Marks: marks, Failed: len(unfilled) > 0}, nil
}

// verdict is in the words of the panel's document/verdict.ts.
func (t *Turn) verdict(cited, unfilled []reference.Reference) string {
	needed, failed, figures := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, r := range cited {
		if step := t.step(r.Step); step.ID != "" {
			needed[r.Step] = true
			if step.Outcome != protocol.OutcomeOK {
				failed[r.Step] = true
			}
		}
	}
	for _, r := range unfilled {
		if !failed[r.Step] {
			figures[r.Text] = true
		}
	}
	words := "This run failed."
	if len(failed) > 0 {
		words += fmt.Sprintf(" %d of %s did not succeed, so figures that build on %s are missing.",
			len(failed), english.Plural(len(needed), "step", ""), english.PluralWord(len(failed), "it", "them"))
	}
	if len(figures) > 0 {
		words += fmt.Sprintf(" %s could not be filled.", english.Plural(len(figures), "figure", ""))
	}
	return words
}

// step is the zero Step for an unknown ID.
func (t *Turn) step(id string) protocol.Step {
	if at := slices.IndexFunc(t.steps, func(step protocol.Step) bool { return step.ID == id }); at >= 0 {
		return t.steps[at]
	}
	return protocol.Step{}
}

// sourceOf traces no step to another. Only a browser computes one from another, and its own document is then the answer.
func (t *Turn) sourceOf(cited reference.Reference) reference.StepValue {
	step := t.step(cited.Step)
	return reference.StepValue{
		Value: t.valueOf(cited), Conventions: step.Conventions, Header: step.Header, Measured: step.Measured, Doubts: t.checks(step),
		Excerpts: step.Excerpts,
	}
}

// valueOf prefers the user's value to the released one, which is not always a
// part of it: what the agent read as a sample, the user may have as rows.
func (t *Turn) valueOf(cited reference.Reference) json.RawMessage {
	local, released := t.locals[cited.Step].Value, t.step(cited.Step).Value
	if _, err := cited.Resolve(local); err == nil {
		return local
	}
	if _, err := cited.Resolve(released); err == nil || local == nil {
		return released
	}
	return local
}

// Totals says what was read and what was sent.
func (a Answer) Totals() string {
	sent := "nothing went to the model"
	if totals := a.Investigation.Sent; totals != nil && totals.Bytes > 0 {
		sent = fmt.Sprintf("%s went to the model, with %s", humanize.Bytes(uint64(totals.Bytes)), countRows(totals.Rows))
	}
	return fmt.Sprintf("%s read here; %s (privacy: %s).", countRows(a.Investigation.RowsFetched), sent, a.Investigation.Privacy)
}

func countRows(rows int64) string {
	return humanize.Comma(rows) + " " + english.PluralWord(int(rows), "row", "")
}
