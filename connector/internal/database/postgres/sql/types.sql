-- Names the types in $1, and follows each array's element through any domains to its base type.
WITH RECURSIVE element (array_type, oid, base, delimiter) AS (
  SELECT a.oid, e.oid, e.typbasetype, e.typdelim
  FROM pg_catalog.pg_type a JOIN pg_catalog.pg_type e ON e.oid = a.typelem
  WHERE a.oid = ANY ($1::oid[]) AND a.typoutput = 'pg_catalog.array_out'::regproc
  UNION ALL
  SELECT e.array_type, b.oid, b.typbasetype, e.delimiter
  FROM element e JOIN pg_catalog.pg_type b ON b.oid = e.base
)
SELECT t.oid::bigint AS oid,
  lower(coalesce(named.typname || '[]', t.typname)) AS type_name,
  coalesce(e.oid, 0)::bigint AS element,
  coalesce(e.delimiter::text, '') AS delimiter
FROM pg_catalog.pg_type t
LEFT JOIN element e ON e.array_type = t.oid AND e.base = 0
LEFT JOIN pg_catalog.pg_type named ON named.oid = t.typelem AND e.oid IS NOT NULL
WHERE t.oid = ANY ($1::oid[])
