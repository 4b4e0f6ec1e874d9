package investigation

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/period"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var titleWord = regexp.MustCompile(`[\p{L}\d]+`)

// keepTitle gives an edit that has no title the one that its step was given, unless that may now be untrue:
// "Orders from France" does not outlast an edit that takes France out.
func keepTitle(edit *store.Step, old store.Step) {
	days, oldDays := edit.Args.Period, old.Args.Period
	followsPeriod := days == oldDays || period.SameDays(days, oldDays) || old.TitleTemplate != "" && days != nil
	if wasGivenTitle(edit.Step) || !wasGivenTitle(old.Step) || !followsPeriod {
		return
	}
	before, after := wordsOf(old.Args), wordsOf(edit.Args)
	wentOut := func(word string) bool { return slices.Contains(before, word) && !slices.Contains(after, word) }
	if !slices.ContainsFunc(wordsOf(cmp.Or(old.TitleTemplate, old.Title)), wentOut) {
		edit.Title, edit.TitleTemplate = old.Title, old.TitleTemplate
	}
}

func wasGivenTitle(step protocol.Step) bool {
	return cmp.Or(step.TitleTemplate, step.Title) != OneLine(step.Tool.Title(step.Args))
}

func wordsOf(value any) []string {
	written, _ := json.Marshal(value)
	plain := strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(jsonEscape.ReplaceAllString(string(written), " "))
	return titleWord.FindAllString(strings.ToLower(plain), -1)
}
