package resolver

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheChildInheritsNoVariables(t *testing.T) {
	t.Setenv("DATABASE_PASSWORD", "secret")
	child, err := start(t.Context())
	require.NoError(t, err)
	defer child.stop()
	require.NotContains(t, child.command.Environ(), "DATABASE_PASSWORD=secret")
}

func TestABusyChildEndsWhenItsParentIsGone(t *testing.T) {
	child, err := start(t.Context())
	require.NoError(t, err)
	_, err = child.exchange(t.Context(), assignment{Source: "try { connection.query() } finally { for (;;); }"})
	require.NoError(t, err)
	require.NoError(t, json.NewEncoder(child.input).Encode(answer{}))
	require.NoError(t, child.input.Close())
	require.EqualError(t, child.command.Wait(), "exit status 1")
}
