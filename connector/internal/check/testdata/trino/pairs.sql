-- repeated_rows: Takings of orders that have items
SELECT sum(o.cents) FROM orders o JOIN items i ON i.order_id = o.id
-- careful
SELECT sum(o.cents) FROM orders o JOIN (SELECT DISTINCT order_id FROM items) i ON i.order_id = o.id

-- repeated_rows: Units, where only the data shows that an order has one row
SELECT sum(i.quantity) FROM items i JOIN items j ON j.order_id = i.order_id
-- careful
SELECT sum(i.quantity) FROM items i JOIN orders o ON o.id = i.order_id

-- left_in: Customers
SELECT count(*) FROM customers
-- careful
SELECT count(*) FROM customers WHERE deleted_at IS NULL

-- mixed_units: Payments
SELECT sum(amount) FROM payments
-- careful
SELECT currency, sum(amount) FROM payments GROUP BY 1

-- not_in_null: Customers with no order
SELECT id FROM customers WHERE deleted_at IS NULL AND id NOT IN (SELECT customer_id FROM orders)
-- careful
SELECT id FROM customers c WHERE deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)

-- last_day: March's orders
SELECT count(*) FROM orders WHERE placed_at BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'
-- careful
SELECT count(*) FROM orders WHERE placed_at >= DATE '2025-03-01' AND placed_at < DATE '2025-04-01'

-- integer_division: The average order
SELECT sum(cents) / count(*) FROM orders
-- careful
SELECT 1.000000000000 * sum(cents) / count(*) FROM orders

-- integer_division: Takings in euros
SELECT sum(cents) / 100.0 FROM orders
-- careful
SELECT sum(cents) / 100.00 FROM orders
