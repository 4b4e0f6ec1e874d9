-- left_in: Units sold by category
select category, sum(quantity) from order_lines join products on products.id = order_lines.product_id group by category
-- careful
select category, sum(quantity) from order_lines join products on products.id = order_lines.product_id where exists (select 1 from customers c join orders o on o.customer_id = c.id where o.id = order_lines.order_id and not c.is_test and o.deleted_at is null) group by category

-- left_in: USD refunded
SELECT SUM(r.amount_cents) / 100.0 AS refunded
FROM refunds r
WHERE r.currency = 'USD'
-- careful
SELECT SUM(r.amount_cents) / 100.0 AS refunded
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN refunds r ON r.order_id = o.id
WHERE r.currency = 'USD' AND o.deleted_at IS NULL AND c.is_test = FALSE

-- mixed_units: Revenue by country
SELECT c.country, ROUND(SUM(o.total_cents) / 100.0, 2) AS revenue
FROM customers c, orders o
WHERE o.customer_id = c.id AND NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.country
-- careful
SELECT c.country, o.currency, ROUND(SUM(o.total_cents) / 100.0, 2) AS revenue
FROM customers c, orders o
WHERE o.customer_id = c.id AND NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.country, o.currency

-- mixed_units: Average card payment in euros
SELECT AVG(p.amount_cents) / 100.0 FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.method = 'card'
-- careful
SELECT AVG(p.amount_cents) / 100.0 FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.method = 'card' AND p.currency IN ('EUR')

-- mixed_units: Revenue in the first quarter
SELECT SUM(q.amount)
FROM (SELECT o.total_cents / 100.0 AS amount FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.placed_at >= '2024-01-01' AND o.placed_at < '2024-04-01') q
-- careful
SELECT q.currency, SUM(q.amount)
FROM (SELECT o.currency, o.total_cents / 100.0 AS amount FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.placed_at >= '2024-01-01' AND o.placed_at < '2024-04-01') q
GROUP BY q.currency

-- mixed_units: Refunded amounts by reason
select r.reason, coalesce(sum(r.amount_cents), 0) as cents from orders o join customers c on c.id = o.customer_id
JOIN refunds r ON r.order_id = o.id where o.deleted_at is null and c.is_test = false group by r.reason
-- careful
select r.reason, r.currency, coalesce(sum(r.amount_cents), 0) as cents from orders o join customers c on c.id = o.customer_id
JOIN refunds r ON r.order_id = o.id where o.deleted_at is null and c.is_test = false group by r.reason, r.currency

-- mixed_units: Cash collected overall
WITH by_currency AS (SELECT p.currency, SUM(p.amount_cents) AS cents FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE NOT c.is_test AND o.deleted_at IS NULL GROUP BY p.currency)
SELECT SUM(cents) / 100.0 AS collected
FROM by_currency
-- careful
WITH by_currency AS (SELECT p.currency, SUM(p.amount_cents) AS cents FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE NOT c.is_test AND o.deleted_at IS NULL GROUP BY p.currency)
SELECT currency, cents / 100.0 AS collected
FROM by_currency

-- repeated_rows: Revenue by currency from orders that have lines
SELECT o.currency, SUM(o.total_cents) / 100.0 AS revenue FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN order_lines ol ON ol.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY o.currency
-- careful
SELECT o.currency, SUM(o.total_cents) / 100.0 AS revenue FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND EXISTS (SELECT 1 FROM order_lines ol WHERE ol.order_id = o.id) GROUP BY o.currency

-- repeated_rows: USD sales by category
SELECT p.category, SUM(o.total_cents) AS sales
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN order_lines l ON l.order_id = o.id
JOIN products p ON p.id = l.product_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY 1
-- careful
SELECT p.category, SUM(l.quantity * l.unit_price_cents) AS sales
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN order_lines l ON l.order_id = o.id
JOIN products p ON p.id = l.product_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY 1

-- repeated_rows: How many orders were paid by card?
SELECT COUNT(o.id)
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN payments p ON p.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.method = 'card'
-- careful
SELECT COUNT(DISTINCT o.id)
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN payments p ON p.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.method = 'card'

