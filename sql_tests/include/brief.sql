\set ECHO none
-- An answer document in one line: its rows, or why it has none.
CREATE FUNCTION brief(answer jsonb) RETURNS text LANGUAGE sql
RETURN coalesce(answer ->> 'rows',
                (answer #>> '{decline,kind}') || ': ' || split_part(answer #>> '{decline,reason}', '. ', 1),
                'rejected: ' || (answer #>> '{problems,0,code}'),
                'failed: ' || (answer #>> '{failure,code}'),
                answer ->> 'status');
CREATE FUNCTION ask(request jsonb) RETURNS text LANGUAGE sql RETURN brief(metric_query(request));

-- A statement's one value as a role, or the SQLSTATE that it raises.
CREATE FUNCTION as_role(role text, statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SET LOCAL ROLE %I', role);
    EXECUTE statement INTO result;
    RESET ROLE;
    RETURN result;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END
$$;
CREATE FUNCTION ask(role text, request jsonb) RETURNS text LANGUAGE sql
RETURN as_role(role, format('SELECT ask(%L)', request));
\pset format unaligned
\pset tuples_only on
\set ECHO all
