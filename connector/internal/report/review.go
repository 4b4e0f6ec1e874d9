package report

import (
	"fmt"
	"slices"
	"strings"

	"reckon/protocol"
)

var (
	plainTitles = map[protocol.Tool]string{protocol.ToolQuery: "Query", protocol.ToolRunJS: "Calculation", protocol.ToolRenderChart: "Chart"}
	monthNames  = strings.Fields("january february march april may june july august september october november december")
)

// retitle replaces titles that hold a value, or a figure or month that the steps do not ask for.
func (d detector) retitle(recipe *protocol.Recipe) {
	steps := stepsOf(recipe.Blocks)
	var source strings.Builder
	for _, step := range steps {
		source.WriteString(step.Args.SQL + " " + step.Args.Code + " ")
	}
	asked := wordsOf(source.String())
	datesMove := recipe.Period != nil || len(recipe.Parameters) > 0
	stale := func(title string) bool {
		for word := range wordsOf(title) {
			figure := numberPattern.MatchString(strings.ReplaceAll(word, ",", ""))
			if !asked[word] && (figure || datesMove && slices.Contains(monthNames, word)) {
				return true
			}
		}
		return len(d.names(title)) > 0
	}

	for _, step := range steps {
		if stale(step.Title) {
			step.Title = plainTitles[step.Tool]
		}
	}
	if recipe.Title == "" || strings.HasPrefix(recipe.Title, "/") || stale(recipe.Title) {
		recipe.Title = steps[len(steps)-1].Title
	}
}

// review tells the user of dates and values in code, which only they can judge.
func (d detector) review(recipe protocol.Recipe) []string {
	var notes []string
	for _, step := range stepsOf(recipe.Blocks) {
		code := step.Args.SQL + step.Args.Code
		if datePattern.MatchString(code) {
			notes = append(notes, fmt.Sprintf("Step %s has a fixed date, which no period will move.", step.ID))
		} else if names := d.names(code); len(names) > 0 {
			notes = append(notes, fmt.Sprintf("Step %s has %.60q written into it, which is also a value in the data. It is saved as written.", step.ID, names[0]))
		}
	}
	return notes
}
