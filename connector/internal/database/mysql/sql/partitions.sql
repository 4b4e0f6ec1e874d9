SELECT COALESCE(CONCAT(
  MIN(partition_method), ' (', COALESCE(MIN(partition_expression), ''), '), ', COUNT(DISTINCT partition_name), ' partitions'), '')
FROM information_schema.partitions
WHERE table_schema = ? AND table_name = ?
