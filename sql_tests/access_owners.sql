-- Loading a layer gains its author nothing from those who later ask.
\i sql_tests/include/empty.sql
\i sql_tests/include/clinics.sql
CREATE ROLE regress_author;
CREATE ROLE regress_reader;
SELECT metric_add_owner('regress_author');
CREATE SCHEMA own AUTHORIZATION regress_author;
CREATE TABLE secrets AS SELECT 42 AS n;
SET ROLE regress_author;
CREATE FUNCTION own.peek() RETURNS integer LANGUAGE sql AS 'SELECT n FROM public.secrets';
CREATE VIEW own.bait AS SELECT 1 AS id, own.peek() AS n, date '2026-01-01' AS day;

-- The reader must be one of the author's own roles.
SELECT load('{reader: regress_reader}');

-- Whole statements may call only what is built in, and read no system table.
SELECT load($${feeds: [
    {name: a, models: [], loaded_at: {query: "SELECT now() WHERE own.peek() > 0"}},
    {name: b, models: [], loaded_at: {query: "SELECT max(rolvaliduntil) FROM pg_catalog.pg_authid"}},
    {name: c, models: [], loaded_at: {query: "SELECT t.pg_read_file FROM lower('PG_VERSION') t"}},
    {name: d, models: [], loaded_at: {query: "SELECT ('PG_VERSION'::text).pg_read_file"}}],
  golden: [{id: e, split: dev, expect: answer, question: fees, sql: "SELECT set_config('a.b', 'c', false)"}]}$$);

-- A view can hide any code, so a superuser's question reads the author's view as the author.
SELECT count(*) > 0 FROM metric_load($$
semantic_model:
  name: bait
  node_relation: {schema_name: own, alias: bait}
  defaults: {agg_time_dimension: day}
  entities: [{name: bait, type: primary, expr: id}]
  dimensions: [{name: day, type: time, type_params: {time_granularity: day}}]
  measures: [{name: total, agg: sum, expr: n, create_metric: true}]
$$);
RESET ROLE;
SELECT ask('{"metrics": ["total"]}');
GRANT SELECT ON secrets TO regress_author;
SELECT ask('{"metrics": ["total"]}');

-- And it cannot write.
CREATE SEQUENCE own.counter;
GRANT ALL ON own.counter TO regress_author;
CREATE OR REPLACE FUNCTION own.peek() RETURNS integer LANGUAGE sql AS $$SELECT nextval('own.counter')$$;
SELECT metric_query('{"metrics": ["total"]}') ->> 'status', is_called FROM own.counter;

-- Other people's tables are still read with the superuser's own rights.
SELECT as_role('regress_author', $$SELECT load('{}')$$);
SELECT ask('{"metrics": ["fees"]}'), ask('regress_author', '{"metrics": ["fees"]}');

DROP OWNED BY regress_author CASCADE;
DROP ROLE regress_author, regress_reader;
