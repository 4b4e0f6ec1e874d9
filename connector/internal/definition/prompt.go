package definition

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"reckon/protocol"
)

const invitation = "When the user corrects what a word means, answer with their meaning, and end with a line of its own that offers to keep it: " +
	protocol.RememberCommand + " Active means an order in the last 90 days. Put no reference or value from the data in that line."

// WithNotes is all that the agent is told of an environment's words.
func WithNotes(notes string, definitions []protocol.Definition) string {
	return withDefinitions([]string{cmp.Or(notes, "(none)"), "", "# The team's words", "", invitation}, definitions)
}

// OfAnother is WithNotes for an environment that is not an investigation's first.
func OfAnother(notes string, definitions []protocol.Definition) string {
	return strings.TrimSpace(withDefinitions([]string{notes}, definitions))
}

func withDefinitions(lines []string, definitions []protocol.Definition) string {
	definitions = slices.DeleteFunc(slices.Clone(definitions), func(d protocol.Definition) bool { return d.Name != "" })
	if len(definitions) > 0 {
		lines = append(lines, "", "Users have kept these definitions. Follow each that applies, and say that you did. Where two differ, the later holds.", "")
	}
	for _, definition := range definitions {
		lines = append(lines, "- "+definition.Text)
	}
	return strings.Join(lines, "\n")
}

var offerLine = regexp.MustCompile("(?m)^[ \t]*`?" + protocol.RememberCommand + " .*$")

// WithoutOffers is an answer without the lines in which it offers to keep a definition.
func WithoutOffers(answer string) string { return offerLine.ReplaceAllString(answer, "") }
