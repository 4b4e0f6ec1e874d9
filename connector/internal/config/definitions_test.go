package config

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestDefinitionsReadBackAsTheyWereWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 1))
	pieces := []string{"a", " ", "'", "'''", `"`, `"""`, `\`, `\n`, "\n", "\r\n", "\r", "\t", "#", "é", "😀", "${HOME}", "[x]", "\x01"}
	text := func() string {
		var b strings.Builder
		for range 1 + random.IntN(8) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return "x" + b.String()
	}
	for range 500 {
		word, named := text(), []protocol.Definition{
			{Name: "sales", Text: text(), Table: &protocol.ApprovedTable{SQL: text(), Key: []string{text()}, Time: text(), Replaces: []string{text()}}},
			{Name: "average", Metric: &protocol.Metric{Ratio: []string{text(), text()}}},
			{Name: "revenue", Text: text(), Metric: &protocol.Metric{Table: text(), Value: text(), Format: "money", Per: []string{text()}}},
		}
		tests := []protocol.TestQuestion{{Question: text(), SQL: text(), Measure: text(), Period: text(), Key: text()}}
		off := []protocol.Exemption{{Code: protocol.CheckLeftIn, Column: text()}}
		var written strings.Builder
		require.NoError(t, WriteDefinitions(&written, append(named, protocol.Definition{Text: word}), tests, off))
		read, err := ReadDefinitions("shop.toml", strings.NewReader(written.String()))
		require.NoError(t, err, written.String())
		require.Equal(t, []any{[]string{word}, named, tests, off}, []any{read.Words, read.Named, read.Tests, read.Exemptions}, written.String())
	}
}
