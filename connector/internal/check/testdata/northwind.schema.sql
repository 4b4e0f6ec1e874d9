CREATE TABLE categories (
  category_id INTEGER NOT NULL,
  category_name VARCHAR(60) NOT NULL,
  PRIMARY KEY (category_id)
);
INSERT INTO categories (category_id, category_name) VALUES
  (1, 'Beverages'),
  (2, 'Condiments'),
  (3, 'Dairy'),
  (4, 'Produce'),
  (5, 'Seafood');

CREATE TABLE suppliers (
  supplier_id INTEGER NOT NULL,
  company_name VARCHAR(60) NOT NULL,
  country VARCHAR(60) NOT NULL,
  PRIMARY KEY (supplier_id)
);
INSERT INTO suppliers (supplier_id, company_name, country) VALUES
  (1, 'Supplier 1', 'USA'),
  (2, 'Supplier 2', 'UK'),
  (3, 'Supplier 3', 'USA'),
  (4, 'Supplier 4', 'Japan'),
  (5, 'Supplier 5', 'Italy');

CREATE TABLE shippers (
  shipper_id INTEGER NOT NULL,
  company_name VARCHAR(60) NOT NULL,
  PRIMARY KEY (shipper_id)
);
INSERT INTO shippers (shipper_id, company_name) VALUES
  (1, 'Shipper 1'),
  (2, 'Shipper 2'),
  (3, 'Shipper 3'),
  (4, 'Shipper 4'),
  (5, 'Shipper 5');

CREATE TABLE customers (
  customer_id VARCHAR(60) NOT NULL,
  company_name VARCHAR(60) NOT NULL,
  country VARCHAR(60) NOT NULL,
  region VARCHAR(60),
  PRIMARY KEY (customer_id)
);
INSERT INTO customers (customer_id, company_name, country, region) VALUES
  ('C1', 'Customer 1', 'USA', 'WA'),
  ('C2', 'Customer 2', 'Germany', NULL),
  ('C3', 'Customer 3', 'USA', 'OR'),
  ('C4', 'Customer 4', 'UK', NULL),
  ('C5', 'Customer 5', 'Germany', NULL),
  ('C6', 'Customer 6', 'France', NULL),
  ('C7', 'Customer 7', 'UK', NULL);

CREATE TABLE employees (
  employee_id INTEGER NOT NULL,
  full_name VARCHAR(60) NOT NULL,
  title VARCHAR(60) NOT NULL,
  region VARCHAR(60),
  salary DECIMAL(10,2) NOT NULL,
  reports_to INTEGER,
  hire_date DATE NOT NULL,
  PRIMARY KEY (employee_id),
  FOREIGN KEY (reports_to) REFERENCES employees (employee_id)
);
INSERT INTO employees (employee_id, full_name, title, region, salary, reports_to, hire_date) VALUES
  (1, 'Employee 1', 'Manager', 'WA', 65900.5, NULL, '2020-01-15'),
  (2, 'Employee 2', 'Manager', 'WA', 61800.5, 1, '2020-02-15'),
  (3, 'Employee 3', 'Sales Rep', 'CA', 57700.5, 1, '2020-03-15'),
  (4, 'Employee 4', 'Sales Rep', NULL, 53600.5, 2, '2020-04-15'),
  (5, 'Employee 5', 'Sales Rep', NULL, 49500.5, 2, '2020-05-15'),
  (6, 'Employee 6', 'Sales Rep', NULL, 45400.5, 2, '2020-06-15');

CREATE TABLE products (
  product_id INTEGER NOT NULL,
  product_name VARCHAR(60) NOT NULL,
  supplier_id INTEGER,
  category_id INTEGER,
  unit_price DECIMAL(10,2) NOT NULL,
  units_in_stock INTEGER NOT NULL,
  units_on_order INTEGER NOT NULL,
  reorder_level INTEGER NOT NULL,
  PRIMARY KEY (product_id),
  FOREIGN KEY (supplier_id) REFERENCES suppliers (supplier_id),
  FOREIGN KEY (category_id) REFERENCES categories (category_id)
);
INSERT INTO products (product_id, product_name, supplier_id, category_id, unit_price, units_in_stock, units_on_order, reorder_level) VALUES
  (1, 'Product 1', 1, 1, 18.5, 13, 7, 10),
  (2, 'Product 2', 1, 1, 19.25, 24, 14, 15),
  (3, 'Product 3', 2, 2, 10.75, 35, 1, 5),
  (4, 'Product 4', 2, 3, 22.5, 46, 8, 10),
  (5, 'Product 5', 3, 2, 31.25, 57, 15, 15),
  (6, 'Product 6', 3, 4, 9.5, 68, 2, 5),
  (7, 'Product 7', NULL, 3, 44.75, 79, 9, 10),
  (8, 'Product 8', 1, NULL, 6.25, 90, 16, 15);

