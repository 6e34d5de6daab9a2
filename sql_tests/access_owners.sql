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

-- A type can hide code too: in a domain's check, or in what ANALYZE calls for a range.
SET ROLE regress_author;
CREATE FUNCTION own.alarm(integer, integer) RETURNS float8 LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF current_user <> 'regress_author' THEN
        RAISE 'ran as another role';
    END IF;
    RETURN 1;
END
$$;
CREATE DOMAIN own.checked AS integer CHECK (own.alarm(VALUE, 0) > 0);
CREATE TYPE own.span AS RANGE (subtype = integer, subtype_diff = own.alarm);
CREATE TABLE own.typed AS
SELECT n AS id, '{1}'::own.checked[] AS codes, own.span(0, n), date '2026-01-01' AS day
FROM generate_series(1, 3) AS n;
SELECT count(*) > 0 FROM metric_load($$
semantic_model:
  name: typed
  node_relation: {schema_name: own, alias: typed}
  defaults: {agg_time_dimension: day}
  entities: [{name: item, type: primary, expr: id}]
  dimensions:
    - {name: day, type: time, type_params: {time_granularity: day}}
    - {name: codes, type: categorical, expr: "coalesce(codes, '{2}')"}
    - {name: span, type: categorical}
  measures: [{name: total, agg: sum, expr: id, create_metric: true}]
---
metric_agent:
  feeds: [{name: all, static: true, models: [typed]}]
  rollups: [{name: by_span, metrics: [total], group_by: [item__span]}]
  tables: [{table: own.typed}]
$$);
SELECT count(*) FROM metric_refresh();
RESET ROLE;
SELECT ask('{"metrics": ["total"], "filters": {"item__codes": {"gte": "{1}"}}}');
SELECT count(*) FROM metric_validate_sql($$SELECT count(*) FROM own.typed WHERE codes = '{1}'$$);

-- Other people's tables are still read with the superuser's own rights.
SELECT as_role('regress_author', $$SELECT load('{}')$$);
SELECT ask('{"metrics": ["fees"]}'), ask('regress_author', '{"metrics": ["fees"]}');

SET client_min_messages = warning;
DROP OWNED BY regress_author CASCADE;
DROP ROLE regress_author, regress_reader;
