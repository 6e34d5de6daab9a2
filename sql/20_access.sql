
-- Who owns the layer, and which rows of the catalog each role sees.

CREATE TABLE metric_agent.owners (role text PRIMARY KEY);
COMMENT ON TABLE metric_agent.owners IS 'the roles given to metric_add_owner()';
SELECT pg_catalog.pg_extension_config_dump('metric_agent.owners', '');
CREATE TRIGGER layer_changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON metric_agent.owners
    EXECUTE FUNCTION metric_agent.layer_changed();
ALTER TABLE metric_agent.owners ENABLE ALWAYS TRIGGER layer_changed;

-- The functions that askers may not call, but for those that choose the owners.
CREATE FUNCTION metric_agent.owner_functions() RETURNS SETOF regprocedure
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT p.oid
    FROM pg_extension e
    JOIN pg_depend d ON (d.refclassid, d.refobjid, d.deptype) = (e.tableoid, e.oid, 'e')
    JOIN pg_proc p ON (p.tableoid, p.oid) = (d.classid, d.objid)
    WHERE e.extname = 'metric_agent'
      AND p.proname NOT IN ('metric_add_owner', 'metric_remove_owner', 'set_owner')
      AND p.prorettype <> 'trigger'::regtype
      AND NOT has_function_privilege('public', p.oid, 'EXECUTE')
$$;

CREATE FUNCTION metric_agent.set_owner(role name, is_owner boolean) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    functions text := (SELECT string_agg(f::text, ', ') FROM metric_agent.owner_functions() f);
    is_role boolean := EXISTS (SELECT FROM pg_roles WHERE rolname = role);
BEGIN
    DELETE FROM metric_agent.owners o WHERE o.role = set_owner.role;
    IF NOT is_role AND (is_owner OR NOT FOUND) THEN
        RAISE undefined_object USING
            MESSAGE = format('role "%s" does not exist', role),
            HINT = 'Give the name as pg_roles has it, without quotes.';
    ELSIF is_owner THEN
        INSERT INTO metric_agent.owners VALUES (role);
        EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %I', functions, role);
    ELSIF is_role THEN
        EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM %I', functions, role);
    END IF;
END
$$;

CREATE FUNCTION metric_add_owner(role name) RETURNS void
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
    AS 'SELECT metric_agent.set_owner(role, true)';
COMMENT ON FUNCTION metric_add_owner(name) IS 'lets a role and its members load and check the layer';

CREATE FUNCTION metric_remove_owner(role name) RETURNS void
    LANGUAGE sql SET search_path = pg_catalog, pg_temp
    AS 'SELECT metric_agent.set_owner(role, false)';
COMMENT ON FUNCTION metric_remove_owner(name) IS 'undoes metric_add_owner()';

REVOKE ALL ON FUNCTION metric_agent.owner_functions, metric_agent.set_owner, metric_add_owner,
    metric_remove_owner FROM PUBLIC;

CREATE FUNCTION metric_agent.is_owner() RETURNS boolean
    LANGUAGE c STABLE SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_is_owner';

CREATE FUNCTION metric_agent.is_admitted() RETURNS boolean
    LANGUAGE c STABLE SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_is_admitted';

-- The models, metrics, dimensions and entities that some policy of the current role allows.
CREATE FUNCTION metric_agent.allowed() RETURNS TABLE (kind text, model text, name text)
    LANGUAGE c STABLE SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_allowed';

GRANT EXECUTE ON FUNCTION metric_agent.is_owner, metric_agent.is_admitted, metric_agent.allowed
    TO PUBLIC;

-- Terms, saved queries and the like can name anything, so only owners read them directly.
DO $$
DECLARE
    allowed constant text := '%s IN (SELECT %s FROM metric_agent.allowed() a WHERE a.kind = %L)';
    admitted constant text := '(SELECT metric_agent.is_admitted())';
    name text;
    condition text;
BEGIN
    FOR name, condition IN
        VALUES ('models', format(allowed, 'name', 'a.name', 'model')),
               ('metrics', format(allowed, 'name', 'a.name', 'metric')),
               ('dimensions', format(allowed, '(model, name)', 'a.model, a.name', 'dimension')),
               ('entities', format(allowed, '(model, name)', 'a.model, a.name', 'entity')),
               ('metric_inputs', format(allowed, 'metric', 'a.name', 'metric')),
               ('feed_mappings', format(allowed, 'model', 'a.name', 'model')),
               ('layer', admitted), ('time_spines', admitted), ('custom_grains', admitted)
        UNION ALL
        SELECT unnest(ARRAY['feeds', 'terms', 'saved_queries', 'policies', 'golden_questions',
                            'sections', 'owners']), '(SELECT metric_agent.is_owner())'
    LOOP
        EXECUTE format('ALTER TABLE metric_agent.%1$I ENABLE ROW LEVEL SECURITY;
            CREATE POLICY seen ON metric_agent.%1$I FOR SELECT USING (%2$s);
            GRANT SELECT ON metric_agent.%1$I TO PUBLIC', name, condition);
    END LOOP;
END
$$;

-- value_synonyms lists values from every row, a role's own or not.
REVOKE SELECT ON metric_agent.dimensions FROM PUBLIC;
GRANT SELECT (position, model, name, label, description, synonyms, expr, grain, is_default_time,
              is_partition, validity, private_values) ON metric_agent.dimensions TO PUBLIC;
