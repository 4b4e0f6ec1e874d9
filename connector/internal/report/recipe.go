package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

var (
	stepIDPattern    = regexp.MustCompile(`^s\d{1,9}$`)
	parameterPattern = regexp.MustCompile(`^[A-Za-z_]\w{0,39}$`)
	numberPattern    = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
)

func invalid(format string, args ...any) error {
	return protocol.Problemf(protocol.ProblemInvalid, format, args...)
}

// settle checks a recipe and returns it as it is stored.
func (s *Service) settle(recipe protocol.Recipe) (protocol.Recipe, error) {
	if err := checkOutline(recipe); err != nil {
		return recipe, err
	}
	if err := checkParameters(recipe); err != nil {
		return recipe, err
	}
	ids := map[string]bool{}
	for _, step := range stepsOf(recipe.Blocks) {
		ids[step.ID] = true
	}
	seen := map[string]bool{}
	for i, block := range recipe.Blocks {
		if err := checkBlock(block, ids, seen); err != nil {
			return recipe, invalid("%s: %v", blockName(i+1), err)
		}
	}
	recipe.Version, recipe.Quoted, recipe.LastStep = protocol.RecipeVersion, stillQuoted(recipe), lastStepOf(recipe)
	recipe = withSources(recipe, recipe.Sources())
	if recipe.Period != nil {
		recipe.Period = new(period.Bare(*recipe.Period))
	}
	hasPeriod := recipe.Period != nil && usesPeriod(recipe, readsOf(recipe, s.tokenizerOf(recipe)))
	return recipe, checkPlaceholders(recipe, hasPeriod, s.readsCatalog(recipe))
}

func expectsFailure(step *protocol.RecipeStep) bool {
	return step.Expected != nil && step.Expected.Failed
}

// onlyUnbinds says that a step is a query or a file which failed, and is not run again.
func onlyUnbinds(step *protocol.RecipeStep) bool {
	return replay.Fetches(step.Tool) && expectsFailure(step)
}

func blockName(number int) string {
	if number == 0 {
		return "The title"
	}
	return fmt.Sprintf("Block %d", number)
}

func checkOutline(recipe protocol.Recipe) error {
	encoded, err := json.Marshal(recipe)
	switch steps := len(stepsOf(recipe.Blocks)); {
	case err != nil:
		return err
	case recipe.Version < 1 || recipe.Version > protocol.RecipeVersion:
		return invalid("This connector reads reports up to version %d, and this one says %d. Update Reckon, or export the report again.",
			protocol.RecipeVersion, recipe.Version)
	case steps == 0:
		return invalid("A report needs at least one step. Add a metric, a card or a query.")
	case steps > protocol.MaxRecipeSteps, len(recipe.Blocks) > protocol.MaxRecipeBlocks, len(encoded) > protocol.MaxRecipeBytes:
		return protocol.Problemf(protocol.ProblemTooLarge, "A report can have at most %d steps, %d blocks and %d bytes. Split this one.",
			protocol.MaxRecipeSteps, protocol.MaxRecipeBlocks, protocol.MaxRecipeBytes)
	}
	if err := checkSources(recipe); err != nil {
		return err
	}
	return protocol.CheckName("The report's title", recipe.Title)
}

func checkParameters(recipe protocol.Recipe) error {
	periods := []*protocol.Period{recipe.Period, recipe.WrittenFor}
	for _, step := range stepsOf(recipe.Blocks) {
		periods = append(periods, step.Args.Period)
	}
	for _, written := range periods {
		if written != nil {
			if _, err := asWritten(*written, time.Time{}, protocol.Calendar{}); err != nil {
				return err
			}
		}
	}
	if len(recipe.Parameters) > protocol.MaxParameters {
		return invalid("A report can have at most %d parameters. Remove some.", protocol.MaxParameters)
	}
	taken := slices.Clone(period.Bounds)
	for _, parameter := range recipe.Parameters {
		switch {
		case !parameterPattern.MatchString(parameter.Name):
			return invalid("%.50q cannot name a parameter. Use up to 40 letters, digits and underscores, as in min_total.", parameter.Name)
		case slices.Contains(taken, parameter.Name):
			return invalid("The name :%s belongs to the period or another parameter. Choose another.", parameter.Name)
		}
		taken = append(taken, parameter.Name)
		err := protocol.CheckName("The label of "+parameter.Name, parameter.Title())
		if err = cmp.Or(err, checkChoices(parameter, recipe.Sources()), checkValue(parameter)); err != nil {
			return err
		}
	}
	return checkConditions(recipe)
}

