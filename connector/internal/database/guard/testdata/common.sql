SELECT count(*) FROM orders

select * from orders;

SELECT 1;;

SELECT id FROM orders; -- that's all

SELECT id FROM orders /* done; */ ;

-- Who's ordering? DROP TABLE orders;
SELECT customer_id FROM orders

/* it's a "comment"; DELETE FROM orders */ SELECT 1

SELECT id, -- the order's id
  total /* in $, for update later */
FROM orders

SELECT/**/id/***/FROM/* * / */orders

SELECT DISTINCT status FROM orders ORDER BY status DESC

SELECT status, count(*) AS n, sum(total) AS revenue FROM orders GROUP BY status

SELECT customer_id, avg(total) FROM orders GROUP BY 1 HAVING count(*) > 1

SELECT min(placed_on), max(placed_on), count(DISTINCT customer_id) FROM orders

SELECT c.name, o.total FROM customers c JOIN orders o ON o.customer_id = c.id

SELECT c.name, count(o.id) FROM customers AS c LEFT OUTER JOIN orders AS o ON o.customer_id = c.id GROUP BY c.name

SELECT * FROM customers JOIN orders USING (id)

SELECT a.name, b.name FROM customers a CROSS JOIN customers b WHERE a.id < b.id

SELECT o.*, i.* FROM orders o, items i WHERE i.order_id = o.id

SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)

SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE status = 'refunded')

SELECT id, (SELECT sum(quantity * price) FROM items WHERE order_id = orders.id) AS lines_total FROM orders

SELECT avg(n) FROM (SELECT count(*) AS n FROM orders GROUP BY customer_id) AS per_customer

SELECT id FROM customers UNION SELECT id FROM orders

SELECT id FROM customers UNION ALL SELECT id FROM orders ORDER BY 1 LIMIT 3

SELECT id FROM orders EXCEPT SELECT id FROM customers

SELECT id FROM orders INTERSECT SELECT id FROM customers

SELECT id FROM orders ORDER BY total DESC LIMIT 2 OFFSET 1

SELECT CASE WHEN total > 50 THEN 'large' WHEN total > 10 THEN 'medium' ELSE 'small' END AS band FROM orders

SELECT sum(CASE status WHEN 'paid' THEN total ELSE 0 END) / nullif(sum(total), 0) AS share FROM orders

SELECT coalesce(note, '(none)'), round(total * 1.2, 2), abs(-total), id % 2 FROM orders

SELECT CAST(total AS DECIMAL(12, 4)), CAST(id AS CHAR(5)) FROM orders

SELECT 1e3, 1.5E-2, .5, 2., 1-1, 1 - -1, 4/2*3

SELECT id FROM orders WHERE placed_on BETWEEN '2025-01-01' AND '2025-02-28'

SELECT id FROM orders WHERE (customer_id, status) IN (SELECT 1, 'paid')

SELECT id FROM orders WHERE note LIKE '%!%%' ESCAPE '!'

SELECT id FROM orders WHERE note = 'drop off; call first'

SELECT id FROM orders WHERE note IN ('100% -- urgent', 'insert into slot', '/* not a comment')

SELECT name FROM customers WHERE name = 'O''Neil'

SELECT 'for update', 'pg_read_file(''x'')', 'get_lock(', ':name', '$1', '?', '12:30:00', ''

SELECT upper(name), lower(name), length(name), substr(name, 1, 2), trim(name) FROM customers WHERE name <> 'Zoë 🎉'

SELECT replace(note, 'drop', 'hand') AS created_title FROM orders

SELECT updated_by, deleted_on FROM customers WHERE deleted_on IS NULL

SELECT id AS insert_count, id AS update_time, id AS into_stock, id AS grant_total, id AS drop_rate FROM orders

SELECT id AS "drop table; --", total AS "it's ""odd""" FROM orders

SELECT total AS umsatz_größe, id AS 数量, id AS a$b FROM orders

SELECT id, row_number() OVER (ORDER BY total DESC) FROM orders

SELECT id, rank() OVER (PARTITION BY status ORDER BY total), dense_rank() OVER (ORDER BY status) FROM orders

SELECT id, total - lag(total) OVER (ORDER BY placed_on), lead(id, 1) OVER (ORDER BY placed_on) FROM orders

SELECT sum(total) OVER (ORDER BY placed_on ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM orders

SELECT avg(total) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) FROM orders

SELECT ntile(4) OVER w, percent_rank() OVER w, cume_dist() OVER w FROM orders WINDOW w AS (ORDER BY total)

SELECT first_value(id) OVER (PARTITION BY customer_id ORDER BY placed_on) FROM orders

SELECT status, 100.0 * count(*) / sum(count(*)) OVER () FROM orders GROUP BY status

WITH paid AS (SELECT * FROM orders WHERE status = 'paid') SELECT sum(total) FROM paid

with a as(select 1 as x),b as(select x+1 as y from a)select*from a,b

WITH spend (customer, amount) AS (SELECT customer_id, sum(total) FROM orders GROUP BY 1) SELECT max(amount) FROM spend

WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12) SELECT sum(i) FROM n

WITH RECURSIVE chain AS (
  SELECT id, 0 AS depth FROM customers WHERE referred_by IS NULL
  UNION ALL
  SELECT c.id, depth + 1 FROM customers c JOIN chain ON c.referred_by = chain.id
)
SELECT max(depth) FROM chain

WITH outer_one AS (WITH inner_one AS (SELECT 1 AS x) SELECT x FROM inner_one) SELECT x FROM outer_one

WITH updates AS (SELECT 1 AS x), deletes AS (SELECT 2 AS x) SELECT * FROM updates UNION SELECT * FROM deletes

WITH merge AS (SELECT 1 AS x), search AS (SELECT 2 AS y), cycle AS (SELECT 3 AS z) SELECT * FROM merge, search, cycle

SELECT * FROM (WITH latest AS (SELECT max(id) AS id FROM orders) SELECT id FROM latest) AS t

WITH ranked AS (SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY placed_on DESC) AS n FROM orders)
SELECT id FROM ranked WHERE n = 1

WITH cohort AS (SELECT customer_id, min(placed_on) AS first_on FROM orders GROUP BY customer_id)
SELECT first_on, count(*) FROM cohort JOIN orders USING (customer_id) WHERE placed_on > first_on GROUP BY first_on

SELECT product, sum(quantity) AS units FROM items GROUP BY product ORDER BY units DESC, product ASC

SELECT ((((1 + 2)) * 3))

SELECT current_date, current_timestamp

EXPLAIN SELECT * FROM orders WHERE id = 1

EXPLAIN WITH paid AS (SELECT * FROM orders) SELECT count(*) FROM paid;
