package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// readQueries reads a file of testdata, in which blank lines separate the queries.
func readQueries(t testing.TB, name string) []string {
	text, err := os.ReadFile(filepath.Join("testdata", name+".sql"))
	require.NoError(t, err)
	return strings.Split(string(text), "\n\n")
}
