package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type script struct{ protocol.Thread }

// stepOf reads "sql DATASET", "chart DATASET" or a snippet.
func stepOf(source string) protocol.Step {
	switch tool, dataset, _ := strings.Cut(source, " "); tool {
	case "sql":
		return protocol.Step{Tool: protocol.ToolQuery, Args: protocol.Args{SQL: "SELECT 1", Dataset: dataset}}
	case "chart":
		return protocol.Step{Tool: protocol.ToolRenderChart, Args: protocol.Args{Dataset: dataset, Type: "histogram", X: "x"}}
	}
	return protocol.Step{Tool: protocol.ToolRunJS, Args: protocol.Args{Code: source}}
}

// say adds an entry with successful steps (see stepOf), and returns the last step so far.
func (s *script) say(kind protocol.EntryKind, text string, steps ...string) *protocol.Step {
	seq := len(s.Entries) + 1
	s.Entries = append(s.Entries, protocol.Entry{Seq: seq, Kind: kind, Text: text})
	for _, source := range steps {
		step := stepOf(source)
		step.ID, step.Entry, step.Title, step.Outcome = fmt.Sprintf("s%d", len(s.Steps)+1), seq, "A step", protocol.OutcomeOK
		step.StartedAt = new(day("2025-04-10"))
		s.Steps = append(s.Steps, step)
	}
	return &s.Steps[len(s.Steps)-1]
}

// draft returns the draft, which must be fit to save, and a line for each of its blocks.
func (s *script) draft(t *testing.T) (protocol.Draft, []string) {
	s.Investigation.Environment = "shop"
	s.Investigation.Title = cmp.Or(s.Investigation.Title, "Orders")
	made, err := draft(s.Thread)
	require.NoError(t, err)
	settled, err := bare.settle(made.Recipe)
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

func TestADraftIsTheReplayWithItsAnswers(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "Let me look.", "sql users").Tool = protocol.ToolDescribeTable
	s.say(protocol.EntryReply, "", "sql orders", "orders[0]")
	s.say(protocol.EntryReply, "", "orders.pop(); oops()").Outcome = protocol.OutcomeFailed
	s.say(protocol.EntryReply, "", "late = orders.slice(); ({ n: 1 })", "chart late")
	s.say(protocol.EntryReply, "It is {{s3.wrong}}.")
	s.say(protocol.EntryCorrection, "s3 has no wrong")
	s.say(protocol.EntryReply, "There are {{s5.n|number}} late.\n\nOr {{s4.n}}.")
	s.say(protocol.EntryTyped, "", "sql orders").Recomputes = "s2"
	s.say(protocol.EntryReply, "Of {{s7.row_count}} orders.\n\n/remember Late means unpaid")
	s.say(protocol.EntryQuestion, "And?")
	s.say(protocol.EntryReply, "", "orders[1]")
	s.say(protocol.EntryReply, "Which do you mean?")

	made, outline := s.draft(t)
	require.Equal(t, []string{
		"s2 orders", "s3 orders[0]", "s4 orders.pop(); oops()", "s5 late = orders.slice(); ({ n: 1 })", "s6 late",
		"There are {{s5.n|number}} late.\n\nOr (no figure).", "Of {{s2.row_count}} orders.",
	}, outline)
	require.True(t, made.Recipe.Blocks[2].Step.Expected.Failed)
	require.Equal(t, []protocol.Offer{{Before: 7, Text: "Which do you mean?", Typed: []string{}}}, made.Offers)
	require.Len(t, made.Notes, 1)
}

func TestDraftShowsTheResultsOfTypedSteps(t *testing.T) {
	var s script
	for _, step := range []string{"sql orders", "sql orders", "orders.length", "sql users"} {
		s.say(protocol.EntryTyped, "", step)
	}
	s.say(protocol.EntryTyped, "", "for (;;);").Outcome = protocol.OutcomeKilled
	s.say(protocol.EntryTyped, "", "1")
	made, outline := s.draft(t)
	require.Equal(t, []string{"s1 orders", "s2 orders", "s3 orders.length (shown)", "s4 users (shown)", "", "s6 1 (shown)"}, outline)
	require.True(t, made.Recipe.Blocks[4].Reset)
}

