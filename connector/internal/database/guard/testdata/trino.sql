SELECT "select", "into", "update", "delete", "for", "a;b", "2nd_half", share, nextval FROM "odd names"

SELECT id FROM orders WHERE placed_on BETWEEN DATE '2025-01-01' AND DATE '2025-02-28'

SELECT date_trunc('month', placed_on), count(*) FILTER (WHERE status = 'paid') FROM orders GROUP BY 1

SELECT placed_on + INTERVAL '1' MONTH, date_diff('day', placed_on, current_date), extract(YEAR FROM placed_on) FROM orders

SELECT now() AT TIME ZONE 'UTC', at_timezone(now(), current_timezone())

SELECT approx_distinct(customer_id), approx_percentile(id, 0.5), max_by(id, total), count_if(total > 10) FROM orders

SELECT status, customer_id, grouping(status), count(*) FROM orders GROUP BY ROLLUP (status, customer_id)

SELECT status, count(*) FROM orders GROUP BY GROUPING SETS ((status), ())

SELECT array_agg(id ORDER BY id), map_agg(id, status), histogram(status) FROM orders

SELECT listagg(status, '; ') WITHIN GROUP (ORDER BY status) FROM orders

SELECT o.id, w.word FROM orders o CROSS JOIN UNNEST(split(o.note, ' ')) WITH ORDINALITY AS w (word, place)

SELECT transform(ARRAY[1, 2], x -> x + 1)[1], reduce(ARRAY[1], 0, (s, x) -> s + x, s -> s), MAP(ARRAY['a'], ARRAY[1])['a']

SELECT t.r.a.b FROM (SELECT CAST(ROW(ROW(id)) AS ROW(a ROW(b integer))) AS r FROM orders) t

SELECT json_object('id':id, status:note), json_extract_scalar('{"a": 1}', '$.a'), JSON '[1]' FROM orders

SELECT try(1 / 0), try_cast(note AS integer), if(total > 10, 'a', 'b') FROM orders

SELECT 'C:\', regexp_like(note, '\d+'), U&'\00e9', X'C0FFEE', 0x1F, 1_000 FROM orders

SELECT /*+ no hint */ id /* a /* b */ FROM orders

SELECT id FROM orders ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS WITH TIES

SELECT id FROM orders TABLESAMPLE BERNOULLI (50)

SELECT c.name, l.n FROM customers c, LATERAL (SELECT count(*) AS n FROM orders o WHERE o.customer_id = c.id) l

SELECT id FROM orders WHERE note IS DISTINCT FROM status

SELECT * FROM orders MATCH_RECOGNIZE (ORDER BY id MEASURES first(total) AS low PATTERN (a b? c*) DEFINE b AS total > prev(total))

SELECT * FROM TABLE(sequence(start => 1, stop => 3))

SELECT * FROM TABLE(exclude_columns(input => TABLE(orders), columns => DESCRIPTOR(note)))

SELECT * FROM TABLE(exclude_columns(input => TABLE(SELECT (id) AS id, note FROM orders), columns => DESCRIPTOR(note)))

SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema

VALUES (1, 'a'), (2, 'b')

TABLE orders

(SELECT 1) UNION (SELECT 2)

SHOW TABLES

SHOW COLUMNS FROM orders

WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT sum(i) FROM n

DESCRIBE orders

EXPLAIN (TYPE DISTRIBUTED, FORMAT JSON) SELECT 1

EXPLAIN ANALYZE VERBOSE SELECT 1
