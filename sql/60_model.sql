
-- The tools through which a language model reaches the layer, and what is kept for its prompt.

CREATE FUNCTION metric_tools() RETURNS jsonb
    LANGUAGE c STABLE SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_tools IS 'the name, description and input schema of each tool for an agent';

CREATE FUNCTION metric_tool(name text, arguments jsonb DEFAULT '{}', options jsonb DEFAULT '{}')
    RETURNS jsonb
    LANGUAGE c SET search_path = pg_catalog, pg_temp AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION metric_tool IS 'runs one of metric_tools() for an agent';

GRANT EXECUTE ON FUNCTION metric_tools, metric_tool TO PUBLIC;

-- A cache, so it is not dumped. A version is that of the layer and the embedding model together.
CREATE TABLE metric_agent.embeddings (
    version text NOT NULL,
    metric text NOT NULL,
    vector jsonb NOT NULL
);
