package metric

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADefinitionThatItsEngineWouldRoundIsRefused(t *testing.T) {
	for _, sql := range []string{"sum(cents) / 100.0", "1.0 * sum(cents) / count(*)"} {
		require.ErrorContains(t, Check(value("x", "sales", sql), "trino"), "as many places as the result needs")
		require.ErrorContains(t, Check(table("x", "SELECT "+sql+" FROM orders", ""), "trino"), "199 / 100.0 is 2.0")
		require.NoError(t, Check(value("x", "sales", sql), "postgres"))
	}
	for _, sql := range []string{"sum(cents) / 100.00", "coalesce(sum(cents) / 1e2, 0.0)", "sum(total) * 2.0"} {
		require.NoError(t, Check(value("x", "sales", sql), "trino"))
	}
}
