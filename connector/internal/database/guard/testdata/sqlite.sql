VALUES (1, 'a'), (2, 'b')

WITH one (x) AS (VALUES (1)) VALUES (2)

WITH a AS MATERIALIZED (SELECT 1), b AS NOT MATERIALIZED (SELECT 2) SELECT * FROM a, b

WITH replace AS (SELECT 1 AS x) SELECT x FROM replace

EXPLAIN QUERY PLAN SELECT * FROM orders WHERE id = 1

PRAGMA table_info(orders)

PRAGMA index_list('orders');

PRAGMA foreign_key_list("orders")

PRAGMA table_list

SELECT * FROM pragma_table_info('orders')

SELECT m.name, c.name FROM sqlite_schema m JOIN pragma_table_xinfo(m.name) c WHERE m.type = 'table'

SELECT * FROM pragma_index_list('orders')

SELECT * FROM pragma_user_version

SELECT sql FROM sqlite_master

SELECT "select", "into", "update", "a;b" FROM "odd names"

SELECT [select], [into], [a;b], 1 AS [it's] FROM [odd names]

SELECT `into`, `delete` FROM main.`odd names`

SELECT share, nextval, load_file, größe FROM "odd names"

SELECT 1 AS attach, 2 AS pragma, 3 AS vacuum, 4 AS replace, 5 AS analyze

SELECT 'C:\', x'C0FFEE', 0x1F, 1_000

SELECT 5--1; it's a comment

SELECT /* no /* nesting; */ 1

SELECT strftime('%Y-%m %H:%M', placed_on), date(placed_on, 'start of month', '+1 day') FROM orders

SELECT julianday('2025-06-01') - julianday(placed_on), unixepoch(placed_on) FROM orders

SELECT count(*) FILTER (WHERE status = 'paid'), total(total), group_concat(status, ';') FROM orders

SELECT iif(total > 10, 'y', 'n'), ifnull(note, ''), typeof(total), printf('%.2f', total) FROM orders

SELECT name || ' (' || country || ')' FROM customers WHERE name GLOB '[A-Z]*' ORDER BY name COLLATE NOCASE

SELECT '{"a":{"b":1}}' -> '$.a' ->> '$.b', json_extract('{"a":1}', '$.a')

SELECT key, value FROM json_each('{"a":1,"b":2}')

SELECT json_group_array(json_object('id', id)) FROM orders

SELECT rowid, * FROM orders NOT INDEXED LIMIT 1, 2

SELECT id FROM orders WHERE note IS NOT DISTINCT FROM NULL OR id == 1 ORDER BY note NULLS LAST

SELECT sum(total) OVER (ORDER BY status GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM orders

SELECT * FROM customers FULL OUTER JOIN orders ON orders.customer_id = customers.id

SELECT sqlite_version(), sqrt(16), pow(2, 3)
