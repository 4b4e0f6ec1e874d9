package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// tokenizer splits SQL as an environment's database would. SQL that the guard will refuse has no tokens.
type tokenizer func(environment, sql string) []guard.Token

// reads is what a step takes from outside its own text.
type reads struct {
	// names are its :names, or those that it takes from params.
	names []string
	// all is set for a snippet that uses params as a whole, and so may read any of them.
	all bool
	// period is set if one of the names is the period's, and clock if it reads today's date.
	period, clock bool
	// dated is set if it has a date written in.
	dated bool
}

var (
	clockWords = []string{"current_date", "current_timestamp", "localtimestamp", "sysdate", "utc_date", "utc_timestamp"}
	// clockCalls read the clock when they are given no argument.
	clockCalls = []string{"now", "curdate", "date", "datetime", "julianday", "unixepoch", "unix_timestamp",
		"clock_timestamp", "statement_timestamp", "transaction_timestamp"}
	clockStrings = []string{"now", "today", "yesterday", "tomorrow"}
	datePattern  = regexp.MustCompile(`^(?:19|20)\d\d(?:$|-?[01]\d)`)
)

// readsOf gives each step's, by its ID. A step that is not run again reads nothing.
func readsOf(recipe protocol.Recipe, tokensOf tokenizer) map[string]reads {
	all := map[string]reads{}
	for _, step := range stepsOf(recipe.Blocks) {
		var own reads
		if step.Tool == protocol.ToolQuery && !onlyUnbinds(step) {
			own = queryReads(tokensOf(step.Args.Environment, step.Args.SQL))
		}
		if step.Tool == protocol.ToolMeasure && !onlyUnbinds(step) {
			own = measureReads(*step, recipe)
		}
		for _, use := range period.ParamsUse.FindAllStringSubmatch(step.Args.Code, -1) {
			own.names, own.all = append(own.names, use[1]), own.all || use[1] == ""
		}
		own.period = slices.ContainsFunc(own.names, func(name string) bool { return period.IsName(name) && !hasParameter(recipe, name) })
		all[step.ID] = own
	}
	return all
}

func queryReads(tokens []guard.Token) (found reads) {
	for i, token := range tokens {
		switch {
		case token.Kind == guard.Parameter:
			found.names = append(found.names, token.Value)
		case token.Is(clockWords...), token.Is(clockCalls...) && spell(tokens[i+1:min(len(tokens), i+3)]) == "( )", token.Is("now") &&
			spell(tokens[i+1:min(len(tokens), i+2)]) == "(", token.Kind == guard.String && slices.Contains(clockStrings, strings.ToLower(token.Value)):
			found.clock = true
		case token.Kind == guard.String || token.Kind == guard.Number:
			found.dated = found.dated || datePattern.MatchString(strings.Trim(token.Text, "'"))
		}
	}
	return found
}

func measureReads(step protocol.RecipeStep, recipe protocol.Recipe) (found reads) {
	if step.Args.Period != nil || recipe.Period != nil && !step.AllTime {
		found.names = []string{period.From}
	}
	for _, filter := range step.Args.Where {
		if filter.Param != "" {
			found.names = append(found.names, filter.Param)
		}
	}
	found.dated = slices.ContainsFunc(step.Args.Where, func(filter protocol.Filter) bool {
		return datePattern.MatchString(strings.Trim(string(filter.Value), `["`))
	})
	return found
}

func hasParameter(recipe protocol.Recipe, name string) bool {
	return slices.ContainsFunc(recipe.Parameters, func(p protocol.Parameter) bool { return p.Name == name })
}

// usesPeriod says whether the report's period bears on any step.
func usesPeriod(recipe protocol.Recipe, read map[string]reads) bool {
	return slices.ContainsFunc(stepsOf(recipe.Blocks), func(step *protocol.RecipeStep) bool {
		return step.Args.Period == nil && (read[step.ID].period || read[step.ID].all && recipe.Period != nil)
	})
}

// isStatic says that a report has dates, and that no run would move them.
func isStatic(recipe protocol.Recipe, read map[string]reads) bool {
	dated := slices.ContainsFunc(recipe.Parameters, isDate)
	for _, step := range stepsOf(recipe.Blocks) {
		own := step.Args.Period
		if read[step.ID].clock || own != nil && own.Name != protocol.PeriodCustom {
			return false
		}
		dated = dated || own != nil || read[step.ID].dated
	}
	return dated && !usesPeriod(recipe, read)
}

// periodNotes tell of each step that does not follow the report's period.
func periodNotes(recipe protocol.Recipe, read map[string]reads) (notes []string) {
	if !usesPeriod(recipe, read) {
		return nil
	}
	for _, step := range stepsOf(recipe.Blocks) {
		var instead string
		switch own, its := step.Args.Period, read[step.ID]; {
		case own != nil && (its.period || its.all) && own.Name == protocol.PeriodCustom:
			instead = "always covers " + period.SpanOf(*own).Words()
		case own != nil && (its.period || its.all):
			instead = "covers " + strings.ReplaceAll(string(own.Name), "_", " ") + ", counted from the day of the run"
		case !step.Tool.Queries() || onlyUnbinds(step) || its.period:
			continue
		case its.clock:
			instead = "counts from the day of the run"
		case its.dated:
			instead = "has its own dates written in"
		default:
			instead = "gives the same rows for any"
		}
		notes = append(notes, fmt.Sprintf("“%s” does not follow the period: it %s.", step.Title, instead))
	}
	return notes
}
