package report

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type script struct{ protocol.Thread }

// say adds an entry with successful steps (see stepOf), and returns the last step so far.
func (s *script) say(kind protocol.EntryKind, text string, steps ...string) *protocol.Step {
	seq := len(s.Entries) + 1
	s.Entries = append(s.Entries, protocol.Entry{Seq: seq, Kind: kind, Text: text})
	for _, source := range steps {
		step := stepOf(source)
		step.ID, step.Entry, step.Title, step.Outcome = fmt.Sprintf("s%d", len(s.Steps)+1), seq, "A step", protocol.OutcomeOK
		s.Steps = append(s.Steps, step)
	}
	return &s.Steps[len(s.Steps)-1]
}

// draft returns the draft, which must be fit to save, and a line for each of its blocks.
func (s *script) draft(t *testing.T) (protocol.Draft, []string) {
	made, err := draft(s.Thread, "sqlite", day("2025-04-10"))
	require.NoError(t, err)
	settled, err := settle(made.Recipe)
	require.NoError(t, err)
	require.Equal(t, made.Recipe, settled)

	var outline []string
	for _, block := range made.Recipe.Blocks {
		line := block.Text
		if step := block.Step; step != nil {
			line = fmt.Sprint(step.ID, " ", step.Args.Dataset+step.Args.Code, map[bool]string{true: " (shown)"}[step.Show])
		}
		outline = append(outline, line)
	}
	return made, outline
}

func TestDraftKeepsOnlyWhatTheResultsNeed(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "Let me look.", "sql users").Tool = protocol.ToolDescribeTable
	s.say(protocol.EntryReply, "", "sql orders", "orders[0]")
	s.say(protocol.EntryReply, "", "late = ordrs").Outcome = protocol.OutcomeFailed
	s.say(protocol.EntryReply, "", "late = orders.slice(); ({ n: 1 })", "chart late")
	s.say(protocol.EntryReply, "It is {{s3.wrong}}.")
	s.say(protocol.EntryCorrection, "s3 has no wrong")
	s.say(protocol.EntryReply, "There are {{s5.n|number}} late.\n\nOr {{s4.n}}.")
	s.say(protocol.EntryTyped, "", "sql orders").Recomputes = "s2"
	s.say(protocol.EntryReply, "Of {{s7.row_count}} orders.")

	made, outline := s.draft(t)
	require.Equal(t, []string{
		"s1 orders", "s2 late = orders.slice(); ({ n: 1 })", "s3 late",
		"There are {{s2.n|number}} late.", "Of {{s1.row_count}} orders.",
	}, outline)
	require.Empty(t, made.Offers)
	require.Equal(t, []string{"Text that cites a failed step, or cites one wrongly, is left out."}, made.Notes)
}

func TestDraftShowsTheResultsOfTypedSteps(t *testing.T) {
	var s script
	for _, step := range []string{"sql orders", "sql orders", "const unused = 1", "const two = 2", "orders.length * two", "sql users"} {
		s.say(protocol.EntryTyped, "", step)
	}
	_, outline := s.draft(t)
	require.Equal(t, []string{"s1 orders", "s2 const two = 2", "s3 orders.length * two (shown)", "s4 users (shown)"}, outline)
}

func TestDraftStoresNoValueByDefault(t *testing.T) {
	s := script{protocol.Thread{Investigation: protocol.Investigation{Title: "Why is zorblat late?"}}}
	query := s.say(protocol.EntryReply, "", "sql orders")
	query.Args.SQL = "SELECT * FROM orders WHERE status = 'paid'"
	query.Receipt = `{"sample":[{"customer":"Quill & Sons Ltd","status":"paid","login":"zorblat"}]}`
	snippet := s.say(protocol.EntryReply, "", "({ n: 1, by: {} })")
	snippet.Title, snippet.Receipt = "Check the 417 orders", `{"value":{"n":417,"by":{"Fernway":3}}}`
	s.say(protocol.EntryReply, `## Late orders

1. There are {{s2.n}} paid orders.

That is 417, or $1,200.50.

Quill & Sons Ltd is worst, then zorblat.

Quill has {{s2.by.Fernway}}.

It got worse in March, with three lost.`)

	made, outline := s.draft(t)
	require.Equal(t, []string{"s1 ({ n: 1, by: {} }) (shown)", "## Late orders", "1. There are {{s1.n}} paid orders."}, outline)
	require.Equal(t, []protocol.Offer{
		{Before: 3, Text: "That is 417, or $1,200.50.", Typed: []string{"417", "1,200.50"}},
		{Before: 3, Text: "Quill & Sons Ltd is worst, then zorblat.", Typed: []string{"Quill & Sons Ltd", "zorblat"}},
		{Before: 3, Text: "Quill has {{s1.by.Fernway}}.", Typed: []string{"Quill", "Fernway"}},
		{Before: 3, Text: "It got worse in March, with three lost.", Typed: []string{"March", "three"}},
	}, made.Offers)
	stored, err := json.Marshal(made.Recipe)
	require.NoError(t, err)
	require.NotRegexp(t, `417|Quill|zorblat|Fernway`, string(stored))
}

func TestDraftPointsOutValuesAndDatesInCode(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "", "sql orders").Receipt = `{"sample":[{"customer":"Fernway"}]}`
	s.say(protocol.EntryReply, "", `orders.filter(o => o.customer === "Fernway")`, `orders.filter(o => o.at > "2025-03-01")`)
	s.say(protocol.EntryReply, "{{s2.length}} and {{s3.length}}")
	made, _ := s.draft(t)
	require.Len(t, made.Notes, 2)
	require.Contains(t, made.Notes[0], `s2 has "Fernway" written`)
	require.Contains(t, made.Notes[1], "s3 has a fixed date")
}

func TestDraftNeedsAResult(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "", "sql orders")
	s.say(protocol.EntryReply, "Which orders do you mean?")
	_, err := draft(s.Thread, "sqlite", day("2025-04-10"))
	require.ErrorContains(t, err, "no result to save")
}

func TestParagraphsKeepFencedCodeWhole(t *testing.T) {
	require.Equal(t, []string{"a\r\nb", "```\nx\n\ny\n```", "c"}, paragraphs("a\r\nb\r\n\r\n```\nx\n\ny\n```\n\n\nc"))
}
