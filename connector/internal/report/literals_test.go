package report

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/engines"
)

// requireOnlyMarkersFound joins pieces at random. Each has the name "kept", and has "marker" or 77 only in literals and comments.
func requireOnlyMarkersFound(t *testing.T, pieces []string, between string, find func(string) literals) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var picked []string
		for range 4 {
			picked = append(picked, pieces[random.IntN(len(pieces))])
		}
		source := strings.Join(picked, between)
		found, left := find(source), []byte(source)
		for _, at := range append(found.values, found.comments...) {
			clear(left[at.from:at.until])
		}
		require.NotRegexp(t, "marker|77", string(left), source)
		require.Equal(t, strings.Count(source, "kept"), strings.Count(string(left), "kept"), source)
	}
}

func TestEveryLiteralOfASnippetIsFound(t *testing.T) {
	requireOnlyMarkersFound(t, []string{
		`kept("marker's \" // marker")`, `x = { kept: 'é marker', "marker": 77, 77: 77n }`, "kept // marker's", `kept /* " marker */ / 77 / a`,
		"kept = `marker ${ kept + `marker ${77}` } // marker\r\n marker`", `if (kept) /marker'[/]/.test(a)`, "await kept?.['marker'] ?? 0x77",
		`var kept = function () { var a = (b = "marker") => 7.77e1; for (const { c = 'marker' } of d) switch (c) { case "marker": } }`,
		"x = class { kept = 'marker'; 'marker'() {} }", "kept``",
	}, "\n;", literalsInCode)
	require.Equal(t, literals{comments: []place{{0, 9}}}, literalsInCode("a + 'mark"), "what cannot be read is hidden whole")
}

func TestEveryLiteralOfSQLIsFound(t *testing.T) {
	common := []string{
		`kept = 'marker''s -- marker'`, "kept -- marker's\n", `/* marker */ kept IN (77, -0.77)`, "max(kept) OVER (ORDER BY 1) > 77",
	}
	for engine, own := range map[string][]string{
		"postgres": {`"kept" = E'marker\'s'`, `kept = $a$marker'$a$`, `kept = U&'marker'`, "kept = 'marker'\n'marker'"},
		"mysql":    {`kept = "marker's"`, "kept # marker\n", `kept = 0x77`, `kept = x'77'`, `kept = _utf8'marker\''`},
		"sqlite":   {`[kept] = x'77'`, `kept = 0x77`},
	} {
		requireOnlyMarkersFound(t, append(own, common...), " AND ", func(sql string) literals {
			tokens, err := engines.Named(engine).Dialect.Tokens(sql)
			require.NoError(t, err)
			return literalsInSQL(sql, tokens)
		})
	}
	require.Equal(t, literals{comments: []place{{0, 9}}}, literalsInSQL("a = 'mark", nil), "what cannot be read is hidden whole")
}