-- repeated_rows: Paid and refunded by currency
SELECT o.currency, SUM(p.amount_cents) AS paid, SUM(r.amount_cents) AS refunded
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN payments p ON p.order_id = o.id
LEFT JOIN refunds r ON r.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY o.currency
-- careful
WITH paid AS (SELECT order_id, currency, SUM(amount_cents) AS cents FROM payments GROUP BY order_id, currency),
back AS (SELECT order_id, currency, SUM(amount_cents) AS cents FROM refunds GROUP BY order_id, currency)
SELECT paid.currency, SUM(paid.cents) AS paid, SUM(back.cents) AS refunded
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN paid ON paid.order_id = o.id
LEFT JOIN back ON back.order_id = o.id AND back.currency = paid.currency
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY paid.currency

-- repeated_rows: Average USD value of an order that has been shipped
select avg(o.total_cents) as aov from orders o join customers c on c.id = o.customer_id join shipments s on s.order_id = o.id where o.deleted_at is null and c.is_test = false AND o.currency = 'USD'
-- careful
select avg(o.total_cents) as aov from orders o join customers c on c.id = o.customer_id where o.deleted_at is null and c.is_test = false AND o.currency = 'USD' and o.id in (select order_id from shipments)

-- repeated_rows: Buying customers per country
SELECT c.country, COUNT(c.id) AS buyers
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.country
-- careful
SELECT c.country, COUNT(*) AS buyers
FROM customers c
WHERE NOT c.is_test AND EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.deleted_at IS NULL)
GROUP BY c.country

-- repeated_rows: USD shipping charged on orders with books
SELECT SUM(o.shipping_cents)
FROM orders o, customers c, order_lines l, products p
WHERE c.id = o.customer_id AND l.order_id = o.id AND p.id = l.product_id AND p.category = 'Books' AND o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD'
-- careful
SELECT SUM(o.shipping_cents)
FROM orders o, customers c
WHERE c.id = o.customer_id AND o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' AND o.id IN (SELECT l.order_id FROM order_lines l, products p WHERE p.id = l.product_id AND p.category = 'Books')

-- repeated_rows: Units in orders that have been shipped
SELECT SUM(l.quantity) AS units
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN order_lines l ON l.order_id = o.id
JOIN shipments s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
-- careful
SELECT SUM(l.quantity) AS units
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN order_lines l ON l.order_id = o.id
JOIN (SELECT DISTINCT order_id FROM shipments) s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL

-- repeated_rows: USD spend of customers who browsed the site
SELECT c.name, SUM(o.total_cents) AS spend FROM customers c JOIN orders o ON o.customer_id = c.id JOIN page_views v ON v.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' GROUP BY c.name
-- careful
SELECT c.name, SUM(o.total_cents) AS spend FROM customers c JOIN orders o ON o.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' AND EXISTS (SELECT 1 FROM page_views v WHERE v.customer_id = c.id) GROUP BY c.name

-- repeated_rows: Stock of products that have been viewed
SELECT SUM(stock)
FROM products
JOIN page_views ON page_views.product_id = products.id
-- careful
SELECT SUM(stock)
FROM products
WHERE id IN (SELECT product_id FROM page_views)

-- repeated_rows: Order value and units by currency
WITH base AS (SELECT o.id, o.currency, o.total_cents, l.quantity FROM orders o JOIN customers c ON c.id = o.customer_id JOIN order_lines l ON l.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE)
SELECT currency, SUM(total_cents) AS cents, SUM(quantity) AS units
FROM base
GROUP BY currency
-- careful
WITH base AS (SELECT o.id, o.currency, o.total_cents, SUM(l.quantity) AS quantity FROM orders o JOIN customers c ON c.id = o.customer_id JOIN order_lines l ON l.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY o.id, o.currency, o.total_cents)
SELECT currency, SUM(total_cents) AS cents, SUM(quantity) AS units
FROM base
GROUP BY currency

