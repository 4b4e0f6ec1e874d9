CREATE TABLE customers (
  id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  country VARCHAR(60) NOT NULL,
  is_test BOOLEAN NOT NULL,
  referred_by INTEGER,
  created_at TIMESTAMP NOT NULL,
  PRIMARY KEY (id),
  FOREIGN KEY (referred_by) REFERENCES customers (id)
);
INSERT INTO customers (id, name, country, is_test, referred_by, created_at) VALUES
  (1, 'Customer 1', 'US', FALSE, NULL, '2024-01-05 08:11:00'),
  (2, 'Customer 2', 'DE', FALSE, 1, '2024-01-31 08:12:00'),
  (3, 'Customer 3', 'US', FALSE, 1, '2024-01-31 08:12:00'),
  (4, 'Customer 4', 'GB', FALSE, NULL, '2024-01-31 08:12:00'),
  (5, 'Customer 5', 'US', FALSE, 2, '2024-01-31 08:12:00'),
  (6, 'Customer 6', 'DE', FALSE, NULL, '2024-03-31 08:19:00'),
  (7, 'Customer 7', 'US', TRUE, NULL, '2024-01-05 08:11:00'),
  (8, 'Customer 8', 'GB', TRUE, NULL, '2024-03-31 08:19:00'),
  (9, 'Customer 9', 'FR', FALSE, NULL, '2024-03-31 08:19:00');

CREATE TABLE products (
  id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  category VARCHAR(60) NOT NULL,
  weight_grams INTEGER NOT NULL,
  stock INTEGER NOT NULL,
  PRIMARY KEY (id)
);
INSERT INTO products (id, name, category, weight_grams, stock) VALUES
  (1, 'Product 1', 'Books', 583, 10),
  (2, 'Product 2', 'Books', 916, 17),
  (3, 'Product 3', 'Toys', 1249, 24),
  (4, 'Product 4', 'Garden', 1582, 31),
  (5, 'Product 5', 'Toys', 1915, 38),
  (6, 'Product 6', 'Garden', 2248, 45),
  (7, 'Product 7', 'Books', 2581, 52);

CREATE TABLE orders (
  id INTEGER NOT NULL,
  customer_id INTEGER NOT NULL,
  status VARCHAR(60) NOT NULL,
  currency VARCHAR(60) NOT NULL,
  total_cents INTEGER NOT NULL,
  shipping_cents INTEGER NOT NULL,
  placed_at TIMESTAMP NOT NULL,
  deleted_at TIMESTAMP,
  PRIMARY KEY (id),
  FOREIGN KEY (customer_id) REFERENCES customers (id)
);
INSERT INTO orders (id, customer_id, status, currency, total_cents, shipping_cents, placed_at, deleted_at) VALUES
  (1, 1, 'shipped', 'USD', 8295, 499, '2024-01-05 10:11:00', NULL),
  (2, 1, 'shipped', 'EUR', 10399, 750, '2024-01-31 10:12:00', NULL),
  (3, 2, 'shipped', 'USD', 9502, 499, '2024-01-31 10:13:00', NULL),
  (4, 3, 'shipped', 'USD', 6495, 499, '2024-02-10 10:14:00', '2024-02-10 20:14:00'),
  (5, 1, 'shipped', 'USD', 5349, 750, '2024-02-29 10:15:00', NULL),
  (6, 2, 'shipped', 'EUR', 5002, 499, '2024-02-29 10:16:00', NULL),
  (7, 4, 'shipped', 'GBP', 5997, 499, '2024-03-04 10:17:00', NULL),
  (8, 7, 'shipped', 'USD', 11691, 750, '2024-03-15 10:18:00', NULL),
  (9, 3, 'shipped', 'USD', 6301, 499, '2024-03-31 10:19:00', NULL),
  (10, 4, 'shipped', 'EUR', 1598, 499, '2024-03-31 10:20:00', '2024-03-31 20:20:00'),
  (11, 2, 'pending', 'USD', 4550, 750, '2024-04-12 10:21:00', NULL),
  (12, 5, 'shipped', 'USD', 6395, 499, '2024-06-30 10:22:00', NULL),
  (13, 8, 'shipped', 'GBP', 2501, 499, '2024-06-30 10:23:00', NULL),
  (14, 1, 'pending', 'USD', 12997, 750, '2024-12-31 10:24:00', NULL);

