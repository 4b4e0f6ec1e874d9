package outside

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"unicode/utf8"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// maxBriefingLength, in characters, has room for the most that one environment can hold. Claude Desktop takes a result of 150,000.
// A longer briefing is refused and never cut, since any line of it may decide a figure.
const maxBriefingLength = 120_000

// Briefing is what our own agent has as its instructions. Clients cut or drop a server's, so it travels with results.
type Briefing struct {
	text  string
	parts []protocol.SentPart
}

// BriefingOf writes one for a setting.
func BriefingOf(setting protocol.Setting) (Briefing, error) {
	text, err := agent.OutsideBriefing(setting)
	if length := utf8.RuneCountInString(text); length > maxBriefingLength {
		return Briefing{}, protocol.Problemf(protocol.ProblemTooLarge,
			"The notes and definitions of these environments make a briefing of %d characters, and a result has room for %d. "+
				"Choose fewer environments, with --env or with env in the address.", length, maxBriefingLength)
	}
	// The empty schema among them would be counted in place of the one that a look-up brought.
	parts := slices.DeleteFunc(investigation.SettingParts(setting), func(part protocol.SentPart) bool { return part.Text == "" })
	return Briefing{text, parts}, err
}

// briefingFor is of the investigation's own sources, which may not be the connection's, as they are now.
func (s Service) briefingFor(ctx context.Context, o Agent, id string) (Briefing, error) {
	read, err := s.Reach(ctx, o.Identity, id)
	if err != nil {
		return Briefing{}, err
	}
	setting, err := s.Setting(ctx, o, read.Sources())
	if err != nil {
		return Briefing{}, err
	}
	setting.Privacy = read.Privacy
	setting.Code = slices.DeleteFunc(setting.Code, func(name string) bool { return !slices.Contains(read.Columns.Code, name) })
	return BriefingOf(setting)
}

// takeIfDue is empty if the agent has read this very briefing in the investigation.
func (b Briefing) takeIfDue(c *store.Change, o Agent) Briefing {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(o.recipient()+"\n"+b.text)))
	if c.Outside.Briefed == digest && !o.Unbriefed {
		return Briefing{}
	}
	c.Outside.Briefed = digest
	return b
}
