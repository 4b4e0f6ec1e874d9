package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/definition"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// drafter turns one thread into a recipe: its replay, with its answers in their places.
type drafter struct {
	thread protocol.Thread
	steps  map[string]protocol.Step
	plan   []protocol.Step
	// citable maps each ID under which a planned step with a value has run to the first of them.
	citable map[string]string
	cited   map[string]bool
	made    protocol.Draft
}

func draft(thread protocol.Thread) (protocol.Draft, error) {
	d := drafter{thread: thread, plan: replay.Plan(thread), steps: map[string]protocol.Step{}, citable: map[string]string{}, cited: map[string]bool{}}
	planned := map[string]bool{}
	for _, step := range d.plan {
		planned[step.Recomputes] = !step.Expected.Failed
	}
	for _, step := range thread.Steps {
		if d.steps[step.ID] = step; planned[replay.Origin(step)] {
			d.citable[step.ID] = replay.Origin(step)
		}
	}
	d.made = protocol.Draft{Offers: []protocol.Offer{}, Notes: []string{}, Sources: map[string]string{}}
	blocks := d.assemble(d.answers())
	if len(stepsOf(blocks)) == 0 {
		return d.made, invalid("This investigation has no result to save yet. Get an answer with figures, a chart or a typed step first.")
	}

	ids := newIDs(blocks)
	for source, id := range ids {
		d.made.Sources[id] = source
	}
	recipe := protocol.Recipe{Title: thread.Investigation.Title, Blocks: renumber(blocks, ids)}
	d.made.Recipe = withSources(recipe, thread.Investigation.Sources())
	d.made.Recipe.Version = protocol.RecipeVersion
	d.made.Notes = append(d.made.Notes, markQuoted(&d.made.Recipe, thread.Steps)...)
	return d.made, nil
}

// answer is a reply as the report would have it.
type answer struct {
	entry int
	text  string
	// offered is set when it cites nothing, and follows no chart.
	offered bool
}

func (d *drafter) answers() []answer {
	asksForSteps, draws := map[int]bool{}, map[int]bool{}
	for _, step := range d.thread.Steps {
		asksForSteps[step.Entry] = true
		draws[step.Entry] = draws[step.Entry] || replay.Draws(step.Tool) && step.Outcome == protocol.OutcomeOK
	}
	var found []answer
	drawn := false
	for i, entry := range d.thread.Entries {
		drawn = entry.Kind != protocol.EntryQuestion && (drawn || draws[entry.Seq])
		corrected := i+1 < len(d.thread.Entries) && d.thread.Entries[i+1].Kind == protocol.EntryCorrection
		cites, text := len(reference.Find(entry.Text)) > 0, strings.TrimSpace(definition.WithoutOffers(entry.Text))
		if entry.Kind == protocol.EntryReply && text != "" && !corrected && (cites || !asksForSteps[entry.Seq]) {
			found = append(found, answer{entry: entry.Seq, text: d.recite(text), offered: !cites && !drawn})
		}
	}
	return found
}

func (d *drafter) recite(text string) string {
	return replaceReferences(text, func(cited reference.Reference) string {
		source := d.citable[cited.Step]
		if cited.Err != nil || source == "" {
			d.made.Notes = []string{"The answer cites a failed step, or cites one wrongly. The text says “(no figure)” there."}
			return "(no figure)"
		}
		d.cited[source] = true
		return strings.Replace(cited.Text, cited.Step, source, 1)
	})
}

// assemble puts steps and prose in the order in which they came.
func (d *drafter) assemble(answers []answer) (blocks []protocol.Block) {
	addAnswersBefore := func(entry int) {
		for ; len(answers) > 0 && answers[0].entry <= entry; answers = answers[1:] {
			if answers[0].offered {
				d.made.Offers = append(d.made.Offers, protocol.Offer{Before: len(blocks), Text: answers[0].text, Typed: []string{}})
			} else {
				blocks = append(blocks, protocol.Block{Text: answers[0].text})
			}
		}
	}
	// Nothing can depend on the steps after the last result.
	end := len(d.plan)
	for end > 0 && !d.shows(end-1) && !d.cited[d.plan[end-1].Recomputes] {
		end--
	}
	for i, step := range d.plan[:end] {
		addAnswersBefore(d.steps[step.Recomputes].Entry)
		if step.Fresh && i > 0 {
			blocks = append(blocks, protocol.Block{Reset: true})
		}
		saved := protocol.RecipeStep{ID: step.Recomputes, Tool: step.Tool, Title: step.Title, Args: step.Args, Show: d.shows(i) && !replay.Draws(step.Tool)}
		saved.Args.Rows = false
		if step.Expected.Failed || len(step.Expected.Columns) > 0 {
			saved.Expected = step.Expected
		}
		blocks = append(blocks, protocol.Block{Step: &saved})
	}
	addAnswersBefore(len(d.thread.Entries))
	return withoutTitle(blocks, d.thread.Investigation.Title)
}

// shows says whether a step's own result goes on the page: a chart, or what the
// user typed and no answer cites. It only ticks a box, which the editor shows.
func (d *drafter) shows(index int) bool {
	step := d.plan[index]
	first := d.steps[step.Recomputes]
	switch {
	case step.Expected.Failed || first.Recomputes != "":
		return false
	case replay.Draws(step.Tool):
		return true
	case d.thread.Entries[first.Entry-1].Kind != protocol.EntryTyped || d.cited[first.ID]:
		return false
	}
	// A dataset that a later step names was fetched for that step.
	name := step.Args.Dataset
	return name == "" || !slices.ContainsFunc(d.plan[index+1:], func(later protocol.Step) bool {
		return !later.Expected.Failed && (later.Args.Dataset == name || hasWord(later.Args.Code, name))
	})
}

var openingHeading = regexp.MustCompile(`^#+ +(.*)\s*`)

// withoutTitle drops a heading that would repeat the report's title.
func withoutTitle(blocks []protocol.Block, title string) []protocol.Block {
	for i, block := range blocks {
		if heading := openingHeading.FindStringSubmatch(block.Text); heading != nil && strings.EqualFold(heading[1], title) {
			blocks[i].Text = cmp.Or(block.Text[len(heading[0]):], block.Text)
		}
	}
	return blocks
}
