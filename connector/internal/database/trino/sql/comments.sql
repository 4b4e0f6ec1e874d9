SELECT catalog_name || '.' || schema_name, table_name, comment
FROM system.metadata.table_comments
WHERE catalog_name = %[2]s AND schema_name = %[3]s AND comment <> ''
