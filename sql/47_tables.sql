
-- Answers as views, tables and cursors, for tools that know only SQL.

-- It keeps the caller's search_path, which says where the view goes.
CREATE FUNCTION metric_create_view(name text, request jsonb, options jsonb DEFAULT '{}')
    RETURNS regclass
    LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_create_view IS 'makes a view that runs a request as whoever reads it';

CREATE FUNCTION metric_agent.view_rows(request jsonb, extras text[]) RETURNS SETOF record
    LANGUAGE c STRICT SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'metric_agent_view_rows';

-- What must be said beside an answer's rows wherever they go without their card.
CREATE FUNCTION metric_agent.notices(answer jsonb) RETURNS SETOF text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT 'generated SQL: review required' WHERE answer ->> 'lane' = 'generated'
    UNION ALL
    SELECT format('%s: %s', code, message)
    FROM jsonb_to_recordset(answer -> 'caveats') AS caveat (code text, message text)
$$;

-- A query for an answer document's rows, with their types and in their order.
CREATE FUNCTION metric_agent.document_query(answer jsonb) RETURNS text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    kinds constant text[] := '{not_in_data,forecast,no_definition,stale,forbidden}';
    notice text;
BEGIN
    IF answer ->> 'status' IS DISTINCT FROM 'answered' THEN
        RAISE USING MESSAGE = 'the answer has no rows',
            ERRCODE = coalesce('MA10' || array_position(kinds, answer #>> '{decline,kind}'), '22023'),
            DETAIL = array_to_string(ARRAY(SELECT @extschema@.metric_card(answer)), E'\n');
    END IF;
    FOR notice IN SELECT metric_agent.notices(answer) LOOP
        RAISE NOTICE '%', notice;
    END LOOP;
    RETURN format('SELECT %s FROM pg_catalog.jsonb_array_elements(%L) AS cells',
                  (SELECT string_agg(format('(cells ->> %s)::%s AS %I', place - 1,
                                            format_type((info ->> 'type')::regtype, -1),
                                            info ->> 'name'), ', ')
                   FROM jsonb_array_elements(answer -> 'column_info') WITH ORDINALITY AS c (info, place)),
                  answer -> 'rows');
END
$$;

CREATE FUNCTION metric_table(answer jsonb, name name DEFAULT 'answer') RETURNS regclass
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    mark constant text := 'made by metric_table()';
    target constant text := format('pg_temp.%I', name);
    query constant text := metric_agent.document_query(answer);
BEGIN
    -- Any other table of that name is left alone, and the next statement says that it exists.
    IF obj_description(to_regclass(target), 'pg_class') = mark THEN
        EXECUTE format('DROP TABLE %s', target);
    END IF;
    EXECUTE format('CREATE TEMPORARY TABLE %s AS %s', target, query);
    EXECUTE format('COMMENT ON TABLE %s IS %L', target, mark);
    RETURN target;
END
$$;
COMMENT ON FUNCTION metric_table IS 'puts an answer''s rows in a temporary table';

CREATE FUNCTION metric_cursor(answer jsonb, name name DEFAULT 'answer') RETURNS refcursor
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    mark constant text := '/* made by metric_cursor() */';
    query constant text := metric_agent.document_query(answer);
BEGIN
    IF EXISTS (SELECT FROM pg_cursors AS c
               WHERE c.name = metric_cursor.name AND starts_with(c.statement, mark)) THEN
        EXECUTE format('CLOSE %I', name);
    END IF;
    EXECUTE format('%s DECLARE %I SCROLL CURSOR WITH HOLD FOR %s', mark, name, query);
    RETURN name;
END
$$;
COMMENT ON FUNCTION metric_cursor IS 'puts an answer''s rows in a cursor, which works on a standby too';

GRANT EXECUTE ON FUNCTION metric_create_view, metric_table, metric_cursor, metric_agent.view_rows,
    metric_agent.notices, metric_agent.document_query TO PUBLIC;
