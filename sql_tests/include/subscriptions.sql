\set ECHO none
-- The subscriptions example: local tables, its roles, the extension and the layer.
\ir new_database.psql
CREATE EXTENSION metric_agent;
\i semantic/subscriptions/warehouse.sql
\set layer `tools/layer-text semantic/subscriptions`
SELECT count(*) AS loaded FROM metric_load(:'layer', '{"schema": "billing"}') \gset
\set ECHO all
