// Package shop generates the demo's database: a year of a made-up wholesaler's orders.
package shop

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the driver
)

// Orders is how many of the shop's orders count. Its table also holds deleted ones, and those of test accounts.
const Orders = 900

// Notes is what the agent is told about the shop.
const Notes = "A wholesaler of coffee and tea. Prices and orders are in US dollars. " +
	"An order shipped late when shipped_at is after ship_by, and settled late when settled_at is after due_at. " +
	"Those are null until it ships or is paid."

var (
	//go:embed schema.sql
	schema string
	//go:embed lists.sql
	lists string
	//go:embed traps.sql
	traps string
)

// Definitions is the file of the shop's approved tables and metrics.
//
//go:embed definitions.toml
var Definitions string

// Questions is the file of its test questions.
//
//go:embed questions.toml
var Questions string

// Open reaches the shop through the driver alone.
func Open(path string) (*sqlx.DB, error) { return sqlx.Open("sqlite", path) }

// Create writes a new SQLite database whose orders end on the day before today.
// Only the dates depend on today: counts, amounts and delays are the same on every run.
func Create(ctx context.Context, path string, today time.Time) error {
	db, err := Open(path)
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := fill(ctx, tx, today.UTC().Truncate(day)); err != nil {
		return fmt.Errorf("create the sample shop in %s: %w", path, err)
	}
	return tx.Commit()
}

func fill(ctx context.Context, tx *sqlx.Tx, end time.Time) error {
	if _, err := tx.ExecContext(ctx, schema+lists); err != nil {
		return err
	}
	var counts sizes
	err := tx.GetContext(ctx, &counts,
		`SELECT (SELECT count(*) FROM customers) AS customers, (SELECT count(*) FROM products) AS products`)
	if err != nil {
		return err
	}
	orders, lines := generate(counts, end)
	_, err = tx.NamedExecContext(ctx, `
		INSERT INTO orders (id, customer_id, shipper_id, total, placed_at, ship_by, shipped_at, due_at, settled_at)
		VALUES (:id, :customer, :shipper, 0, :placed, :shipby, :shipped, :due, :settled)`, orders)
	if err != nil {
		return err
	}
	_, err = tx.NamedExecContext(ctx, `
		INSERT INTO order_lines (order_id, product_id, quantity, unit_price)
		VALUES (:order, :product, :quantity, 0)`, lines)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		UPDATE order_lines SET unit_price = (SELECT unit_price FROM products WHERE id = product_id);
		UPDATE orders SET total = (SELECT round(sum(quantity * unit_price), 2) FROM order_lines WHERE order_id = id);`+traps)
	return err
}
