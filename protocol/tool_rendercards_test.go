package protocol

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTypedCards(t *testing.T) {
	title, args, err := RenderCards.Command.Parse(`m revenue HIGHER, "net, paid" money:EUR vs before lower as Net pay, n vs m, rate percent # KPIs`)
	require.NoError(t, err)
	require.Equal(t, " KPIs", title)
	require.Equal(t, RenderCardsArgs{Dataset: "m", Columns: []TableColumn{
		{Column: "revenue", Better: BetterHigher},
		{Column: "net, paid", Format: "money:EUR", Previous: "before", Better: BetterLower, Label: "Net pay"},
		{Column: "n", Previous: "m"}, {Column: "rate", Format: "percent"},
	}}, args)
	for _, typed := range []string{"", "m revenue orders", "m revenue higher money", "m revenue vs"} {
		_, _, err := RenderCards.Command.Parse(typed)
		require.ErrorContains(t, err, "Write /cards DATASET", typed)
	}
	_, measure, err := Measure.Command.Parse("revenue where region = :region and city = ':x' and year in :year")
	require.NoError(t, err)
	require.Equal(t, []Filter{
		{Column: "region", Op: "=", Param: "region"}, {Column: "city", Op: "=", Value: []byte(`":x"`)}, {Column: "year", Op: "in", Param: "year"},
	}, measure.(MeasureArgs).Where)
}

func TestCardsAndTablesAreEachOfferedTheirOwnColumns(t *testing.T) {
	card, column := RenderCards.Schema(Setting{}).Properties["columns"].Items, RenderTable.Schema(Setting{}).Properties["columns"].Items
	require.Contains(t, card.Properties, "better")
	require.NotContains(t, card.Properties, "total")
	require.Contains(t, column.Properties, "total")
	require.NotContains(t, column.Properties, "better")
	require.ErrorContains(t, ToolRenderCards.Check(Args{Dataset: "m", Columns: []TableColumn{{Column: "a", Better: "up"}}}), "higher or lower")
	require.ErrorContains(t, ToolRenderCards.Check(Args{Dataset: "m", Columns: []TableColumn{{Column: "a", Total: TotalSum}}}), "no total")
	require.ErrorContains(t, ToolRenderTable.Check(Args{Dataset: "m", Columns: []TableColumn{{Column: "a", Previous: "b"}}}), "only a card")
}
