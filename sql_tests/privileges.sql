-- Everything that the extension installs, and who may use it. A new object shows up here.
\i sql_tests/include/empty.sql
CREATE ROLE regress_owner;
SELECT metric_add_owner('regress_owner');
CREATE VIEW members AS
SELECT classid, objid FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'metric_agent');
\pset format unaligned

SELECT CASE WHEN has_function_privilege('public', oid, 'EXECUTE') THEN 'anyone'
            WHEN has_function_privilege('regress_owner', oid, 'EXECUTE') THEN 'owners'
            ELSE 'superusers' END AS callers,
       oid::regproc::text COLLATE "C" AS function
FROM pg_proc JOIN members ON (classid, objid) = (tableoid, oid)
ORDER BY 1, 2;

-- No function runs with its definer's rights. Only one, which creates a view there, keeps its
-- caller's search_path.
SELECT oid::regprocedure, proconfig, prosecdef
FROM pg_proc JOIN members ON (classid, objid) = (tableoid, oid)
WHERE prosecdef OR NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (proconfig), false);

-- No table lacks row-level security, no view reads with its owner's rights, and only the
-- extension's functions write.
SELECT oid::regclass
FROM pg_class JOIN members ON (classid, objid) = (tableoid, oid)
WHERE (relkind = 'r' AND NOT relrowsecurity)
   OR (relkind = 'v' AND NOT coalesce('security_invoker=true' = ANY (reloptions), false))
   OR has_table_privilege('regress_owner', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER');

-- An owner is made, unmade and not inherited by a new role of the same name.
SET ROLE regress_owner;
SELECT metric_agent.is_owner();
SELECT metric_add_owner('regress_owner');
RESET ROLE;
SELECT metric_remove_owner('regress_owner');
SET ROLE regress_owner;
SELECT metric_agent.is_owner();
SELECT metric_export();
RESET ROLE;

-- Being able to call an owner's function is not enough.
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO regress_owner;
SET ROLE regress_owner;
\set VERBOSITY terse
SELECT metric_export();
SELECT metric_load('');
SELECT metric_add_owner('regress_owner');
RESET ROLE;
SELECT metric_add_owner('regress_owner');
DROP OWNED BY regress_owner;
DROP ROLE regress_owner;
CREATE ROLE regress_owner;
SET ROLE regress_owner;
SELECT metric_agent.is_owner();
RESET ROLE;
DROP ROLE regress_owner;
SELECT metric_remove_owner('regress_owner');
SELECT metric_remove_owner('regress_owner');
SELECT metric_add_owner('regress_nobody');
