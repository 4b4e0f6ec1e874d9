package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

var (
	open      = Gate{Step: "s1", Privacy: protocol.PrivacyRows}
	summaries = Gate{Step: "s1", Privacy: protocol.PrivacySummaries}
	sealed    = Gate{Step: "s1", Privacy: protocol.PrivacySealed}
	ofOrders  = Gate{Step: "s1", Privacy: protocol.PrivacySummaries, Dataset: "orders"}
)

// result has the given number of rows, each an id and a note with a marker.
func result(rows int) *database.Result {
	r := &database.Result{Rows: int64(rows), Columns: []database.Column{
		{Name: "id", Type: "int4", Kind: database.KindInteger, Revive: protocol.RevivePlain},
		{Name: "note", Type: "text", Kind: database.KindText, Revive: protocol.RevivePlain},
	}}
	for n := range min(rows, protocol.MaxDirectRows) {
		r.Head = append(r.Head, []json.RawMessage{encode(n), encode(fmt.Sprintf("marker-%d", n))})
	}
	return r
}

func kept(t *testing.T, release Release) string {
	t.Helper()
	require.True(t, json.Valid([]byte(release.Receipt.String())), release.Receipt.String())
	return string(encode(release))
}

func TestSummary(t *testing.T) {
	release, _ := ofOrders.Query(QueryCall{Delivered: true}, result(900))
	require.Equal(t, `{"step":"s1","row_count":900,"dataset":"orders","columns":[`+
		`{"name":"id","type":"int4","js":"number","nulls":0},{"name":"note","type":"text","js":"string","nulls":0}],"sample":[`+
		`{"id":0,"note":"marker-0"},{"id":1,"note":"marker-1"},{"id":2,"note":"marker-2"},{"id":3,"note":"marker-3"},{"id":4,"note":"marker-4"}]}`, release.Receipt.String())
	require.False(t, release.Withheld)
}

func TestNotesFromDataStayWithTheUserWhenSealed(t *testing.T) {
	noted := result(1)
	noted.Notes = []database.Note{{Text: "Of the schema."}, {Text: "Of the rows.", FromData: true}}

	release, local := ofOrders.Query(QueryCall{Delivered: true}, noted)
	require.Equal(t, []string{"Of the schema.", "Of the rows."}, release.Notes)
	require.Contains(t, release.Receipt.String(), `"notes":["Of the schema.","Of the rows."]`)
	require.Empty(t, local.Notes)

	release, local = sealed.Query(QueryCall{}, noted)
	require.Equal(t, []string{"Of the schema."}, release.Notes)
	require.Contains(t, release.Receipt.String(), "Of the schema.")
	require.NotContains(t, kept(t, release), "Of the rows.")
	require.Equal(t, []string{"Of the rows."}, local.Notes)
}

func TestRowsReleased(t *testing.T) {
	for _, c := range []struct {
		gate        Gate
		askedRows   bool
		rows, marks int
		says        string
	}{
		{summaries, false, 0, 0, `"rows":[]`},
		{summaries, false, 5, 5, `"rows":[{`},
		{summaries, false, 6, 5, `"sample":[{`},
		{summaries, true, 6, 5, "needs privacy"},
		{open, false, 200, 5, `"sample":[{`},
		{open, true, 200, 200, `"rows":[{`},
		{open, true, 201, 5, "whole or not at all"},
		{sealed, true, 3, 0, `"type":"text"}]}`},
		{Gate{Step: "s1", Privacy: "a level from the future"}, true, 3, 0, `"type":"text"}]}`},
	} {
		release, _ := c.gate.Query(QueryCall{Rows: c.askedRows}, result(c.rows))
		require.Equal(t, c.marks, strings.Count(release.Receipt.String(), "marker-"), "%+v", c)
		require.Equal(t, c.marks, strings.Count(string(release.Value), "marker-"), "%+v", c)
		require.Contains(t, release.Receipt.String(), c.says)
	}
}

