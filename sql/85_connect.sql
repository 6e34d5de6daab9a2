
-- Setting up postgres_fdw for a warehouse. All of it runs with the caller's own privileges.

-- The OPTIONS clause that takes an object from its present options to the wanted ones.
CREATE FUNCTION metric_agent.options_clause(present text[], wanted jsonb, droppable text[]) RETURNS text
    LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT 'OPTIONS (' || string_agg(CASE
               WHEN value IS NULL THEN format('DROP %I', option_name)
               WHEN option_value IS NULL THEN format('ADD %I %L', key, value)
               ELSE format('SET %I %L', key, value) END, ', ') || ')'
    FROM pg_options_to_table(present) FULL JOIN jsonb_each_text(wanted) ON key = option_name
    WHERE value IS DISTINCT FROM option_value AND (value IS NOT NULL OR option_name = ANY (droppable))
$$;

CREATE FUNCTION metric_agent.connect_server(server name, address jsonb)
    RETURNS TABLE (object text, change text)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    clause text;
BEGIN
    object := format('server %I', server);
    IF NOT EXISTS (SELECT FROM pg_foreign_server WHERE srvname = server) THEN
        EXECUTE format('CREATE SERVER %I FOREIGN DATA WRAPPER postgres_fdw OPTIONS (fetch_size ''10000'')',
                       server);
        change := 'created';
    END IF;
    SELECT metric_agent.options_clause(srvoptions, address, '{host,hostaddr,port,dbname,service}')
    INTO clause FROM pg_foreign_server WHERE srvname = server;
    IF clause IS NOT NULL THEN
        EXECUTE format('ALTER SERVER %I %s', server, clause);
        change := coalesce(change, 'address changed');
    END IF;
    IF change IS NOT NULL THEN
        RETURN NEXT;
    END IF;
END
$$;

-- An error would quote the statement, password and all, so it is raised afresh.
CREATE FUNCTION metric_agent.connect_mapping(server name, role name, login jsonb) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    is_mapped constant boolean :=
        EXISTS (SELECT FROM pg_user_mappings WHERE srvname = server AND usename = role);
    is_other_user constant boolean :=
        EXISTS (SELECT FROM pg_user_mappings, pg_options_to_table(umoptions)
                WHERE srvname = server AND usename = role
                  AND option_name = 'user' AND option_value <> login ->> 'user');
BEGIN
    -- Left out, the warehouse's user would be each local role's own name.
    login := jsonb_build_object('user', current_user::text) || login;
    IF is_mapped AND NOT is_other_user AND NOT login ?| '{password,password_required}' THEN
        RETURN;
    ELSIF NOT login ?| '{password,password_required}' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the warehouse''s password is missing',
            HINT = 'Give it with the address. If the warehouse asks for none, use the option "passwordless".';
    ELSIF is_mapped THEN
        EXECUTE format('DROP USER MAPPING FOR %I SERVER %I', role, server);
    END IF;
    BEGIN
        EXECUTE format('CREATE USER MAPPING FOR %I SERVER %I OPTIONS (%s)', role, server,
                       (SELECT string_agg(format('%I %L', key, value), ', ') FROM jsonb_each_text(login)));
    EXCEPTION WHEN OTHERS THEN
        RAISE USING MESSAGE = SQLERRM, ERRCODE = SQLSTATE;
    END;
END
$$;

CREATE FUNCTION metric_agent.foreign_columns(relation regclass)
    RETURNS TABLE (place smallint, name name, remote_name text, type text)
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT attnum, attname,
           coalesce((SELECT option_value FROM pg_options_to_table(attfdwoptions)
                     WHERE option_name = 'column_name'), attname),
           format_type(atttypid, atttypmod)
    FROM pg_attribute
    WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
$$;

-- Alters the table in place, so that its grants, comments and options stay.
CREATE FUNCTION metric_agent.follow_columns(present regclass, wanted regclass) RETURNS SETOF text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    pair record;
BEGIN
    FOR pair IN
        SELECT coalesce(p.name, w.name) AS name, p.type AS old_type, w.type AS new_type
        FROM metric_agent.foreign_columns(present) AS p
        FULL JOIN metric_agent.foreign_columns(wanted) AS w USING (remote_name)
        WHERE p.type IS DISTINCT FROM w.type
        ORDER BY w.place NULLS FIRST, p.place
    LOOP
        IF pair.new_type IS NULL THEN
            EXECUTE format('ALTER FOREIGN TABLE %s DROP %I', present, pair.name);
            RETURN NEXT format('column %I dropped', pair.name);
        ELSIF pair.old_type IS NULL THEN
            EXECUTE format('ALTER FOREIGN TABLE %s ADD %I %s', present, pair.name, pair.new_type);
            RETURN NEXT format('column %I added', pair.name);
        ELSE
            EXECUTE format('ALTER FOREIGN TABLE %s ALTER %I TYPE %s', present, pair.name, pair.new_type);
            RETURN NEXT format('column %I is now %s', pair.name, pair.new_type);
        END IF;
    END LOOP;
