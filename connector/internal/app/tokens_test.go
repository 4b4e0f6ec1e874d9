package app

import (
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestPastADaysTokensOnlyTheModelIsRefused(t *testing.T) {
	for name, url := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t).URL} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
				cfg.Store, cfg.Limits.Tokens = url, 2*(modeltest.InputTokens+modeltest.OutputTokens)
			})
			f.turn(`Is this "event":"model.replied"?`, modeltest.Call("query", sql("SELECT 1")), modeltest.Say("Yes."))
			require.Equal(t, "Yes.", f.lastEntry().Text)

			f.path = f.investigation()
			f.turn("And now?")
			require.Equal(t, protocol.ProblemRateLimited, f.lastEntry().Code)
			require.Contains(t, f.lastEntry().Text, "until "+time.Now().UTC().AddDate(0, 0, 1).Format("Jan 2")+", 00:00 UTC")
			f.turn("/sql SELECT 1")
			require.Equal(t, []protocol.Outcome{protocol.OutcomeOK}, f.outcomes())
			require.Len(t, f.model.Requests(), 2)
			f.toldTo(f.pair(access.Grant{User: "second"}), "shop")

			times := func(n int64) protocol.Usage {
				return protocol.Usage{Input: n * modeltest.InputTokens, Cached: n * modeltest.CachedTokens, Output: n * modeltest.OutputTokens}
			}
			used, err := f.app.Store.Usage(t.Context(), time.Now().Add(-time.Hour))
			require.NoError(t, err)
			require.Equal(t, []store.UserUsage{
				{User: "first", Questions: 2, Requests: 2, Usage: times(2)}, {User: "second", Questions: 1, Requests: 1, Usage: times(1)},
			}, used)
			used, err = f.app.Store.Usage(t.Context(), time.Now().Add(time.Hour))
			require.NoError(t, err)
			require.Empty(t, used)

			page, err := f.browser.Open(t.Context(), http.MethodGet, "/metrics", nil)
			require.NoError(t, err)
			defer page.Close()
			text, err := io.ReadAll(page)
			require.NoError(t, err)
			require.Contains(t, string(text), `reckon_model_tokens_total{kind="output"} `+strconv.Itoa(3*modeltest.OutputTokens))
		})
	}
}
