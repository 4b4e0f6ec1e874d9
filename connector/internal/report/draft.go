package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"reckon/connector/internal/definition"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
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
	// periodStep is the query whose period is the report's, if there is one.
	periodStep protocol.Step
	made       protocol.Draft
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
	d.made = protocol.Draft{Offers: []protocol.Offer{}, Notes: []string{}}
	d.takePeriod()
	blocks := d.assemble(d.answers())
	if len(stepsOf(blocks)) == 0 {
		return d.made, invalid("This investigation has no result to save yet. Get an answer with figures, a chart or a typed step first.")
	}

	recipe := protocol.Recipe{Version: protocol.RecipeVersion, Title: d.title(blocks), Blocks: blocks}
	if days := d.periodStep.Args.Period; days != nil {
		recipe.Period, recipe.WrittenFor = new(period.Bare(*days)), &protocol.Period{Name: protocol.PeriodCustom, From: days.From, To: days.To, AsOf: days.AsOf}
	}
	var err error
	if recipe.Parameters, err = takeParameters(stepsOf(blocks)); err != nil {
		return d.made, err
	}
	recipe.LastStep = lastStepOf(recipe)
	d.made.Recipe = withSources(recipe, thread.Investigation.Sources())
	d.made.Notes = append(d.made.Notes, markQuoted(&d.made.Recipe, thread.Steps)...)
	return d.made, nil
}

// takeParameters moves to the recipe the values that steps have from another report, which the agent ran.
func takeParameters(steps []*protocol.RecipeStep) (parameters []protocol.Parameter, _ error) {
	for _, step := range steps {
		for _, name := range slices.Sorted(maps.Keys(step.Args.Params)) {
			taken := protocol.Parameter{Name: name, Type: protocol.ParameterText, Value: step.Args.Params[name]}
			if taken.Optional = slices.Contains(step.Args.Nulls, name); slices.Contains(step.Args.Numbers, name) {
				taken.Type = protocol.ParameterNumber
			}
			if at := slices.IndexFunc(parameters, func(p protocol.Parameter) bool { return p.Name == name }); at < 0 {
				parameters = append(parameters, taken)
			} else if parameters[at].Value != taken.Value {
				return nil, invalid("These steps ran with different values of %s, and a report has one. Ask for just one in a new investigation.", name)
			}
		}
		step.Args.Params, step.Args.Numbers, step.Args.Nulls = nil, nil, nil
	}
	return parameters, nil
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
		entry.Text = d.withCodeNamed(entry.Text)
		cites, text := len(reference.Find(entry.Text)) > 0, strings.TrimSpace(definition.WithoutOffers(entry.Text))
		if entry.Kind == protocol.EntryReply && text != "" && !corrected && (cites || !asksForSteps[entry.Seq]) {
			found = append(found, answer{entry: entry.Seq, text: d.recite(d.withOwnPeriod(text, entry)), offered: !cites && !drawn})
		}
	}
	return found
}

// withCodeNamed leaves a citation of code as its file and lines in plain text, since no run of a report reads code.
func (d *drafter) withCodeNamed(text string) string {
	return replaceReferences(text, func(cited reference.Reference) string {
		if place, err := cited.Place(d.steps[cited.Step].Excerpts); err == nil {
			return "`" + strings.ReplaceAll(place, "`", "'") + "`"
		}
		return cited.Text
	})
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
		blocks = append(blocks, protocol.Block{Step: d.recipeStep(i)})
	}
	addAnswersBefore(len(d.thread.Entries))
	return blocks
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
	// A dataset that a later step names was fetched for that step. A measure's rows are a result even beside their chart.
	name := step.Args.Dataset
	return name == "" || !slices.ContainsFunc(d.plan[index+1:], func(later protocol.Step) bool {
		charted := step.Tool == protocol.ToolMeasure && later.Tool == protocol.ToolRenderChart
		return !later.Expected.Failed && !charted && (later.Args.Dataset == name || hasWord(later.Args.Code, name))
	})
}

// takePeriod makes the report's period that of its last answer to have one, or else of its last query to have one.
func (d *drafter) takePeriod() {
	for _, step := range d.plan {
		if step.Tool.Queries() && step.Args.Period != nil && !step.Expected.Failed {
			d.periodStep = step
		}
	}
	for _, entry := range d.thread.Entries {
		if step, found := d.planned(entry.PeriodStep); found {
			d.periodStep = step
		}
	}
	d.periodStep.ID = d.periodStep.Recomputes
}

// planned finds the step of the replay that an ID stands for, if that has a period.
func (d *drafter) planned(id string) (protocol.Step, bool) {
	at := slices.IndexFunc(d.plan, func(step protocol.Step) bool { return step.Recomputes == d.citable[id] && step.Args.Period != nil })
	if at < 0 {
		return protocol.Step{}, false
	}
	return d.plan[at], true
}

// withOwnPeriod spells out the period of an answer that is about other days than the report.
func (d *drafter) withOwnPeriod(text string, answer protocol.Entry) string {
	if own, found := d.planned(answer.PeriodStep); found && !period.SameDays(own.Args.Period, d.periodStep.Args.Period) {
		return period.Fill(text, period.WordsOf(*own.Args.Period, d.thread.Investigation.Conventions.Locale))
	}
	return text
}

// recipeStep leaves a step its period only if that is not the report's, and the step has a use for it.
func (d *drafter) recipeStep(index int) *protocol.RecipeStep {
	step := d.plan[index]
	saved := protocol.RecipeStep{ID: step.Recomputes, Tool: step.Tool, Title: cmp.Or(step.TitleTemplate, step.Title), Args: step.Args}
	saved.Show, saved.Args.Rows = d.shows(index) && !replay.Draws(step.Tool), false
	saved.AllTime = step.Tool == protocol.ToolMeasure && step.Args.Period == nil
	unused := !step.Tool.Queries() && step.TitleTemplate == "" && !period.ParamsUse.MatchString(step.Args.Code)
	if unused || period.SameDays(step.Args.Period, d.periodStep.Args.Period) {
		saved.Args.Period = nil
	}
	if step.Expected.Failed || len(step.Expected.Columns)+len(step.Expected.Definitions) > 0 {
		saved.Expected = step.Expected
	}
	return &saved
}
