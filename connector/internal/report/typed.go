package report

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// maxPhraseWords is how much of a long value is enough to recognise it.
const maxPhraseWords = 6

var (
	wordPattern = regexp.MustCompile(`[\pL\pM\pN_]+(?:[.,]\pN+)*`)
	// listMarker is the number of an item in a list, which is not a figure.
	listMarker = regexp.MustCompile(`(?m)^\s*\d+[.)]\s`)
	// midSentence ends the text before a word that has no call for a capital.
	midSentence = regexp.MustCompile(`^[,;]? [*_"“(]*$`)
	numberWords = strings.Fields("two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty " +
		"hundred thousand million billion half twice double dozen")
)

// detector finds what the agent typed into prose where it should have cited.
type detector struct {
	// values are the phrases of the data that the agent was given, in lower case.
	values nameSet
	// source holds the words of the queries and snippets, in lower case.
	source nameSet
}

func newDetector(steps []protocol.Step) detector {
	d := detector{values: nameSet{}, source: nameSet{}}
	for _, step := range steps {
		maps.Copy(d.source, wordsOf(step.Args.SQL+" "+step.Args.Code))
	}
	for _, step := range steps {
		var receipt struct{ Value, Logs, Rows, Sample any }
		// A receipt that is not JSON released no data.
		_ = json.Unmarshal([]byte(step.Receipt), &receipt)
		d.learn([]any{receipt.Rows, receipt.Sample}, false)
		d.learn([]any{receipt.Value, receipt.Logs}, true)
	}
	return d
}

// learn notes each string. A snippet's keys are data too, when it groups by a column's values.
func (d detector) learn(value any, keysToo bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			d.learn(item, keysToo)
		}
	case map[string]any:
		for key, item := range value {
			if keysToo && !d.source[strings.ToLower(key)] && !strings.HasPrefix(key, "$") {
				d.learn(key, false)
			}
			d.learn(item, keysToo)
		}
	case string:
		words := wordPattern.FindAllString(value, maxPhraseWords)
		if phrase := strings.ToLower(strings.Join(words, " ")); len(phrase) > 1 {
			d.values[phrase] = true
		}
		// People are called by their first name, and companies without their Ltd.
		if len(words) > 1 && len(words[0]) > 3 && isCapitalised(words[0]) {
			d.values[strings.ToLower(words[0])] = true
		}
	}
}

// names returns the data's values that occur in text, in its references too.
func (d detector) names(text string) []string {
	var found []string
	words := wordPattern.FindAllStringIndex(text, -1)
	for i := 0; i < len(words); i++ {
		phrase, last := "", -1
		for j := i; j < min(len(words), i+maxPhraseWords); j++ {
			phrase = strings.TrimSpace(phrase + " " + strings.ToLower(text[words[j][0]:words[j][1]]))
			if d.values[phrase] {
				last = j
			}
		}
		if last < 0 {
			continue
		}
		// A word such as "paid" that a query asks for is part of the question, not of the answer.
		if name := text[words[i][0]:words[last][1]]; !d.source[name] {
			found = append(found, name)
		}
		i = last
	}
	return found
}

// typed returns a paragraph's values, figures and proper names that are not references.
func (d detector) typed(paragraph string) []string {
	found := d.names(paragraph)
	known := wordsOf(strings.Join(found, " "))
	prose := listMarker.ReplaceAllString(replaceReferences(paragraph, func(reference.Reference) string { return "x" }), "- ")
	end := 0
	for _, at := range wordPattern.FindAllStringIndex(prose, -1) {
		word := prose[at[0]:at[1]]
		properName := end > 0 && len(word) > 1 && isCapitalised(word) && midSentence.MatchString(prose[end:at[0]]) &&
			!d.source[strings.ToLower(word)]
		if (isFigure(word) || properName) && !known[strings.ToLower(word)] {
			found = append(found, word)
		}
		end = at[1]
	}
	return distinct(found)
}

func wordsOf(text string) nameSet {
	words := nameSet{}
	for _, word := range wordPattern.FindAllString(strings.ToLower(text), -1) {
		words[word] = true
	}
	return words
}

func isFigure(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) || slices.Contains(numberWords, strings.ToLower(word))
}

func isCapitalised(word string) bool {
	return strings.IndexFunc(word, unicode.IsUpper) == 0
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(append([]string{}, items...), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// paragraphs splits Markdown at blank lines outside fenced code.
func paragraphs(text string) []string {
	var found []string
	var current strings.Builder
	fenced := false
	for line := range strings.Lines(text + "\n\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		current.WriteString(line)
		if !fenced && strings.TrimSpace(line) == "" {
			found = append(found, strings.TrimSpace(current.String()))
			current.Reset()
		}
	}
	found = append(found, strings.TrimSpace(current.String()))
	return slices.DeleteFunc(found, func(paragraph string) bool { return paragraph == "" })
}
