package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type script struct{ protocol.Thread }

func (s *script) add(entry protocol.Entry, steps ...protocol.Step) {
	entry.Seq, entry.At = len(s.Entries)+1, time.Unix(int64(2*len(s.Steps)+1), 0)
	s.Entries = append(s.Entries, entry)
	for _, step := range steps {
		step.ID, step.Entry = fmt.Sprintf("s%d", len(s.Steps)+1), entry.Seq
		step.EndedAt = new(time.Unix(int64(2*len(s.Steps)+2), 0))
		if step.Outcome != protocol.OutcomeSkipped {
			step.StartedAt = step.EndedAt
		}
		s.Steps = append(s.Steps, step)
	}
}

// stepOf reads "sql NAME", "sql", "js", "chart" or "look", with ":OUTCOME" if it did not succeed.
func stepOf(word string) protocol.Step {
	word, outcome, _ := strings.Cut(word+":ok", ":")
	outcome, _, _ = strings.Cut(outcome, ":")
	tool, dataset, _ := strings.Cut(word, " ")
	tools := map[string]protocol.Tool{"sql": protocol.ToolQuery, "js": protocol.ToolRunJS, "chart": protocol.ToolRenderChart, "look": protocol.ToolFindTables}
	return protocol.Step{Tool: tools[tool], Args: protocol.Args{Dataset: dataset}, Outcome: protocol.Outcome(outcome)}
}

// play takes typed steps, the agent's ("agent js"), answers ("{{s1}}"), "reopen" and "recompute".
func play(lines ...string) *script {
	s := &script{}
	for _, line := range lines {
		switch own, byAgent := strings.CutPrefix(line, "agent "); {
		case byAgent:
			s.add(protocol.Entry{Kind: protocol.EntryReply}, stepOf(own))
		case strings.HasPrefix(line, "{{"):
			s.add(protocol.Entry{Kind: protocol.EntryReply, Text: line})
		case line == "reopen":
			s.add(protocol.Entry{Kind: protocol.EntryNotice, AfterSteps: len(s.Steps)})
		case line == "recompute":
			s.replay(Plan(s.Thread), nil)
		default:
			s.add(protocol.Entry{Kind: protocol.EntryTyped}, stepOf(line))
		}
	}
	return s
}

// replay ends each step as expected, but for the outcomes given by original ID.
func (s *script) replay(plan []protocol.Step, otherwise map[string]protocol.Outcome) {
	for i := range plan {
		step := &plan[i]
		if step.Outcome = protocol.OutcomeOK; step.Expected.Failed {
			step.Outcome = protocol.OutcomeFailed
		}
		if outcome, differs := otherwise[step.Recomputes]; differs {
			step.Outcome, step.Differs = outcome, "It differs."
		}
	}
	s.add(protocol.Entry{Kind: protocol.EntryTyped}, plan...)
}

// spell writes | for a reset, ! after a step that is expected to fail, and * after an edited one.
func spell(plan []protocol.Step) string {
	var words []string
	for _, step := range plan {
		mark := func(applies bool, text string) string { return map[bool]string{true: text}[applies] }
		words = append(words, mark(step.Fresh, "|")+step.Recomputes+mark(step.Expected.Failed, "!")+mark(step.Edited, "*"))
	}
	return strings.Join(words, " ")
}

func TestPlan(t *testing.T) {
	for name, c := range map[string]struct{ steps, want string }{
		"a failed snippet is kept":                  {"sql o,js:failed,js", "|s1 s2! s3"},
		"look-ups and snippets never started":       {"look,sql o,js:skipped,js", "|s2 s4"},
		"what binds nothing and does not show":      {"agent sql,agent sql,agent js,chart:failed,sql:failed,{{s2}}", "|s2 s3"},
		"a kill is a reset":                         {"sql o,js,js:killed,sql p,js", "|s1 s2 |s4 s5"},
		"so are a crash, a stop and reopening":      {"js,sql o:crashed,js,js:interrupted,js,reopen,js", "|s1 |s3 |s5 |s6"},
		"a stretch from which nothing shows":        {"agent sql o,agent js,reopen,agent sql o,agent js,{{s4}}", "|s3 s4"},
		"a stretch that an answer cites":            {"agent sql o,agent js,{{s2}},reopen,agent js", "|s1 s2 |s3"},
		"the last loss is taken back":               {"sql o,js:killed,sql,reopen", "|s1 s3"},
		"and so is what failed for want of it":      {"sql o,reopen,js:failed,chart o:failed", "|s1"},
		"a failed query unbinds its name":           {"sql o,sql o:failed,js:failed", "|s1 s2! s3!"},
		"at the end too, and when skipped":          {"js,sql o:skipped", "|s1 s2!"},
		"but not a name that was never bound":       {"sql p,sql o:failed,js", "|s1 s3"},
		"or one that is loaded again at once":       {"js,sql o:failed,sql o:failed,sql p,sql o", "|s1 s4 s5"},
		"a replay adds nothing to the next":         {"sql o,js,reopen,recompute,js,reopen,recompute", "|s1 s2 s5"},
		"a kill stays taken back":                   {"sql o,js:killed,recompute,js", "|s1 s4"},
		"a failed snippet alone is still state":     {"js:failed,sql", "|s1! s2"},
		"nothing succeeded, so nothing is replayed": {"look,sql:failed", ""},
	} {
		require.Equal(t, c.want, spell(Plan(play(strings.Split(c.steps, ",")...).Thread)), name)
	}
}

