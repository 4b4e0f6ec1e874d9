package gate

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The path from a result to the agent is Release, then Step.Receipt, then
// ToolResult. This finds every place outside the gate and the agent that makes one of those.
func TestEveryToolResultComesFromTheGate(t *testing.T) {
	var makers []string
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "gate" || entry.Name() == "agent" {
			return cmp.Or(err, fs.SkipDir)
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			for _, made := range resultsMadeBy(node) {
				makers = append(makers, entry.Name()+": "+made)
			}
		}
		return nil
	}))
	require.Equal(t, []string{"steps.go: step.Receipt = release.Receipt", "transcript.go: Content: step.Receipt"}, makers)
}

func resultsMadeBy(node ast.Node) (made []string) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if name := types.ExprString(target); strings.HasSuffix(name, ".Receipt") {
				made = append(made, name+" = "+types.ExprString(node.Rhs[min(i, len(node.Rhs)-1)]))
			}
		}
	case *ast.KeyValueExpr:
		if key := types.ExprString(node.Key); key == "Receipt" || key == "Content" {
			made = append(made, key+": "+types.ExprString(node.Value))
		}
	case *ast.CompositeLit:
		if node.Type != nil && types.ExprString(node.Type) == "gate.Release" {
			made = append(made, "gate.Release{}")
		}
	}
	return made
}
