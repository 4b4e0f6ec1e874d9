package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

func signInAs(subject, name string) SignIn {
	return SignIn{
		Account: Account{"https://login.test", subject}, Name: name, Verified: true, Groups: []string{"support"},
		Nonce: NewID(), Expires: time.Now(), TokenHash: NewID(),
	}
}

func pairAs(t *testing.T, s *Store, user string) (token string) {
	t.Helper()
	code, token := NewID(), NewID()
	require.NoError(t, s.AddCode(t.Context(), code, user, Scope{}, time.Now().Add(time.Hour)))
	_, err := s.RedeemCode(t.Context(), code, token, "")
	require.NoError(t, err)
	return token
}

func shareWith(t *testing.T, s *Store, id string, users ...string) {
	t.Helper()
	for _, user := range users {
		_, err := s.Change(t.Context(), id, func(c *Change) error { return c.Share(user, true) })
		require.NoError(t, err)
	}
}

// withEverything gives a user a row in each table that names one, and returns their investigation and the one shared with them.
func withEverything(t *testing.T, s *Store, user, colleague string) (own, shared string) {
	t.Helper()
	ctx := t.Context()
	pairAs(t, s, user)
	revoked, err := s.BrowserByToken(ctx, pairAs(t, s, user))
	require.NoError(t, err)
	require.NoError(t, s.RevokeBrowser(ctx, user, revoked.ID))
	require.NoError(t, s.AddCode(ctx, NewID(), user, Scope{}, time.Now().Add(time.Hour)))
	require.NoError(t, s.Enrol(ctx, user, Scope{}))
	own, shared = withMessage(t, s, user, "", "words of "+user), withMessage(t, s, colleague, "", "")
	shareWith(t, s, own, colleague, "third")
	shareWith(t, s, shared, user)
	_, err = s.Change(ctx, own, func(c *Change) error {
		_, err := c.Copy("third", func(run *Change) error {
			run.Hidden, run.Shared = true, &protocol.Shared{Owner: user, Original: own}
			return nil
		})
		_, unstored := c.Keep(KeptRun{Owner: user, Investigation: own}, "<p>", "", 0)
		_, unkept := c.Revision().AddWord(protocol.Definition{Environment: "shop", Owner: c.Owner, Text: "Active"})
		return errors.Join(err, unstored, unkept)
	})
	require.NoError(t, err)
	_, err = s.AddReport(ctx, user, protocol.Recipe{})
	require.NoError(t, err)
	s.writer.MustExec(s.writer.Rebind(`INSERT INTO schedules (id, owner, cron, next_at, stopped, created_at, body) VALUES ('s', ?, '', 0, '', 0, '{}')`), user)
	for _, held := range holdings {
		require.Equal(t, held.column != "" || slices.Contains([]string{"audit", "entries"}, held.table), mentions(t, s, held.table, user), held.table)
	}
	return own, shared
}

func mentions(t *testing.T, s *Store, table, text string) bool {
	return strings.Contains(fmt.Sprint(rowsOf(t, s, table)), text)
}

func TestEveryTableSaysWhatItHoldsOfAUser(t *testing.T) {
	s := openAt(t, &config.Config{DataDir: t.TempDir()})
	var tables, declared []string
	require.NoError(t, s.db.Select(&tables, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`))
	for _, held := range holdings {
		declared = append(declared, held.table)
		var columns []string
		require.NoError(t, s.db.Select(&columns, `SELECT name FROM pragma_table_info(?) WHERE name LIKE '%owner%' OR name LIKE '%user%' OR name LIKE '%\_by' ESCAPE '\'`, held.table))
		if held.table != "audit" {
			require.Subset(t, []string{held.column}, columns, "%s has a column that erase and transfer would miss", held.table)
		}
	}
	require.ElementsMatch(t, tables, declared, "add the new table to holdings")
}

func TestErasingLeavesOnlyTheAuditAndTheBar(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx := openAt(t, cfg), t.Context()
		_, shared := withEverything(t, s, "leaver", "second")
		work, err := s.Erase(ctx, "leaver")
		require.NoError(t, err)
		require.Subset(t, work, Work{"investigations": 1, "reports": 1, "definitions": 1, "kept_runs": 1})
		for _, held := range holdings {
			require.Equal(t, held.table == "audit" || held.table == "people", mentions(t, s, held.table, "leaver"), held.table)
		}
		kept, err := s.Investigation(ctx, shared)
		require.NoError(t, err)
		require.Zero(t, kept.SharedWith)
		_, err = s.SignIn(ctx, signInAs("1", "Leaver"))
		require.ErrorIs(t, err, ErrBarred)
	})
}

func TestATransferMovesWorkAndNoAccess(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx := openAt(t, cfg), t.Context()
		own, shared := withEverything(t, s, "leaver", "second")
		_, err := s.Transfer(ctx, "leaver", "second")
		require.NoError(t, err)
		for _, held := range holdings {
			if held.column != "" {
				require.Equal(t, !held.work, mentions(t, s, held.table, "leaver"), held.table)
			}
		}
		moved, err := s.Investigation(ctx, own)
		require.NoError(t, err)
		require.Equal(t, []any{"second", 1}, []any{moved.Owner, moved.SharedWith})
		require.NoError(t, s.FindShare(ctx, own, "third"))
		require.NoError(t, s.FindShare(ctx, shared, "leaver"))
	})
}

