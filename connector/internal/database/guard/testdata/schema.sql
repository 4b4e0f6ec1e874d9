CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40), country VARCHAR(2), referred_by INTEGER, updated_by VARCHAR(20), deleted_on DATE);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, status VARCHAR(20), total DECIMAL(10, 2), placed_on DATE, note VARCHAR(80));
CREATE TABLE items (order_id INTEGER, product VARCHAR(20), quantity INTEGER, price DECIMAL(10, 2));
CREATE TABLE "odd names" ("select" INTEGER, "into" INTEGER, "update" INTEGER, "delete" INTEGER, "for" INTEGER, "a;b" INTEGER,
  "2nd_half" INTEGER, share INTEGER, nextval INTEGER, lo_revenue INTEGER, http_status INTEGER, load_file INTEGER, größe INTEGER);
INSERT INTO customers VALUES (1, 'Ada', 'GB', NULL, 'ops', NULL), (2, 'O''Neil', 'IE', 1, NULL, NULL), (3, 'Zoë', 'DE', 2, 'ops', '2025-02-01');
INSERT INTO orders VALUES (1, 1, 'paid', 10.50, '2025-01-05', 'drop off; call first'), (2, 1, 'refunded', 99.99, '2025-02-11', NULL),
  (3, 2, 'paid', 42.00, '2025-02-12', '100% -- urgent'), (4, 3, 'open', 7.25, '2025-03-01', 'insert into slot');
INSERT INTO items VALUES (1, 'tea', 3, 3.50), (2, 'pot', 1, 99.99), (3, 'tea', 12, 3.50), (4, 'cup', 1, 7.25);
INSERT INTO "odd names" VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13);