func TestDirectRowsAreBoundedInBytes(t *testing.T) {
	wide := result(100)
	wide.Columns[1].Name = strings.Repeat("n", 400)
	release, _ := open.Query(QueryCall{Rows: true}, wide)
	require.Equal(t, 5, strings.Count(release.Receipt.String(), "marker-"))
}

func TestTheUserKeepsWhatIsWithheld(t *testing.T) {
	release, local := sealed.Query(QueryCall{}, result(12))
	require.Equal(t, 12, strings.Count(string(local.Value), "marker-"))
	require.Equal(t, []string{"rows"}, release.WithheldKeys)
	require.JSONEq(t, `{"row_count":12}`, string(release.Value))
	require.NotContains(t, release.Receipt.String(), "nulls")
}

func TestLongCellsAreShortenedAndMarked(t *testing.T) {
	long := result(1)
	long.Head[0][1] = encode(strings.Repeat("é", 500_000))
	release, _ := summaries.Query(QueryCall{}, long)
	require.Less(t, len(release.Receipt.String()), 3000)
	require.Contains(t, release.Receipt.String(), "é… [shortened from 500000 characters]")
	require.True(t, release.Withheld)
}

func TestPlans(t *testing.T) {
	plan := result(8)
	plan.Plan = true
	release, _ := summaries.Query(QueryCall{}, plan)
	require.Contains(t, release.Receipt.String(), `"plan":"id | note\n0 | marker-0\n`)
	require.Contains(t, release.Receipt.String(), "marker-7")
	release, _ = sealed.Query(QueryCall{}, plan)
	require.NotContains(t, kept(t, release), "marker")
}

func TestTrapsNameOnlyThoseThatApply(t *testing.T) {
	columns := []database.Column{
		{Name: "total", Kind: database.KindDecimal, Revive: protocol.RevivePlain},
		{Name: "parcel", Kind: database.KindInteger, Revive: protocol.ReviveBigInt},
		{Name: "wide", Kind: database.KindDecimal, Revive: protocol.ReviveDecimal},
		{Name: "due", Kind: database.KindDate, Revive: protocol.RevivePlain},
		{Name: "settled", Kind: database.KindTimestamp, Revive: protocol.RevivePlain, Nulls: 3},
	}
	var starts []string
	for _, note := range traps(columns) {
		starts = append(starts, strings.Join(strings.Fields(note)[:2], " "))
	}
	require.Equal(t, []string{"parcel: BigInt.", "wide: exact", "due: a"}, starts)
	require.Empty(t, traps(columns[3:4]))
}

func TestDatabaseErrors(t *testing.T) {
	cast := &database.Error{Fault: database.FaultQuery, Code: "22P02", Message: `invalid integer: "marker-1"`}
	require.Contains(t, summaries.DatabaseError(cast).Receipt.String(), "marker-1")
	require.NotContains(t, kept(t, sealed.DatabaseError(cast)), "marker")
	require.Contains(t, sealed.DatabaseError(cast).Receipt.String(), "22P02")
	require.Contains(t, ofOrders.DatabaseError(cast).Receipt.String(), "earlier rows named orders are gone")
	for _, err := range []error{errors.New("the resolver threw: marker-2"), &database.Error{Fault: database.FaultLogin, Message: "marker-host refused"}} {
		require.NotContains(t, kept(t, open.DatabaseError(err)), "marker")
	}
}

func part(key string, value any) protocol.Part {
	p := protocol.Part{Key: key, Type: protocol.ValueNumber, Shape: "number", JSON: encode(value)}
	if list, ok := value.([]int); ok {
		p.Type, p.Shape = protocol.ValueArray, fmt.Sprintf("array of %d numbers", len(list))
	}
	return p
}

func objectOf(keys ...protocol.Part) protocol.SnippetResult {
	return protocol.SnippetResult{Value: &protocol.Part{Type: protocol.ValueObject, Shape: "object"}, Keys: keys}
}

