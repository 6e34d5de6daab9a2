
-- Whatever the parts above did not open is closed: a function that none of them granted or revoked
-- is taken from PUBLIC, and a table with no row-level security gets it, with no policy. The second
-- keeps out roles that can read every table, such as members of pg_read_all_data.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT CASE WHEN p.oid IS NOT NULL
                    THEN pg_catalog.format('REVOKE ALL ON FUNCTION %s FROM PUBLIC', p.oid::regprocedure)
                    ELSE pg_catalog.format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', c.oid::regclass)
               END
        FROM pg_catalog.pg_extension e
        JOIN pg_catalog.pg_depend d ON (d.refclassid, d.refobjid, d.deptype) = (e.tableoid, e.oid, 'e')
        LEFT JOIN pg_catalog.pg_proc p ON (p.tableoid, p.oid) = (d.classid, d.objid) AND p.proacl IS NULL
        LEFT JOIN pg_catalog.pg_class c ON (c.tableoid, c.oid) = (d.classid, d.objid) AND c.relkind = 'r'
        WHERE e.extname = 'metric_agent' AND (p.oid IS NOT NULL OR NOT c.relrowsecurity)
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
