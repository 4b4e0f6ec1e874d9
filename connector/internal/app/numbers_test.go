package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func TestANumberThatNoStepComputedGoesBackOnceAndIsThenMarked(t *testing.T) {
	f := withParcels(t, testdb.SQLite(t))
	last := func() protocol.Entry {
		entries := f.thread().Entries
		return entries[len(entries)-1]
	}
	f.turn("Which of the top 55 are dear?", modeltest.Call("query", sql("SELECT max(freight) AS most FROM parcels WHERE freight > 640")),
		modeltest.Say("Of the top 55, the dearest over 640 cost 70,020."))
	require.Empty(t, last().OwnNumbers)

	f.turn("And in all?", modeltest.Say("About 140,000, or 93% of sales."), modeltest.Say("About 140,000."))
	require.Contains(t, string(f.model.Last().Body), "cited no step for them: 140,000; 93%.")
	require.Equal(t, "About 140,000.", last().Text)
	require.Equal(t, []string{"140,000"}, last().OwnNumbers)

	f.turn("Really?", modeltest.Say("Yes, 140,000."), modeltest.Say("I do not know."))
	require.Equal(t, "I do not know.", last().Text, "its own earlier answer is no source")
	require.Empty(t, last().OwnNumbers)
}

func TestAFigureRetypedFromADoubtfulQueryIsMarked(t *testing.T) {
	f := withParcels(t, testdb.SQLite(t))
	retyped := modeltest.Say("Freight came to 140,030.")
	f.turn("Freight?", modeltest.Call("query", sql("SELECT sum(freight) AS freight FROM parcels")), retyped, retyped)

	thread := f.thread()
	require.Equal(t, []protocol.CheckCode{protocol.CheckLeftIn}, codesOf(thread.Steps[0].Checks))
	require.Contains(t, thread.Steps[0].Receipt, "140030")
	require.Equal(t, []string{"140,030"}, thread.Entries[len(thread.Entries)-1].OwnNumbers)
}
