SELECT %[2]s || '.' || table_schema, table_name, table_type
FROM %[1]s.information_schema.tables
WHERE table_schema IN (%[3]s)
ORDER BY 1, 2
