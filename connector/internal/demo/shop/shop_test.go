package shop_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/demo/shop"
)

func create(t *testing.T, today time.Time) *sqlx.DB {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.db")
	require.NoError(t, shop.Create(t.Context(), path, today))
	db := sqlx.MustOpen("sqlite", path)
	t.Cleanup(func() { db.Close() })
	return db
}

const counting = `FROM orders JOIN customers c ON c.id = customer_id WHERE deleted_at IS NULL AND NOT is_test`

func TestTheShopIsBelievable(t *testing.T) {
	db := create(t, time.Date(2025, 3, 1, 9, 30, 0, 0, time.UTC))
	for claim, query := range map[string]string{
		"900 orders count":      `SELECT count(*) = 900 ` + counting,
		"138 of them paid late": `SELECT count(*) = 138 ` + counting + ` AND settled_at > due_at`,
		"some were deleted":     `SELECT count(deleted_at) = 40 FROM orders`,
		"some are tests":        `SELECT count(*) = 24 FROM orders JOIN customers c ON c.id = customer_id WHERE is_test`,
		"some are unsettled":    `SELECT count(*) BETWEEN 20 AND 150 ` + counting + ` AND settled_at IS NULL`,
		"some settled late":     `SELECT count(*) BETWEEN 100 AND 250 FROM orders WHERE settled_at > due_at`,
		"each shipper was late": `SELECT count(DISTINCT shipper_id) = (SELECT count(*) FROM shippers) FROM orders WHERE shipped_at > ship_by`,
		"every customer buys":   `SELECT count(DISTINCT customer_id) = (SELECT count(*) FROM customers) FROM orders`,
		"last month has orders": `SELECT count(*) > 50 FROM orders WHERE placed_at LIKE '2025-02-%'`,
		"nothing is yet to be":  `SELECT count(*) = 0 FROM orders WHERE placed_at > '2025-03-01' OR shipped_at > '2025-03-01T09:30' OR settled_at > '2025-03-01T09:30'`,
		"ordering comes first":  `SELECT count(*) = 0 FROM orders WHERE shipped_at < placed_at OR settled_at < placed_at`,
		"keys hold":             `SELECT count(*) = 0 FROM pragma_foreign_key_check`,
		"totals add up": `SELECT count(*) = 964 FROM orders o
			WHERE total > 0 AND abs(total - (SELECT sum(quantity * unit_price) FROM order_lines WHERE order_id = o.id)) < 0.001`,
	} {
		var holds bool
		require.NoError(t, db.Get(&holds, query), claim)
		require.True(t, holds, claim)
	}
}

func TestOnlyTheDatesDependOnTheDay(t *testing.T) {
	figures := func(today time.Time) (text string) {
		require.NoError(t, create(t, today).Get(&text, `
			SELECT concat_ws(' ', sum(total), count(settled_at), sum(unixepoch(settled_at) - unixepoch(due_at))) FROM orders`))
		return text
	}
	require.Equal(t, figures(time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)), figures(time.Date(2028, 7, 19, 23, 5, 0, 0, time.UTC)))
}
