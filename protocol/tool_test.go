package protocol

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func offered(setting Setting) (names []Tool) {
	for _, tool := range setting.Offered() {
		names = append(names, tool.Name)
	}
	return names
}

func TestTheSchemaComesFromTheStruct(t *testing.T) {
	schema := RenderChart.Schema(Setting{})
	require.Equal(t, []string{"dataset", "type", "x"}, schema.Required)
	require.Contains(t, schema.Properties["type"].Enum, "stacked_bar")
	require.Equal(t, "string", schema.Properties["y"].Items.Type)
	for _, tool := range Tools() {
		text, err := json.Marshal(tool.Schema(Setting{Browser: true, Privacy: PrivacyRows}))
		require.NoError(t, err)
		require.NotContains(t, string(text), `"type":[`, "several servers reject a union")
	}
	require.NotContains(t, Query.Schema(Setting{}).Properties, "rows")
	require.Contains(t, Query.Schema(Setting{Privacy: PrivacyRows}).Properties["rows"].Description,
		fmt.Sprintf("%d rows or %d bytes", MaxDirectRows, MaxDirectBytes))
}

func TestOnlyWhatCanRunIsOffered(t *testing.T) {
	require.Empty(t, offered(Setting{Browser: true}))
	require.Equal(t, []Tool{ToolQuery}, offered(Setting{Browser: true, Tools: []Tool{"unknown", ToolReadFile, ToolQuery}}))

	require.True(t, Driver{Sandbox: "g"}.CanRun(ToolRenderChart))
	require.False(t, Driver{Sandbox: "g", Tools: []Tool{ToolRunJS}}.CanRun(ToolRenderChart))
	require.False(t, Driver{Tools: []Tool{ToolRunJS}}.CanRun(ToolRunJS))
}

func TestAPeriodIsANameOrTwoDays(t *testing.T) {
	march := Period{Name: PeriodCustom, From: "2025-03-01", To: "2025-03-31"}
	for written, want := range map[string]Period{
		`"last_month"`: {Name: PeriodLastMonth}, `{"name": "last_month"}`: {Name: PeriodLastMonth}, `{"from": "2025-03-01", "to": "2025-03-31"}`: march,
	} {
		_, args, err := ToolQuery.Decode(`{"sql": "SELECT :from", "period": ` + written + `}`)
		require.NoError(t, err)
		require.NoError(t, ToolQuery.Check(args))
		require.Equal(t, want, *args.Period)
	}
	_, _, err := ToolQuery.Decode(`{"sql": "SELECT :from", "period": {"start": "2025-03-01"}}`)
	require.ErrorContains(t, err, "period has the wrong type")

	for typed, want := range map[string]QueryArgs{
		"in last_month o = SELECT :from":          {Dataset: "o", SQL: "SELECT :from", Period: &Period{Name: PeriodLastMonth}},
		"IN 2025-03-01..2025-03-31\nSELECT :from": {SQL: "SELECT :from", Period: &march},
		"inbox = SELECT 1":                        {Dataset: "inbox", SQL: "SELECT 1"},
	} {
		_, args, err := Query.Command.Parse(typed)
		require.NoError(t, err)
		require.Equal(t, want, args)
	}
}
