package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// Plan is a run that has not been started.
type Plan struct {
	// Recipe has the run's choices filled in.
	Recipe protocol.Recipe
	Notes  []string
	Start  protocol.NewInvestigation
	Steps  []protocol.Step
}

// Plan applies a run's choices to a report, on the day of a moment. The run has just what was asked for, or is refused.
func (s *Service) Plan(report protocol.Report, request protocol.NewRun, moment time.Time) (plan Plan, err error) {
	recipe, found := report.Recipe, *report.Review
	place := s.placing(recipe, moment)
	switch asked := cmp.Or(request.Period, recipe.Period); {
	case !found.UsesPeriod && request.Period != nil:
		return plan, invalid("No step of this report reads a period, so its figures would be the same for any. Run it without one.")
	case !found.UsesPeriod:
		recipe.Period = nil
	case asked == nil:
		return plan, invalid("This report reads a period, and has none to start with. Choose one.")
	default:
		placed, err := place(*asked)
		if err != nil {
			return plan, err
		}
		recipe.Period = &placed
	}
	if recipe.Parameters, err = chooseValues(recipe.Parameters, request.Values); err != nil {
		return plan, err
	}
	if plan, err = s.planFor(recipe, request, place); err != nil {
		return plan, err
	}
	return plan, checkFlags(report, recipe, s.tenantOf(plan.Start.Sources()))
}

// planFor takes a recipe whose period has been placed, and whose values have been chosen.
func (s *Service) planFor(recipe protocol.Recipe, request protocol.NewRun, place func(protocol.Period) (protocol.Period, error)) (plan Plan, err error) {
	recipe.Blocks = cloneBlocks(recipe.Blocks)
	for _, step := range stepsOf(recipe.Blocks) {
		if own := step.Args.Period; own != nil {
			placed, err := place(*own)
			if err != nil {
				return plan, err
			}
			step.Args.Period = &placed
		}
	}
	if plan.Start, err = startOf(recipe, request); err != nil {
		return plan, err
	}
	read := readsOf(recipe, s.tokenizerOf(recipe))
	locale := s.Config.Environments[recipe.Environment].Locale
	plan.Recipe = withPlaceholders(recipe, wordsOf(recipe, s.tenantOf(plan.Start.Sources()), locale), locale)
	plan.Start.Title, plan.Steps, plan.Notes = plan.Recipe.Title, stepsFor(plan.Recipe, read, locale), periodNotes(plan.Recipe, read)
	plan.Recipe.Parameters = shownParameters(recipe, read)
	plan.Notes = append(plan.Notes, filterNotes(plan.Recipe, read)...)
	return plan, nil
}

// asWritten places a period only if it has no days yet.
func asWritten(written protocol.Period, today time.Time, calendar protocol.Calendar) (protocol.Period, error) {
	placed, err := period.Place(written, today, calendar)
	if err != nil || written.From == "" {
		return placed, err
	}
	_, err = period.Place(protocol.Period{Name: protocol.PeriodCustom, From: written.From, To: written.To}, today, calendar)
	return written, err
}

func chooseValues(saved []protocol.Parameter, asked map[string]string) ([]protocol.Parameter, error) {
	parameters := slices.Clone(saved)
	for name, value := range asked {
		at := slices.IndexFunc(parameters, func(p protocol.Parameter) bool { return p.Name == name })
		if at < 0 {
			return nil, invalid("This report has no parameter %.50q. Open it again to see its parameters.", name)
		}
		parameters[at].Value = value
		if err := checkValue(parameters[at]); err != nil {
			return nil, err
		}
	}
	return parameters, nil
}

// checkFlags refuses a run that some of the report's own text would misname.
func checkFlags(report protocol.Report, run protocol.Recipe, tenant string) error {
	written := report.Review.WrittenFor
	moved := run.Period != nil && !period.SameDays(run.Period, written)
	for i, parameter := range run.Parameters {
		moved = moved || isDate(parameter) && parameter.Value != report.Recipe.Parameters[i].Value
	}
	for _, flag := range report.Review.Flags {
		switch {
		case flag.Kind == protocol.FlagPeriod && moved && (run.Period == nil || !namesPeriod(flag.Text, run.Period.Name)):
			return invalid("This report runs only for %s, because %s has %.60q, which would not move with the dates. "+
				"Its owner can edit the report, and change or keep that.", period.SpanOf(*written).Words(), strings.ToLower(blockName(flag.Block)), flag.Text)
		case flag.Kind == protocol.FlagKey && phraseOf(flag.Text) != phraseOf(tenant):
			return invalid("%s of this report names another tenant, so it cannot run for this one. Its owner can write {{key}} there.", blockName(flag.Block))
		}
	}
	return nil
}

// stepsFor gives each query what it reads, and each snippet everything, since it may call a function that an earlier one made.
func stepsFor(run protocol.Recipe, read map[string]reads, locale string) (steps []protocol.Step) {
	fresh := true
	for _, block := range run.Blocks {
		fresh = fresh || block.Reset
		saved := block.Step
		if saved == nil {
			continue
		}
		step := protocol.Step{ID: saved.ID, Tool: saved.Tool, Title: saved.Title, Args: saved.Args, Fresh: fresh}
		step.Expected, step.Args.Params, step.Args.Numbers = cmp.Or(saved.Expected, &protocol.Ending{}), map[string]string{}, nil
		step.Args.Nulls = nil
		isSnippet := saved.Tool == protocol.ToolRunJS
		if isSnippet || read[saved.ID].period {
			step.Args.Period = cmp.Or(saved.Args.Period, run.Period)
		}
		if step.Args.Period != nil {
			step.PeriodWords = new(period.WordsOf(*step.Args.Period, locale))
		}
		for _, parameter := range run.Parameters {
			if !isSnippet && !slices.Contains(read[saved.ID].names, parameter.Name) {
				continue
			}
			if step.Args.Params[parameter.Name] = parameter.Value; parameter.Type == protocol.ParameterNumber {
				step.Args.Numbers = append(step.Args.Numbers, parameter.Name)
			}
			if parameter.IsAll() {
				step.Args.Nulls = append(step.Args.Nulls, parameter.Name)
			}
		}
		steps, fresh = append(steps, step), false
	}
	return steps
}
