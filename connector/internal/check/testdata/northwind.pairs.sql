-- repeated_rows: Freight and sales by destination
SELECT o.ship_country, SUM(o.freight) AS freight, SUM(od.unit_price * od.quantity) AS sales
FROM orders o
JOIN order_details od ON od.order_id = o.order_id
GROUP BY o.ship_country
-- careful
SELECT o.ship_country, SUM(o.freight) AS freight, SUM(od.sales) AS sales
FROM orders o
JOIN (SELECT order_id, SUM(unit_price * quantity) AS sales FROM order_details GROUP BY order_id) od ON od.order_id = o.order_id
GROUP BY o.ship_country

-- repeated_rows: Orders and units per employee
SELECT employee_id, COUNT(order_id) AS n, SUM(quantity) AS units FROM orders JOIN order_details USING (order_id) GROUP BY employee_id
-- careful
SELECT employee_id, COUNT(DISTINCT order_id) AS n, SUM(quantity) AS units FROM orders JOIN order_details USING (order_id) GROUP BY employee_id

-- repeated_rows: Average freight of orders with a discount
select avg(freight) from orders, order_details where orders.order_id = order_details.order_id and discount > 0
-- careful
select avg(freight) from orders where order_id in (select order_id from order_details where discount > 0)

-- repeated_rows: Freight on orders containing beverages
SELECT SUM(o.freight)
FROM orders o
JOIN order_details d USING (order_id)
JOIN products p USING (product_id)
JOIN categories c USING (category_id)
WHERE c.category_name = 'Beverages'
-- careful
SELECT SUM(o.freight)
FROM orders o
WHERE EXISTS (SELECT 1 FROM order_details d JOIN products p USING (product_id) JOIN categories c USING (category_id) WHERE d.order_id = o.order_id AND c.category_name = 'Beverages')

-- repeated_rows: Stock and units sold by category
SELECT p.category_id, SUM(p.units_in_stock) AS stock, SUM(d.quantity) AS sold
FROM products p
LEFT JOIN order_details d ON d.product_id = p.product_id
GROUP BY 1
-- careful
WITH sold AS (SELECT product_id, SUM(quantity) AS qty FROM order_details GROUP BY 1)
SELECT p.category_id, SUM(p.units_in_stock) AS stock, SUM(sold.qty) AS sold
FROM products p
LEFT JOIN sold ON sold.product_id = p.product_id
GROUP BY 1

-- repeated_rows: Payroll of employees who took orders
SELECT SUM(e.salary) FROM employees e INNER JOIN orders o ON o.employee_id = e.employee_id
-- careful
SELECT SUM(e.salary) FROM employees e WHERE e.employee_id IN (SELECT employee_id FROM orders)

-- repeated_rows: Average salary of people who manage someone
SELECT AVG(m.salary)
FROM employees m
JOIN employees e ON e.reports_to = m.employee_id
-- careful
SELECT AVG(m.salary)
FROM employees m
JOIN (SELECT DISTINCT reports_to FROM employees) e ON e.reports_to = m.employee_id

-- repeated_rows: Customers and orders by country
SELECT c.country, COUNT(c.customer_id) AS customers, COUNT(o.order_id) AS orders
FROM customers c
LEFT JOIN orders o ON o.customer_id = c.customer_id
GROUP BY c.country
-- careful
SELECT c.country, COUNT(DISTINCT c.customer_id) AS customers, COUNT(o.order_id) AS orders
FROM customers c
LEFT JOIN orders o ON o.customer_id = c.customer_id
GROUP BY c.country

-- repeated_rows: Billed per order, with freight
SELECT o.order_id, SUM(d.unit_price * d.quantity + o.freight) AS billed
FROM orders o
JOIN order_details d ON d.order_id = o.order_id
GROUP BY o.order_id
-- careful
SELECT o.order_id, SUM(d.unit_price * d.quantity) + o.freight AS billed
FROM orders o
JOIN order_details d ON d.order_id = o.order_id
GROUP BY o.order_id, o.freight