-- repeated_rows: USD order value by the carrier of the first shipment
SELECT s.carrier, SUM(o.total_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY s.carrier
-- careful
SELECT s.carrier, SUM(o.total_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD' AND s.id = (SELECT MIN(s2.id) FROM shipments s2 WHERE s2.order_id = o.id)
GROUP BY s.carrier

-- repeated_rows: USD order value by the latest payment method
SELECT p.method, SUM(o.total_cents) AS cents FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' GROUP BY p.method
-- careful
WITH ranked AS (SELECT order_id, method, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY paid_at DESC, id DESC) AS rn FROM payments)
SELECT p.method, SUM(o.total_cents) AS cents FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN ranked p ON p.order_id = o.id AND p.rn = 1 WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' GROUP BY p.method

-- repeated_rows: Customers with more than three orders
SELECT c.name
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN order_lines l ON l.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.name
HAVING COUNT(o.id) > 3
-- careful
SELECT c.name
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.name
HAVING COUNT(o.id) > 3

-- repeated_rows: Payments and shipments for each order
SELECT o.id, COUNT(p.id) AS payments, COUNT(s.id) AS shipments
FROM customers c
JOIN orders o ON o.customer_id = c.id
LEFT JOIN payments p ON p.order_id = o.id
LEFT JOIN shipments s ON s.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
GROUP BY o.id
-- careful
SELECT o.id, (SELECT COUNT(*) FROM payments p WHERE p.order_id = o.id) AS payments, (SELECT COUNT(*) FROM shipments s WHERE s.order_id = o.id) AS shipments
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE

-- repeated_rows: USD value of orders with a refund
SELECT SUM(CASE WHEN r.id IS NOT NULL THEN o.total_cents ELSE 0 END) AS affected
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
LEFT JOIN refunds r ON r.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
-- careful
SELECT SUM(CASE WHEN EXISTS (SELECT 1 FROM refunds r WHERE r.order_id = o.id) THEN o.total_cents ELSE 0 END) AS affected
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'

-- repeated_rows: Running total of paid USD orders
SELECT DISTINCT o.id, SUM(o.total_cents) OVER (ORDER BY o.id) AS running FROM orders o JOIN customers c ON c.id = o.customer_id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD'
-- careful
SELECT o.id, SUM(o.total_cents) OVER (ORDER BY o.id) AS running FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' AND o.id IN (SELECT order_id FROM payments)

-- repeated_rows: USD payments net of their own refunds
SELECT SUM(p.amount_cents) - COALESCE(SUM(r.amount_cents), 0) AS net
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN payments p ON p.order_id = o.id
LEFT JOIN refunds r ON r.payment_id = p.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND p.currency = 'USD'
-- careful
SELECT SUM(p.amount_cents - COALESCE(r.cents, 0)) AS net
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN payments p ON p.order_id = o.id
LEFT JOIN (SELECT payment_id, SUM(amount_cents) AS cents FROM refunds WHERE currency = 'USD' GROUP BY payment_id) r ON r.payment_id = p.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND p.currency = 'USD'

-- repeated_rows: Parcels by carrier for paid orders
Select s.carrier, Sum(s.parcels) As parcels From orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id Inner Join payments p On p.order_id = s.order_id Where o.deleted_at IS NULL AND c.is_test = FALSE Group By s.carrier
-- careful
Select s.carrier, Sum(s.parcels) As parcels From orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id Where o.deleted_at IS NULL AND c.is_test = FALSE And Exists (Select 1 From payments p Where p.order_id = s.order_id) Group By s.carrier

-- repeated_rows: Refunds by payment method and currency, where the payment is known
SELECT p.method, r.currency, SUM(r.amount_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN refunds r ON r.order_id = o.id
JOIN payments p ON p.order_id = r.order_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND r.payment_id IS NOT NULL
GROUP BY 1, 2
-- careful
SELECT p.method, r.currency, SUM(r.amount_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN refunds r ON r.order_id = o.id
JOIN payments p ON p.id = r.payment_id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY 1, 2

-- repeated_rows: Time on site of each buying customer
SELECT c.name, SUM(v.seconds_spent) AS secs FROM customers c JOIN orders o ON o.customer_id = c.id JOIN page_views v ON v.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY c.name
-- careful
SELECT c.name, SUM(v.seconds_spent) AS secs FROM page_views v JOIN customers c ON c.id = v.customer_id WHERE c.is_test = FALSE AND c.id IN (SELECT customer_id FROM orders WHERE deleted_at IS NULL) GROUP BY c.name

-- repeated_rows: USD outstanding on each order
SELECT o.id, SUM(o.total_cents) - COALESCE(SUM(p.amount_cents), 0) AS due
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
LEFT JOIN payments p ON p.order_id = o.id AND p.currency = 'USD'
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY o.id
-- careful
SELECT o.id, MAX(o.total_cents) - COALESCE(SUM(p.amount_cents), 0) AS due
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
LEFT JOIN payments p ON p.order_id = o.id AND p.currency = 'USD'
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY o.id

-- repeated_rows: Stock of products sold, by category
SELECT t.category, SUM(t.stock)
FROM (SELECT p.category, p.stock FROM orders o JOIN customers c ON c.id = o.customer_id JOIN order_lines l ON l.order_id = o.id JOIN products p ON p.id = l.product_id WHERE o.deleted_at IS NULL AND c.is_test = FALSE) t
GROUP BY t.category
-- careful
SELECT t.category, SUM(t.stock)
FROM (SELECT DISTINCT p.id, p.category, p.stock FROM orders o JOIN customers c ON c.id = o.customer_id JOIN order_lines l ON l.order_id = o.id JOIN products p ON p.id = l.product_id WHERE o.deleted_at IS NULL AND c.is_test = FALSE) t
GROUP BY t.category

-- repeated_rows: Orders handled by each carrier
SELECT s.carrier, COUNT(*) AS order_count -- orders per carrier
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY s.carrier
-- careful
SELECT s.carrier, COUNT(DISTINCT s.order_id) AS order_count -- once per order
FROM customers c
JOIN orders o ON o.customer_id = c.id
JOIN shipments s ON s.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY s.carrier

-- repeated_rows: USD revenue from customers who referred someone
SELECT SUM(o.total_cents) FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN customers f ON f.referred_by = c.id AND NOT f.is_test WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD'
-- careful
SELECT SUM(o.total_cents) FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' AND c.id IN (SELECT f.referred_by FROM customers f WHERE NOT f.is_test)

-- left_in: How many customers do we have?
SELECT COUNT(*)
FROM customers
-- careful
SELECT COUNT(*)
FROM customers
WHERE is_test = FALSE

-- left_in: How many orders have been placed?
SELECT COUNT(*) AS order_count
FROM orders
-- careful
SELECT COUNT(*) AS order_count
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE

-- left_in: Customers by country
select country, count(*) as n from customers group by 1 order by n desc
-- careful
select country, count(*) as n from customers where not is_test group by 1 order by n desc

-- left_in: Revenue by currency
SELECT currency, SUM(total_cents) / 100.0 AS revenue FROM orders WHERE deleted_at IS NULL GROUP BY currency
-- careful
SELECT currency, SUM(total_cents) / 100.0 AS revenue FROM orders WHERE deleted_at IS NULL AND customer_id IN (SELECT id FROM customers WHERE is_test = FALSE) GROUP BY currency

-- left_in: USD revenue by country
SELECT c.country, SUM(o.total_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE c.is_test = FALSE AND o.currency = 'USD'
GROUP BY c.country
-- careful
SELECT c.country, SUM(o.total_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY c.country

-- left_in: Units sold in all
SELECT SUM(quantity) AS units
FROM order_lines
-- careful
SELECT SUM(l.quantity) AS units
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN order_lines l ON l.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE

-- left_in: Best selling products
SELECT p.name, SUM(l.quantity) AS units
FROM products p
JOIN order_lines l ON l.product_id = p.id
GROUP BY p.name
ORDER BY units DESC, p.name LIMIT 3
-- careful
WITH live AS (SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id WHERE NOT c.is_test AND o.deleted_at IS NULL)
SELECT p.name, SUM(l.quantity) AS units
FROM products p
JOIN order_lines l ON l.product_id = p.id
JOIN live ON live.id = l.order_id
GROUP BY p.name
ORDER BY units DESC, p.name LIMIT 3

-- left_in: Money collected by currency
SELECT currency, SUM(amount_cents) FROM payments GROUP BY currency
-- careful
SELECT p.currency, SUM(p.amount_cents) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY p.currency

-- left_in: Average USD order
SELECT ROUND(AVG(total_cents) / 100.0, 2) AS aov
FROM orders
WHERE currency = 'USD'
-- careful
SELECT ROUND(AVG(total_cents) / 100.0, 2) AS aov
FROM orders
WHERE currency = 'USD' AND deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM customers WHERE customers.id = orders.customer_id AND customers.is_test)

-- left_in: Orders by status
SELECT status, COUNT(id)
FROM orders
GROUP BY status
-- careful
SELECT status, COUNT(id)
FROM orders
WHERE deleted_at IS NULL AND customer_id NOT IN (SELECT id FROM customers WHERE is_test = TRUE)
GROUP BY status

-- left_in: How many customers have ordered?
SELECT COUNT(DISTINCT customer_id) AS buyers
FROM orders
WHERE deleted_at IS NULL
-- careful
SELECT COUNT(DISTINCT o.customer_id) AS buyers
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL

-- left_in: Orders per customer, including those with none
SELECT c.name, COUNT(o.id) AS n FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE NOT c.is_test GROUP BY c.name
-- careful
SELECT c.name, COUNT(o.id) AS n FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.deleted_at IS NULL WHERE NOT c.is_test GROUP BY c.name

-- left_in: Order count beside each customer
SELECT name, (SELECT COUNT(*) FROM orders WHERE orders.customer_id = customers.id) AS n
FROM customers
WHERE is_test = FALSE
-- careful
SELECT name, (SELECT COUNT(*) FROM orders WHERE orders.customer_id = customers.id AND deleted_at IS NULL) AS n
FROM customers
WHERE is_test = FALSE

-- left_in: Orders per day
SELECT DATE(placed_at) AS order_day, COUNT(*) AS n
FROM orders
GROUP BY order_day
-- careful
SELECT DATE(o.placed_at) AS order_day, COUNT(*) AS n
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
GROUP BY order_day

-- left_in: Refunds by reason
SELECT reason, COUNT(*)
FROM refunds
GROUP BY reason
-- careful
SELECT r.reason, COUNT(*)
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN refunds r ON r.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY r.reason

-- left_in: Parcels sent for orders, by carrier
SELECT s.carrier, SUM(s.parcels) FROM shipments s, orders o WHERE o.id = s.order_id GROUP BY s.carrier
-- careful
SELECT s.carrier, SUM(s.parcels) FROM shipments s, orders o, customers c WHERE o.id = s.order_id AND c.id = o.customer_id AND o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY s.carrier

-- left_in: Repeat buyers
WITH per_customer AS (SELECT customer_id, COUNT(*) AS n FROM orders GROUP BY customer_id)
SELECT COUNT(*)
FROM per_customer
WHERE n > 1
-- careful
WITH per_customer AS (SELECT o.customer_id, COUNT(*) AS n FROM customers c JOIN orders o ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL GROUP BY o.customer_id)
SELECT COUNT(*)
FROM per_customer
WHERE n > 1

-- left_in: Sign-ups in January 2024
SELECT COUNT(1)
FROM customers
WHERE created_at >= '2024-01-01' AND created_at < '2024-02-01'
-- careful
SELECT SUM(CASE WHEN is_test THEN 0 ELSE 1 END)
FROM customers
WHERE created_at >= '2024-01-01' AND created_at < '2024-02-01'

-- left_in: Customers ranked by USD spend
SELECT c.name, RANK() OVER (ORDER BY SUM(o.total_cents) DESC) AS spend_rank
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE o.currency = 'USD' AND o.deleted_at IS NULL
GROUP BY c.name
-- careful
SELECT c.name, RANK() OVER (ORDER BY SUM(o.total_cents) DESC) AS spend_rank
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY c.name

-- left_in: EUR shipping fees
/* fees in euros */ SELECT SUM(shipping_cents) / 100.0 FROM orders WHERE currency = 'EUR'
-- careful
/* fees in euros */ SELECT SUM(o.shipping_cents) / 100.0 FROM customers c JOIN orders o ON o.customer_id = c.id WHERE o.currency = 'EUR' AND o.deleted_at IS NULL AND c.is_test = FALSE

-- left_in: Share of customers who were referred
SELECT 100.0 * COUNT(referred_by) / COUNT(*) AS pct
FROM customers
-- careful
SELECT 100.0 * COUNT(referred_by) / COUNT(*) AS pct
FROM (SELECT * FROM customers WHERE is_test IS NOT TRUE) real_customers

-- left_in: Orders in the first quarter of 2024
-- deleted orders should not matter here
SELECT COUNT(*)
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.placed_at >= '2024-01-01' AND o.placed_at < '2024-04-01'
-- careful
SELECT COUNT(*)
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.placed_at >= '2024-01-01' AND o.placed_at < '2024-04-01'

-- left_in: Headline counts of customers and orders
SELECT (SELECT COUNT(*) FROM customers) AS customers, (SELECT COUNT(*) FROM orders) AS orders
-- careful
SELECT (SELECT COUNT(*) FROM customers WHERE NOT is_test) AS customers, (SELECT COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL) AS orders

-- left_in: Page views of signed-in customers by country
SELECT c.country, COUNT(*) AS views FROM page_views v JOIN customers c ON c.id = v.customer_id GROUP BY c.country
-- careful
SELECT c.country, COUNT(*) AS views FROM page_views v JOIN customers c ON c.id = v.customer_id AND c.is_test = FALSE GROUP BY c.country

-- left_in: Payments by method
SELECT p.method, COUNT(*)
FROM payments p
JOIN orders o ON o.id = p.order_id
WHERE o.deleted_at IS NULL
GROUP BY 1
-- careful
SELECT p.method, COUNT(*)
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN payments p ON p.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY 1

-- left_in: Countries with at least three orders
SELECT c.country
FROM customers c
JOIN orders o ON o.customer_id = c.id
GROUP BY c.country
HAVING COUNT(*) >= 3
-- careful
SELECT c.country
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
GROUP BY c.country
HAVING COUNT(*) >= 3

-- left_in: Average lines in an order
SELECT AVG(n)
FROM (SELECT order_id, COUNT(*) AS n FROM order_lines GROUP BY order_id) x
-- careful
SELECT AVG(n)
FROM (SELECT l.order_id, COUNT(*) AS n FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN order_lines l ON l.order_id = o.id WHERE NOT c.is_test AND o.deleted_at IS NULL GROUP BY l.order_id) x

-- left_in: Large and small USD orders
SELECT CASE WHEN total_cents >= 6000 THEN 'large' ELSE 'small' END AS band, COUNT(*) FROM orders WHERE currency = 'USD' GROUP BY 1
-- careful
SELECT CASE WHEN o.total_cents >= 6000 THEN 'large' ELSE 'small' END AS band, COUNT(*) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD' GROUP BY 1

-- mixed_units: Total revenue
SELECT SUM(o.total_cents) / 100.0 AS revenue
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
-- careful
SELECT o.currency, SUM(o.total_cents) / 100.0 AS revenue
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY o.currency

-- mixed_units: Spend per customer
SELECT c.name, SUM(o.total_cents) AS spend
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
GROUP BY c.name
-- careful
SELECT c.name, o.currency, SUM(o.total_cents) AS spend
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
GROUP BY c.name, o.currency

-- mixed_units: Average order value in dollars
select avg(o.total_cents) / 100.0 from orders o join customers c on c.id = o.customer_id where not c.is_test and o.deleted_at is null
-- careful
select avg(o.total_cents) / 100.0 from orders o join customers c on c.id = o.customer_id where not c.is_test and o.deleted_at is null AND o.currency = 'USD'

-- mixed_units: Money collected by method
SELECT p.method, SUM(p.amount_cents) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY 1
-- careful
SELECT p.method, p.currency, SUM(p.amount_cents) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY 1, 2

-- mixed_units: Total refunded
SELECT SUM(r.amount_cents) AS refunded
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN refunds r ON r.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
-- careful
SELECT SUM(CASE WHEN r.currency = 'USD' THEN r.amount_cents ELSE 0 END) AS usd, SUM(CASE WHEN r.currency = 'EUR' THEN r.amount_cents ELSE 0 END) AS eur
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
JOIN refunds r ON r.order_id = o.id
WHERE NOT c.is_test AND o.deleted_at IS NULL

-- mixed_units: Running revenue
SELECT o.id, SUM(o.total_cents) OVER (ORDER BY o.placed_at) AS running
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE
-- careful
SELECT o.id, o.currency, SUM(o.total_cents) OVER (PARTITION BY o.currency ORDER BY o.placed_at) AS running
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE

-- mixed_units: Daily revenue
WITH live AS (SELECT o.* FROM customers c JOIN orders o ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL)
SELECT DATE(placed_at) AS d, SUM(total_cents)
FROM live
GROUP BY d
-- careful
WITH live AS (SELECT o.* FROM customers c JOIN orders o ON o.customer_id = c.id WHERE NOT c.is_test AND o.deleted_at IS NULL)
SELECT DATE(placed_at) AS d, currency, SUM(total_cents)
FROM live
GROUP BY d, currency

-- mixed_units: Line revenue by product
SELECT l.product_id, SUM(l.quantity * l.unit_price_cents) FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN order_lines l ON l.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY l.product_id
-- careful
SELECT l.product_id, o.currency, SUM(l.quantity * l.unit_price_cents) FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id JOIN order_lines l ON l.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE GROUP BY l.product_id, o.currency

-- mixed_units: Revenue in European currencies
SELECT SUM(o.total_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency IN ('EUR', 'GBP')
-- careful
SELECT o.currency, SUM(o.total_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency IN ('EUR', 'GBP')
GROUP BY 1

-- mixed_units: Shipping fees outside the dollar
SELECT SUM(o.shipping_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency <> 'USD'
-- careful
SELECT 'EUR' AS currency, SUM(o.shipping_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'EUR'
UNION ALL
SELECT 'GBP', SUM(o.shipping_cents)
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'GBP'

-- mixed_units: Customers who spent over 150 dollars
SELECT c.name
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY c.name
HAVING SUM(o.total_cents) > 15000
ORDER BY SUM(o.total_cents)
-- careful
SELECT c.name
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
GROUP BY c.name
HAVING SUM(o.total_cents) > 15000
ORDER BY SUM(o.total_cents)

-- mixed_units: Lifetime dollar value beside each customer
SELECT c.name, (SELECT SUM(total_cents) FROM orders o WHERE o.customer_id = c.id AND o.deleted_at IS NULL) AS ltv FROM customers c WHERE NOT c.is_test
-- careful
SELECT c.name, (SELECT SUM(total_cents) FROM orders o WHERE o.customer_id = c.id AND o.deleted_at IS NULL AND o.currency = 'USD') AS ltv FROM customers c WHERE NOT c.is_test

-- mixed_units: Billed including shipping, by status
SELECT o.status, SUM(o.total_cents + o.shipping_cents) AS billed, COUNT(DISTINCT o.currency) AS currencies
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY o.status
-- careful
SELECT o.status, o.currency AS ccy, SUM(o.total_cents + o.shipping_cents) AS billed
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL
GROUP BY o.status, ccy

-- not_in_null: Orders that have not been shipped
SELECT o.id
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.id NOT IN (SELECT order_id FROM shipments)
-- careful
SELECT o.id
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND NOT EXISTS (SELECT 1 FROM shipments s WHERE s.order_id = o.id)

-- not_in_null: Products nobody has viewed
select name from products where id not in (select distinct product_id from page_views)
-- careful
select name from products where id not in (select product_id from page_views where product_id is not null)

-- not_in_null: How many payments were never refunded?
SELECT COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.id NOT IN (SELECT r.payment_id FROM refunds r)
-- careful
SELECT COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id JOIN payments p ON p.order_id = o.id LEFT JOIN refunds r ON r.payment_id = p.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND r.id IS NULL

-- last_day: Orders in January 2024
SELECT COUNT(*)
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.placed_at BETWEEN '2024-01-01' AND '2024-01-31'
-- careful
SELECT COUNT(*)
FROM orders AS o
INNER JOIN customers AS c ON o.customer_id = c.id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.placed_at >= '2024-01-01' AND o.placed_at < '2024-02-01'

-- last_day: Payments in the first quarter, by currency
SELECT p.currency, SUM(p.amount_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN payments p ON p.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND p.paid_at >= '2024-01-01' AND p.paid_at <= '2024-03-31'
GROUP BY 1
-- careful
SELECT p.currency, SUM(p.amount_cents)
FROM orders o
JOIN customers c ON c.id = o.customer_id
JOIN payments p ON p.order_id = o.id
WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND DATE(p.paid_at) BETWEEN '2024-01-01' AND '2024-03-31'
GROUP BY 1

-- last_day: Customers signed up by the end of January
SELECT name
FROM customers
WHERE NOT is_test AND created_at <= '2024-01-31'
-- careful
SELECT name
FROM customers
WHERE NOT is_test AND created_at <= '2024-01-31 23:59:59'

-- integer_division postgres sqlite: USD revenue in dollars
SELECT SUM(o.total_cents) / 100 AS dollars FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD'
-- careful
SELECT SUM(o.total_cents) / 100.0 AS dollars FROM orders AS o INNER JOIN customers AS c ON o.customer_id = c.id WHERE o.deleted_at IS NULL AND c.is_test = FALSE AND o.currency = 'USD'

-- integer_division postgres sqlite: Percentage of USD orders that are pending
SELECT 100 * SUM(CASE WHEN o.status = 'pending' THEN 1 ELSE 0 END) / COUNT(*) AS pct
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
-- careful
SELECT 100.0 * SUM(CASE WHEN o.status = 'pending' THEN 1 ELSE 0 END) / COUNT(*) AS pct
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE NOT c.is_test AND o.deleted_at IS NULL AND o.currency = 'USD'
