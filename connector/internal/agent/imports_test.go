package agent

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The agent may be hosted by someone else, so it must have no way to reach a database or the store.
func TestImportsNoDatabaseStoreOrDriver(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "./...").Output()
	require.NoError(t, err)
	packages := strings.Fields(string(listed))
	require.Contains(t, packages, "reckon/connector/internal/agent/hosted")
	for _, name := range packages {
		require.NotRegexp(t, `^reckon/connector/internal/(database|store)(/|$)|^database/sql$|lib/pq|go-sql-driver|sqlite|sqlx`, name)
	}
}