-- repeated_rows: Freight by shipper
WITH detail AS (SELECT o.ship_via, o.freight, d.quantity FROM orders o JOIN order_details d ON o.order_id = d.order_id),
named AS (SELECT s.company_name, detail.freight FROM detail JOIN shippers s ON s.shipper_id = detail.ship_via)
SELECT company_name, SUM(freight) FROM named GROUP BY company_name
-- careful
SELECT s.company_name, SUM(o.freight) FROM shippers s JOIN orders o ON s.shipper_id = o.ship_via GROUP BY s.company_name

-- repeated_rows: Freight on orders with product 1
SELECT SUM(o.freight)
FROM orders o
JOIN order_details a ON a.order_id = o.order_id
JOIN order_details b ON b.order_id = a.order_id
WHERE a.product_id = 1
-- careful
SELECT SUM(o.freight)
FROM orders o
JOIN order_details a ON a.order_id = o.order_id
WHERE a.product_id = 1

-- repeated_rows: Stock value by supplier, for products that have sold
SELECT s.company_name, SUM(p.unit_price * p.units_in_stock) AS stock_value
FROM suppliers s, products p, order_details d
WHERE s.supplier_id = p.supplier_id AND d.product_id = p.product_id
GROUP BY s.company_name
-- careful
SELECT s.company_name, SUM(p.unit_price * p.units_in_stock) AS stock_value
FROM suppliers s, products p
WHERE s.supplier_id = p.supplier_id AND EXISTS (SELECT * FROM order_details d WHERE d.product_id = p.product_id)
GROUP BY s.company_name

-- repeated_rows: Freight to countries where we have a supplier
SELECT o.ship_country, SUM(o.freight)
FROM orders o
JOIN suppliers s ON s.country = o.ship_country
GROUP BY 1
-- careful
SELECT ship_country, SUM(freight)
FROM orders
WHERE ship_country IN (SELECT country FROM suppliers)
GROUP BY 1

-- repeated_rows: Freight by customer country
SELECT c.country, SUM(o.freight) FROM customers c JOIN orders o ON o.ship_country = c.country GROUP BY c.country
-- careful
SELECT c.country, SUM(o.freight) FROM customers c JOIN orders o ON o.customer_id = c.customer_id GROUP BY c.country

-- repeated_rows: Shipped orders and units per destination
SELECT ship_country, SUM(CASE WHEN shipped_date IS NOT NULL THEN 1 ELSE 0 END) AS shipped_orders, SUM(quantity) AS units
FROM orders
JOIN order_details USING (order_id)
GROUP BY ship_country
-- careful
SELECT ship_country, COUNT(DISTINCT CASE WHEN shipped_date IS NOT NULL THEN order_id END) AS shipped_orders, SUM(quantity) AS units
FROM orders
JOIN order_details USING (order_id)
GROUP BY ship_country

-- repeated_rows: Freight as a share of sales
SELECT SUM(o.freight) * 100.0 / SUM(d.unit_price * d.quantity) AS pct
FROM orders o
JOIN order_details d ON o.order_id = d.order_id
-- careful
SELECT (SELECT SUM(freight) FROM orders) * 100.0 / (SELECT SUM(unit_price * quantity) FROM order_details) AS pct

-- repeated_rows: Each order with its customer's total freight
SELECT DISTINCT o.order_id, SUM(o.freight) OVER (PARTITION BY o.customer_id) AS customer_freight
FROM orders o
JOIN order_details d ON d.order_id = o.order_id
-- careful
SELECT o.order_id, SUM(o.freight) OVER (PARTITION BY o.customer_id) AS customer_freight
FROM orders o

-- repeated_rows: Direct reports and orders per employee
SELECT e.full_name, COUNT(r.employee_id) AS reports, COUNT(o.order_id) AS orders FROM employees e LEFT JOIN employees r ON r.reports_to = e.employee_id LEFT JOIN orders o ON o.employee_id = e.employee_id GROUP BY e.full_name
-- careful
SELECT e.full_name, COUNT(DISTINCT r.employee_id) AS reports, COUNT(DISTINCT o.order_id) AS orders FROM employees e LEFT JOIN employees r ON r.reports_to = e.employee_id LEFT JOIN orders o ON o.employee_id = e.employee_id GROUP BY e.full_name

