-- table_xinfo includes generated columns. Those with hidden = 1 are a virtual table's arguments.
SELECT name, lower(type), NOT "notnull" AND pk = 0
FROM pragma_table_xinfo(?1)
WHERE hidden <> 1
ORDER BY cid
