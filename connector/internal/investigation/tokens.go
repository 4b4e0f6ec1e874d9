package investigation

import (
	"time"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// checkTokens refuses another request once a user's day has used limits.tokens. It is UTC's day, since a user's environments may be in several zones.
func (t *turn) checkTokens(c *store.Change) error {
	limit := int64(t.Config.Limits.Tokens)
	if limit == 0 {
		return nil
	}
	today := time.Now().UTC().Truncate(24 * time.Hour)
	used, err := c.TokensSince(today)
	if err != nil || used < limit {
		return err
	}
	resets := today.AddDate(0, 0, 1).In(t.Config.Environments[c.Sources()[0].Environment].Timezone)
	return protocol.Problemf(protocol.ProblemRateLimited, "You have used today's %s tokens, so the model cannot be asked until %s. "+
		"Metrics, reports and typed steps such as /sql still work. IT can raise limits.tokens.", humanize.Comma(limit), resets.Format("Jan 2, 15:04 MST"))
}
