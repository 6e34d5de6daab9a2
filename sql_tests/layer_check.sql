\i sql_tests/include/empty.sql
\i sql_tests/include/small_layer.psql
SET metric_agent.now = '2026-02-03';
CREATE VIEW findings AS
SELECT * FROM metric_check() WHERE check_name IN ('tables', 'keys', 'time_spines', 'feeds', 'metrics', 'requests');

-- A sound layer has nothing to report but its missing feed.
SELECT load(:'small') IS NOT NULL;
TABLE findings;
SELECT load(:'small' || 'metric_agent: {feeds: [{name: till, loaded_at: {table: w.sales, column: loaded}, models: [sales]}]}') IS NOT NULL;
TABLE findings;

INSERT INTO w.stores VALUES (2, 'DK'), (NULL, 'FI'), (NULL, 'IS');
CREATE TABLE w.days AS SELECT date '2026-01-01' + i AS day FROM generate_series(0, 9) i WHERE i <> 4;
CREATE TABLE w.leases (store_id text, starts date, ends date, rent text);
INSERT INTO w.leases VALUES ('1', '2025-01-01', '2025-06-01', '10'), ('1', '2025-06-01', NULL, 'free'),
                            ('2', '2025-01-01', NULL, '5'), ('2', '2025-03-01', NULL, '6');
SELECT load(:'small' || $$
semantic_models:
  - {name: ghosts, model: w.ghosts, measures: [{name: ghosts, agg: count, expr: 1, create_metric: true}]}
  - name: leases
    model: w.leases
    entities: [{name: tenant, type: natural, expr: store_id}, {name: sale, type: foreign, expr: store_id}]
    dimensions:
      - {name: starts, type: time, type_params: {time_granularity: hour, validity_params: {is_start: true}}}
      - {name: ends, type: time, type_params: {time_granularity: day, validity_params: {is_end: true}}}
      - {name: signed, type: time, expr: rent, type_params: {time_granularity: day}}
      - {name: band, type: categorical, expr: "rent::int > 7"}
      - {name: floor, type: categorical}
    measures: [{name: rent, agg: sum, expr: "rent::numeric", create_metric: true}]
metrics: [{name: yearly_rent, type: derived, type_params: {expr: 12 * rent, metrics: [rent]}}]
saved_queries: [{name: by_city, query_params: {metrics: [takings], group_by: [store__city]}}]
project_configuration: {time_spine_table_configurations: [{location: w.days, column_name: day, grain: day}]}
metric_agent:
  feeds:
    - {name: never, loaded_at: {query: "SELECT max(loaded) FROM w.sales WHERE false"}, models: [sales]}
    - {name: ahead, loaded_at: {query: "SELECT now() + interval '5 hours'"}, models: [leases]}
    - {name: numeric, loaded_at: {table: w.sales, column: amount}, models: [ghosts]}
  terms:
    - {phrases: [north], means: {filters: {store__country: NO}}}
    - {phrases: [south], means: {filters: {store__country: ES}}}
$$) IS NOT NULL;
SET metric_agent.now = '2026-01-20';
TABLE findings;

SELECT object FROM metric_check('keys');
\set VERBOSITY terse
SELECT * FROM metric_check('key');