func TestTypedFiguresAndValuesAreFlaggedAndNotDropped(t *testing.T) {
	s := script{protocol.Thread{Investigation: protocol.Investigation{Title: "Why is zorblat late?"}}}
	s.say(protocol.EntryReply, "", "sql orders").Receipt = `{"sample":[{"customer":"Quill & Sons Ltd","login":"zorblat"}]}`
	snippet := s.say(protocol.EntryReply, "", "({ n: 1, by: {} })")
	snippet.Title, snippet.Receipt = "Check the 417 orders", `{"value":{"n":417,"by":{"Fernway":3}}}`
	const prose = "1. There are {{s2.n}} orders in USD, or $1,200.50.\n\nQuill & Sons Ltd has {{s2.by.Fernway}}."
	s.say(protocol.EntryReply, "## Why is zorblat late?\n\n"+prose)

	made, outline := s.draft(t)
	require.Equal(t, []string{"s1 orders", "s2 ({ n: 1, by: {} })", prose}, outline)
	require.Equal(t, "Why is zorblat late?", made.Recipe.Title)
	require.Equal(t, []string{"0 zorblat", "2 417", "3 Quill & Sons Ltd", "3 Fernway", "3 1,200.50"}, flagged(made.Recipe, protocol.FlagTyped))

	made.Recipe.Title, made.Recipe.Blocks[2].Keep = "Late orders", []string{"Fernway", "1,200.50"}
	require.Equal(t, []string{"2 417", "3 Quill & Sons Ltd"}, flagged(made.Recipe, protocol.FlagTyped))
	settled, err := bare.settle(made.Recipe)
	require.NoError(t, err)
	stored, err := json.Marshal(settled)
	require.NoError(t, err)
	require.NotContains(t, string(stored), "zorblat", "a value that was edited out is not kept on the side")
}

func TestDraftPointsOutValuesInCode(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "", "sql orders").Receipt = `{"sample":[{"customer":"Fernway"}]}`
	s.say(protocol.EntryReply, "", `orders.filter(o => o.customer === "Fernway")`)
	s.say(protocol.EntryReply, "{{s2.length}}")
	made, _ := s.draft(t)
	require.Len(t, made.Notes, 1)
	require.Contains(t, made.Notes[0], `s2 has "Fernway" written`)
}

func TestDraftNeedsAResult(t *testing.T) {
	var s script
	s.say(protocol.EntryReply, "", "sql orders")
	s.say(protocol.EntryReply, "Which orders do you mean?")
	_, err := draft(s.Thread)
	require.ErrorContains(t, err, "no result to save")
}

func TestADraftMovesWithItsLastAnswersPeriod(t *testing.T) {
	const question = "How did April go?"
	s := script{protocol.Thread{Investigation: protocol.Investigation{Title: question}}}
	s.Entries = []protocol.Entry{{Seq: 1, Kind: protocol.EntryQuestion, Text: question}}
	ask := func(days *protocol.Period, answer string) {
		query := s.say(protocol.EntryReply, "", "sql ")
		query.Args.SQL, query.Args.Period, query.TitleTemplate = "SELECT :from", days, "Orders in {{period}}"
		s.say(protocol.EntryReply, answer)
		s.Entries[len(s.Entries)-1].PeriodStep = s.Steps[len(s.Steps)-1].ID
	}
	ask(march, "{{s1.row_count}} in {{period}}.")
	ask(&protocol.Period{Name: protocol.PeriodLastMonth, From: april.From, To: april.To}, "{{s2.row_count}} in {{period}}.")
	made, outline := s.draft(t)
	require.Equal(t, []string{"s1 ", "{{s1.row_count}} in March 2025.", "s2 ", "{{s2.row_count}} in {{period}}."}, outline)
	require.Equal(t, "Orders in {{period}}", made.Recipe.Title)
	require.Equal(t, []*protocol.Period{{Name: protocol.PeriodLastMonth}, april}, []*protocol.Period{made.Recipe.Period, made.Recipe.WrittenFor})

	made.Recipe.Blocks[1].Keep = []string{"March 2025"}
	plan, err := planOn(made.Recipe, "2025-08-10", protocol.NewRun{})
	require.NoError(t, err)
	require.Equal(t, []string{"Orders in March 2025", "Orders in July 2025"}, []string{plan.Steps[0].Title, plan.Steps[1].Title})
	require.Equal(t, []string{"“Orders in March 2025” does not follow the period: it always covers March 2025."}, plan.Notes)
}