// checkConditions refuses a measure that reads a parameter which the report lacks.
func checkConditions(recipe protocol.Recipe) error {
	for _, step := range stepsOf(recipe.Blocks) {
		for _, filter := range step.Args.Where {
			if filter.Param != "" && !hasParameter(recipe, filter.Param) && !onlyUnbinds(step) {
				return invalid("“%.80s” is filtered by %.50q, which is no parameter of this report. Add it, or remove that condition.",
					step.Title, filter.Param)
			}
		}
	}
	return nil
}

func checkValue(parameter protocol.Parameter) error {
	if !slices.Contains([]protocol.ParameterType{protocol.ParameterText, protocol.ParameterNumber, protocol.ParameterDate}, parameter.Type) {
		return invalid("The type of %s must be text, number or date.", parameter.Name)
	}
	if parameter.IsAll() {
		return nil
	}
	if len(parameter.Value) > protocol.MaxParameterBytes {
		return invalid("The value of %s is over %d bytes. Shorten it.", parameter.Name, protocol.MaxParameterBytes)
	}
	switch parameter.Type {
	case protocol.ParameterText:
	case protocol.ParameterNumber:
		// MySQL and SQLite would read "1,000" as 1.
		if !numberPattern.MatchString(parameter.Value) {
			return invalid("The value of %s must be a number, written as 1200.5.", parameter.Name)
		}
	case protocol.ParameterDate:
		if _, err := time.Parse(time.DateOnly, parameter.Value); err != nil {
			return invalid("The value of %s must be a date, written as 2025-03-01.", parameter.Name)
		}
	}
	return checkListed(parameter)
}

func checkBlock(block protocol.Block, ids map[string]bool, seen map[string]bool) error {
	step := block.Step
	hasText := strings.TrimSpace(block.Text) != ""
	if block.Reset {
		if hasText || step != nil {
			return invalid("a reset takes no text and no step. Give each a block of its own.")
		}
		return nil
	}
	if hasText == (step != nil) {
		return invalid("it must have either text or a step. Fill it in, or remove it.")
	}
	if step == nil {
		return checkReferences(block.Text, ids)
	}
	if !stepIDPattern.MatchString(step.ID) || seen[step.ID] {
		return invalid("its step needs an id of its own, such as s%d.", len(seen)+1)
	}
	seen[step.ID] = true
	if err := protocol.CheckName("its title", step.Title); err != nil {
		return err
	}
	if tools := recipeTools(); !slices.Contains(tools, step.Tool) {
		return invalid("a step's tool must be one of %v.", tools)
	}
	if err := step.Tool.Check(step.Args); err != nil && !onlyUnbinds(step) {
		return invalid("%v.", err)
	}
	return nil
}

func recipeTools() (names []protocol.Tool) {
	for _, tool := range protocol.Tools() {
		if tool.Yields != protocol.YieldsSchema {
			names = append(names, tool.Name)
		}
	}
	return names
}

func checkReferences(text string, ids map[string]bool) error {
	for _, cited := range reference.Find(text) {
		if cited.Err != nil {
			return invalid("%.100s is malformed: %v.", cited.Text, cited.Err)
		}
		if !ids[cited.Step] {
			return invalid("%.100s cites a step that the report does not have. Correct or remove it.", cited.Text)
		}
	}
	return nil
}
