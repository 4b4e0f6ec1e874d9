WITH me AS (SELECT * FROM pg_catalog.pg_roles WHERE rolname = current_user),
schemas AS (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'),
held (privilege) AS (
  SELECT attribute
  FROM me, LATERAL (VALUES ('CREATEDB', rolcreatedb), ('CREATEROLE', rolcreaterole), ('REPLICATION', rolreplication)) a (attribute, is_set)
  WHERE is_set
  UNION ALL
  SELECT 'member of ' || rolname FROM pg_catalog.pg_roles
  WHERE pg_has_role(oid, 'MEMBER') AND (rolsuper OR rolname IN
    ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend'))
  UNION ALL
  SELECT action || ' on ' || CASE WHEN count(*) = 1 THEN min(c.oid::regclass::text) ELSE count(*) || ' tables' END
  FROM pg_catalog.pg_class c, unnest(ARRAY['INSERT', 'UPDATE', 'DELETE', 'TRUNCATE']) action
  WHERE c.relkind IN ('r', 'p', 'v', 'f') AND c.relnamespace IN (SELECT oid FROM schemas)
    AND CASE WHEN action IN ('INSERT', 'UPDATE') THEN has_any_column_privilege(c.oid, action) ELSE has_table_privilege(c.oid, action) END
  GROUP BY action
  UNION ALL
  -- Before version 15 everyone may create in "public", which says nothing about this account.
  SELECT 'CREATE in ' || CASE WHEN count(*) = 1 THEN min(oid::regnamespace::text) ELSE count(*) || ' schemas' END
  FROM schemas
  WHERE has_schema_privilege(oid, 'CREATE') AND NOT has_schema_privilege('public', oid, 'CREATE')
  HAVING count(*) > 0
)
SELECT 'SUPERUSER' FROM me WHERE rolsuper
UNION ALL
SELECT privilege FROM held, me WHERE NOT rolsuper
ORDER BY 1
