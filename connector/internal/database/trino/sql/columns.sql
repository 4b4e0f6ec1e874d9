SELECT %[2]s || '.' || table_schema, table_name, column_name, data_type, is_nullable, comment, extra_info
FROM %[1]s.information_schema.columns
WHERE table_schema IN (%[3]s) AND %[4]s
ORDER BY table_schema, table_name, ordinal_position