-- repeated_rows: Number of products sold in each category
Select C.category_name, Count(P.product_id) From categories C Join products P On P.category_id = C.category_id Join order_details D On D.product_id = P.product_id Group By C.category_name
-- careful
Select C.category_name, Count(P.product_id) From categories C Join products P On P.category_id = C.category_id Where P.product_id In (Select product_id From order_details) Group By C.category_name

-- repeated_rows: Freight for each customer
SELECT c.company_name, (SELECT SUM(o.freight) FROM orders o JOIN order_details d ON d.order_id = o.order_id WHERE o.customer_id = c.customer_id AND d.quantity > 0) AS freight
FROM customers c
-- careful
SELECT c.company_name, (SELECT SUM(o.freight) FROM orders o WHERE o.customer_id = c.customer_id) AS freight
FROM customers c

-- repeated_rows: Total sales of customers, by country
WITH totals AS (SELECT o.customer_id, SUM(d.unit_price * d.quantity) AS sales FROM orders o JOIN order_details d USING (order_id) GROUP BY o.customer_id)
SELECT o.ship_country, SUM(t.sales)
FROM totals t
JOIN orders o ON o.customer_id = t.customer_id
GROUP BY 1
-- careful
WITH totals AS (SELECT o.customer_id, SUM(d.unit_price * d.quantity) AS sales FROM orders o JOIN order_details d USING (order_id) GROUP BY o.customer_id)
SELECT c.country, SUM(t.sales)
FROM totals t
JOIN customers c ON c.customer_id = t.customer_id
GROUP BY 1

-- repeated_rows: Freight of orders that have lines, by employee
SELECT o.employee_id, SUM(o.freight) FROM orders o JOIN (SELECT order_id, product_id, SUM(quantity) AS q FROM order_details GROUP BY order_id, product_id) x ON x.order_id = o.order_id GROUP BY 1
-- careful
SELECT o.employee_id, SUM(o.freight) FROM orders o JOIN (SELECT order_id, SUM(quantity) AS q FROM order_details GROUP BY order_id) x ON x.order_id = o.order_id GROUP BY 1

-- repeated_rows: Sales at list price and freight per shipper
SELECT o.ship_via, SUM(p.unit_price * d.quantity) AS list_sales, ROUND(SUM(o.freight), 2) AS freight
FROM order_details d
JOIN products p ON p.product_id = d.product_id
JOIN orders o ON o.order_id = d.order_id
GROUP BY o.ship_via
-- careful
WITH v AS (SELECT d.order_id, SUM(p.unit_price * d.quantity) AS amount FROM order_details d JOIN products p ON p.product_id = d.product_id GROUP BY d.order_id)
SELECT o.ship_via, SUM(v.amount) AS list_sales, ROUND(SUM(o.freight), 2) AS freight
FROM v
JOIN orders o USING (order_id)
GROUP BY o.ship_via

-- repeated_rows: Customers with at least three orders
SELECT c.company_name
FROM customers c
JOIN orders o USING (customer_id)
JOIN order_details d USING (order_id)
GROUP BY c.company_name
HAVING COUNT(*) >= 3
-- careful
SELECT c.company_name
FROM customers c
JOIN orders o USING (customer_id)
GROUP BY c.company_name
HAVING COUNT(*) >= 3

-- repeated_rows: Average list price of products ordered
SELECT AVG(products.unit_price)
FROM order_details
JOIN products ON products.product_id = order_details.product_id
-- careful
SELECT AVG(unit_price)
FROM (SELECT DISTINCT products.product_id, products.unit_price FROM order_details JOIN products ON products.product_id = order_details.product_id) AS ordered

-- not_in_null: Customers who never ordered
SELECT company_name FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders)
-- careful
SELECT company_name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id)

-- not_in_null: Employees who manage nobody
SELECT full_name
FROM employees
WHERE employee_id NOT IN (SELECT reports_to FROM employees)
-- careful
SELECT full_name
FROM employees
WHERE employee_id NOT IN (SELECT reports_to FROM employees WHERE reports_to IS NOT NULL)

