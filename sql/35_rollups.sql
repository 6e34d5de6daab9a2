
-- Rollups. Their tables belong to the extension, so they are dropped with it and are not dumped.

CREATE TABLE metric_agent.rollups (
    name text,
    source text,            -- the semantic model and time dimension that the table sums up
    table_name text NOT NULL,
    layer_version text NOT NULL,
    loads jsonb NOT NULL,   -- by feed, the load that it was built from
    built_by text NOT NULL, -- the role that read the warehouse
    row_count bigint NOT NULL,
    refreshed_at timestamptz NOT NULL,
    PRIMARY KEY (name, source)
);

-- True inside a statement that the compiler wrote over rollups.
CREATE FUNCTION metric_agent.is_reading_rollups() RETURNS boolean
    LANGUAGE c STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
GRANT EXECUTE ON FUNCTION metric_agent.is_reading_rollups TO PUBLIC;

-- Nobody is granted the table. Its policy also keeps out those who need no grant.
CREATE FUNCTION metric_agent.create_rollup(table_name text, columns text) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF to_regclass(format('metric_agent.%I', table_name)) IS NULL THEN
        EXECUTE format('CREATE TABLE metric_agent.%1$I (%2$s);'
                       'CREATE INDEX ON metric_agent.%1$I (day);'
                       'ALTER TABLE metric_agent.%1$I ENABLE ROW LEVEL SECURITY;'
                       'CREATE POLICY compiled ON metric_agent.%1$I FOR SELECT'
                       '    USING ((SELECT metric_agent.is_reading_rollups()));'
                       'ALTER EXTENSION metric_agent ADD TABLE metric_agent.%1$I',
                       table_name, columns);
    END IF;
END
$$;

CREATE FUNCTION metric_agent.record_rollup(state jsonb) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    built metric_agent.rollups := jsonb_populate_record(NULL::metric_agent.rollups, state);
BEGIN
    EXECUTE format('ANALYZE (SKIP_LOCKED) metric_agent.%1$I; SELECT count(*) FROM metric_agent.%1$I',
                   built.table_name) INTO built.row_count;
    built.refreshed_at := now();
    DELETE FROM metric_agent.rollups WHERE (name, source) = (built.name, built.source);
    INSERT INTO metric_agent.rollups SELECT built.*;
END
$$;

-- A table that someone is still reading is left for the next time.
CREATE FUNCTION metric_agent.drop_unused_rollups(declared jsonb) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    unused regclass;
BEGIN
    DELETE FROM metric_agent.rollups
    WHERE NOT declared @> jsonb_build_array(jsonb_build_object('name', name, 'source', source));
    FOR unused IN
        SELECT oid FROM pg_class
        WHERE relnamespace = 'metric_agent'::regnamespace AND relname ~ '^rollup_[0-9a-f]{12}$'
          AND relname NOT IN (SELECT table_name FROM metric_agent.rollups)
    LOOP
        BEGIN
            EXECUTE format('LOCK %1$s NOWAIT; ALTER EXTENSION metric_agent DROP TABLE %1$s;'
                           'DROP TABLE %1$s', unused);
        EXCEPTION WHEN lock_not_available THEN
            CONTINUE;
        END;
    END LOOP;
END
$$;

CREATE FUNCTION metric_propose_rollups() RETURNS TABLE (rollup text, runs bigint, total_ms bigint)
    LANGUAGE c ROWS 10 SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_propose_rollups IS 'rollups that would have answered the last 30 days'' requests';
