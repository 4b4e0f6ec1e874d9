package report

import (
	"math/big"
	"slices"
	"time"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// passage is a paragraph of a reply, with its references pointed at the steps' first runs.
type passage struct {
	entry int
	text  string
	cites []int
	typed []string
	// offered passages stay out of the recipe unless the user keeps them.
	offered bool
}

// drafter turns one thread into a recipe.
type drafter struct {
	thread protocol.Thread
	// steps are the successful queries, snippets and charts, without their recomputations.
	steps    []protocol.Step
	indexes  map[string]int
	detector detector
	notes    []string
}

func draft(thread protocol.Thread, engine string, today time.Time) (protocol.Draft, error) {
	d := drafter{thread: thread, indexes: map[string]int{}, detector: newDetector(thread.Steps), notes: []string{}}
	for _, step := range thread.Steps {
		if original, known := d.indexes[step.Recomputes]; known {
			d.indexes[step.ID] = original
		} else if step.Outcome == protocol.OutcomeOK && step.Recomputes == "" && slices.Contains(recipeTools, step.Tool) {
			d.indexes[step.ID] = len(d.steps)
			d.steps = append(d.steps, step)
		}
	}
	passages := d.passages()
	kept, shown := d.choose(passages)
	if kept.Sign() == 0 {
		return protocol.Draft{}, invalid("This investigation has no result to save yet. Get an answer with figures, a chart or a typed step first.")
	}
	recipe, offers := d.assemble(passages, kept, shown)
	liftDates(&recipe, engine, today)
	d.detector.retitle(&recipe)
	return protocol.Draft{Recipe: recipe, Offers: offers, Notes: append(d.notes, d.detector.review(recipe)...)}, nil
}

func (d *drafter) passages() []passage {
	firstRuns, narrating := map[string]string{}, map[int]bool{}
	for _, step := range d.thread.Steps {
		narrating[step.Entry] = true
		if index, known := d.indexes[step.ID]; known {
			firstRuns[step.ID] = d.steps[index].ID
		}
	}
	var found []passage
	for i, entry := range d.thread.Entries {
		corrected := i+1 < len(d.thread.Entries) && d.thread.Entries[i+1].Kind == protocol.EntryCorrection
		cites := len(reference.Find(entry.Text)) > 0
		if entry.Kind != protocol.EntryReply || corrected || narrating[entry.Seq] && !cites {
			continue
		}
		for _, text := range paragraphs(entry.Text) {
			if checkReferences(text, firstRuns) != nil {
				d.notes = distinct(append(d.notes, "Text that cites a failed step, or cites one wrongly, is left out."))
				continue
			}
			p := passage{entry: entry.Seq, text: recite(text, firstRuns), typed: d.detector.typed(text)}
			p.offered = len(p.typed) > 0 || !cites
			for _, cited := range reference.Find(text) {
				p.cites = append(p.cites, d.indexes[cited.Step])
			}
			found = append(found, p)
		}
	}
	return found
}

// choose returns the steps to keep, and those whose own result goes on the page.
func (d *drafter) choose(passages []passage) (kept *big.Int, shown map[int]bool) {
	flow, typedEntries := trace(d.steps), map[int]bool{}
	for _, entry := range d.thread.Entries {
		typedEntries[entry.Seq] = entry.Kind == protocol.EntryTyped
	}
	kept, shown = new(big.Int), map[int]bool{}
	for i, step := range d.steps {
		if step.Tool == protocol.ToolRenderChart {
			kept.Or(kept, flow.needs[i])
		} else if typedEntries[step.Entry] && flow.isResult(i) {
			kept.Or(kept, flow.needs[i])
			shown[i] = true
		}
	}
	for _, p := range passages {
		for _, i := range p.cites {
			kept.Or(kept, flow.needs[i])
			// Its figures must not go with the prose.
			shown[i] = shown[i] || p.offered
		}
	}
	return kept, shown
}

// assemble puts steps and prose in the order in which they came.
func (d *drafter) assemble(passages []passage, kept *big.Int, shown map[int]bool) (protocol.Recipe, []protocol.Offer) {
	var blocks []protocol.Block
	offers := []protocol.Offer{}
	next := 0
	addStepsBefore := func(entry int) {
		for ; next < len(d.steps) && d.steps[next].Entry < entry; next++ {
			if step := d.steps[next]; kept.Bit(next) == 1 {
				step.Args.Rows = false
				blocks = append(blocks, protocol.Block{Step: &protocol.RecipeStep{
					ID: step.ID, Tool: step.Tool, Title: step.Title, Args: step.Args, Show: shown[next],
				}})
			}
		}
	}
	for _, p := range passages {
		addStepsBefore(p.entry)
		if p.offered {
			offers = append(offers, protocol.Offer{Before: len(blocks), Text: p.text, Typed: p.typed})
		} else {
			blocks = append(blocks, protocol.Block{Text: p.text})
		}
	}
	addStepsBefore(d.steps[len(d.steps)-1].Entry + 1)

	ids := newIDs(blocks)
	for i := range offers {
		offers[i].Text = recite(offers[i].Text, ids)
	}
	investigation := d.thread.Investigation
	return protocol.Recipe{
		Version: protocol.RecipeVersion, Title: investigation.Title,
		Environment: investigation.Environment, Key: investigation.Key, Blocks: renumber(blocks, ids),
	}, offers
}
