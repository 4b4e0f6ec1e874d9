SELECT quote_ident(a.attname) AS name,
  format_type(a.atttypid, a.atttypmod) AS type,
  NOT (a.attnotnull OR t.typnotnull) AS nullable,
  (SELECT array_agg(e.enumlabel ORDER BY e.enumsortorder) FROM pg_catalog.pg_enum e
   WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype)) AS labels,
  coalesce(col_description(a.attrelid, a.attnum), '') AS comment
FROM pg_catalog.pg_attribute a
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
WHERE a.attrelid = $1::regclass AND a.attnum > 0 AND NOT a.attisdropped
  AND has_column_privilege(a.attrelid, a.attnum, 'SELECT')
ORDER BY a.attnum