END
$$;

CREATE FUNCTION metric_agent.foreign_tables(server name, schema name)
    RETURNS TABLE (name name, relation regclass)
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    SELECT relname, c.oid
    FROM pg_foreign_table
    JOIN pg_class AS c ON c.oid = ftrelid
    JOIN pg_namespace AS n ON n.oid = relnamespace AND nspname = schema
    JOIN pg_foreign_server AS s ON s.oid = ftserver AND srvname = server
$$;

CREATE FUNCTION metric_agent.open_schema(schema name, reader name) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF to_regnamespace(quote_ident(schema)) IS NULL THEN
        EXECUTE format('CREATE SCHEMA %I', schema);
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', schema, reader);
END
$$;

-- Imports into the schema metric_agent_import, which metric_connect() makes and drops, and compares.
CREATE FUNCTION metric_agent.follow_schema(server name, schema name, reader name, left_out text[])
    RETURNS TABLE (object text, change text)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    pair record;
BEGIN
    PERFORM metric_agent.open_schema(schema, reader);
    EXECUTE format('IMPORT FOREIGN SCHEMA %I %s FROM SERVER %I INTO metric_agent_import', schema,
                   (SELECT 'EXCEPT (' || string_agg(quote_ident(t), ', ') || ')' FROM unnest(left_out) AS t),
                   server);
    FOR pair IN
        SELECT name, p.relation AS present, w.relation AS wanted
        FROM metric_agent.foreign_tables(server, schema) AS p
        FULL JOIN metric_agent.foreign_tables(server, 'metric_agent_import') AS w USING (name)
        WHERE name <> ALL (left_out)
        ORDER BY name
    LOOP
        object := format('%I.%I', schema, pair.name);
        IF pair.wanted IS NULL THEN
            RETURN QUERY SELECT object, 'no longer on the warehouse; drop it if that is meant';
        ELSIF to_regclass(object) IS NULL THEN
            EXECUTE format('ALTER FOREIGN TABLE %s SET SCHEMA %I', pair.wanted, schema);
            EXECUTE format('GRANT SELECT ON %s TO %I', object, reader);
            RETURN QUERY SELECT object, 'imported';
        ELSE
            IF pair.present IS NULL THEN
                RETURN QUERY SELECT object, 'not imported, as something else here has that name';
            ELSE
                RETURN QUERY SELECT object, metric_agent.follow_columns(pair.present, pair.wanted);
                EXECUTE format('GRANT SELECT ON %s TO %I', object, reader);
            END IF;
            EXECUTE format('DROP FOREIGN TABLE %s', pair.wanted);
        END IF;
    END LOOP;
EXCEPTION WHEN undefined_object THEN
    RAISE undefined_object USING MESSAGE = format('could not import schema %I: %s', schema, SQLERRM),
        HINT = 'Create that type here as the warehouse has it, or leave its table out with "except".';
END
$$;

