SELECT column_name AS name, column_type AS type, is_nullable = 'YES' AS nullable, column_comment AS comment
FROM information_schema.columns
WHERE table_schema = ? AND table_name = ?
ORDER BY ordinal_position
