package app

import (
	"context"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// endings are the ways in which an administrator takes the shop from the fixture's user, and what the user is then told.
var endings = map[string]struct {
	apply func(context.Context, *store.Store) error
	told  string
}{
	"revoked": {func(ctx context.Context, s *store.Store) error {
		_, err := s.RevokeUser(ctx, "FIRST")
		return err
	}, "revoked"},
	"narrowed": {func(ctx context.Context, s *store.Store) error {
		return s.SetScope(ctx, "first", func(scope *store.Scope) { scope.Environments = []string{"other"} })
	}, "may no longer use"},
}

// turnsOn start a slow query in each way that a turn can be carried, and return all that the user was sent.
var turnsOn = map[string]func(f *fixture) func() string{
	"events": func(f *fixture) func() string {
		return f.streamOf("/messages", protocol.Message{Driver: f.browser.Driver, ID: "m", Text: "/sql " + slowQuery})
	},
	"rows": func(f *fixture) func() string {
		_, err := f.browser.Send(f.Context(), f.path, "/sql slow = "+slowQuery)
		require.NoError(f, err)
		return f.streamOf("/steps/s1/rows", protocol.RowsRequest{Driver: f.browser.Driver})
	},
	"socket": func(f *fixture) func() string {
		conn, _ := f.onSocket(f.browser.Token, "/sql "+slowQuery)
		return func() (sent string) {
			for {
				kind, message, err := conn.Read(f.Context())
				if err != nil || kind == websocket.MessageText {
					return sent
				}
				sent += string(message)
			}
		}
	},
	"a lent token": func(f *fixture) func() string {
		who, err := f.app.Auth.Standing(f.Context(), "first")
		require.NoError(f, err)
		token, end := f.app.Auth.Lend(who)
		f.Cleanup(end)
		f.browser.Token = token
		return f.streamOf("/messages", protocol.Message{Driver: f.browser.Driver, ID: "m", Text: "/sql " + slowQuery})
	},
	"no browser": func(f *fixture) func() string {
		who, err := f.app.Auth.Standing(f.Context(), "first")
		require.NoError(f, err)
		ended := make(chan error, 1)
		go func() {
			caller := investigation.Caller{Identity: who, Investigation: path.Base(f.path), Emit: func(protocol.Event) {}}
			ended <- f.app.Investigations.Send(f.Context(), caller, protocol.Message{Driver: protocol.Driver{ID: "d"}, ID: "m", Text: "/sql " + slowQuery})
		}()
		return func() string { return (<-ended).Error() }
	},
}

func (f *fixture) streamOf(route string, body any) func() string {
	browser, sent := *f.browser, make(chan string, 1)
	go func() {
		var text strings.Builder
		if stream, err := browser.Open(f.Context(), http.MethodPost, f.path+route, body); err == nil {
			_, _ = io.Copy(&text, stream)
			_ = stream.Close()
		}
		sent <- text.String()
	}()
	return func() string { return <-sent }
}

func TestLosingAccessEndsARunningQueryOnAnyReplica(t *testing.T) {
	for how, ending := range endings {
		for carrier, begin := range turnsOn {
			t.Run(how+" on "+carrier, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, testdb.Postgres(t), withOther, func(cfg *config.Config) { cfg.Limits.Query = time.Hour })
				replica, _, _ := start(t, f.cfg)
				sent := begin(f)
				require.Eventually(t, func() bool { return sleepers(t, f.db) == 1 }, patience, often)

				require.NoError(t, ending.apply(t.Context(), replica.Store))
				began := time.Now()
				require.Eventually(t, func() bool { return sleepers(t, f.db) == 0 }, patience, often)
				require.Contains(t, sent(), ending.told)
				t.Logf("ended after %s", time.Since(began))
				require.Equal(t, protocol.OutcomeInterrupted, f.audit(store.AuditStepEnd)[0].Outcome)
			})
		}
	}
}

func TestNoQueryStartsOnceAccessIsLost(t *testing.T) {
	for how, ending := range endings {
		t.Run(how, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t), withOther)
			f.model.Handle(func(modeltest.Request) modeltest.Reply {
				if err := ending.apply(context.WithoutCancel(t.Context()), f.app.Store); err != nil {
					return modeltest.Say(err.Error())
				}
				return modeltest.Call("query", sql("SELECT * FROM orders"))
			})
			_, err := f.browser.Send(t.Context(), f.path, "Go")
			require.ErrorContains(t, err, ending.told)
			require.Empty(t, f.audit(store.AuditStepStart))
		})
	}
}

func TestRowsStopFlowingToARevokedUser(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Query, cfg.Limits.Dataset = time.Hour, protocol.MaxDatasetBytes })
	_, err := f.browser.Send(t.Context(), f.path, "/sql endless = WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up WHERE n % 20 = 0")
	require.NoError(t, err)
	stream, err := f.browser.Open(t.Context(), http.MethodPost, f.path+"/steps/s1/rows", protocol.RowsRequest{Driver: f.browser.Driver})
	require.NoError(t, err)
	defer stream.Close()
	_, err = io.CopyN(io.Discard, stream, 1000)
	require.NoError(t, err)

	require.NoError(t, endings["revoked"].apply(t.Context(), f.app.Store))
	rest, err := io.ReadAll(stream)
	require.NoError(t, err)
	require.Regexp(t, `"complete":false.*revoked`, string(rest[max(0, len(rest)-300):]))

	requireProblem(t, protocol.ProblemUnauthorized, f.browser.Do(t.Context(), http.MethodGet, f.path, nil, nil))
	refusals := f.audit(store.AuditRefused)
	require.Equal(t, []string{"first", "The token was revoked."}, []string{refusals[len(refusals)-1].User, refusals[len(refusals)-1].Reason})
}

func TestAReloadThatTurnsCodesOffEndsATurn(t *testing.T) {
	f := newFixture(t, testdb.Postgres(t), func(cfg *config.Config) { cfg.Limits.Query = time.Hour })
	sent := turnsOn["events"](f)
	require.Eventually(t, func() bool { return sleepers(t, f.db) == 1 }, patience, often)
	next := *f.cfg
	next.Pairing.Off = true
	f.app.Auth.Reconfigure(&next)
	require.Contains(t, sent(), "turned off")
}

func TestANameIsOnePersonHoweverItIsTyped(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	require.Equal(t, []string{f.path}, f.listed(f.pair(access.Grant{User: " FIRST "}), ""))
	colleague := f.pair(access.Grant{User: "Zoë"})
	sharing, err := f.share("ZOE\u0308", true)
	require.NoError(t, err)
	require.Equal(t, protocol.Sharing{With: []string{"Zoë"}, Eligible: []string{}}, sharing)
	require.Equal(t, []string{f.path}, f.listed(colleague, "?shared=true"))
	sharing, err = f.share("zoë", false)
	require.NoError(t, err)
	require.Empty(t, sharing.With)
}

func TestHandedOnWorkOpensOnlyWithinItsNewOwnersAccess(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withOther)
	f.turn("/sql SELECT * FROM orders")
	narrow, wide := f.pair(access.Grant{User: "second", Environments: []string{"other"}}), f.pair(access.Grant{User: "second"})
	_, err := f.app.Store.Transfer(t.Context(), "first", "second")
	require.NoError(t, err)
	require.Empty(t, f.listed(f.browser, ""))
	require.Empty(t, f.listed(narrow, ""))
	f.browser = wide
	f.turn("/sql SELECT 2")
	require.Equal(t, []protocol.Outcome{"ok", "ok"}, f.outcomes())
}