CREATE TABLE order_lines (
  id INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  product_id INTEGER NOT NULL,
  quantity INTEGER NOT NULL,
  unit_price_cents INTEGER NOT NULL,
  PRIMARY KEY (id),
  FOREIGN KEY (order_id) REFERENCES orders (id),
  FOREIGN KEY (product_id) REFERENCES products (id)
);
INSERT INTO order_lines (id, order_id, product_id, quantity, unit_price_cents) VALUES
  (1, 1, 1, 2, 1299),
  (2, 1, 2, 1, 2501),
  (3, 1, 3, 4, 799),
  (4, 2, 1, 1, 1299),
  (5, 2, 4, 2, 4550),
  (6, 3, 2, 3, 2501),
  (7, 3, 5, 1, 1999),
  (8, 4, 1, 5, 1299),
  (9, 5, 3, 1, 799),
  (10, 5, 4, 1, 4550),
  (11, 6, 2, 2, 2501),
  (12, 7, 5, 3, 1999),
  (13, 8, 1, 9, 1299),
  (14, 9, 1, 1, 1299),
  (15, 9, 2, 2, 2501),
  (16, 10, 3, 2, 799),
  (17, 11, 4, 1, 4550),
  (18, 12, 5, 2, 1999),
  (19, 12, 3, 3, 799),
  (20, 13, 2, 1, 2501),
  (21, 14, 1, 3, 1299),
  (22, 14, 4, 2, 4550);

CREATE TABLE payments (
  id INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  method VARCHAR(60) NOT NULL,
  currency VARCHAR(60) NOT NULL,
  amount_cents INTEGER NOT NULL,
  paid_at TIMESTAMP NOT NULL,
  PRIMARY KEY (id),
  FOREIGN KEY (order_id) REFERENCES orders (id)
);
INSERT INTO payments (id, order_id, method, currency, amount_cents, paid_at) VALUES
  (1, 1, 'card', 'USD', 3000, '2024-01-05 11:11:00'),
  (2, 1, 'card', 'USD', 5295, '2024-01-05 11:11:00'),
  (3, 2, 'card', 'EUR', 10399, '2024-01-31 11:12:00'),
  (4, 3, 'card', 'USD', 4001, '2024-01-31 11:13:00'),
  (5, 3, 'voucher', 'USD', 5501, '2024-01-31 11:13:00'),
  (6, 4, 'card', 'USD', 6495, '2024-02-10 11:14:00'),
  (7, 5, 'paypal', 'USD', 5349, '2024-02-29 11:15:00'),
  (8, 6, 'card', 'EUR', 5002, '2024-02-29 11:16:00'),
  (9, 7, 'paypal', 'GBP', 5997, '2024-03-04 11:17:00'),
  (10, 8, 'card', 'USD', 11691, '2024-03-15 11:18:00'),
  (11, 9, 'paypal', 'USD', 6301, '2024-03-31 11:19:00'),
  (12, 10, 'card', 'EUR', 1598, '2024-03-31 11:20:00'),
  (13, 12, 'card', 'USD', 6395, '2024-06-30 11:22:00'),
  (14, 13, 'paypal', 'GBP', 2501, '2024-06-30 11:23:00'),
  (15, 14, 'card', 'USD', 12997, '2024-12-31 11:24:00');

