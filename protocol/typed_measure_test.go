package protocol

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The panel's connector/typed.test.ts writes each case's text from its arguments.
func TestAMeasureThatThePanelTypesReadsBackTheSame(t *testing.T) {
	text, err := os.ReadFile("testdata/measures.json")
	require.NoError(t, err)
	var cases []struct {
		Typed string          `json:"typed"`
		Args  json.RawMessage `json:"args"`
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		_, args, err := parseMeasure(strings.TrimPrefix(c.Typed, "/measure "))
		require.NoError(t, err, c.Typed)
		require.JSONEq(t, string(c.Args), string(must(json.Marshal(args))), c.Typed)
	}
}
