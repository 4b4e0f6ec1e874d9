CREATE TABLE orders (id int NOT NULL, customer_id int, cents int, placed_at timestamptz);
CREATE TABLE items (order_id int, quantity int);
CREATE TABLE customers (id int NOT NULL, deleted_at timestamp);
CREATE TABLE payments (amount numeric(8, 2), currency varchar(3));
INSERT INTO orders VALUES (1, 1, 199, '2025-03-31 10:00Z'), (2, NULL, 250, '2025-03-01 10:00Z');
INSERT INTO items VALUES (1, 1), (1, 2), (2, 1);
INSERT INTO customers VALUES (1, NULL), (2, NULL), (3, '2025-01-01');
INSERT INTO payments VALUES (1, 'EUR'), (2, 'USD');
