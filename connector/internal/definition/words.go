package definition

import (
	"context"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Keep stores a private word as part of an investigation's change, and returns it as stored.
func Keep(c *store.Change, environment, typed string) (word protocol.Definition, err error) {
	word = protocol.Definition{Environment: environment, Owner: c.Owner}
	if word.Text, err = wordOf(typed); err != nil {
		return word, err
	}
	if word, err = c.Revision().AddWord(word); err != nil {
		return word, explain(err)
	}
	shared, err := c.Revision().Shared(environment)
	word.Clash = clash(word, shared)
	return word, err
}

// Add stores any user's word, for whoever runs the connector.
func (s Service) Add(ctx context.Context, operator string, word protocol.Definition) (_ protocol.Definition, err error) {
	if word.Text, err = wordOf(word.Text); err != nil {
		return word, err
	}
	if word.Owner, _, err = s.Store.Spelling(ctx, word.Owner); err != nil {
		return word, err
	}
	err = s.Store.Revise(ctx, operator, func(r store.Revision) (err error) {
		word, err = r.AddWord(word)
		return err
	})
	return word, explain(err)
}

func proposeWord(r store.Revision, word protocol.Definition, proposed bool) error {
	if word.Shared || word.Name != "" {
		return protocol.Problemf(protocol.ProblemInvalid, "Only a word that is not shared yet can be proposed, or taken back.")
	}
	event := store.AuditDefinitionKept
	if word.Proposed = proposed; proposed {
		event = store.AuditDefinitionProposed
	}
	_, err := r.Put(word, event)
	return err
}

func wordOf(typed string) (string, error) {
	text, err := oneLine(typed)
	if err == nil && text == "" {
		return "", protocol.Problemf(protocol.ProblemInvalid, "Say what to keep, as in /remember Active means an order in the last 90 days.")
	}
	return text, err
}

// oneLine joins lines, so that a definition stays one item of the list that the model reads.
func oneLine(typed string) (string, error) {
	text := strings.Join(strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if length := utf8.RuneCountInString(text); length > protocol.MaxDefinitionLength {
		return "", protocol.Problemf(protocol.ProblemTooLarge,
			"A definition can have at most %d characters, and this has %d. Shorten it, or split it.", protocol.MaxDefinitionLength, length)
	}
	return text, nil
}

// clash tells the owner of a private word that the team seems to define it too. It only advises:
// the agent is told that the team's holds, whether or not this finds the pair.
func clash(word protocol.Definition, others []protocol.Definition) string {
	if word.Shared || word.Name != "" {
		return ""
	}
	own := termOf(word)
	for _, other := range others {
		switch {
		case own == "" || !other.Shared || termOf(other) != own:
		case other.Name != "":
			return "The team's " + Label(other) + " defines this too, and the team's definition holds."
		case other.Text != word.Text:
			return "The team defines this too, and its definition holds: " + other.Text
		}
	}
	return ""
}

var defining = regexp.MustCompile(`^(?:(?:an?|the|our|my) )?(.{1,60}?)(?: (?:means?|is|are|counts?|(?:in|ex)cludes?|refers? to) | ?[:=])`)

// termOf is what a definition defines, in a form that ignores case, quotes and a plural.
func termOf(d protocol.Definition) string {
	term := d.Name
	if term == "" {
		match := defining.FindStringSubmatch(strings.ToLower(d.Text))
		if match == nil {
			return ""
		}
		term = match[1]
	}
	words := strings.FieldsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.TrimSuffix(strings.Join(words, " "), "s")
}
