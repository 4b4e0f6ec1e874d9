package app

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestAnOversizedCallIsNeitherStoredNorEchoed(t *testing.T) {
	f, huge := newFixture(t, testdb.SQLite(t)), strings.Repeat("x", 900_000)
	requireSmall := func(values ...any) {
		t.Helper()
		encoded, err := json.Marshal(values)
		require.NoError(t, err)
		require.NotContains(t, string(encoded), huge[:200])
	}
	requireRefusedAndSmall := func(id string) {
		t.Helper()
		entries, steps, err := f.app.Store.Transcript(t.Context(), id)
		require.NoError(t, err)
		require.Contains(t, steps[0].Error, "at most 64000 bytes")
		requireSmall(entries, steps, f.audit(store.AuditStepEnd))
	}

	f.turn("Go", modeltest.Call("query", sql("SELECT "+huge)), modeltest.Call(protocol.Tool(huge), "{}"), modeltest.Say("Done."))
	require.Equal(t, []protocol.Outcome{protocol.OutcomeFailed, protocol.OutcomeFailed}, f.outcomes())
	requireRefusedAndSmall(path.Base(f.path))
	requireSmall(string(f.model.Last().Body))

	client := f.agent(access.Grant{User: "u"}, "")
	requireRefusedAndSmall(client.call("query", "sql", "SELECT "+huge).Investigation)
	_, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: huge[:20_000]}) // It is also a header, which has its own limit.
	require.ErrorContains(t, err, "unknown tool")
	requireSmall(err.Error())
}
