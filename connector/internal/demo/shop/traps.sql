-- What a real database collects, and a plain SELECT counts: orders that were entered twice and then deleted, and the
-- orders of two test accounts. Each is a copy of a real order, a thousand or two further on. definitions.toml leaves them out.

INSERT INTO customers (name, segment, city, country, is_test) VALUES
  ('Checkout test', 'Office', 'Portland', 'United States', 1),
  ('Training account', 'Café', 'Portland', 'United States', 1);

INSERT INTO orders (id, customer_id, shipper_id, total, placed_at, ship_by, due_at, deleted_at)
SELECT id + 1000, customer_id, shipper_id, total, placed_at, ship_by, due_at, strftime('%Y-%m-%dT%H:%M:%SZ', placed_at, '+20 minutes')
FROM orders WHERE id % 22 = 0;

INSERT INTO orders (id, customer_id, shipper_id, total, placed_at, ship_by, shipped_at, due_at, settled_at)
SELECT o.id + 2000, c.id, shipper_id, total, placed_at, ship_by, shipped_at, due_at, settled_at
FROM orders o JOIN customers c ON c.is_test AND c.id % 2 = o.id % 2
WHERE o.id < 1000 AND o.id % 37 = 0;

INSERT INTO order_lines (order_id, product_id, quantity, unit_price)
SELECT o.id, product_id, quantity, unit_price FROM orders o JOIN order_lines ON order_id = o.id % 1000 WHERE o.id > 1000;

-- Expenses are in cents, and freight is paid in the customer's currency. One shipper has never sent a bill.
INSERT INTO expenses (category, shipper_id, currency, amount_cents, paid_at)
SELECT 'Freight', shipper_id, CASE country WHEN 'Canada' THEN 'CAD' WHEN 'Mexico' THEN 'MXN' ELSE 'USD' END,
       (1800 + o.id * 37 % 4000) * iif(country = 'Mexico', 17, 1), placed_at
FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id < 1000 AND o.id % 7 = 0 AND shipper_id <> 4
UNION ALL SELECT 'Rent', NULL, 'USD', 245050, placed_at FROM orders WHERE id < 1000 AND id % 75 = 0;
