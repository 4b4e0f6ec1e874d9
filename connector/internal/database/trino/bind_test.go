package trino

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/guard"
)

func TestAValueIsWrittenForItsPlace(t *testing.T) {
	sydney, err := time.LoadLocation("Australia/Sydney")
	require.NoError(t, err)
	const instant = "timestamp(3) with time zone"
	for _, c := range []struct {
		value        any
		wanted, want string
	}{
		{"o'neil; --", "varchar(2)", "'o''neil; --'"},
		{"x'", "uuid", "UUID 'x'''"},
		{"2025-03-01", "", "DATE '2025-03-01'"},
		{"2025-03-01", instant, "DATE '2025-03-01'"},
		{"2025-03-01", "varchar", "'2025-03-01'"},
		{"2025-10-05", instant, "TIMESTAMP '2025-10-05'"},
		{"2025-10-05", "date", "DATE '2025-10-05'"},
		{"2025-10-05", "unknown", "DATE '2025-10-05'"},
		{"2025-03-01T10:00:00.123456Z", instant, "TIMESTAMP '2025-03-01 10:00:00.123456Z'"},
		{"1.005", "decimal(8,2)", "1.005"},
		{"1 OR true", "bigint", "'1 OR true'"},
		{"007", "unknown", "'007'"},
		{guard.Numeral("-1.5"), "integer", "-1.5"},
		{guard.Numeral("7"), "char(3)", "'7'"},
		{guard.Numeral("18446744073709551615"), "", "DECIMAL '18446744073709551615'"},
		{nil, "date", "NULL"},
		{true, "boolean", "true"},
	} {
		got, err := literal(c.value, c.wanted, sydney)
		require.NoError(t, err)
		require.Equal(t, c.want, got)
	}
	_, err = literal(guard.Numeral("1, 2"), "bigint", sydney)
	require.Error(t, err)
}
