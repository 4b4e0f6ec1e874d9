TABLE orders

VALUES (1, 'a'), (2, 'b')

(SELECT 1) UNION (SELECT 2) ORDER BY 1

((SELECT id FROM orders LIMIT 1))

WITH one AS (VALUES (1)), two AS (TABLE orders) (SELECT * FROM one, two)

WITH a AS MATERIALIZED (SELECT 1), b AS NOT MATERIALIZED (SELECT 2) TABLE a

WITH RECURSIVE t (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM t WHERE id < 3)
SEARCH DEPTH FIRST BY id SET position CYCLE id SET looped TO 'y' DEFAULT 'n' USING path, u AS (SELECT 1) SELECT id FROM t

WITH update AS (SELECT 1 AS delete) SELECT delete FROM update

SHOW server_version

SHOW ALL;

EXPLAIN (ANALYZE, COSTS OFF) SELECT count(*) FROM generate_series(1,20)

EXPLAIN ANALYZE VERBOSE SELECT * FROM orders

EXPLAIN (FORMAT JSON) (SELECT 1) UNION (SELECT 2)

EXPLAIN (SELECT 1)

SELECT "select", "into", "for", "a;b", "2nd_half" FROM "odd names"

SELECT update, delete, share, nextval, load_file, größe FROM "odd names"

SELECT o.into, o.for, o.select, o.nextval, o.lo_revenue, o.http_status FROM public."odd names" o

SELECT 1 AS into, 2 AS for, 3 AS as, 4 AS update

SELECT U&"gr\00F6\00DFe", U&'d\0061ta' FROM "odd names"

SELECT $$it's; DROP TABLE orders$$, $tag$ $$ into $tag$

SELECT E'it\'s; fine', e'\\', 'C:\', B'101', X'1F'

SELECT E'one\''
  -- continued
  'two\'; three'

SELECT /* outer /* inner; */ still a comment; */ 1

SELECT total::numeric(12, 1)::text, placed_on :: timestamp, '{1,2}'::int[] FROM orders

SELECT a[1:2], a[:n], a[n:], a[n : n], a[1:n][1:1], a[(n):n] FROM (SELECT ARRAY[1, 2, 3] AS a, 2 AS n) t

SELECT '{"a":{"b":1}}'::jsonb #>> '{a,b}', '{"a":1}'::jsonb ? 'a', '{"a":1}'::jsonb ?| ARRAY['a'], '[1]'::jsonb @> '1'

SELECT jsonb_build_object('id', id, 'items', (SELECT jsonb_agg(product) FROM items WHERE order_id = id)) FROM orders

SELECT DISTINCT ON (customer_id) * FROM orders ORDER BY customer_id, placed_on DESC NULLS LAST

SELECT count(*) FILTER (WHERE status = 'paid'), string_agg(status, ';' ORDER BY id) FROM orders

SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total), mode() WITHIN GROUP (ORDER BY status) FROM orders

SELECT status, customer_id, grouping(status), sum(total) FROM orders GROUP BY GROUPING SETS ((status), (customer_id), ())

SELECT date_trunc('month', placed_on) AT TIME ZONE 'Europe/London', extract(dow FROM placed_on), to_char(placed_on, 'HH24:MI') FROM orders

SELECT day FROM generate_series(DATE '2025-01-01', DATE '2025-01-03', INTERVAL '1 day') WITH ORDINALITY AS d (day, n)

SELECT c.name, o.id FROM customers c LEFT JOIN LATERAL (SELECT id FROM orders WHERE customer_id = c.id FETCH FIRST 1 ROW ONLY) o ON true

SELECT substring(note FROM 1 FOR 4), overlay(note PLACING 'x' FROM 1 FOR 1), note ~* '^\w+', note ILIKE 'D%' FROM orders

SELECT make_interval(days => 3), make_interval(hours := 1), now()::timestamp with time zone

SELECT * FROM orders TABLESAMPLE BERNOULLI (50) REPEATABLE (1)

SELECT pg_size_pretty(pg_total_relation_size('orders')), current_setting('TimeZone'), pg_typeof(1), pg_is_in_recovery()

SELECT d.stats_reset, s.slot_name FROM pg_catalog.pg_stat_database d LEFT JOIN pg_catalog.pg_replication_slots s ON false

SELECT * FROM crosstab($$SELECT status::text, customer_id, total FROM orders ORDER BY 1$$, 'VALUES (1), (2)') AS t (status text, one numeric, two numeric)
