SELECT kind, name, column_name, parent, parent_column
FROM (
  SELECT 'PRIMARY KEY' AS kind, '' AS name, pk AS place, name AS column_name, '' AS parent, '' AS parent_column
  FROM pragma_table_info(?1)
  WHERE pk > 0
  UNION ALL
  SELECT 'FOREIGN KEY', id, seq, "from", "table", "to"
  FROM pragma_foreign_key_list(?1)
  UNION ALL
  SELECT iif(i.partial, 'PARTIAL ', '') || iif(i."unique", 'UNIQUE INDEX', 'INDEX'), i.name, c.seqno, c.name, '', ''
  FROM pragma_index_list(?1) i, pragma_index_info(i.name) c
  WHERE i.origin <> 'pk'
)
ORDER BY kind <> 'PRIMARY KEY', kind, name, place
