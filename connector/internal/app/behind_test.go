package app

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func TestTheRowsBehindAFigureAreARunThatNoAgentReads(t *testing.T) {
	f := withMetrics(t, testdb.New(t, "sqlite"))
	by := map[string]any{"by": []string{"region"}}
	f.turn("How many?", modeltest.Call("measure", inMarch(by, "order_count")).And("answer", answer("{{s1.rows}}")))
	figure := protocol.Behind{Columns: []string{"order_count"}, Groups: []map[string]json.RawMessage{{"region": []byte(`"pressed"`)}}}
	var run protocol.Investigation
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, f.path+"/steps/s1/behind", figure, &run))
	require.Equal(t, protocol.PrivacySealed, run.Privacy)
	var thread protocol.Thread
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/investigations/"+run.ID, nil, &thread))
	require.Contains(t, thread.Steps[0].Statement, "`region` = :v0")

	f.turn("And now?", modeltest.Say("Nothing more."))
	require.NotContains(t, string(f.model.Last().Body), "pressed")
	require.Len(t, f.thread().Steps, 2)
}
