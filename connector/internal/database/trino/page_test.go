package trino

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

type keptRows struct{ rows [][]json.RawMessage }

func (*keptRows) begin([]resultColumn) error { return nil }

func (k *keptRows) row(text []byte) error {
	row := []json.RawMessage{}
	for _, cell := range members(nil, text) {
		row = append(row, bytes.Clone(cell))
	}
	k.rows = append(k.rows, row)
	return nil
}

func randomText(random *rand.Rand) (text string) {
	for range random.IntN(5) {
		text += []string{`"`, `\`, "]", "}", "[", ",", ":", " ", "é", "\n", "data"}[random.IntN(11)]
	}
	return text
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(4 + min(depth, 1)*2); kind {
	case 4:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}[:random.IntN(3)]
	case 5:
		return map[string]any{randomText(random): randomValue(random, depth-1)}
	default:
		return []any{nil, true, random.NormFloat64() * 1e22, randomText(random)}[kind]
	}
}

func TestAPageIsSplitAsEncodingJSONWould(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 8))
	for range 500 {
		var data [][]any
		for range 1 + random.IntN(3) {
			data = append(data, []any{randomValue(random, 3), randomValue(random, 3)}[:random.IntN(3)])
		}
		page := map[string]any{"columns": []any{}, "data": data, "id": "q", "stats": randomValue(random, 3)}
		text, _ := json.Marshal(page)
		if random.IntN(2) == 0 {
			text, _ = json.MarshalIndent(page, "", " ")
		}
		var want struct{ Data [][]json.RawMessage }
		require.NoError(t, json.Unmarshal(text, &want))

		got := &keptRows{}
		w := &wire{reader: got}
		_, err := w.readPage(iotest.OneByteReader(bytes.NewReader(text)))
		require.NoError(t, err, "%s", text)
		require.Equal(t, want.Data, got.rows)
		require.True(t, w.isWhole())

		w.expect(got)
		_, err = w.readPage(bytes.NewReader(text[:random.IntN(len(text))]))
		require.Error(t, err, "%s", text)
		require.False(t, w.isWhole())
	}
}
