package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/protocol"
)

// maxPhraseWords is how much of a long value is enough to recognise it.
const maxPhraseWords = 6

var wordPattern = regexp.MustCompile(`[\pL\pM\pN_]+`)

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && slices.Contains(wordPattern.FindAllString(text, -1), word)
}

// phrases is a set of values, each as its first words in lower case.
type phrases map[string]bool

func phrasesOf(values []string) phrases {
	set := phrases{}
	for _, value := range values {
		set.add(value)
	}
	return set
}

func phraseOf(value string) string {
	return strings.ToLower(strings.Join(wordPattern.FindAllString(value, maxPhraseWords), " "))
}

func (p phrases) add(value string) {
	if phrase := phraseOf(value); len(phrase) > 1 {
		p[phrase] = true
	}
}

// find returns where text has them, taking the longest at each place.
func (p phrases) find(text string) (found [][]int) {
	words := wordPattern.FindAllStringIndex(text, -1)
	for i := 0; i < len(words) && len(p) > 0; i++ {
		phrase, last := "", -1
		for j := i; j < min(len(words), i+maxPhraseWords); j++ {
			if phrase = strings.TrimSpace(phrase + " " + strings.ToLower(text[words[j][0]:words[j][1]])); p[phrase] {
				last = j
			}
		}
		if last >= 0 {
			found, i = append(found, []int{words[i][0], words[last][1]}), last
		}
	}
	return found
}

// givenTo collects the text values in the receipts. A snippet's keys are data
// too, when it groups by a column's values, and then no source or column has them.
func givenTo(steps []protocol.Step) phrases {
	given, spelled := phrases{}, phrases{}
	var learn func(value any, keysToo bool)
	learn = func(value any, keysToo bool) {
		switch value := value.(type) {
		case string:
			given.add(value)
		case []any:
			for _, item := range value {
				learn(item, keysToo)
			}
		case map[string]any:
			for key, item := range value {
				if keysToo && !spelled[strings.ToLower(key)] && !strings.HasPrefix(key, "$") {
					given.add(key)
				}
				learn(item, keysToo)
			}
		}
	}
	for _, step := range steps {
		for _, word := range wordPattern.FindAllString(step.Args.SQL+" "+step.Args.Code, -1) {
			spelled.add(word)
		}
		var receipt struct {
			Value, Logs, Rows, Sample any
			Columns                   []struct{ Name string }
		}
		// A receipt that is not JSON released no data.
		_ = json.Unmarshal([]byte(step.Receipt), &receipt)
		for _, column := range receipt.Columns {
			spelled.add(column.Name)
		}
		learn([]any{receipt.Rows, receipt.Sample}, false)
		learn([]any{receipt.Value, receipt.Logs}, true)
	}
	return given
}

// markQuoted lists in a recipe the values that the agent was given and it
// spells out. It returns a note for each step whose source has one.
func markQuoted(recipe *protocol.Recipe, steps []protocol.Step) (notes []string) {
	given, noted := givenTo(steps), map[int]bool{}
	for _, f := range fieldsOf(*recipe) {
		for _, at := range given.find(f.text) {
			value := f.text[at[0]:at[1]]
			if recipe.Quoted = append(recipe.Quoted, value); !f.isProse() && f.name != protocol.FieldChart && !noted[f.block] {
				noted[f.block] = true
				notes = append(notes, fmt.Sprintf("Step %s has %.60q written into it, which is also a value in the data. It is saved as written.",
					recipe.Blocks[f.block-1].Step.ID, value))
			}
		}
	}
	slices.Sort(recipe.Quoted)
	recipe.Quoted = slices.Compact(recipe.Quoted)
	return notes
}

// stillQuoted forgets the values that an edit has taken out.
func stillQuoted(recipe protocol.Recipe) (kept []string) {
	quoted, present := phrasesOf(recipe.Quoted), map[string]bool{}
	for _, f := range fieldsOf(recipe) {
		for _, at := range quoted.find(f.text) {
			present[f.text[at[0]:at[1]]] = true
		}
	}
	for _, value := range recipe.Quoted {
		if present[value] {
			kept = append(kept, value)
		}
	}
	return kept
}
