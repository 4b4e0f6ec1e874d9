package main

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/store"
)

func TestAuditPrintsWhatWentAndWhoAsked(t *testing.T) {
	t.Setenv("SUDO_USER", "it-1")
	model := modeltest.New(t, modeltest.OpenAI, modeltest.Call("query", `{"sql":"SELECT max(id) AS last FROM orders"}`), modeltest.Say("{{s1.rows[0].last}}"))
	run := shopConfig(t, model, "summaries")
	_, err := run("ask", "Which is last?\n2031-01-01 00:00:00  forged")
	require.NoError(t, err)
	_, err = run("pair", "--user", "support-1")
	require.NoError(t, err)
	receipt := model.Last().Results()[0]

	out, err := run("audit", "--released")
	require.NoError(t, err)
	require.Regexp(t, `(?m) question .* text="Which is last\?\\n2031.* administrator=it-1$`, out)
	require.Regexp(t, `(?m) answer .* text={{s1.rows\[0\].last}} `, out)
	require.Regexp(t, `(?m) pairing.code +user=support-1 .*administrator=it-1$`, out)
	require.Contains(t, out, " to=scripted-model sent=s1 administrator=it-1\n    s1: "+strconv.Quote(receipt)+"\n")
	require.NotRegexp(t, `(?m)^2031`, out)

	out, err = run("audit", "--event", "step.end", "--json")
	require.NoError(t, err)
	var fields map[string]any
	require.NoError(t, json.Unmarshal([]byte(out), &fields))
	require.Equal(t, []any{receipt, float64(len(receipt)), true}, []any{fields["released"], fields["released_bytes"], fields["held"]})

	out, err = run("usage")
	require.NoError(t, err)
	require.Regexp(t, `\n\S+ +1 +2 +`+strconv.Itoa(2*modeltest.InputTokens)+` `, out)

	_, err = run("audit", "--event", "question,refusd")
	require.ErrorContains(t, err, `--event "refusd" is not an event; choose from agent.sent, answer,`)
	out, err = run("audit", "--event", "question, answer")
	require.NoError(t, err)
	require.Equal(t, 2, strings.Count(out, "\n"))
}

func TestAuditStillPrintsAnEarlierReleasesReceipts(t *testing.T) {
	var out strings.Builder
	require.NoError(t, printAuditRecord(&out, store.AuditRecord{Event: store.AuditStepEnd, Released: "{}", ReleasedBytes: 2}, true))
	require.Contains(t, out.String(), "released_bytes=2 released={}")
}
