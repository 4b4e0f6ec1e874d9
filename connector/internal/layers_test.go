// These tests hold the shape of the connector: which way imports point, and where an engine is known.
package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "reckon/connector/internal/"

// layers start with the lowest. A folder may import itself and those of earlier rows, but
// none beside it. A subfolder counts as its parent unless it is listed.
var layers = [][]string{
	{"locale"},
	{"config", "metrics", "version", "browser", "reference", "period", "checkout"},
	{"database", "agent", "terminal", "control"},
	{"gate", "investigation/replay", "convention", "metric", "check"},
	{"store"},
	{"access"},
	{"definition"},
	{"investigation"},
	{"report", "headless", "outside", "feedback"},
	{"kept"},
	{"mcp", "schedule", "eval", "readers", "admin/service"},
	{"api", "admin/health", "admin/setup"},
	{"app"},
	{"launch"},
	{"demo"},
}

func TestImportsPointDown(t *testing.T) {
	for name, file := range sources(t, ".") {
		own, ownLayer := placeOf(t, path.Dir(name))
		for _, imported := range ourImports(file) {
			if other, layer := placeOf(t, imported); other != own {
				assert.Less(t, layer, ownLayer, "%s imports %s, which is not in a lower layer", name, imported)
			}
		}
	}
}

// The agent may be hosted by someone else, so it must have no way to reach a database or the store.
func TestTheAgentImportsNoDatabaseStoreOrDriver(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "./agent/...").Output()
	require.NoError(t, err)
	packages := strings.Fields(string(listed))
	require.Contains(t, packages, root+"agent/hosted")
	for _, name := range packages {
		require.NotRegexp(t, `^reckon/connector/internal/(database|store)(/|$)|^database/sql$|lib/pq|go-sql-driver|sqlite|sqlx`, name)
	}
}

// placeOf finds the nearest listed folder, from dir upward.
func placeOf(t *testing.T, dir string) (folder string, layer int) {
	for folder = dir; folder != "."; folder = path.Dir(folder) {
		if layer = slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, folder) }); layer >= 0 {
			return folder, layer
		}
	}
	require.FailNow(t, dir+" is in no layer; add it to the table")
	return "", 0
}

// sources parses all Go under the folders, for every platform, except tests.
func sources(t *testing.T, folders ...string) map[string]*ast.File {
	files := map[string]*ast.File{}
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				files[filepath.ToSlash(name)], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			}
			return err
		}))
	}
	require.NotEmpty(t, files)
	return files
}

func ourImports(file *ast.File) (folders []string) {
	for _, imported := range file.Imports {
		if folder, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), root); ours {
			folders = append(folders, folder)
		}
	}
	return folders
}
