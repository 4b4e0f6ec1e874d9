package gate

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
)

func TestAColumnThatRepeatsItsTenantsKeyAsANumberIsPrivate(t *testing.T) {
	result := &database.Result{Columns: []database.Column{{Name: "tenant"}, {Name: "account"}, {Name: "late"}}}
	result.Tenants = &database.Tenants{}
	require.NoError(t, json.Unmarshal([]byte(`[["1042", 1042, 7], ["7", 7, 7]]`), &result.Head))

	found := Private{Tenants: []string{"1042", "7"}}.of(Lineage{}, result)

	require.Equal(t, []string{"tenant", "account"}, found.columns, "a figure that happens to equal one key stays open")
}