-- not_in_null: Shippers never used
select s.company_name from shippers s where s.shipper_id not in (select distinct o.ship_via from orders o)
-- careful
select s.company_name from shippers s left join orders o on o.ship_via = s.shipper_id where o.order_id is null

-- not_in_null: How many suppliers have no products?
SELECT COUNT(*)
FROM suppliers
WHERE NOT (supplier_id IN (SELECT supplier_id FROM products))
-- careful
SELECT COUNT(*)
FROM suppliers
WHERE supplier_id NOT IN (SELECT COALESCE(supplier_id, -1) FROM products)

-- not_in_null: Empty categories
WITH used AS (SELECT category_id FROM products)
SELECT category_name FROM categories WHERE category_id NOT IN (SELECT category_id FROM used)
-- careful
WITH used AS (SELECT category_id FROM products WHERE category_id IS NOT NULL)
SELECT category_name FROM categories WHERE category_id NOT IN (SELECT category_id FROM used)

-- not_in_null: Employees with no orders since April 2024
SELECT full_name
FROM employees
WHERE employee_id NOT IN (SELECT employee_id FROM orders WHERE order_date >= '2024-04-01')
-- careful
SELECT full_name
FROM employees
WHERE employee_id NOT IN (SELECT e.employee_id FROM orders o JOIN employees e ON e.employee_id = o.employee_id WHERE o.order_date >= '2024-04-01')

-- not_in_null: Customers who never bought product 4
SELECT customer_id
FROM customers
WHERE customer_id NOT IN (SELECT o.customer_id FROM orders o JOIN order_details d USING (order_id) WHERE d.product_id = 4)
-- careful
SELECT customer_id
FROM customers
EXCEPT
SELECT o.customer_id
FROM orders o
JOIN order_details d USING (order_id)
WHERE d.product_id = 4

-- not_in_null: Customers in a known region where we have no employee
SELECT company_name
FROM customers
WHERE region NOT IN (SELECT region FROM employees)
-- careful
SELECT company_name
FROM customers c
WHERE c.region IS NOT NULL AND NOT EXISTS (SELECT 1 FROM employees e WHERE e.region = c.region)

-- not_in_null: Label each customer as a prospect or a buyer
SELECT company_name, CASE WHEN customer_id NOT IN (SELECT customer_id FROM orders) THEN 'prospect' ELSE 'buyer' END AS kind FROM customers
-- careful
SELECT company_name, CASE WHEN customer_id IN (SELECT customer_id FROM orders) THEN 'buyer' ELSE 'prospect' END AS kind FROM customers

-- last_day: Orders in 2024
SELECT COUNT(*)
FROM orders
WHERE order_date BETWEEN '2024-01-01' AND '2024-12-31'
-- careful
SELECT COUNT(*)
FROM orders
WHERE order_date >= '2024-01-01' AND order_date < '2025-01-01'

-- last_day: Freight in February 2024
select sum(freight) from orders where order_date >= '2024-02-01' and order_date <= '2024-02-29'
-- careful
select sum(freight) from orders where date(order_date) >= '2024-02-01' and date(order_date) <= '2024-02-29'

-- last_day: First quarter sales by product
SELECT d.product_id, SUM(d.unit_price * d.quantity * (1 - d.discount)) AS sales
FROM order_details d
JOIN orders o USING (order_id)
WHERE o.order_date BETWEEN '2024-01-01' AND '2024-03-31'
GROUP BY 1
-- careful
SELECT d.product_id, SUM(d.unit_price * d.quantity * (1 - d.discount)) AS sales
FROM order_details d
JOIN orders o USING (order_id)
WHERE o.order_date >= '2024-01-01' AND o.order_date < '2024-04-01'
GROUP BY 1

-- last_day: Orders shipped by 30 June
SELECT order_id FROM orders WHERE shipped_date <= '2024-06-30'
-- careful
SELECT order_id FROM orders WHERE shipped_date < '2024-07-01'

