package metric

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/engines"
)

func TestOnlySumsAndCountsAddUp(t *testing.T) {
	for sql, adds := range map[string]bool{
		"sum(total) -- with tax": true, "COUNT(*)": true, "count(*) FILTER (WHERE (paid))": true, "-sum(cents) / 100.0": true,
		"coalesce(sum(CASE WHEN paid THEN total END), 0)": true, "coalesce(sum(a), 0) - coalesce(sum(b), 0)": true,
		"count(DISTINCT customer)": false, "sum(distinct total)": false, "avg(total)": false, "max(total)": false, "sum(a) / sum(b)": false,
		"sum(a) * count(*)": false, "sum(cents) / 100": false, "sum(a) + 5": false, "round(sum(a))": false, "sum(a) - sum(b)": false,
		"coalesce(sum(a), 1)": false, "": false, "count(*) filter (": false,
	} {
		require.Equal(t, adds, formulaOf(value("m", "t", sql), engines.Named("postgres").Dialect).adds(), sql)
	}
}

func TestASumIsKnownUnderItsRounding(t *testing.T) {
	for sql, onlyRounded := range map[string]bool{
		"round(sum(x), 2)": true, "ROUND(sum(x)::numeric, 2)": true, "round(coalesce(sum(x), 0) / 100.0)": true,
		"coalesce(round(sum(x), 2), 0)": true, "round(avg(x), 2)": false, "round(sum(x) / count(*), 2)": false, "sum(x)::numeric": false,
	} {
		f := formulaOf(value("m", "t", sql), engines.Named("postgres").Dialect)
		require.False(t, f.adds(), sql)
		require.Equal(t, onlyRounded, f.unrounded().adds(), sql)
	}
}
