\i sql_tests/include/shop.sql
\pset format unaligned
\pset tuples_only on
CREATE FUNCTION routed(request jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT concat_ws(' ', a #>> '{provenance,route}', a ->> 'rows', a #>> '{failure,code}')
    FROM metric_query(request) AS a
$$;

-- Both routes give the same rows, whatever the connection's settings.
CREATE TABLE requests (request jsonb);
INSERT INTO requests VALUES
    ('{"metrics": ["net_revenue", "orders"], "group_by": ["metric_time__month", "order__region"]}'),
    ('{"metrics": ["units_sold"], "group_by": ["product__category", "order__customer__country"]}'),
    ('{"metrics": ["refund_rate"], "group_by": ["metric_time__fiscal_quarter"]}'),
    ('{"metrics": ["trailing_demand"], "group_by": ["metric_time__day"], "filters": {"metric_time__month": "2026-03"}}'),
    ('{"metrics": ["ordering_customers"], "filters": {"metric_time__month": "2026-03"}, "compare": "previous_year"}');
CREATE TABLE sent_whole AS SELECT request, metric_query(request) AS a FROM requests;
SET metric_agent.send_whole = off;
SET datestyle = 'German';
SET timezone = 'Asia/Tokyo';
SELECT a #>> '{provenance,route}', b #>> '{provenance,route}', jsonb_array_length(a -> 'rows'), a -> 'rows' = b -> 'rows'
FROM sent_whole, metric_query(request) AS b;
SHOW timezone;
SHOW enable_hashjoin;
RESET metric_agent.send_whole;
SET datestyle = 'ISO';

-- Only the wrapper's connection has a transaction's snapshot and its writes.
\set total '\'{"metrics": ["orders"]}\''
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT routed(:total);
COMMIT;
BEGIN;
GRANT DELETE ON analytics.fct_orders TO shop_reader;
SET LOCAL ROLE shop_reader;
DELETE FROM analytics.fct_orders WHERE order_id = 100001;
RESET ROLE;
SELECT routed(:total);
ROLLBACK;

-- The connection is kept, and made again when it is lost or its server changes.
CREATE VIEW links AS
SELECT pid FROM pg_stat_activity WHERE datname = 'regress_warehouse' AND application_name = 'metric_agent';
SELECT pid AS first_link FROM links \gset
SELECT routed(:total);
SELECT pid = :first_link, pg_terminate_backend(pid, 10000) FROM links;
SELECT routed(:total);
ALTER SERVER warehouse OPTIONS (SET dbname 'regress_absent');
SELECT routed(:total);
ALTER SERVER warehouse OPTIONS (SET dbname 'regress_warehouse');
SELECT routed(:total);

-- A period narrows a joined table whose time the rows copy, and a check holds them to it.
SELECT metric_sql('{"metrics": ["units_sold"], "filters": {"metric_time__month": "2026-03"}}');
UPDATE analytics.fct_refunds SET order_date_local = order_date_local - 1 WHERE refund_id = 1;
SELECT * FROM metric_check('copies');
\set VERBOSITY terse
SELECT count(*) FROM metric_load(replace(:'layer', 'copy_of: order__order_date', 'copy_of: order__region'));

-- Tables and columns may have other names, and wider types, than on their server.
CREATE FOREIGN TABLE "Odd ""sales" (
    "Day" date OPTIONS (column_name 'order_date_local'),
    region text OPTIONS (column_name 'country'),
    number numeric OPTIONS (column_name 'order_id'),
    unused text OPTIONS (column_name 'no_such_column')
) SERVER warehouse OPTIONS (schema_name 'analytics', table_name 'fct_orders');
\connect regress_warehouse
CREATE VIEW public.slow AS SELECT date '2026-01-01' AS day, pg_sleep(60)::text AS nap;
CREATE SEQUENCE public.counter;
CREATE VIEW public.writer AS SELECT date '2026-01-01' AS day, nextval('public.counter')::text AS nap;
\connect regress_front
CREATE FOREIGN TABLE slow (day date, nap text) SERVER warehouse OPTIONS (schema_name 'public');
SELECT count(*) >= 0 FROM metric_load($$
semantic_model:
  name: sales
  node_relation: {schema_name: public, alias: 'Odd "sales'}
  primary_entity: sale
  defaults: {agg_time_dimension: day}
  dimensions:
    - {name: day, type: time, expr: '"Day"', type_params: {time_granularity: day}}
    - {name: region, type: categorical}
  measures: [{name: highest, agg: max, expr: number, create_metric: true}]
---
semantic_model:
  name: slow
  node_relation: {schema_name: public, alias: slow}
  primary_entity: slow
  defaults: {agg_time_dimension: day}
  dimensions: [{name: day, type: time, type_params: {time_granularity: day}}]
  measures: [{name: naps, agg: count, expr: nap, create_metric: true}]
$$, '{"force": true}');
\set highest '\'{"metrics": ["highest"], "filters": {"sale__region": "JP", "metric_time__year": 2025}}\''
SELECT routed(:highest), max(order_id) FROM analytics.fct_orders WHERE country = 'JP' AND order_date_local < '2026-01-01';

-- A timeout and a cancel both stop the statement on the warehouse. Nothing can write there.
SET metric_agent.timeout = '100ms';
SELECT routed('{"metrics": ["naps"]}');
RESET metric_agent.timeout;
SET statement_timeout = '200ms';
SELECT routed('{"metrics": ["naps"]}');
RESET statement_timeout;
SELECT routed(:highest);
DO $$
BEGIN
    WHILE EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = 'regress_warehouse') LOOP
        ASSERT clock_timestamp() < now() + interval '10 s';
        PERFORM pg_sleep(0.05), pg_stat_clear_snapshot();
    END LOOP;
END $$;
ALTER FOREIGN TABLE slow OPTIONS (table_name 'writer');
SELECT metric_query('{"metrics": ["naps"]}') ->> 'status';

-- The caller needs the privileges that the executor would check, column by column.
CREATE ROLE regress_caller;
CREATE USER MAPPING FOR regress_caller SERVER warehouse OPTIONS (user :'user', password_required 'false');
\set latest '\'{"metrics": ["highest"]}\''
SET ROLE regress_caller;
SELECT routed(:latest);
RESET ROLE;
GRANT SELECT (number) ON "Odd ""sales" TO regress_caller;
SET ROLE regress_caller;
SELECT routed(:latest), routed('{"metrics": ["highest"], "group_by": ["sale__region"]}');
RESET ROLE;

-- It cannot borrow this machine's trust: it needs a password, and the server must ask for it.
ALTER USER MAPPING FOR regress_caller SERVER warehouse OPTIONS (DROP password_required);
SET ROLE regress_caller;
SELECT routed(:latest);
RESET ROLE;
ALTER USER MAPPING FOR regress_caller SERVER warehouse OPTIONS (password 'never asked for');
SET ROLE regress_caller;
SELECT routed(:latest);
RESET ROLE;

DROP USER MAPPING FOR regress_caller SERVER warehouse;
DROP OWNED BY regress_caller;
DROP ROLE regress_caller;
