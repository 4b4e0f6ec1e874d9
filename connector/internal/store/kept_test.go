package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

func TestKeptRunsHaveALimitForEachUserAndObeyRetention(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx := openAt(t, cfg), t.Context()
		report, err := s.AddReport(ctx, "a", protocol.Recipe{})
		require.NoError(t, err)
		id := withMessage(t, s, "a", "", "")
		keep := func(owner, page string) error {
			_, err := s.Change(ctx, id, func(c *Change) error {
				_, err := c.Keep(KeptRun{Owner: owner, Report: report.Summary.ID, Title: "Sales"}, page, "", 0)
				return err
			})
			return err
		}
		require.NoError(t, keep("a", "page"))
		s.writer.MustExec(s.writer.Rebind(`UPDATE kept_runs SET bytes = ?`), protocol.MaxKeptTotalBytes-4)
		require.ErrorIs(t, keep("a", "large"), ErrTooMuchKept)
		require.NoError(t, keep("a", "fits"))
		require.NoError(t, keep("b", "large"))

		const day = 24 * time.Hour
		for _, c := range []struct {
			retention, after time.Duration
			left             int
		}{{0, 900 * day, 3}, {30 * day, 29 * day, 3}, {30 * day, 31 * day, 0}} {
			require.NoError(t, s.Purge(ctx, config.Retention{Conversations: c.retention}, time.Now().Add(c.after)))
			left, err := s.KeptOfReport(ctx, report.Summary.ID)
			require.NoError(t, err)
			require.Len(t, left, c.left)
		}
	})
}
