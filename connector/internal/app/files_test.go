package app

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var bankFile = protocol.ReadFileArgs{Dataset: "bank", File: "Bank.csv", Readings: map[string]protocol.Reading{"payer": protocol.ReadingText}}

func bankSummary(column string) *protocol.FileResult {
	return &protocol.FileResult{
		Name: "Bank.csv", Rows: 70, Sample: [][]json.RawMessage{{json.RawMessage(`"secret"`)}},
		Columns: []protocol.FileColumn{{Name: column, Kind: protocol.ColumnKind{Type: protocol.ColumnText}, Emptied: 2}},
	}
}

// readFile posts a message whose first step is a file's, and answers that with a summary.
func (f *fixture) readFile(message protocol.Message, summary *protocol.FileResult) (protocol.Run, protocol.Event) {
	f.Helper()
	f.browser.Driver.Tools = []protocol.Tool{protocol.ToolReadFile, protocol.ToolRunJS}
	message.Driver, message.ID = f.browser.Driver, store.NewID()
	handed, err := f.browser.Events(f.Context(), f.path+"/messages", message)
	require.NoError(f, err)
	require.Equal(f, protocol.ToolReadFile, handed.Run.Step.Tool)
	next, err := f.browser.Events(f.Context(), f.path+"/steps/"+handed.Run.Step.ID+"/result",
		protocol.StepResult{Driver: f.browser.Driver, Outcome: protocol.OutcomeOK, File: summary})
	require.NoError(f, err)
	return *handed.Run, next
}

func TestAFilesSummaryPassesTheGate(t *testing.T) {
	for _, privacy := range []protocol.Privacy{protocol.PrivacySummaries, protocol.PrivacySealed} {
		f := newFixture(t, testdb.SQLite(t), withShop(func(shop *config.Environment) { shop.Privacy = privacy }))
		run, _ := f.readFile(protocol.Message{File: &bankFile}, bankSummary("payer"))
		require.Equal(t, privacy == protocol.PrivacySealed, run.Sealed)

		step := f.thread().Steps[0]
		require.Equal(t, &protocol.RowsHeader{Columns: []string{"payer"}, Kinds: []protocol.ColumnKind{{Type: protocol.ColumnText}}}, step.Header)
		require.Equal(t, []string{"Cells that did not fit their column's type were read as empty: 2 in payer."}, step.Notes)
		require.Len(t, f.audit(store.AuditStepStart), 1)
		kept, err := json.Marshal([]any{f.thread(), f.audit(store.AuditStepEnd)})
		require.NoError(t, err)
		require.Contains(t, string(kept), "Read from Bank.csv")
		if run.Sealed {
			require.NotContains(t, string(kept), "secret", "even if a browser sends it")
		} else {
			require.Contains(t, step.Receipt, `"sample":[{"payer":"secret"}]`)
		}
	}
}

func TestAReplayAsksForTheFileAndChecksItsColumns(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	f.readFile(protocol.Message{File: &bankFile}, bankSummary("payer"))
	f.turn("/js {}")

	run, next := f.readFile(protocol.Message{Recompute: true}, bankSummary("other"))
	require.Equal(t, bankFile, protocol.ReadFile.Read(run.Step.Args))
	require.Equal(t, protocol.StatusIdle, next.End)
	steps := f.thread().Steps
	require.Equal(t, "Its rows no longer have payer.", steps[2].Differs)
	require.Equal(t, protocol.OutcomeSkipped, steps[3].Outcome)
}

func TestOnlyTheUserReadsAFile(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	ragged := bankSummary("payer")
	ragged.Sample[0] = append(ragged.Sample[0], json.RawMessage("1"))
	f.readFile(protocol.Message{File: &bankFile}, ragged)
	f.turn("Read it yourself", modeltest.Call("read_file", bankFile), modeltest.Say("I cannot."))

	require.Equal(t, []protocol.Outcome{protocol.OutcomeFailed, protocol.OutcomeFailed}, f.outcomes())
	require.Equal(t, "Read it yourself", f.thread().Investigation.Title)
	require.Contains(t, f.thread().Steps[1].Error, `there is no tool "read_file"`)
	require.False(t, protocol.Setting{Browser: true, Tools: f.browser.Driver.Tools}.Offers(protocol.ToolReadFile))

	keyword := bankFile
	keyword.Dataset = "class"
	_, err := f.browser.Events(f.Context(), f.path+"/messages", protocol.Message{Driver: f.browser.Driver, ID: store.NewID(), File: &keyword})
	requireProblem(t, protocol.ProblemInvalid, err)
}

func TestAReplayStartsFromTheLastChoices(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	attached, summary := bankFile, bankSummary("payer")
	attached.Choices = &protocol.FileChoices{Header: new(0), KeepTotals: new(true)}
	f.readFile(protocol.Message{File: &attached}, summary)

	summary.Sheet, summary.Hidden, summary.Choices = "April", 3, &protocol.FileChoices{KeepHidden: new(false)}
	run, _ := f.readFile(protocol.Message{Recompute: true}, summary)
	require.Equal(t, attached, protocol.ReadFile.Read(run.Step.Args))
	require.Contains(t, f.thread().Steps[1].Receipt, "Left out as hidden in the workbook: 3 rows.")

	run, _ = f.readFile(protocol.Message{Recompute: true}, summary)
	require.Equal(t, summary.Choices, run.Step.Args.Choices)
	require.Equal(t, "April", run.Step.Args.Sheet)

	attached.Choices = &protocol.FileChoices{Separator: "colon"}
	_, err := f.browser.Events(f.Context(), f.path+"/messages", protocol.Message{Driver: f.browser.Driver, ID: store.NewID(), File: &attached})
	requireProblem(t, protocol.ProblemInvalid, err)
}
