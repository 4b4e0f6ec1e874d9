package gate

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

var privateNote = Gate{Step: "s1", Privacy: protocol.PrivacySummaries, Private: Private{Patterns: []string{"note"}}}

func TestTheUserKeepsPrivateCellsAndNoBlankIsStored(t *testing.T) {
	release, local := privateNote.Query(QueryCall{}, result(9))
	require.NotContains(t, kept(t, release), "marker")
	require.Contains(t, release.Receipt.String(), `{"id":4,"note":"[private]"}`)
	require.JSONEq(t, `{"row_count":9}`, string(release.Value))
	require.Equal(t, []string{"sample", "rows"}, release.WithheldKeys)
	require.Contains(t, string(local.Value), "marker-8")
}

func TestAPlanThatMayQuoteAPrivateCellIsWithheld(t *testing.T) {
	plan := &database.Result{Plan: true, Rows: 1, Columns: []database.Column{{Name: "plan"}}, Head: [][]json.RawMessage{{encode("Filter: marker")}}}
	g := privateNote
	release, _ := g.Query(QueryCall{}, plan)
	require.Contains(t, kept(t, release), "marker")
	g.SQL = g.Private.Trace([]guard.Token{{Kind: guard.Word, Text: "note", Value: "note"}})
	release, _ = g.Query(QueryCall{}, plan)
	require.NotContains(t, kept(t, release), "marker")
}

func TestASnippetIsSealedOnlyOnceTheSandboxHasAPrivateColumn(t *testing.T) {
	g, value := privateNote, protocol.SnippetResult{Value: &protocol.Part{Type: protocol.ValueString, JSON: encode("marker")}}
	require.Contains(t, kept(t, g.Snippet("({ note: 1 })", value)), "marker")
	g.Private.Sandbox = g.Private.AfterDataset([]string{"Who it is"})
	require.Contains(t, kept(t, g.Snippet("rows[0].id", value)), "marker")
	for _, code := range []string{"rows[0].note", "rows[0]['Who it is']", "rows.map(({ Note }) => Note)"} {
		require.NotContains(t, kept(t, g.Snippet(code, value)), "marker", code)
	}
}

func TestAChartThatMayShowAPrivateCellGivesNoPicture(t *testing.T) {
	g, fetch := open, func() ([]byte, error) { return []byte("png"), nil }
	for _, want := range []string{"png", ""} {
		picture, err := g.Picture(fetch)
		require.NoError(t, err)
		require.Equal(t, want, string(picture.PNG()))
		g.Private.Sandbox = g.Private.AfterDataset([]string{"note"})
	}
}

func TestAnyTokensCanBeTraced(t *testing.T) {
	words := strings.Fields("select from union all ( ) [ ] , * . as note count over distinct end ::")
	random := rand.New(rand.NewPCG(17, 17))
	for range 5000 {
		var sql []guard.Token
		named := false
		for range random.IntN(25) {
			word := words[random.IntN(len(words))]
			kind := guard.Symbol
			if identifier.MatchString(word) {
				kind = guard.Word
			}
			sql, named = append(sql, guard.Token{Kind: kind, Text: word, Value: word}), named || word == "note"
		}
		lineage := privateNote.Private.Trace(sql)
		require.Equal(t, named, lineage.Touches, sql)
		require.True(t, named || len(lineage.places)+len(lineage.names) == 0, sql)
	}
}
