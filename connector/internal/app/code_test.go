package app

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/checkout/gittest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var (
	searchHold = modeltest.Call("search_code", map[string]any{"search": "fraud_hold"})
	readOrder  = modeltest.Call("read_code", map[string]any{"path": "order.rb", "from": 40, "to": 42})
)

func withCode(t *testing.T) func(*config.Config) {
	repo := gittest.New(t, map[string]string{"order.rb": strings.Repeat("\n", 40) + "FRAUD_HOLD = 7\nREVIEW_ABOVE = 5000\nunread\n"})
	return withShop(func(shop *config.Environment) { shop.Code = repo.Dir })
}

func TestCodeIsCitedBudgetedAuditedAndLeftOutOfReplays(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withCode(t))
	const answer = `Status 7 is for totals over 5000: {{s2["order.rb:41-42"]}}.`
	f.turn("Why held?", searchHold, readOrder,
		modeltest.Say(`See {{s2["order.rb:41-43"]}} and {{s1["order.rb:42"]}}. It holds 41 orders.`), modeltest.Say(answer))
	for _, fault := range []string{"step s2 did not read those lines", "step s1 did not read those lines", "no step for them: 41."} {
		require.Contains(t, string(f.model.Last().Body), fault)
	}
	require.Equal(t, answer, f.lastEntry().Text)
	require.Empty(t, f.lastEntry().OwnNumbers)

	thread := f.thread()
	read := []protocol.Excerpt{{Path: "order.rb", First: 40, Lines: []string{"", "FRAUD_HOLD = 7", "REVIEW_ABOVE = 5000"}}}
	require.Equal(t, read, thread.Steps[1].Excerpts)
	require.EqualValues(t, len(thread.Steps[0].Receipt+thread.Steps[1].Receipt), thread.Investigation.ReleasedBytes)
	require.EqualValues(t, 4, thread.Investigation.Sent.CodeLines)
	require.Contains(t, f.sentTexts(), thread.Steps[1].Receipt)
	started := f.audit(store.AuditStepStart)
	require.Equal(t, []string{"Search the code for fraud_hold", "Read order.rb, lines 40 to 42"},
		[]string{started[0].Subject, started[1].Subject})

	f.turn("How many?", modeltest.Call("query", sql("SELECT count(*) AS n FROM orders")),
		modeltest.Say(`{{s3.rows[0].n}}, by {{s1["order.rb:41"]}}.`))
	var draft protocol.Draft
	wanted := protocol.NewDraft{Investigation: thread.Investigation.ID}
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, "/v1/reports/drafts", wanted, &draft))
	require.Len(t, draft.Recipe.Blocks, 2)
	require.Equal(t, "{{s3.rows[0].n}}, by `order.rb:41`.", draft.Recipe.Blocks[1].Text)
	require.Empty(t, draft.Notes)

	colleague := f.colleague(access.Grant{User: "second"})
	copied := f.recompute(colleague, f.derive(colleague, f.path+"/copies"))
	require.Len(t, copied.Steps, 4, "only the query runs again")
	require.Equal(t, read, copied.Steps[1].Excerpts)
}

func TestCodePastTheBudgetIsHeld(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withCode(t), func(cfg *config.Config) { cfg.Limits.Release = 20 })
	require.Equal(t, protocol.StatusPaused, f.turn("Why held?", readOrder))
	require.NotContains(t, string(f.model.Last().Body), "FRAUD_HOLD")
}

