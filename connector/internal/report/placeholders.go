package report

import (
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// The placeholders other than {{params.NAME}}.
const (
	ofPeriod   = "period"
	ofPrevious = "previous_period"
	ofKey      = "key"
	ofParams   = "params."
)

var (
	placeholderPattern = regexp.MustCompile(`\{\{ *(period|previous_period|key|params\.\w+) *\}\}`)
	markdownMark       = regexp.MustCompile("[\\\\`*_{}\\[\\]<>#|~&]")
)

// Unfilled is a title where no run has filled it in: "Sales in [period]".
func Unfilled(title string) string {
	return placeholderPattern.ReplaceAllStringFunc(title, func(placeholder string) string {
		return "[" + strings.TrimPrefix(placeholderPattern.FindStringSubmatch(placeholder)[1], ofParams) + "]"
	})
}

// checkPlaceholders refuses text that a run could not fill in.
func checkPlaceholders(recipe protocol.Recipe, hasPeriod, hasKey bool) error {
	for _, f := range fieldsOf(recipe) {
		for _, match := range placeholderPattern.FindAllStringSubmatch(f.text, -1) {
			switch name, isValue := strings.CutPrefix(match[1], ofParams); {
			case !f.isProse(), isValue && hasParameter(recipe, name), !isValue && name != ofKey && f.ownPeriod:
			case isValue && !period.IsName(name):
				return invalid("%s: %s names no parameter of this report. Correct or remove it.", blockName(f.block), match[0])
			case match[1] == ofKey && !hasKey:
				return invalid("%s: %s stands for a tenant's key, and this report reads no catalog. Remove it.", blockName(f.block), match[0])
			case match[1] != ofKey && !hasPeriod:
				return invalid("%s: %s needs a period that some step reads, as :from or params.from. Add one, or remove it.",
					blockName(f.block), match[0])
			}
		}
	}
	return nil
}

// wordsOf gives what each placeholder says in a run.
func wordsOf(run protocol.Recipe, key, locale string) map[string]string {
	words := map[string]string{ofKey: key}
	if run.Period != nil {
		said := period.WordsOf(*run.Period, locale)
		words[ofPeriod], words[ofPrevious] = said.Period, said.Previous
		for name, value := range period.Values(*run.Period) {
			words[ofParams+name] = value
		}
	}
	for _, parameter := range run.Parameters {
		if words[ofParams+parameter.Name] = parameter.Value; parameter.IsAll() {
			words[ofParams+parameter.Name] = "All"
		}
	}
	return words
}

func fill(text string, words map[string]string, escape func(string) string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(placeholder string) string {
		if value, known := words[placeholderPattern.FindStringSubmatch(placeholder)[1]]; known {
			return escape(strings.Join(strings.Fields(value), " "))
		}
		return placeholder
	})
}

// withPlaceholders fills a recipe's titles and text. A step with a period of its own is titled by that.
func withPlaceholders(recipe protocol.Recipe, words map[string]string, locale string) protocol.Recipe {
	recipe.Title, recipe.Blocks = fill(recipe.Title, words, strings.Clone), cloneBlocks(recipe.Blocks)
	for i, block := range recipe.Blocks {
		recipe.Blocks[i].Text = fill(block.Text, words, func(value string) string { return markdownMark.ReplaceAllString(value, `\$0`) })
		if step := block.Step; step != nil {
			if own := step.Args.Period; own != nil {
				step.Title = period.Fill(step.Title, period.WordsOf(*own, locale))
			}
			step.Title = fill(step.Title, words, strings.Clone)
		}
	}
	return recipe
}

func isDate(parameter protocol.Parameter) bool { return parameter.Type == protocol.ParameterDate }

// shownParameters leaves out those that nothing reads, since a value in the byline would pass for one that the figures depend on.
func shownParameters(recipe protocol.Recipe, read map[string]reads) []protocol.Parameter {
	fields := fieldsOf(recipe)
	return slices.DeleteFunc(slices.Clone(recipe.Parameters), func(p protocol.Parameter) bool {
		for _, its := range read {
			if its.all || slices.Contains(its.names, p.Name) {
				return false
			}
		}
		return !slices.ContainsFunc(fields, func(f field) bool { return strings.Contains(f.text, ofParams+p.Name) })
	})
}
