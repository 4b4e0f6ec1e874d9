package metric

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func (s *shop) kept() int {
	return len(slices.DeleteFunc(slices.Clone(s.rows["sales"]), func(row sale) bool { return row.deleted }))
}

func (s *shop) requireAnySQLReadsApprovedTables() {
	for _, sql := range []string{
		"SELECT count(*) FROM sales;",
		"-- Sales\nselect count(*) from SALES s join kept k on k.id = s.id -- all",
		"WITH mine AS (SELECT id FROM sales) SELECT count(*) FROM mine",
		"WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT count(*) FROM sales, n WHERE i = 2",
		"SELECT count(*) FROM orders WHERE id IN (SELECT id FROM " + s.DB.QuoteName("sales") + ")",
		"WITH sales AS (SELECT * FROM orders WHERE NOT deleted) SELECT count(*) FROM sales",
	} {
		expanded, _, err := s.Expand(sql)
		require.NoError(s, err, sql)
		result, err := s.Tester.Run(s.Context(), expanded)
		require.NoError(s, err, expanded)
		require.Equal(s, strconv.Itoa(s.kept()), string(result.Head[0][0]), expanded)
	}
	expanded, uses, err := s.Expand("EXPLAIN SELECT * FROM sales")
	require.NoError(s, err)
	require.Equal(s, []protocol.DefinitionUse{UseOf(s.Catalog["kept"]), UseOf(s.Catalog["sales"])}, uses)
	plan, err := s.Tester.Run(s.Context(), expanded)
	require.NoError(s, err)
	require.True(s, plan.Plan)

	for _, sql := range []string{"SELECT 'sales', id AS sales FROM orders", "SELECT * FROM other.sales", "DELETE FROM sales", "SHOW CREATE TABLE sales", "SELECT ("} {
		expanded, uses, err := s.Expand(sql)
		require.NoError(s, err)
		require.Equal(s, sql, expanded)
		require.Empty(s, uses)
	}
	_, _, err = s.Expand("WITH orders AS (SELECT * FROM refunds) SELECT count(*) FROM sales")
	require.ErrorContains(s, err, "kept reads orders, and this query's WITH gives that name to something else")
}

func (s *shop) requireBadDefinitionsAreRefused() {
	ratio := func(names ...string) protocol.Definition {
		return protocol.Definition{Name: "x", Metric: &protocol.Metric{Ratio: names}}
	}
	for says, definition := range map[string]protocol.Definition{
		"Reckon only reads":                      table("x", "DELETE FROM orders", ""),
		"one statement":                          table("x", "SELECT 1 AS id; SELECT 2", ""),
		"closes nothing":                         table("x", "SELECT 1 AS id), y AS (SELECT 2", ""),
		"must be a SELECT":                       table("x", "EXPLAIN SELECT 1", ""),
		"cannot read :from":                      table("x", "SELECT id FROM orders WHERE day >= :from", ""),
		"its key (id) repeats":                   table("x", "SELECT o.id FROM orders o JOIN refunds r ON r.customer = o.customer", ""),
		"kept reads itself (kept → sales → kept": table("kept", "SELECT * FROM sales", ""),
		`x has no column "id"`:                   table("x", "SELECT region FROM orders", ""),
		`x has no column "placed"`:               table("x", "SELECT id FROM orders", "placed"),
		"cents does not hold only dates":         table("x", "SELECT id, cents FROM orders", "cents"),
		"the database has a table called orders": table("orders", "SELECT id FROM refunds", ""),
		"cannot share a name":                    table("revenue", "SELECT id FROM orders", ""),
		"cannot be a name":                       value("Net sales", "sales", "count(*)"),
		"nonesuch":                               value("x", "sales", "sum(nonesuch)"),
		"not an approved table":                  value("x", "orders", "count(*)"),
		"must aggregate":                         value("x", "sales", "total"),
		"must be one aggregate":                  value("x", "sales", "count(*) FROM orders UNION SELECT 1"),
		"cannot have OVER":                       value("x", "sales", "sum(count(*)) OVER ()"),
		"must be a number":                       value("x", "sales", "max(region)"),
		`no column "country"`:                    value("x", "sales", "count(*)", "country"),
		"itself a ratio":                         ratio("x", "revenue"),
		"names two metrics":                      ratio("revenue"),
		`no approved metric "cost"`:              ratio("revenue", "cost"),
	} {
		_, _, err := s.Try(s.Context(), s.Catalog, definition)
		require.ErrorContains(s, err, says)
	}

	replacing := table("x", "SELECT * FROM kept", "at")
	replacing.Table.Replaces = []string{"orders"}
	_, trial, err := s.Try(s.Context(), s.Catalog, replacing)
	require.NoError(s, err)
	all := int64(len(s.rows["sales"]))
	require.Equal(s, []protocol.ReplacedTable{{Name: "orders", Rows: all, LeftOut: all - int64(s.kept())}}, trial.Replaced)
	require.Len(s, trial.Sample, sampleRows)
}

func TestTheSummaryIsBoundedAndTheRestCanBeLookedUp(t *testing.T) {
	for _, count := range []int{1, 200, protocol.MaxMetrics} {
		catalog := CatalogOf(table("sales", "SELECT * FROM orders", ""))
		for i := range count {
			metric := value(fmt.Sprintf("revenue_%d", i), "sales", "sum(total)")
			metric.Text = strings.Repeat("words ", 20) + fmt.Sprintf("mark%dend", i)
			catalog[metric.Name] = metric
		}
		summary := catalog.Summary(12000)
		require.Less(t, len(summary), 12100)
		require.Equal(t, count > 1, strings.Contains(summary, "find_definitions"))
		require.Equal(t, count > 200, strings.HasSuffix(summary, " more"))
		found := catalog.Find(fmt.Sprintf("mark%dend", count-1))
		require.Len(t, found, 2)
		require.Contains(t, found[0], fmt.Sprintf("metric revenue_%d = sum(total) of sales", count-1))
		require.Contains(t, found[1], "SELECT * FROM orders")
	}
}