func TestAChartIsRedrawnAloneOnlyFromTheSameRows(t *testing.T) {
	pie := stepOf("chart o")
	pie.Args.Type = protocol.ChartPie
	for since, want := range map[string]bool{
		"look": true, "sql p": true, "reopen,recompute": true, "js": false, "js:failed": false, "sql o": false, "reopen": false, "sql p:crashed": false,
	} {
		_, possible := Redraw(play(strings.Split("sql o,chart o,"+since, ",")...).Thread, "s2", pie)
		require.Equal(t, want, possible, since)
	}
	for outcome, want := range map[protocol.Outcome]protocol.ChartType{protocol.OutcomeOK: protocol.ChartPie, protocol.OutcomeFailed: ""} {
		s := play("sql o", "chart o")
		alone, _ := Redraw(s.Thread, "s2", pie)
		alone.Outcome = outcome
		s.add(protocol.Entry{Kind: protocol.EntryTyped}, alone)
		plan := Plan(s.Thread)
		require.Equal(t, "|s1 s2", spell(plan))
		require.Equal(t, want, plan[1].Args.Type)
	}
}

func TestAReplayThatWentDifferently(t *testing.T) {
	s := play("sql o", "js", "js")
	s.replay(Plan(s.Thread), map[string]protocol.Outcome{"s2": protocol.OutcomeFailed, "s3": protocol.OutcomeSkipped})
	require.Equal(t, "|s1 s2 s3", spell(Plan(s.Thread)), "the next one expects what the first did")

	s.add(protocol.Entry{Kind: protocol.EntryTyped}, stepOf("js"))
	require.Equal(t, "|s1 s2 s3 |s4 s5! s7", spell(Plan(s.Thread)), "a step that was built on it gets the same state again")
}

func TestAnEditStays(t *testing.T) {
	s := play("sql o", "js", "js:killed")
	edited := protocol.Step{Title: "New", Args: protocol.Args{Code: "1"}}
	plan := PlanEdit(s.Thread, "s3", edited)
	require.Equal(t, "|s1 s2 s3*", spell(plan))
	s.replay(plan, nil)
	s.add(protocol.Entry{Kind: protocol.EntryTyped}, stepOf("js"))

	plan = Plan(s.Thread)
	require.Equal(t, "|s1 s2 s3 s7", spell(plan))
	require.Equal(t, edited.Args, plan[2].Args)
	require.Empty(t, PlanEdit(s.Thread, "s99", edited))
}

func TestEditingWhatFailedAfterReopeningGetsTheDatasetsBack(t *testing.T) {
	require.Equal(t, "|s1 s2*", spell(PlanEdit(play("sql o", "reopen", "js:failed").Thread, "s2", protocol.Step{})))
}

func TestAReplayIntoASandboxThatWasNotEmptiedIsAnEcho(t *testing.T) {
	s := play("sql o", "js:failed", "js", "reopen")
	again := []protocol.Step{stepOf("sql o"), stepOf("js")}
	again[0].Recomputes, again[1].Recomputes = "s1", "s3"
	s.add(protocol.Entry{Kind: protocol.EntryTyped}, again...)
	require.Equal(t, "|s1 s2! s3", spell(Plan(s.Thread)))

	s.add(protocol.Entry{Kind: protocol.EntryTyped}, stepOf("js"))
	require.Equal(t, "|s1 s2! s3 |s4 s5 s6", spell(Plan(s.Thread)))
}

func TestProgress(t *testing.T) {
	threw := func(name string, line int) *protocol.Ending {
		return &protocol.Ending{Failed: true, Thrown: name, Line: line}
	}
	has := func(columns ...string) *protocol.Ending { return &protocol.Ending{Columns: columns} }
	for _, c := range []struct {
		step             string
		expected, ending *protocol.Ending
		afterFailedQuery bool
		diverges         bool
	}{
		{"js", nil, nil, false, false},
		{"js", nil, nil, true, false},
		{"js:failed", nil, threw("TypeError", 1), false, true},
		{"js:failed", threw("TypeError", 2), threw("TypeError", 2), false, false},
		{"js:failed", threw("", 0), threw("TypeError", 2), false, false},
		{"js:failed", threw("TypeError", 2), threw("TypeError", 1), false, true},
		{"js:failed", threw("TypeError", 2), threw("RangeError", 2), false, true},
		{"js:failed", threw("TypeError", 2), threw("TypeError", 2), true, true},
		{"js", threw("TypeError", 2), nil, false, true},
		{"js:killed", threw("TypeError", 2), nil, false, true},
		{"chart o:crashed", nil, nil, false, true},
		{"chart o:failed", nil, nil, false, false},
		{"sql o:failed", has("a"), nil, false, false},
		{"sql o", has("a"), has("b", "a"), false, false},
		{"sql o", has("a", "b"), has("a", "c"), false, true},
	} {
		step := stepOf(c.step)
		step.ID, step.Expected, step.Ending, step.StartedAt = "s2", c.expected, c.ending, new(time.Now())
		progress := Progress{Unbound: c.afterFailedQuery}
		differs := progress.Note(step)
		require.Equal(t, c.diverges, progress.Diverged == "s2", "%+v", c)
		require.Equal(t, c.diverges || c.step == "sql o:failed", differs != "", "%+v", c)
	}
}
