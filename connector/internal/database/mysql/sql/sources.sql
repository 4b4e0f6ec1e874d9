-- Of the things with these names: the tables' columns that hold times, and with no column, the views and stored functions.
SELECT LOWER(column_name) AS name, data_type AS kind
FROM information_schema.columns
WHERE (table_schema = DATABASE() OR table_schema IN (?)) AND table_name IN (?) AND data_type IN ('timestamp', 'datetime', 'date')
UNION ALL
SELECT '', 'opaque'
FROM information_schema.tables
WHERE (table_schema = DATABASE() OR table_schema IN (?)) AND table_name IN (?) AND table_type = 'VIEW'
UNION ALL
SELECT '', 'opaque'
FROM information_schema.routines
WHERE (routine_schema = DATABASE() OR routine_schema IN (?)) AND routine_name IN (?) AND routine_type = 'FUNCTION'
