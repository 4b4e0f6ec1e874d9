-- Times are UTC, as 2025-03-01T10:00:00Z. Amounts are US dollars, except in expenses.

CREATE TABLE customers (
  id      INTEGER PRIMARY KEY,
  name    TEXT NOT NULL UNIQUE,
  segment TEXT NOT NULL,
  city    TEXT NOT NULL,
  country TEXT NOT NULL,
  is_test BOOLEAN NOT NULL DEFAULT 0
);

CREATE TABLE products (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  category   TEXT NOT NULL,
  unit_price DECIMAL(10, 2) NOT NULL
);

CREATE TABLE shippers (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);

CREATE TABLE orders (
  id          INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers,
  shipper_id  INTEGER NOT NULL REFERENCES shippers,
  total       DECIMAL(10, 2) NOT NULL, -- the sum of the order's lines
  placed_at   DATETIME NOT NULL,
  ship_by     DATETIME NOT NULL,       -- promised to the customer
  shipped_at  DATETIME,                -- null until it ships
  due_at      DATETIME NOT NULL,       -- when payment is due
  settled_at  DATETIME,                -- null until it is paid
  deleted_at  DATETIME
);

CREATE INDEX orders_by_time ON orders (placed_at);

CREATE TABLE order_lines (
  order_id   INTEGER NOT NULL REFERENCES orders,
  product_id INTEGER NOT NULL REFERENCES products,
  quantity   INTEGER NOT NULL,
  unit_price DECIMAL(10, 2) NOT NULL,
  PRIMARY KEY (order_id, product_id)
);

CREATE TABLE expenses (
  id           INTEGER PRIMARY KEY,
  category     TEXT NOT NULL,
  shipper_id   INTEGER REFERENCES shippers, -- for freight
  currency     TEXT NOT NULL,
  amount_cents INTEGER NOT NULL,
  paid_at      DATETIME NOT NULL
);
