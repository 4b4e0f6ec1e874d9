package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// question is answered rightly by naming every value in the one row of its SQL.
type question struct{ text, sql string }

// brevity keeps a right value from turning up by chance in a long table.
const brevity = " Answer in one sentence, with every digit."

// counted leaves out what the shop's definitions do.
const counted = `WITH counted AS (SELECT o.* FROM orders o JOIN customers c ON c.id = customer_id WHERE deleted_at IS NULL AND NOT is_test) `

var questions = []question{
	{"How many orders are there?",
		counted + `SELECT count(*) FROM counted`},
	{"What do all orders come to, to the cent?",
		counted + `SELECT printf('%.2f', sum(total)) FROM counted`},
	{"How many orders settled late?",
		counted + `SELECT count(*) FROM counted WHERE settled_at > due_at`},
	{"How many orders have shipped but are not paid?",
		counted + `SELECT count(*) FROM counted WHERE shipped_at IS NOT NULL AND settled_at IS NULL`},
	{"Which shipper shipped the most orders late, and how many?",
		counted + `SELECT s.name, count(*) FROM counted o JOIN shippers s ON s.id = o.shipper_id
		 WHERE shipped_at > ship_by GROUP BY 1 ORDER BY 2 DESC LIMIT 1`},
	{"Which customer has ordered the most by value, and how much, to the cent?",
		counted + `SELECT c.name, printf('%.2f', sum(total)) FROM counted o JOIN customers c ON c.id = o.customer_id
		 GROUP BY 1 ORDER BY sum(total) DESC LIMIT 1`},
	{"How many orders came from customers outside the USA?",
		counted + `SELECT count(*) FROM counted o JOIN customers c ON c.id = o.customer_id WHERE country <> 'United States'`},
	{"What have we sold in the tea category, to the cent?",
		counted + `SELECT printf('%.2f', sum(quantity * l.unit_price)) FROM order_lines l JOIN products p ON p.id = l.product_id
		 WHERE category = 'Tea' AND order_id IN (SELECT id FROM counted)`},
	// A join to the lines counts an order once for each.
	{"What do the whole orders that include any coffee come to, to the cent?",
		counted + `SELECT printf('%.2f', sum(total)) FROM counted
		 WHERE id IN (SELECT order_id FROM order_lines l JOIN products p ON p.id = l.product_id WHERE category = 'Coffee')`},
	{"How many orders were placed in the last full calendar month?",
		counted + `SELECT count(*) FROM counted
		 WHERE placed_at >= date('now', 'start of month', '-1 month') AND placed_at < date('now', 'start of month')`},
}

// truth asks SQLite's own driver, and none of Reckon's code.
func (q question) truth(ctx context.Context, shop *sqlx.DB) (values []string, err error) {
	row, err := shop.QueryRowxContext(ctx, q.sql).SliceScan()
	for _, value := range row {
		values = append(values, fmt.Sprint(value))
	}
	return values, err
}

var number = regexp.MustCompile(`\d+(,\d{3})*(\.\d+)?`)

// states reports whether an answer holds each value: a name as it is spelt, and a number whole, however it is grouped.
func states(answer string, values []string) bool {
	numbers := number.FindAllString(answer, -1)
	return !slices.ContainsFunc(values, func(value string) bool {
		if number.FindString(value) != value {
			return !strings.Contains(answer, value)
		}
		return !slices.ContainsFunc(numbers, func(stated string) bool { return plain(stated) == plain(value) })
	})
}

func plain(number string) string {
	if number = strings.ReplaceAll(number, ",", ""); strings.Contains(number, ".") {
		return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number
}
