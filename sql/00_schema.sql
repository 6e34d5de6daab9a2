\echo Use "CREATE EXTENSION metric_agent" to load this file. \quit

-- Created without IF NOT EXISTS: a schema that someone else made first would stay theirs.
CREATE SCHEMA metric_agent;
COMMENT ON SCHEMA metric_agent IS 'catalog tables and internal functions of metric_agent';
GRANT USAGE ON SCHEMA metric_agent TO PUBLIC;
