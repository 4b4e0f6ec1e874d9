package app

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

func TestTheRowsBehindAFigureAreARunThatNoAgentReads(t *testing.T) {
	f := withMetrics(t, testdb.New(t, "sqlite"))
	by := map[string]any{"by": []string{"region"}, "every": "day"}
	f.turn("How many?", modeltest.Call("measure", inMarch(by, "order_count")).And("answer", answer("{{s1.rows}}")))
	f.db.MustExec(`UPDATE sold SET region = 'pressed', day = '2025-03-17' WHERE id IN (3, 4)`)
	groups := []map[string]json.RawMessage{{"region": []byte(`"pressed"`), "period": []byte(`"2025-03-17"`)}}
	figure := protocol.Behind{Columns: []string{"order_count"}, Groups: groups}
	var run protocol.Investigation
	require.NoError(t, f.browser.Do(t.Context(), http.MethodPost, f.path+"/steps/s1/behind", figure, &run))
	require.Equal(t, protocol.PrivacySealed, run.Privacy)
	path, driver := "/v1/investigations/"+run.ID, f.browser.Driver
	_, err := f.browser.Events(t.Context(), path+"/resume", protocol.Resume{Driver: driver})
	require.NoError(t, err)
	rows, err := f.browser.Open(t.Context(), http.MethodPost, path+"/steps/s1/rows", map[string]any{"driver": driver, "groups": groups})
	require.NoError(t, err)
	defer rows.Close()
	stream, err := io.ReadAll(rows)
	require.NoError(t, err)
	require.Contains(t, string(stream), `"complete":true,"rows":2`)
	_, err = f.browser.Events(t.Context(), path+"/steps/s1/result", protocol.StepResult{Driver: driver, Outcome: protocol.OutcomeOK})
	require.NoError(t, err)
	var thread protocol.Thread
	require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, path, nil, &thread))
	require.Contains(t, thread.Steps[0].Statement, "`region` = :v0")

	files, _ := filepath.Glob(filepath.Join(f.cfg.DataDir, "reckon.db*"))
	var stored []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		stored = append(stored, content...)
	}
	for text, isStored := range map[string]bool{"`region` = :v0": true, "pressed": false, "2025-03-17": false} {
		require.Equal(t, isStored, bytes.Contains(stored, []byte(text)), "in the store or the audit log: %s", text)
	}

	f.turn("And now?", modeltest.Say("Nothing more."))
	require.NotContains(t, string(f.model.Last().Body), "pressed")
	require.Len(t, f.thread().Steps, 2)
}
