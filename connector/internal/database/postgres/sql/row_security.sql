-- The tables with row-level security: with $1, those that this transaction has read, and otherwise all that the account may.
WITH locked AS (
  SELECT relation FROM pg_catalog.pg_locks WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation'
), secured AS (
  SELECT oid FROM pg_catalog.pg_class WHERE $1 AND relrowsecurity AND oid = ANY (ARRAY(SELECT relation FROM locked))
  UNION ALL
  SELECT oid FROM pg_catalog.pg_class
  WHERE NOT $1 AND relrowsecurity AND has_schema_privilege(relnamespace, 'USAGE') AND has_any_column_privilege(oid, 'SELECT')
)
SELECT t.oid::regclass::text AS name,
  row_security_active(t.oid) AND NOT (policies.admit_all AND NOT policies.restrict) AS filtered,
  CASE WHEN views.owners IS NULL THEN NOT policies.admit_some ELSE NOT policies.admit_owner END AS closed,
  (SELECT relhassubclass OR pg_relation_size(oid) > 0 FROM pg_catalog.pg_class WHERE oid = t.oid) AS filled,
  views.owners IS NOT NULL AS viewed,
  policies.admit_everyone AND NOT policies.restrict_anyone AS public
FROM secured t, LATERAL (
  SELECT array_agg(v.relowner) AS owners
  FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_rewrite r ON r.oid = d.objid JOIN pg_catalog.pg_class v ON v.oid = r.ev_class
  WHERE d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = t.oid
    AND d.classid = 'pg_catalog.pg_rewrite'::regclass AND v.relkind = 'v' AND v.oid IN (SELECT relation FROM locked)
    AND NOT EXISTS (SELECT FROM pg_options_to_table(v.reloptions) WHERE CASE WHEN option_name = 'security_invoker' THEN option_value::bool END)
) views, LATERAL (
  SELECT count(*) FILTER (WHERE mine AND polpermissive) > 0 AS admit_some,
    count(*) FILTER (WHERE theirs AND polpermissive) > 0 AS admit_owner,
    count(*) FILTER (WHERE mine AND polpermissive AND always) > 0 AS admit_all,
    count(*) FILTER (WHERE mine AND NOT polpermissive) > 0 AS restrict,
    count(*) FILTER (WHERE 0 = ANY (polroles) AND polpermissive AND always) > 0 AS admit_everyone,
    count(*) FILTER (WHERE NOT polpermissive) > 0 AS restrict_anyone
  FROM pg_catalog.pg_policy p, LATERAL (
    SELECT pg_get_expr(polqual, polrelid) = 'true' AS always,
      EXISTS (SELECT FROM unnest(polroles) r WHERE CASE WHEN r = 0 THEN true ELSE pg_has_role(r, 'USAGE') END) AS mine,
      EXISTS (SELECT FROM unnest(polroles) r, unnest(views.owners) o WHERE CASE WHEN r = 0 THEN true ELSE pg_has_role(o, r, 'USAGE') END) AS theirs
  ) facts
  WHERE polrelid = t.oid AND polcmd IN ('r', '*')
) policies
ORDER BY 1