func TestATransferThatCannotFitMovesNothing(t *testing.T) {
	s, ctx := openAt(t, &config.Config{DataDir: t.TempDir()}), t.Context()
	own, _ := withEverything(t, s, "leaver", "second")
	for n := range protocol.MaxDefinitions {
		err := s.Revise(ctx, "", func(r Revision) error {
			_, err := r.AddWord(protocol.Definition{Environment: "shop", Owner: "second", Text: fmt.Sprint(n)})
			return err
		})
		require.NoError(t, err)
	}
	_, err := s.Transfer(ctx, "leaver", "second")
	require.ErrorIs(t, err, ErrTooManyDefinitions)
	kept, err := s.Investigation(ctx, own)
	require.NoError(t, err)
	require.Equal(t, "leaver", kept.Owner)
}

func TestTwinsStayApartUntilTheyAreJoined(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx := openAt(t, cfg), t.Context()
		pairAs(t, s, "user0")
		withEverything(t, s, "User0", "user0")
		both := withMessage(t, s, "third", "", "")
		shareWith(t, s, both, "User0", "user0")
		name, _, err := s.Spelling(ctx, "User0")
		require.NoError(t, err)
		require.Equal(t, "User0", name)
		_, _, err = s.Spelling(ctx, "USER0")
		require.Equal(t, Twins{"User0", "user0"}, err)

		_, err = s.Transfer(ctx, "User0", "user0")
		require.NoError(t, err)
		for _, held := range holdings {
			require.False(t, held.column != "" && mentions(t, s, held.table, "User0"), held.table)
		}
		browsers, err := s.BrowsersOf(ctx, "user0")
		require.NoError(t, err)
		require.Len(t, browsers, 2)
		shared, err := s.History(ctx, HistoryQuery{Owner: "user0", Shared: true, Limit: 9})
		require.NoError(t, err)
		require.Len(t, shared, 1, "nothing is shared with its own owner")
		require.Equal(t, 1, shared[0].SharedWith)
		require.Contains(t, auditEvents(t, s, AuditFilter{User: "USER0"}), AuditEnrolled, "entries under the old spelling are still found")
	})
}

func TestAnAccountTakesOnlyANameThatIsItsOwn(t *testing.T) {
	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s, ctx := openAt(t, cfg), t.Context()
		try := func(in SignIn) error {
			_, err := s.SignIn(ctx, in)
			return err
		}
		unverified := func(subject, name string) SignIn {
			in := signInAs(subject, name)
			in.Verified = false
			return in
		}
		pairAs(t, s, "paired")
		require.ErrorIs(t, try(unverified("1", "Paired")), ErrNameTaken)
		require.NoError(t, s.Admit(ctx, "paired", true))
		require.NoError(t, try(unverified("1", "Paired")))
		require.ErrorIs(t, try(unverified("2", "paired")), ErrNameTaken, "the name was open only once")
		require.ErrorIs(t, try(signInAs("2", "paired")), ErrNameTaken)

		first := unverified("2", "new")
		require.NoError(t, try(first))
		require.ErrorIs(t, try(first), ErrReplayed)
		renamed, err := s.SignIn(ctx, unverified("2", "paired"))
		require.NoError(t, err)
		require.Equal(t, "new", renamed.User)

		moved := signInAs("1", "new")
		moved.Issuer = "https://next.test"
		require.NoError(t, try(moved), "a verified email carries over to a new provider")
		_, err = s.BrowserByToken(ctx, first.TokenHash)
		require.ErrorIs(t, err, ErrNotFound)
	})
}

func TestARestoreSignsNobodyInAndNamesWhoMayComeBack(t *testing.T) {
	original, ctx := openAt(t, &config.Config{DataDir: t.TempDir()}), t.Context()
	later := signInAs("1", "revoked later")
	for _, in := range []SignIn{later, signInAs("2", "revoked before")} {
		_, err := original.SignIn(ctx, in)
		require.NoError(t, err)
	}
	_, err := original.RevokeUser(ctx, "revoked before")
	require.NoError(t, err)
	require.NoError(t, original.Enrol(ctx, "root", Scope{}))
	backup := backupOf(t, &config.Config{DataDir: original.dataDir})

	onBothStores(t, func(t *testing.T, cfg *config.Config) {
		s := openAt(t, cfg)
		restored, err := s.Restore(ctx, bytes.NewReader(backup), "it", false)
		require.NoError(t, err)
		want := []Person{{Name: "revoked later", Account: later.Account}, {Name: "root", Operator: &Scope{}}}
		require.ElementsMatch(t, want, restored.People)
		person, err := s.Person(ctx, "revoked later")
		require.NoError(t, err)
		require.Equal(t, want[0], person, "no groups are left for a schedule to run with")
		_, err = s.BrowserByToken(ctx, later.TokenHash)
		require.ErrorIs(t, err, ErrNotFound)
		_, err = s.SignIn(ctx, signInAs("2", "another name"))
		require.ErrorIs(t, err, ErrBarred)
	})
}