CREATE TABLE orders (
  order_id INTEGER NOT NULL,
  customer_id VARCHAR(60),
  employee_id INTEGER,
  order_date TIMESTAMP NOT NULL,
  required_date DATE NOT NULL,
  shipped_date TIMESTAMP,
  ship_via INTEGER,
  freight DECIMAL(10,2) NOT NULL,
  ship_country VARCHAR(60) NOT NULL,
  PRIMARY KEY (order_id),
  FOREIGN KEY (customer_id) REFERENCES customers (customer_id),
  FOREIGN KEY (employee_id) REFERENCES employees (employee_id),
  FOREIGN KEY (ship_via) REFERENCES shippers (shipper_id)
);
INSERT INTO orders (order_id, customer_id, employee_id, order_date, required_date, shipped_date, ship_via, freight, ship_country) VALUES
  (1, 'C1', 3, '2024-01-05 10:11:00', '2024-01-31', '2024-01-05 16:11:00', 2, 19.75, 'USA'),
  (2, 'C1', 4, '2024-01-31 10:12:00', '2024-01-31', '2024-01-31 16:12:00', 3, 27.25, 'USA'),
  (3, 'C2', 3, '2024-01-31 10:13:00', '2024-02-10', '2024-01-31 16:13:00', 1, 34.75, 'Germany'),
  (4, 'C3', 2, '2024-02-10 10:14:00', '2024-02-29', '2024-02-10 16:14:00', 2, 42.25, 'USA'),
  (5, 'C1', 3, '2024-02-29 10:15:00', '2024-02-29', '2024-02-29 16:15:00', 3, 49.75, 'USA'),
  (6, 'C2', 4, '2024-02-29 10:16:00', '2024-03-04', '2024-02-29 16:16:00', 1, 57.25, 'Germany'),
  (7, 'C4', 3, '2024-03-04 10:17:00', '2024-03-15', '2024-03-04 16:17:00', 2, 64.75, 'UK'),
  (8, 'C5', 2, '2024-03-15 10:18:00', '2024-03-31', '2024-03-15 16:18:00', 3, 72.25, 'Germany'),
  (9, 'C3', 3, '2024-03-31 10:19:00', '2024-03-31', '2024-03-31 16:19:00', 1, 79.75, 'USA'),
  (10, 'C4', 4, '2024-03-31 10:20:00', '2024-04-12', '2024-03-31 16:20:00', 2, 87.25, 'UK'),
  (11, NULL, NULL, '2024-04-12 10:21:00', '2024-06-30', NULL, NULL, 94.75, 'France'),
  (12, 'C5', 2, '2024-06-30 10:22:00', '2024-06-30', '2024-06-30 16:22:00', 1, 102.25, 'Germany'),
  (13, 'C2', 3, '2024-06-30 10:23:00', '2024-12-31', '2024-06-30 16:23:00', 2, 109.75, 'Germany'),
  (14, 'C1', 4, '2024-12-31 10:24:00', '2024-12-31', NULL, NULL, 117.25, 'USA');

CREATE TABLE order_details (
  order_id INTEGER NOT NULL,
  product_id INTEGER NOT NULL,
  unit_price DECIMAL(10,2) NOT NULL,
  quantity INTEGER NOT NULL,
  discount DECIMAL(10,2) NOT NULL,
  PRIMARY KEY (order_id, product_id),
  FOREIGN KEY (order_id) REFERENCES orders (order_id),
  FOREIGN KEY (product_id) REFERENCES products (product_id)
);
INSERT INTO order_details (order_id, product_id, unit_price, quantity, discount) VALUES
  (1, 1, 18.5, 7, 0.05),
  (1, 2, 19.25, 4, 0.1),
  (1, 3, 10.75, 13, 0),
  (2, 1, 18.5, 4, 0.05),
  (2, 4, 22.5, 7, 0.1),
  (3, 2, 19.25, 10, 0),
  (3, 5, 31.25, 4, 0.05),
  (4, 1, 18.5, 16, 0.1),
  (5, 3, 10.75, 4, 0),
  (5, 4, 22.5, 4, 0.05),
  (6, 2, 19.25, 7, 0.1),
  (7, 5, 31.25, 10, 0),
  (8, 1, 18.5, 28, 0.05),
  (9, 1, 18.5, 4, 0.1),
  (9, 2, 19.25, 7, 0),
  (10, 3, 10.75, 7, 0.05),
  (11, 4, 22.5, 4, 0.1),
  (12, 5, 31.25, 7, 0),
  (12, 3, 10.75, 10, 0.05),
  (13, 2, 19.25, 4, 0.1),
  (14, 1, 18.5, 10, 0),
  (14, 4, 22.5, 7, 0.05),
  (6, 6, 9.5, 7, 0.1);