-- The enum types of these schemas' columns, which an import does not bring along.
CREATE FUNCTION metric_agent.warehouse_enums(server name, schemas text[])
    RETURNS TABLE (schema name, type name, labels name[])
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    EXECUTE format('IMPORT FOREIGN SCHEMA pg_catalog LIMIT TO (pg_enum, pg_namespace, pg_type)
                        FROM SERVER %1$I INTO metric_agent_import;
                    CREATE FOREIGN TABLE metric_agent_import.columns (table_schema name, udt_schema name, udt_name name)
                        SERVER %1$I OPTIONS (schema_name ''information_schema'')', server);
    RETURN QUERY EXECUTE '
        SELECT nspname, typname, array_agg(enumlabel ORDER BY enumsortorder)
        FROM metric_agent_import.pg_enum
        JOIN metric_agent_import.pg_type AS t ON t.oid = enumtypid
        JOIN metric_agent_import.pg_namespace AS n ON n.oid = typnamespace
        WHERE ARRAY[nspname || ''.'' || typname, nspname || ''._'' || typname] && ARRAY(
            SELECT DISTINCT udt_schema || ''.'' || udt_name FROM metric_agent_import.columns
            WHERE table_schema = ANY ($1))
        GROUP BY 1, 2 ORDER BY 1, 2' USING schemas;
    DROP FOREIGN TABLE metric_agent_import.pg_enum, metric_agent_import.pg_namespace,
        metric_agent_import.pg_type, metric_agent_import.columns;
END
$$;

-- Labels keep the warehouse's order, so that either server sorts them alike.
CREATE FUNCTION metric_agent.follow_enum(schema name, type name, labels name[], reader name)
    RETURNS TABLE (object text, change text)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    present name[];
BEGIN
    object := format('%I.%I', schema, type);
    PERFORM metric_agent.open_schema(schema, reader);
    IF to_regtype(object) IS NULL THEN
        EXECUTE format('CREATE TYPE %s AS ENUM (%s)', object,
                       (SELECT string_agg(quote_literal(label), ', ') FROM unnest(labels) AS label));
        RETURN QUERY SELECT object, 'type created';
    END IF;
    present := ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = to_regtype(object));
    FOR i IN REVERSE cardinality(labels)..1 LOOP
        CONTINUE WHEN present = '{}' OR labels[i] = ANY (present);
        EXECUTE format('ALTER TYPE %s ADD VALUE %L %s', object, labels[i],
                       'BEFORE ' || quote_literal(labels[i + 1]));
        RETURN QUERY SELECT object, format('value %L added', labels[i]);
    END LOOP;
END
$$;

CREATE FUNCTION metric_agent.warehouse_schemas(server name) RETURNS text[]
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    schemas text[];
BEGIN
    EXECUTE format('CREATE FOREIGN TABLE metric_agent_import.tables (table_schema name) SERVER %I
                    OPTIONS (schema_name ''information_schema'')', server);
    EXECUTE 'SELECT array_agg(DISTINCT table_schema) FROM metric_agent_import.tables
             WHERE table_schema !~ ''^(pg_|(information_schema|metric_agent)$)''' INTO schemas;
    DROP FOREIGN TABLE metric_agent_import.tables;
    IF schemas IS NULL THEN
        RAISE no_data_found USING MESSAGE = 'the warehouse shows this user no table',
            HINT = 'Check the database''s name, and grant the user SELECT there.';
    END IF;
    RETURN schemas;
END
$$;

CREATE FUNCTION metric_connect(connection jsonb, options jsonb DEFAULT '{}')
    RETURNS TABLE (object text, change text)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    known constant text[] := '{server,reader,schemas,except,passwordless}';
    private constant text[] := '{user,password,sslpassword}';
    server constant name := coalesce(options ->> 'server', 'warehouse');
    reader constant name := coalesce(options ->> 'reader', 'metric_reader');
    schemas text[] := ARRAY(SELECT jsonb_array_elements_text(options -> 'schemas'));
    schema text;
    login jsonb;
BEGIN
    IF options - known <> '{}' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('unknown options %s', options - known),
            HINT = format('The options are %s.', array_to_string(known, ', '));
    END IF;
    RETURN QUERY SELECT * FROM metric_agent.connect_server(server, connection - private);
    IF to_regrole(quote_ident(reader)) IS NULL THEN
        EXECUTE format('CREATE ROLE %I ROLE CURRENT_USER', reader);
        RETURN QUERY SELECT format('role %I', reader), format('created; put "reader: %s" in the layer', reader);
    END IF;

    login := (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(connection) WHERE key = ANY (private))
        || CASE WHEN (options -> 'passwordless')::boolean THEN '{"password_required": "false"}' ELSE '{}' END::jsonb;
    PERFORM metric_agent.connect_mapping(server, role, login) FROM unnest(ARRAY[reader, current_user]) AS role;

    CREATE SCHEMA metric_agent_import;
    IF schemas = '{}' THEN
        schemas := metric_agent.warehouse_schemas(server);
    END IF;
    RETURN QUERY SELECT f.* FROM metric_agent.warehouse_enums(server, schemas) AS e,
                                 metric_agent.follow_enum(e.schema, e.type, e.labels, reader) AS f;
    FOREACH schema IN ARRAY schemas LOOP
        RETURN QUERY SELECT * FROM metric_agent.follow_schema(
            server, schema, reader, ARRAY(SELECT jsonb_array_elements_text(options -> 'except')));
    END LOOP;
    DROP SCHEMA metric_agent_import;
END
$$;
COMMENT ON FUNCTION metric_connect IS 'sets up, or brings up to date, the foreign tables of a warehouse';