-- last_day: January and February orders side by side
SELECT SUM(CASE WHEN order_date BETWEEN '2024-01-01' AND '2024-01-31' THEN 1 ELSE 0 END) AS jan, SUM(CASE WHEN order_date BETWEEN '2024-02-01' AND '2024-02-29' THEN 1 ELSE 0 END) AS feb
FROM orders
-- careful
SELECT SUM(CASE WHEN DATE(order_date) BETWEEN '2024-01-01' AND '2024-01-31' THEN 1 ELSE 0 END) AS jan, SUM(CASE WHEN DATE(order_date) BETWEEN '2024-02-01' AND '2024-02-29' THEN 1 ELSE 0 END) AS feb
FROM orders

-- last_day: March orders per employee
SELECT e.full_name, COUNT(o.order_id)
FROM employees e
LEFT JOIN orders o ON o.employee_id = e.employee_id AND o.order_date BETWEEN '2024-03-01' AND '2024-03-31'
GROUP BY e.full_name
-- careful
SELECT e.full_name, COUNT(o.order_id)
FROM employees e
LEFT JOIN orders o ON o.employee_id = e.employee_id AND o.order_date BETWEEN '2024-03-01 00:00:00' AND '2024-03-31 23:59:59'
GROUP BY e.full_name

-- last_day postgres mysql: Freight in the first half of 2024
SELECT SUM(freight)
FROM orders
WHERE order_date BETWEEN DATE '2024-01-01' AND DATE '2024-06-30'
-- careful
SELECT SUM(freight)
FROM orders
WHERE CAST(order_date AS DATE) BETWEEN DATE '2024-01-01' AND DATE '2024-06-30'

-- last_day: Customers whose last order was on or before 31 March
SELECT customer_id FROM orders GROUP BY customer_id HAVING MAX(order_date) <= '2024-03-31'
-- careful
SELECT customer_id FROM orders GROUP BY customer_id HAVING MAX(order_date) < '2024-04-01'

-- last_day: Orders shipped by their required date
SELECT COUNT(*) AS on_time
FROM orders
WHERE shipped_date <= required_date
-- careful
SELECT COUNT(*) AS on_time
FROM orders
WHERE DATE(shipped_date) <= required_date

-- last_day: Second quarter shipments by shipper
WITH q2 AS (SELECT * FROM orders WHERE shipped_date BETWEEN '2024-04-01' AND '2024-06-30')
SELECT s.company_name, COUNT(*)
FROM q2
JOIN shippers s ON s.shipper_id = q2.ship_via
GROUP BY 1
-- careful
WITH q2 AS (SELECT * FROM orders WHERE shipped_date >= '2024-04-01' AND shipped_date < '2024-07-01')
SELECT s.company_name, COUNT(*)
FROM q2
JOIN shippers s ON s.shipper_id = q2.ship_via
GROUP BY 1

-- last_day: Orders placed by the end of January that were due by the end of February
SELECT order_id
FROM orders
WHERE '2024-01-31' >= order_date AND required_date <= '2024-02-29'
-- careful
SELECT order_id
FROM orders
WHERE '2024-02-01' > order_date AND required_date <= '2024-02-29'

-- last_day: Customers who ordered in January
SELECT company_name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id AND o.order_date BETWEEN '2024-01-01' AND '2024-01-31')
-- careful
SELECT company_name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id AND o.order_date >= '2024-01-01' AND o.order_date < '2024-02-01')

-- integer_division postgres sqlite: Share of orders shipped
SELECT COUNT(shipped_date) / COUNT(*) AS shipped_share
FROM orders
-- careful
SELECT COUNT(shipped_date) * 1.0 / COUNT(*) AS shipped_share
FROM orders

-- integer_division postgres sqlite: Units per order
select sum(quantity) / count(distinct order_id) from order_details
-- careful
select avg(units) from (select order_id, sum(quantity) as units from order_details group by order_id) t

-- integer_division postgres sqlite: Stock as a multiple of the reorder level
SELECT product_name, units_in_stock / reorder_level AS cover
FROM products
-- careful
SELECT product_name, 1.0 * units_in_stock / reorder_level AS cover
FROM products

