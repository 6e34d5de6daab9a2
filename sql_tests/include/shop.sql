\set ECHO none
-- The whole shop: tables, roles, the extension and the layer.
\ir shop_tables.psql
SELECT count(*) AS loaded FROM metric_load(:'layer') \gset
\set ECHO all
