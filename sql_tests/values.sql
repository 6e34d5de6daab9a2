\i sql_tests/include/shop.sql
\i sql_tests/include/outcome.psql
CREATE FUNCTION orders_where(name text, value text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT outcome(jsonb_build_object('metrics', '["orders"]'::jsonb, 'filters', jsonb_build_object(name, value))) LIMIT 1
$$;
CREATE FUNCTION values_of(dimension text) RETURNS text[] LANGUAGE sql AS $$
    SELECT "values" FROM metric_describe('orders') WHERE name = dimension
$$;

SELECT orders_where('order__channel', 'web'), orders_where('order__channel', 'WEB'), count(*)
FROM analytics.fct_orders WHERE channel = 'web';
SELECT outcome('{"metrics": ["orders"], "filters": {"order__channel": "kiosk"}}');

-- Entities are looked up one at a time, and text of the wrong type is only a missing value.
SELECT orders_where('order', '100001'), orders_where('order', '7'), orders_where('order', 'seven''; --');

-- A value counts as soon as it is there, with or without a new load.
UPDATE analytics.fct_orders SET channel = 'kiosk' WHERE order_id = 100001;
SELECT orders_where('order__channel', 'kiosk');
SELECT values_of('order__channel');

-- A new load replaces the index, once a question has seen it.
UPDATE analytics.fct_orders SET channel = 'phone', _loaded_at = '2026-07-02 03:00+00' WHERE order_id = 100001;
SELECT orders_where('order__status', 'cancelled');
SELECT values_of('order__channel');

-- A new connection takes the index from the catalog: it misses a change that came with no load.
UPDATE analytics.fct_orders SET channel = 'post' WHERE order_id = 100001;
\connect
SELECT values_of('order__channel');

-- Nor does a new layer send it back to the warehouse. A refresh does.
SELECT FROM metric_load(replace(:'layer', 'The number of orders placed', 'A count of orders')) LIMIT 1;
SELECT values_of('order__channel');
SELECT * FROM metric_refresh();
SELECT values_of('order__channel');

-- It fills without writing, too.
DELETE FROM metric_agent.lookups;
\connect
BEGIN READ ONLY;
SELECT values_of('order__region');
COMMIT;
SELECT count(*) FROM metric_agent.lookups;

-- A lead may know that other regions exist, but not which ids, names or emails do.
SELECT min(customer_id) FILTER (WHERE region = 'APAC') AS hidden_id, min(email) FILTER (WHERE region = 'APAC') AS hidden_email,
       min(customer_id) FILTER (WHERE region = 'EMEA') AS own_id
FROM analytics.dim_customers \gset
SET ROLE lead_emea;
SELECT values_of('order__country');
SELECT orders_where('order__region', 'APAC'), orders_where('order__country', 'jp'), orders_where('order__country', 'XX');
SELECT orders_where('order', '7'), orders_where('customer', :'hidden_id'), orders_where('customer', '999999');
SELECT orders_where('customer__email', :'hidden_email'), orders_where('customer__email', 'nobody@example.com');
SELECT orders_where('customer', :'own_id') LIKE 'answered%';
SET ROLE lead_apac;
SELECT values_of('order__country');
RESET ROLE;

-- Under a native policy, one role's rows can change with a setting, so nothing is kept.
CREATE ROLE regress_application;
CREATE TABLE visits AS
SELECT date '2026-01-01' AS day, 'tenant ' || n % 2 AS tenant, 'page ' || n % 4 AS page, 'visitor ' || n AS visitor
FROM generate_series(1, 60000) AS n;
ALTER TABLE visits ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON visits USING (tenant = current_setting('app.tenant'));
GRANT SELECT ON visits TO regress_application;
SELECT count(*) >= 0 FROM metric_load($$
semantic_model:
  name: visits
  node_relation: {schema_name: public, alias: visits}
  primary_entity: visit
  defaults: {agg_time_dimension: day}
  dimensions:
    - {name: day, type: time, type_params: {time_granularity: day}}
    - {name: page, type: categorical}
    - {name: visitor, type: categorical}
  measures: [{name: visits, agg: sum, expr: "1", create_metric: true}]
$$, '{"force": true}');
SET ROLE regress_application;
SET app.tenant = 'tenant 0';
SELECT "values" FROM metric_describe('visits') WHERE name = 'visit__page';
SET app.tenant = 'tenant 1';
SELECT "values" FROM metric_describe('visits') WHERE name = 'visit__page';
RESET ROLE;

-- A column with too many values to hold is asked about as needed.
SELECT outcome('{"metrics": ["visits"], "filters": {"visit__visitor": "Visitor 59999"}}') LIMIT 1;
SELECT outcome('{"metrics": ["visits"], "filters": {"visit__visitor": "visitor 60001"}}');

DROP OWNED BY regress_application;
DROP ROLE regress_application;