-- integer_division postgres sqlite: Each destination's percentage of orders
SELECT ship_country, COUNT(*) * 100 / (SELECT COUNT(*) FROM orders) AS pct FROM orders GROUP BY ship_country
-- careful
SELECT ship_country, COUNT(*) * 100.0 / (SELECT COUNT(*) FROM orders) AS pct FROM orders GROUP BY ship_country

-- integer_division postgres sqlite: Percentage of lines with a discount
SELECT ROUND(SUM(CASE WHEN discount > 0 THEN 1 ELSE 0 END) / COUNT(*) * 100.0, 1) AS pct
FROM order_details
-- careful
SELECT ROUND(AVG(CASE WHEN discount > 0 THEN 100.0 ELSE 0 END), 1) AS pct
FROM order_details

-- integer_division postgres sqlite: Orders per buying customer
WITH n AS (SELECT COUNT(customer_id) AS placed, COUNT(DISTINCT customer_id) AS buyers FROM orders)
SELECT placed / buyers AS per_buyer
FROM n
-- careful
WITH n AS (SELECT COUNT(customer_id) AS placed, COUNT(DISTINCT customer_id) AS buyers FROM orders)
SELECT CAST(placed AS FLOAT) / buyers AS per_buyer
FROM n

-- integer_division postgres sqlite: Each line's share of its order's units
SELECT order_id, product_id, quantity / SUM(quantity) OVER (PARTITION BY order_id) AS part
FROM order_details
-- careful
SELECT order_id, product_id, quantity * 1.0 / SUM(quantity) OVER (PARTITION BY order_id) AS part
FROM order_details

-- integer_division postgres sqlite: Units on order for each unit in stock, by supplier
SELECT supplier_id, SUM(units_on_order) / NULLIF(SUM(units_in_stock), 0) AS ratio FROM products GROUP BY 1
-- careful
SELECT supplier_id, SUM(units_on_order) / NULLIF(SUM(units_in_stock) * 1.0, 0) AS ratio FROM products GROUP BY 1

-- integer_division postgres sqlite: Products with more than a fifth of their stock on order
SELECT product_name
FROM products
WHERE units_on_order / units_in_stock > 0.2
-- careful
SELECT product_name
FROM products
WHERE units_on_order > 0.2 * units_in_stock

-- integer_division postgres sqlite: Average line quantity by product
SELECT p.product_name, CAST(SUM(d.quantity) / COUNT(*) AS DECIMAL(10,2)) AS avg_qty
FROM order_details d
JOIN products p USING (product_id)
GROUP BY p.product_name
-- careful
SELECT p.product_name, ROUND(AVG(d.quantity), 2) AS avg_qty
FROM order_details d
JOIN products p USING (product_id)
GROUP BY p.product_name

-- integer_division postgres sqlite: Dozens sold of each product
Select product_id, Sum(quantity)/12 As dozens From order_details Group By product_id
-- careful
Select product_id, Sum(quantity)/12.0 As dozens From order_details Group By product_id

-- repeated_rows: Orders containing each supplier's products
SELECT p.supplier_id, COUNT(o.order_id) AS order_count FROM orders o JOIN order_details d ON d.order_id = o.order_id JOIN products p ON p.product_id = d.product_id GROUP BY p.supplier_id
-- careful
SELECT supplier_id, COUNT(*) AS order_count FROM (SELECT DISTINCT p.supplier_id, d.order_id FROM order_details d JOIN products p ON p.product_id = d.product_id) x GROUP BY supplier_id

-- repeated_rows: Payroll and freight by job title
SELECT title, SUM(salary) AS payroll, SUM(freight) AS freight
FROM employees
LEFT JOIN orders USING (employee_id)
GROUP BY title
-- careful
SELECT title, SUM(salary) AS payroll, SUM(freight) AS freight
FROM employees
LEFT JOIN (SELECT employee_id, SUM(freight) AS freight FROM orders GROUP BY employee_id) f USING (employee_id)
GROUP BY title
