package gate

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/checkout"
	"reckon/protocol"
)

func TestCodeIsBoundedAndTheUserGetsTheAgentsVeryLines(t *testing.T) {
	random, g := rand.New(rand.NewPCG(3, 4)), Gate{Step: "s1", Privacy: protocol.PrivacySummaries}
	for range 40 {
		var found checkout.Found
		for n := range 1 + random.IntN(40) {
			file, width := checkout.Matches{File: checkout.File{Path: fmt.Sprintf("app/%d.rb", n)}}, 1+random.IntN(300)
			for number := range 1 + random.IntN(300) {
				file.Lines = append(file.Lines, fmt.Sprint(number+1, strings.Repeat("é\t", random.IntN(width))))
				if number == 0 || random.IntN(2) == 0 {
					file.Numbers = append(file.Numbers, number+1)
				}
			}
			found.Files = append(found.Files, file)
		}
		first := found.Files[0].File
		for _, release := range []Release{g.Matches(found), g.Lines(first, random.IntN(len(first.Lines)), 0)} {
			var receipt struct{ Code []quotedFile }
			require.NoError(t, json.Unmarshal([]byte(release.Receipt.String()), &receipt))
			var told, kept []string
			for _, file := range receipt.Code {
				for _, line := range file.Lines {
					told = append(told, file.Path+" "+line)
				}
			}
			for _, excerpt := range release.Excerpts {
				for at, line := range excerpt.Lines {
					require.True(t, strings.HasPrefix(line, fmt.Sprint(excerpt.First+at)), "each line has its own number")
					kept = append(kept, fmt.Sprintf("%s %d: %s", excerpt.Path, excerpt.First+at, line))
				}
			}
			require.NotEmpty(t, told)
			require.Equal(t, told, kept)
			require.EqualValues(t, len(told), CodeLinesIn(release.Receipt.String()))
			require.Less(t, len(release.Receipt.String()), maxCodeBytes+1000)
			require.True(t, release.FromData)
		}
	}
}

func TestARangeSaysWhereItWasCut(t *testing.T) {
	g, file := Gate{Step: "s1", Privacy: protocol.PrivacyRows}, checkout.File{Path: "a.rb", Lines: make([]string, 250)}
	require.Contains(t, g.Lines(file, 0, 0).Receipt.String(), "read from line 201.")
	require.JSONEq(t, `{"step":"s1","code":[{"path":"a.rb","lines":["250: "]}],"line_count":250}`, g.Lines(file, 250, 999).Receipt.String())
	require.Equal(t, `"a.rb" has 250 lines.`, g.Lines(file, 251, 0).Error)

	g.Privacy = protocol.PrivacySealed
	sealed := g.Lines(file, 1, 1)
	require.Equal(t, protocol.OutcomeFailed, sealed.Outcome)
	require.Empty(t, sealed.Excerpts)
}