CREATE TABLE refunds (
  id INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  payment_id INTEGER,
  reason VARCHAR(60) NOT NULL,
  currency VARCHAR(60) NOT NULL,
  amount_cents INTEGER NOT NULL,
  refunded_at TIMESTAMP NOT NULL,
  PRIMARY KEY (id),
  FOREIGN KEY (order_id) REFERENCES orders (id),
  FOREIGN KEY (payment_id) REFERENCES payments (id)
);
INSERT INTO refunds (id, order_id, payment_id, reason, currency, amount_cents, refunded_at) VALUES
  (1, 1, 1, 'damaged', 'USD', 799, '2024-01-05 18:11:00'),
  (2, 1, 1, 'late', 'USD', 250, '2024-01-05 18:11:00'),
  (3, 2, 3, 'damaged', 'EUR', 1299, '2024-01-31 18:12:00'),
  (4, 3, NULL, 'late', 'USD', 501, '2024-01-31 18:13:00'),
  (5, 4, 6, 'damaged', 'USD', 1299, '2024-02-10 18:14:00'),
  (6, 8, 10, 'late', 'USD', 300, '2024-03-15 18:18:00'),
  (7, 9, 11, 'damaged', 'USD', 2501, '2024-03-31 18:19:00');

CREATE TABLE shipments (
  id INTEGER NOT NULL,
  order_id INTEGER,
  carrier VARCHAR(60) NOT NULL,
  parcels INTEGER NOT NULL,
  shipped_at TIMESTAMP NOT NULL,
  PRIMARY KEY (id),
  FOREIGN KEY (order_id) REFERENCES orders (id)
);
INSERT INTO shipments (id, order_id, carrier, parcels, shipped_at) VALUES
  (1, 1, 'Carrier A', 2, '2024-01-05 15:11:00'),
  (2, 1, 'Carrier A', 3, '2024-01-05 15:11:00'),
  (3, 2, 'Carrier B', 1, '2024-01-31 15:12:00'),
  (4, 3, 'Carrier A', 2, '2024-01-31 15:13:00'),
  (5, 3, 'Carrier B', 3, '2024-01-31 15:13:00'),
  (6, 4, 'Carrier B', 1, '2024-02-10 15:14:00'),
  (7, 5, 'Carrier A', 2, '2024-02-29 15:15:00'),
  (8, 6, 'Carrier B', 3, '2024-02-29 15:16:00'),
  (9, 7, 'Carrier A', 1, '2024-03-04 15:17:00'),
  (10, 8, 'Carrier A', 2, '2024-03-15 15:18:00'),
  (11, 9, 'Carrier B', 3, '2024-03-31 15:19:00'),
  (12, 12, 'Carrier A', 1, '2024-06-30 15:22:00'),
  (13, NULL, 'Carrier B', 2, '2024-03-04 15:17:00');

CREATE TABLE page_views (
  customer_id INTEGER,
  product_id INTEGER,
  channel VARCHAR(60),
  seconds_spent INTEGER,
  viewed_at TIMESTAMP
);
INSERT INTO page_views (customer_id, product_id, channel, seconds_spent, viewed_at) VALUES
  (1, 1, 'email', 30, '2024-01-05 09:11:00'),
  (1, 1, 'email', 43, '2024-01-31 09:12:00'),
  (1, 2, 'search', 56, '2024-01-31 09:13:00'),
  (2, 2, 'search', 69, '2024-02-10 09:14:00'),
  (2, NULL, 'ads', 82, '2024-02-29 09:15:00'),
  (NULL, 3, 'ads', 95, '2024-02-29 09:16:00'),
  (3, 1, 'email', 108, '2024-03-04 09:17:00'),
  (7, 1, 'ads', 121, '2024-03-15 09:18:00'),
  (3, 3, 'search', 134, '2024-03-31 09:19:00'),
  (NULL, NULL, 'search', 147, '2024-03-31 09:20:00'),
  (6, 6, 'email', 160, '2024-04-12 09:21:00');
