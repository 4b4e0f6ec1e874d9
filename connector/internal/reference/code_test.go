package reference

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestCodeIsASourceOnlyWhereItWasRead(t *testing.T) {
	text, err := os.ReadFile("../../../protocol/testdata/citations.json")
	require.NoError(t, err)
	var cases struct {
		Excerpts []protocol.Excerpt
		Sources  map[string]string
		Broken   []string
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	read := func(Reference) StepValue { return StepValue{Excerpts: cases.Excerpts} }
	for written, want := range cases.Sources {
		filled, _ := Fill(written, nil, read)
		require.Equal(t, want, filled)
	}
	for _, written := range cases.Broken {
		_, unfilled := Fill(written, nil, read)
		require.Len(t, unfilled, 1, written)
	}
}
