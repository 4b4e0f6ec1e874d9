package investigation

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
)

func TestTablesAreRankedByTheQuestionsWords(t *testing.T) {
	var tables []database.TableName
	for n := range 400 {
		tables = append(tables, database.TableName{Name: fmt.Sprintf("order_audit_%d", n)})
	}
	for _, name := range []string{"orders", `"OrderLines"`, "billing.invoices", "billing.companies", "tbl_refund", "CATEGORIES", "orders.staff"} {
		tables = append(tables, database.TableName{Name: name})
	}
	for question, first := range map[string][]string{
		"How many orders were there?":         {"orders"},
		"Which order lines were refunded?":    {`"OrderLines"`, "orders", "tbl_refund"},
		"What did each company get invoiced?": {"billing.companies", "billing.invoices"},
		"Sales by category":                   {"CATEGORIES"},
	} {
		names := namedIn(question, tables)
		require.Equal(t, first, names[:len(first)], question)
		require.LessOrEqual(t, len(names), maxNamedTables)
		require.NotContains(t, names, "orders.staff", "a schema's name is not the table's")
	}
	require.Empty(t, namedIn("And last month?", tables))
}
