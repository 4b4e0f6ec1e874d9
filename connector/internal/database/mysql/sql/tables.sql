SELECT table_schema AS schema_name,
  table_name AS table_name,
  CASE
    WHEN table_type = 'VIEW' THEN 'view'
    WHEN create_options LIKE '%partitioned%' THEN 'partitioned table'
    ELSE 'table'
  END AS kind,
  IF(table_type = 'VIEW', '', COALESCE(table_comment, '')) AS comment,
  table_schema <=> DATABASE() AS visible
FROM information_schema.tables
WHERE {condition}
  AND table_type <> 'SEQUENCE'
  AND (table_schema = DATABASE() OR table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys'))