func TestSmallFiguresSurviveBesideALargeKey(t *testing.T) {
	release := summaries.Snippet("", objectOf(part("all", make([]int, 1995)), part("late", 37), part("total", 830)))
	require.Equal(t, `{"late":37,"total":830}`, string(release.Value))
	require.Equal(t, []string{"all"}, release.WithheldKeys)
	require.Contains(t, release.Receipt.String(), `"withheld":{"all":"array of 1995 numbers`)
}

func TestOwnRowsAreDescribed(t *testing.T) {
	rows := part("", []int{1, 2, 3, 4, 5, 6})
	rows.OwnRows = true
	require.Nil(t, summaries.Snippet("", protocol.SnippetResult{Value: &rows}).Value)

	spread := objectOf(part("a", []int{1, 2, 3}), part("b", []int{4, 5, 6}), part("n", 6))
	spread.Value.OwnRows = true
	require.Equal(t, `{"n":6}`, string(summaries.Snippet("", spread).Value))

	collection := objectOf(part("a", 1))
	collection.MoreKeys = 800
	require.Nil(t, summaries.Snippet("", collection).Value)
}

func TestALoneDollarKeyIsNotReadAsATag(t *testing.T) {
	release := summaries.Snippet("", objectOf(part("$bigint", 1), part("all", make([]int, 3000))))
	require.Equal(t, `{"$object":{"$bigint":1}}`, string(release.Value))
}

func TestSealedNamesOnlyTheSnippetsOwnKeysInItsOrder(t *testing.T) {
	const code = `({ late, "two words": 1, total, [rows[0].note]: 2 })`
	release := sealed.Snippet(code, objectOf(part("total", 1), part("marker", 2), part("two words", 3), part("lat", 4), part("late", 5)))
	require.Contains(t, release.Receipt.String(), `"withheld":{"late":"number","two words":"number","total":"number"}`)
	require.Empty(t, release.WithheldKeys, "other keys exist, so any reference may resolve")
	require.Equal(t, []string{"late"}, sealed.Snippet(code, objectOf(part("late", 5))).WithheldKeys)
}

func TestSealedErrors(t *testing.T) {
	thrown := func(name string, line int) string {
		return sealed.Snippet("a\nb", protocol.SnippetResult{Error: &protocol.SnippetError{Name: name, Message: "marker", Line: line}}).Error
	}
	require.Regexp(t, `^TypeError \(line 2\)\. `, thrown("TypeError", 2))
	require.Regexp(t, `^Error\. `, thrown("marker", 4111))
}

// Whatever the browser posts, sealed keeps none of it and summaries keeps a bounded amount.
func TestAnyResultStaysWithinItsLevel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return "marker" + strings.Repeat("é<\"\n", random.IntN(1<<random.IntN(12))) }
	anyPart := func() protocol.Part {
		return protocol.Part{Key: text(), Type: protocol.ValueType(text()), Shape: text(), JSON: encode(text()), OwnRows: random.IntN(9) == 0}
	}
	for range 200 {
		posted := protocol.SnippetResult{Value: new(anyPart())}
		for range random.IntN(protocol.MaxParts) {
			posted.Keys, posted.Logs = append(posted.Keys, anyPart()), append(posted.Logs, anyPart())
		}
		if random.IntN(3) == 0 {
			posted.Error = &protocol.SnippetError{Name: text(), Message: text()}
		}
		chart := protocol.ChartResult{Fault: protocol.ChartFault(text()), Message: text()}
		require.NotContains(t, kept(t, sealed.Snippet("x", posted))+kept(t, sealed.Chart(chart, false)), "marker")

		release := summaries.Snippet("x", posted)
		require.True(t, utf8.ValidString(kept(t, release)))
		require.LessOrEqual(t, len(release.Value), protocol.MaxPartBytes)
		require.Less(t, len(release.Receipt.String()), 10_000)
	}
}
