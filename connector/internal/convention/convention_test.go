package convention

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestAStepReadsByWhatItCouldSee(t *testing.T) {
	sources := protocol.Sources{
		{Environment: "us", Conventions: protocol.Conventions{Timezone: "America/New_York", Currency: "USD"}},
		{Environment: "eu", Conventions: protocol.Conventions{Timezone: "Europe/Berlin", Currency: "EUR"}},
	}
	var fetched Fetched
	end := func(step protocol.Step) protocol.StepConventions {
		step.Conventions = fetched.ConventionsOf(step, sources)
		fetched.Note(step)
		return step.Conventions
	}
	query := func(environment, dataset, column string, kind protocol.ColumnType) protocol.StepConventions {
		header := &protocol.RowsHeader{Columns: []string{column}, Kinds: []protocol.ColumnKind{{Type: kind}}}
		return end(protocol.Step{Tool: protocol.ToolQuery, Args: protocol.Args{Environment: environment, Dataset: dataset}, Header: header})
	}
	snippet := protocol.Step{Tool: protocol.ToolRunJS}
	chart := protocol.Step{Tool: protocol.ToolRenderChart, Args: protocol.Args{Dataset: "paid"}}
	wall := []string{"opened"}

	require.Equal(t, protocol.StepConventions{Timezone: "America/New_York", ZoneInDoubt: true}, end(snippet))
	require.Equal(t, protocol.StepConventions{Timezone: "America/New_York", Currency: "USD", WallClocks: wall},
		query("", "shifts", "opened", protocol.ColumnTimestamp))
	query("eu", "", "total", protocol.ColumnInstant)
	require.Equal(t, protocol.StepConventions{Timezone: "America/New_York", Currency: "USD", WallClocks: wall, AllWallClocks: true},
		end(snippet), "a query with no dataset put nothing in the sandbox")

	euros := query("eu", "paid", "at", protocol.ColumnInstant)
	require.Equal(t, protocol.StepConventions{Timezone: "Europe/Berlin", Currency: "EUR"}, euros)
	require.Equal(t, euros, end(chart))
	mixed := protocol.StepConventions{Timezone: "America/New_York", WallClocks: wall, ZoneInDoubt: true}
	require.Equal(t, mixed, end(snippet))
	require.Equal(t, mixed, end(chart), "the snippet may have put other rows in its dataset")
}

func TestOneLocaleHoldsThroughoutAndWeeksThatDifferAreInDoubt(t *testing.T) {
	sources := protocol.Sources{
		{Environment: "eu", Conventions: protocol.Conventions{Locale: "de-DE"}},
		{Environment: "us", Conventions: protocol.Conventions{Calendar: protocol.Calendar{WeekStart: "sunday"}}},
	}
	var fetched Fetched
	snippetAfter := func(environment string) protocol.StepConventions {
		query := protocol.Step{Tool: protocol.ToolQuery, Args: protocol.Args{Environment: environment, Dataset: environment}, Header: &protocol.RowsHeader{}}
		query.Conventions = fetched.ConventionsOf(query, sources)
		require.Equal(t, "de-DE", query.Conventions.Locale)
		fetched.Note(query)
		return fetched.ConventionsOf(protocol.Step{Tool: protocol.ToolRunJS}, sources)
	}
	require.Equal(t, protocol.StepConventions{Timezone: "UTC", Locale: "de-DE", WeekStart: "sunday"}, snippetAfter("us"))
	require.Equal(t, protocol.StepConventions{Timezone: "UTC", Locale: "de-DE", WeekInDoubt: true}, snippetAfter("eu"))
}
