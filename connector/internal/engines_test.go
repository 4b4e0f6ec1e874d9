package internal_test

import (
	"go/ast"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/engines"
)

// mayNameAnEngine use one for their own ends, and need no change when another is added.
var mayNameAnEngine = []string{
	"store/",           // its two backends
	"demo/shop/",       // makes a SQLite file
	"database/testdb/", // test support
}

// To switch on an engine, code must spell its name or import its descriptor.
func TestOnlyItsFolderKnowsAnEngine(t *testing.T) {
	files := sources(t, ".", "../cmd", "../../protocol")
	for _, engine := range engines.All {
		folder := "database/" + engine.Name
		require.Contains(t, files, folder+"/descriptor.go")
		for name, file := range files {
			if slices.ContainsFunc(append(mayNameAnEngine, folder+"/"), func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
				continue
			}
			if name != "database/engines/engines.go" {
				assert.NotContains(t, ourImports(file), folder, name)
			}
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok {
					spelt := strings.Trim(literal.Value, "\"`")
					assert.NotContains(t, engine.Schemes, spelt, "%s names an engine; give the descriptor a field instead", name)
				}
			}
		}
	}

	instructions, err := os.ReadFile("agent/instructions.tmpl")
	require.NoError(t, err)
	require.NotRegexp(t, `\.Engine\b`, string(instructions))
}

func TestEveryDescriptorIsComplete(t *testing.T) {
	var claimed []string
	for _, engine := range engines.All {
		require.Contains(t, engine.Schemes, engine.Name)
		require.Contains(t, engine.Hints, engine.Product)
		require.Equal(t, engine.File, engine.Port == "", "%s is a file or has a port", engine.Name)
		for _, scheme := range engine.Schemes {
			require.NotContains(t, claimed, scheme)
			claimed = append(claimed, scheme)
		}
		const odd = "a \"b` c"
		tokens, err := engine.Dialect.Tokens(engine.Dialect.QuoteName(odd))
		require.NoError(t, err)
		require.Len(t, tokens, 1)
		require.Equal(t, odd, tokens[0].Value)
	}
}
