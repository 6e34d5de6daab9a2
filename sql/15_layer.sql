
-- These run as their caller, and refuse anyone who is not one of the layer's owners.

CREATE FUNCTION metric_load(documents text, options jsonb DEFAULT '{}')
    RETURNS TABLE (kind text, count integer)
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_load(text, jsonb) IS 'replaces the semantic layer with a YAML stream';

CREATE FUNCTION metric_load_path(path text, options jsonb DEFAULT '{}')
    RETURNS TABLE (kind text, count integer)
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_load_path(text, jsonb)
    IS 'replaces the semantic layer with a file or folder on the server';

CREATE FUNCTION metric_export() RETURNS text
    LANGUAGE c SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_export() IS 'the semantic layer as YAML that loads back the same';

CREATE FUNCTION metric_check(only_check text DEFAULT NULL)
    RETURNS TABLE (severity text, check_name text, object text, message text)
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_check(text)
    IS 'tries the layer against the warehouse: a row per finding';
