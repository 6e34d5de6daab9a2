-- On the planner's route, postgres_fdw must be left the joins and the aggregates.
\i sql_tests/include/shop.sql
SET metric_agent.send_whole = off;
\pset format unaligned
\pset tuples_only on

-- Each foreign scan's relations, and any join or aggregate that is done here.
CREATE FUNCTION outline(request jsonb) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT trim(line, ' ->') FROM metric_plan(request) AS line
    WHERE line ~ 'Relations: |Foreign Scan on|^[ >-]*(Nested Loop|Hash \w* ?Join|Merge \w* ?Join)'
$$;
SELECT outline('{"metrics": ["net_revenue"], "group_by": ["metric_time__month", "order__region"]}');

-- Statistics make the planner, left alone, prefer to join here.
ANALYZE analytics.fct_orders, analytics.fct_order_lines, analytics.dim_products, analytics.dim_customers;
SELECT outline('{"metrics": ["units_sold"], "group_by": ["product__category", "order__customer__country"], "filters": {"metric_time__year": 2025}}');
SELECT outline('{"metrics": ["refund_rate", "ordering_customers"], "group_by": ["order__channel", "metric_time__week"]}');
SELECT outline('{"metrics": ["orders"], "group_by": ["metric_time__fiscal_quarter"]}');
SELECT * FROM metric_check('shipping') WHERE severity <> 'note';

-- A join on an expression is shipped with its aggregate, or else made here: never as a product.
SELECT outline('{"metrics": ["weekly_momentum"], "group_by": ["metric_time__month"]}');
ALTER FOREIGN TABLE analytics.dim_date ALTER date_day TYPE timestamptz;
SELECT outline('{"metrics": ["weekly_momentum"], "group_by": ["metric_time__month"]}');
ALTER FOREIGN TABLE analytics.dim_date ALTER date_day TYPE date;

-- A table beside the warehouse's cannot be joined there.
ALTER FOREIGN TABLE analytics.fct_orders RENAME TO remote_orders;
CREATE TABLE analytics.fct_orders AS TABLE analytics.remote_orders;
GRANT SELECT ON analytics.fct_orders TO shop_reader;
RESET metric_agent.send_whole;
SELECT * FROM metric_check('shipping') WHERE object = 'units_sold';

-- A warehouse in two shards: each aggregates its own rows, even for groups that span both.
\connect regress_warehouse
CREATE TABLE analytics.east AS SELECT * FROM analytics.fct_orders WHERE region <> 'AMER';
CREATE TABLE analytics.west AS SELECT * FROM analytics.fct_orders WHERE region = 'AMER';
\connect regress_front
CREATE SERVER second FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host :'host', port :'port', dbname 'regress_warehouse');
CREATE USER MAPPING FOR shop_reader SERVER second OPTIONS (user :'user', password :'password', password_required 'false');
CREATE TABLE requests AS
SELECT request, metric_query(request) -> 'rows' AS unsharded
FROM (VALUES ('{"metrics": ["average_order_value"]}'::jsonb),
             ('{"metrics": ["net_revenue", "orders"], "group_by": ["metric_time__month", "order__channel"]}'),
             ('{"metrics": ["ordering_customers"], "group_by": ["order__region"]}'),
             ('{"metrics": ["orders"], "filters": {"order__region": "AMER"}}')) AS v (request);
DROP TABLE analytics.fct_orders;
CREATE TABLE analytics.fct_orders (LIKE analytics.remote_orders) PARTITION BY LIST (region);
CREATE FOREIGN TABLE analytics.east PARTITION OF analytics.fct_orders FOR VALUES IN ('EMEA', 'APAC') SERVER warehouse;
CREATE FOREIGN TABLE analytics.west PARTITION OF analytics.fct_orders FOR VALUES IN ('AMER') SERVER second;
GRANT SELECT ON analytics.fct_orders TO shop_reader;
SELECT request -> 'metrics', metric_query(request) -> 'rows' = unsharded, outline(request) FROM requests;
