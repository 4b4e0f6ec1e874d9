package agent

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

func toolsWith(browser bool) (tools []protocol.Tool) {
	for _, tool := range protocol.Tools() {
		if browser || tool.Runs == protocol.OnConnector {
			tools = append(tools, tool.Name)
		}
	}
	return tools
}

func TestInstructionsAndToolsSuitEverySetting(t *testing.T) {
	for engine, named := range map[string]string{"postgres": "PostgreSQL", "mysql": "MariaDB", "sqlite": "SQLite"} {
		for _, privacy := range []protocol.Privacy{protocol.PrivacyRows, protocol.PrivacySummaries, protocol.PrivacySealed} {
			for _, browser := range []bool{true, false} {
				setting := protocol.Setting{
					EngineHints: engines.Named(engine).Hints, Privacy: privacy, Browser: browser, Tools: toolsWith(browser), Timezone: "Europe/London", Today: "2025-03-01",
					Notes: "Amounts are in pence <% .Engine %>.", DatasetBytes: 5_000_000, RunJSMS: 5000,
				}
				text, err := instructions(setting)
				require.NoError(t, err)
				require.Less(t, len(text), 8500, "a local model's window must have room for more than the instructions")
				for _, always := range []string{named, setting.Timezone, setting.Today, setting.Notes, "{{s2.rows}}"} {
					require.Contains(t, text, always)
				}
				for _, cited := range reference.Find(text) {
					require.NoError(t, cited.Err, cited.Text)
				}

				offered, err := json.Marshal(toolsFor(setting))
				require.NoError(t, err)
				told := text + string(offered)
				for phrase, applies := range map[string]bool{
					"run_js": browser, "render_chart": browser, "exact.sum": browser, "5.0 MB": browser, "5000 ms": browser,
					"rows: true": privacy == protocol.PrivacyRows, "Read the rows": privacy == protocol.PrivacyRows,
					"Never guess a status code": privacy == protocol.PrivacySealed, "sample": privacy != protocol.PrivacySealed,
				} {
					if applies {
						require.Contains(t, told, phrase)
					} else {
						require.NotContains(t, told, phrase)
					}
				}
			}
		}
	}
}

func TestTheAgentIsTaughtOnlyWhatItsTurnHas(t *testing.T) {
	told := func(setting protocol.Setting) string {
		setting.Privacy, setting.Browser = protocol.PrivacySealed, true
		text, err := instructions(setting)
		require.NoError(t, err)
		for _, cited := range reference.Find(text) {
			require.NoError(t, cited.Err, cited.Text)
		}
		offered, err := json.Marshal(toolsFor(setting))
		require.NoError(t, err)
		return text + string(offered)
	}
	bare := told(protocol.Setting{})
	full := told(protocol.Setting{
		Schema: "orders(id integer)", Tools: []protocol.Tool{protocol.ToolDescribeTable},
		Choices: true,
	})
	for _, added := range []string{"|choices}}", `"tables":`, "<schema>\norders(id integer)\n</schema>"} {
		require.Contains(t, full, added)
		require.NotContains(t, bare, added)
	}
	require.Contains(t, bare, "Look first: find_tables")
	require.NotContains(t, full, "Look first")
	for _, always := range []string{"|first:5}}", "|sign:", "|if:", "in one reply", "When one SQL statement answers", "Give each call a title", "LIMIT 1 hides a tie", "may list the wrong codes"} {
		require.Contains(t, bare, always)
	}
}

func TestAnOutsideAgentIsToldHowItsCallsDiffer(t *testing.T) {
	for _, browser := range []bool{true, false} {
		setting := protocol.Setting{Privacy: protocol.PrivacySealed, Browser: browser}
		own, err := instructions(setting)
		require.NoError(t, err)
		outside, err := OutsideBriefing(setting)
		require.NoError(t, err)
		for _, ours := range []string{"You are Reckon", "in one reply", "[Reckon]"} {
			require.Contains(t, own, ours)
			require.NotContains(t, outside, ours)
		}
		require.Contains(t, outside, "save_answer")
		require.NotContains(t, own, "save_answer")
		require.Contains(t, outside, "you work blind")
	}
}

func TestTheAgentIsToldOfACalendarOnlyIfItIsSet(t *testing.T) {
	calendar := protocol.Calendar{WeekStart: "sunday", FiscalYearStart: 4}
	plain, err := instructions(protocol.Setting{})
	require.NoError(t, err)
	one, err := instructions(protocol.Setting{Calendar: calendar, Locale: "de-DE"})
	require.NoError(t, err)
	for _, words := range []string{"weeks start on Sunday", "fiscal year starts in April", "the locale"} {
		require.Contains(t, one, words)
		require.NotContains(t, plain, words)
	}
	several, err := instructions(protocol.Setting{Environments: []protocol.SourceSetting{{Name: "eu"}, {Name: "us", Calendar: calendar}}})
	require.NoError(t, err)
	require.Regexp(t, `In us: .* weeks start on Sunday`, several)
}
