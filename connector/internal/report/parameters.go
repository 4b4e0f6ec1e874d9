package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/protocol"
)

// checkChoices checks how they are written. Whether a query works is found out by running it.
func checkChoices(p protocol.Parameter, sources protocol.Sources) error {
	c := p.Choices
	if c == nil {
		return nil
	}
	ways := slices.DeleteFunc([]bool{len(c.Values) > 0, strings.TrimSpace(c.SQL) != "", c.Table != ""}, func(given bool) bool { return !given })
	switch _, known := sources.Named(c.Environment); {
	case len(ways) != 1 || (c.Table == "") != (c.Column == ""):
		return invalid("The choices of %s must be one of these: a list, a query, or an approved table and its column.", p.Name)
	case len(c.Values) > protocol.MaxChoices || len(c.SQL) > protocol.MaxSourceBytes:
		return invalid("%s can have at most %d choices, or a query of %d bytes.", p.Name, protocol.MaxChoices, protocol.MaxSourceBytes)
	case !known:
		return invalid("The choices of %s read %.80q, which is not one of the report's environments. Choose one of those.", p.Name, c.Environment)
	}
	for i, value := range c.Values {
		if value == "" || slices.Contains(c.Values[:i], value) {
			return invalid("The choices of %s have an empty or a repeated value. Remove it; an optional parameter offers All.", p.Name)
		}
		if err := checkValue(protocol.Parameter{Name: p.Name, Type: p.Type, Value: value}); err != nil {
			return err
		}
	}
	return nil
}

func isListed(p protocol.Parameter) bool { return p.Choices != nil && len(p.Choices.Values) > 0 }

// checkListed refuses a value that is not in the owner's own list.
func checkListed(p protocol.Parameter) error {
	const named = 12
	if !isListed(p) || slices.Contains(p.Choices.Values, p.Value) {
		return nil
	}
	some := p.Choices.Values
	if len(some) > named {
		some = append(some[:named:named], "another from its list")
	}
	return invalid("%.80q is not one of the choices for %s. Choose %s.", p.Value, p.Title(), english.WordSeries(some, "or"))
}

// withoutQueries is for an agent, which is told of no report's SQL.
func withoutQueries(parameters []protocol.Parameter) []protocol.Parameter {
	parameters = slices.Clone(parameters)
	for i, p := range parameters {
		if !isListed(p) {
			parameters[i].Choices = nil
		}
	}
	return parameters
}

// filterNotes tell of each query that a drop-down has not narrowed, since its figures would pass for those of what was picked.
// Where a snippet reads the parameter, it may do the narrowing.
func filterNotes(run protocol.Recipe, read map[string]reads) (notes []string) {
	steps := stepsOf(run.Blocks)
	for _, p := range run.Parameters {
		follows := func(step *protocol.RecipeStep) bool {
			return read[step.ID].all || slices.Contains(read[step.ID].names, p.Name)
		}
		inSnippet := func(step *protocol.RecipeStep) bool { return follows(step) && !step.Tool.Queries() }
		if p.Choices == nil || !p.Optional || p.IsAll() || slices.ContainsFunc(steps, inSnippet) {
			continue
		}
		for _, step := range steps {
			if step.Tool.Queries() && !onlyUnbinds(step) && !follows(step) {
				notes = append(notes, fmt.Sprintf("“%s” is not filtered by %s.", step.Title, p.Title()))
			}
		}
	}
	return notes
}
