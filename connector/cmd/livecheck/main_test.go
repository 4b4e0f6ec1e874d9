package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/protocol"
)

// pupil answers with each question's own SQL, except those for which it has another reply. It returns its configuration.
func pupil(t *testing.T, others map[int]modeltest.Reply) string {
	model := modeltest.New(t, modeltest.Responses, modeltest.Say("OK"))
	for i, q := range questions {
		first, differs := others[i]
		if !differs {
			first = query(q.sql)
		}
		if model.Script(first); first.Calls != nil {
			model.Script(modeltest.Say("It is:\n\n{{s1.rows}}"))
		}
	}
	agent, path := model.Config(), filepath.Join(t.TempDir(), "reckon.toml")
	text := fmt.Sprintf("[agent]\nprovider = 'openai'\napi = 'responses'\nmodel = %q\nbase_url = %q\napi_key = %q\n[environments.own]\nconnection = 'sqlite:unread.db'",
		agent.Model, agent.BaseURL, agent.APIKey)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func query(sql string) modeltest.Reply {
	return modeltest.Call(protocol.ToolQuery, map[string]string{"sql": sql})
}

func TestRightAnswersPass(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), pupil(t, nil), &out), out.String())
	require.Regexp(t, `right +2 +200 +40  How many orders are there\?\n`, out.String())
	require.Regexp(t, `in all +20 +2,000 +400  10 right, 0 wrong, 0 failed\n$`, out.String())
}

func TestWrongAnswersAndFailuresAreToldApart(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), pupil(t, map[int]modeltest.Reply{
		0: modeltest.Say("About nine thousand."),
		2: modeltest.Fail(403, "Not today"),
		8: query("SELECT round(sum(total), 2) AS total FROM orders o JOIN order_lines ON order_id = o.id JOIN products p ON p.id = product_id WHERE category = 'Coffee'"),
	}), &out)
	require.EqualError(t, err, "3 of 10 questions were not answered rightly")
	require.Regexp(t, `WRONG +1 +100 +20  How many orders are there\?\n +SQL gives 900; the answer was "About nine thousand."`, out.String())
	require.Regexp(t, `FAILED +0 +- +-  How many orders settled late\?\n.*Not today`, out.String())
	require.Regexp(t, `WRONG .*include any coffee`, out.String())
	require.Contains(t, out.String(), "7 right, 2 wrong, 1 failed")
}

func TestAValueCountsOnlyWhenItIsWhole(t *testing.T) {
	for answer, right := range map[string]bool{
		"Swiftline, with $1,200.50.": true, "Swiftline: 1200.5": true,
		"Swiftline, with 1,200.51": false, "Swiftline, with 11,200.50": false, "Swiftline, with 1,200": false, "Parcel Union, with 1,200.50": false,
	} {
		require.Equal(t, right, states(answer, []string{"Swiftline", "1200.50"}), answer)
	}
}
