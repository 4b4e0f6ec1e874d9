package investigation

import (
	"cmp"
	"strings"

	"reckon/connector/internal/definition"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// cutRemember returns what follows /remember, if a message starts with that.
func cutRemember(text string) (string, bool) {
	match := typedCommand.FindStringSubmatch(text)
	if match == nil || !strings.EqualFold(match[1], protocol.RememberCommand) {
		return "", false
	}
	return match[3], true
}

// remember keeps a definition and says so. It starts no turn, and gives the investigation no title.
func remember(c *store.Change, entry store.Entry, named string) error {
	environment := cmp.Or(named, c.Sources()[0].Environment)
	kept, err := definition.Keep(c, environment, entry.Text)
	if err != nil {
		return err
	}
	text := strings.TrimSpace(kept.Text + "\n\n" + kept.Clash)
	entry.Text = "Remembered: " + text
	if len(c.Sources()) > 1 {
		entry.Text = "Remembered for " + environment + ": " + text
	}
	return c.Append(entry)
}
