-- table_constraints is avoided: it shows nothing to an account that can only select.
SELECT kind, name, column_name, parent_schema, parent, parent_column, parent_schema <=> DATABASE() AS visible
FROM (
  SELECT
    CASE
      WHEN index_name = 'PRIMARY' THEN 'PRIMARY KEY'
      WHEN index_type IN ('FULLTEXT', 'SPATIAL') THEN CONCAT(index_type, ' INDEX')
      WHEN non_unique = 0 THEN 'UNIQUE INDEX'
      ELSE 'INDEX'
    END AS kind,
    index_name AS name, seq_in_index AS place, COALESCE(column_name, '') AS column_name,
    '' AS parent_schema, '' AS parent, '' AS parent_column
  FROM information_schema.statistics
  WHERE table_schema = ? AND table_name = ?
  UNION ALL
  SELECT 'FOREIGN KEY', constraint_name, ordinal_position, column_name,
    referenced_table_schema, referenced_table_name, referenced_column_name
  FROM information_schema.key_column_usage
  WHERE table_schema = ? AND table_name = ? AND referenced_table_name IS NOT NULL
) parts
ORDER BY kind <> 'PRIMARY KEY', kind, name, place
