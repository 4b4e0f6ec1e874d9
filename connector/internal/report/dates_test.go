package report

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestDatesThatBoundOnePeriodAreOfferedItsNames(t *testing.T) {
	lastMonth := protocol.Period{Name: protocol.PeriodLastMonth}
	for _, c := range []struct {
		where, want string
		period      protocol.Period
	}{
		{"a >= '2025-03-01' AND a < '2025-04-01'", "a >= :from AND a < :until", lastMonth},
		{"a BETWEEN '2025-03-01' AND '2025-03-31'", "a BETWEEN :from AND :to", lastMonth},
		{"a BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'", "a BETWEEN CAST(:from AS DATE) AND CAST(:to AS DATE)", lastMonth},
		{"a BETWEEN '2025-03-01'::date AND '2025-03-31'::date", "a BETWEEN :from::date AND :to::date", lastMonth},
		{
			"a >= '2025-01-05' AND a <= '2025-01-09' AND b < '2025-01-10'", "a >= :from AND a <= :to AND b < :until",
			protocol.Period{Name: protocol.PeriodCustom, From: "2025-01-05", To: "2025-01-09"},
		},
		// One end, or ends that disagree, make no period.
		{where: "a >= '2025-03-01'"},
		{where: "a > '2025-03-01' AND a < '2025-04-01'"},
		{where: "a >= '2025-03-01' AND a < '2025-04-01' AND b >= '2025-02-01'"},
		{where: "a >= '2025-03-01' AND a < '2025-03-31'::date + 1"},
		{where: "a >= '2025-03-01' AND a <= '2025-03-31 23:59:59'"},
		{where: "date_trunc('month', a) = '2025-03-01'"},
		// What is not a day stays as it is.
		{where: "a >= TIMESTAMP WITH TIME ZONE '2025-03-01'"},
		{where: `"2025-03-01" = 1 -- since '2025-03-01'`},
	} {
		const start = "SELECT 1 FROM t WHERE "
		found := bare.reviewAsOf(recipeOf(queryBlock("s1", start+c.where)), day("2025-04-10"))
		require.False(t, found.UsesPeriod)
		if c.want == "" {
			require.Nil(t, found.Dates, c.where)
			continue
		}
		require.Equal(t, map[string]string{"s1": start + c.want}, found.Dates.SQL)
		require.Equal(t, c.period, found.Dates.Period, c.where)
	}
}
