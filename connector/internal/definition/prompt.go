package definition

import (
	"cmp"
	"regexp"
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
	for _, list := range []struct {
		shared  bool
		heading string
	}{
		{true, "The team has agreed on these definitions. Follow each that applies, and say that you did."},
		{false, "This user has kept these definitions. Follow each that applies, and say that you did. " +
			"Where one differs from the team's words, tables or metrics, the team's holds: follow that, and tell the user."},
	} {
		opening := []string{"", list.heading + " Within this list, the later holds.", ""}
		for _, definition := range definitions {
			if definition.Name == "" && definition.Shared == list.shared {
				lines, opening = append(append(lines, opening...), "- "+definition.Text), nil
			}
		}
	}
	return strings.Join(lines, "\n")
}

var offerLine = regexp.MustCompile("(?m)^[ \t]*`?" + protocol.RememberCommand + " .*$")

// WithoutOffers is an answer without the lines in which it offers to keep a definition.
func WithoutOffers(answer string) string { return offerLine.ReplaceAllString(answer, "") }