func TestCodeIsReadOnlyWhereTheConfigAndTheShieldAllowIt(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withOther, withCode(t))
	for name, request := range map[string]protocol.NewInvestigation{
		"not set":           {Environment: "other"},
		"sealed":            {Environment: "shop", Privacy: protocol.PrivacySealed, Columns: &protocol.Columns{Code: []string{"shop"}}},
		"not on the shield": {Environment: "shop", Columns: &protocol.Columns{}},
	} {
		var err error
		f.path, err = f.browser.Create(t.Context(), request)
		require.NoError(t, err)
		f.turn("Hello", modeltest.Call("unknown", sql("")), modeltest.Say("Hello."))
		require.NotRegexp(t, "search_code|read_code|application's", string(f.model.Last().Body), name)
		f.turn("Why held?", readOrder, modeltest.Say("I cannot tell."))
		require.Contains(t, f.thread().Steps[1].Error, "may not read the application's code", name)
	}

	var err error
	f.path, err = f.browser.Create(t.Context(), protocol.NewInvestigation{
		Environment: "other", Environments: []protocol.Source{{Environment: "shop"}},
	})
	require.NoError(t, err)
	f.turn("/draft", readOrder, modeltest.Call("read_code", map[string]any{"path": "order.rb", "environment": "shop"}), modeltest.Say("Done."))
	require.Equal(t, "other has no code. Give the environment shop.", f.thread().Steps[0].Error)
	require.Regexp(t, "FRAUD_HOLD.*best source for a definition", string(f.model.Last().Body))

	unread := f.investigation()
	withShop(func(shop *config.Environment) { shop.Code = "" })(f.cfg)
	f.restart()
	_, err = f.browser.Turn(t.Context(), f.path, "And?")
	require.ErrorContains(t, err, "The code of shop has been turned off")
	f.path = unread
	f.turn("Hello", modeltest.Say("Hello."))
	require.Equal(t, "Hello.", f.lastEntry().Text)
	require.Empty(t, f.thread().Investigation.Columns.Code)
}

func TestAnOutsideAgentReadsAndCitesCode(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), withCode(t))
	agent := f.agent(access.Grant{User: "first"}, "")
	found := agent.call("search_code", "search", "hold 7")
	require.JSONEq(t, `{"step":"s1","code":[{"path":"order.rb","lines":["41: FRAUD_HOLD = 7"]}]}`, string(found.Result))
	require.Contains(t, found.Briefing, "# The application's code")
	save := func(text string) mcpReply {
		return agent.call("save_answer", "investigation", found.Investigation, "text", text)
	}
	require.Contains(t, save(`{{s1["order.rb:42"]}}`).Error, "did not read those lines")
	require.False(t, save(`{{s1["order.rb:41"]}}`).failed)
}

func TestHealthFindsWhyCodeCannotBeRead(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), withCode(t))
	line := func(change func(*config.Environment)) string {
		shop := f.cfg.Environments["shop"]
		change(&shop)
		cfg := &config.Config{Limits: f.cfg.Limits, Environments: map[string]config.Environment{"shop": shop}}
		for _, check := range health.Connections(t.Context(), cfg).Checks {
			if check.Code == "code.read" {
				return string(check.Status) + ": " + check.Detail
			}
		}
		return ""
	}
	require.Contains(t, line(func(*config.Environment) {}), "ok: the model may search 1 tracked file")
	require.Empty(t, line(func(shop *config.Environment) { shop.Code = "" }))
	require.Contains(t, line(func(shop *config.Environment) { shop.Privacy = protocol.PrivacySealed }), "because privacy is sealed")
	require.Contains(t, line(func(shop *config.Environment) { shop.Code = filepath.Join(shop.Code, "gone") }), "cannot be opened")

	t.Setenv("PATH", t.TempDir())
	require.Contains(t, line(func(*config.Environment) {}), "git is not installed")
	f.turn("Why held?", readOrder, modeltest.Say("I cannot tell."))
	require.Equal(t, "The connector could not read the code. Whoever runs it can find the cause with `reckon health`.",
		f.thread().Steps[0].Error)
}

func TestCodeIsReadForEveryTenantWithoutTheirKeys(t *testing.T) {
	repo := gittest.New(t, map[string]string{"order.rb": "FRAUD_HOLD = 7 unless tenant == 'eu-bolt'\n"})
	f := newTenancy(t, withShop(func(shop *config.Environment) { shop.Code = repo.Dir }))
	f.turn("Why held?", searchHold, modeltest.Call("read_code", map[string]any{"path": "order.rb"}), modeltest.Say("For fraud."))
	results := f.model.Last().Results()
	require.Len(t, results, 2)
	for _, result := range results {
		require.Contains(t, result, "FRAUD_HOLD = 7")
		require.NotRegexp(t, anyKey, result)
	}
}
