SHOW TABLES

SHOW FULL COLUMNS FROM orders LIKE 't%';

SHOW CREATE TABLE orders

SHOW INDEX FROM orders

SHOW VARIABLES WHERE variable_name = 'version'

SHOW TABLE STATUS

DESCRIBE orders

DESC `odd names` `into`

DESC information_schema.tables

EXPLAIN orders

EXPLAIN FORMAT=JSON SELECT * FROM orders

DESCRIBE SELECT 1

(SELECT id FROM orders LIMIT 1) UNION ALL (SELECT id FROM customers LIMIT 1)

SELECT `select`, `into`, `update`, `for`, `a;b` FROM `odd names`

SELECT o.into, o.update, o.for, o.2nd_half, `o`.delete FROM `odd names` o

SELECT share, nextval, load_file, 2nd_half, größe FROM `odd names`

SELECT 1 AS `back``tick`, 2 AS `ends\`, 3 AS 'single', 4 AS "double"

SELECT 'it\'s; fine', "say \"into\"; ok", 'C:\\', "a""b"

SELECT _utf8mb4'x' COLLATE utf8mb4_bin, N'y', x'41', 0x41, b'1', 'a' 'b'

# what's this; a comment
SELECT 1 # another'

SELECT 5--1, 5 --
  + 1

SELECT /* no /* nesting; */ 1

SELECT insert(note, 1, 2, 'x'), truncate(total, 1), repeat('a', 2), left(note, 3) FROM orders

SELECT if(total > 10, 'y', 'n'), ifnull(note, ''), id DIV 2, note <=> NULL FROM orders

SELECT date_format(placed_on, '%Y-%m %H:%i'), placed_on + INTERVAL 1 DAY, timestampdiff(DAY, placed_on, '2025-06-01') FROM orders

SELECT group_concat(DISTINCT status ORDER BY status SEPARATOR ';') FROM orders

SELECT status, sum(total) FROM orders GROUP BY status WITH ROLLUP

SELECT id FROM orders LIMIT 1, 2

SELECT STRAIGHT_JOIN o.id FROM orders o FORCE INDEX FOR ORDER BY (PRIMARY) JOIN customers c ON c.id = o.customer_id ORDER BY o.id

SELECT @n := @n + 1 AS position, id FROM orders, (SELECT @n := 0) AS init

SELECT @@version, @@session.time_zone, database() FROM DUAL

SELECT json_extract('{"a":[1]}', '$.a[0]'), json_object('id', id) FROM orders

SELECT * FROM json_table('[{"a":1}]', '$[*]' COLUMNS (n FOR ORDINALITY, a INT PATH '$.a')) AS t

SELECT note REGEXP '^[a-z]+\\s', substring(note FROM 1 FOR 4), convert(note USING utf8mb4) FROM orders

SELECT table_name, update_time, create_time FROM information_schema.tables WHERE table_schema = database()

SELECT * FROM information_schema.schema_privileges
