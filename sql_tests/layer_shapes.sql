\i sql_tests/include/empty.sql
\i sql_tests/include/small_layer.psql

-- One layer in each of four shapes has one version.
SELECT load(:'small' || $$
metric:
  name: northern
  type: SIMPLE
  type_params:
    measure: {name: amount, filter: "{{ Dimension('store__country') }} = 'NO'", fill_nulls_with: 0}
---
metric: {name: share, type: ratio, type_params: {numerator: {name: northern}, denominator: {name: takings}}}
---
metric:
  name: change
  type: derived
  type_params:
    expr: takings - earlier
    metrics: [{name: takings}, {name: takings, alias: earlier, offset_window: 7 days}]
---
project_configuration:
  time_spine_table_configurations: [{location: w.days, column_name: day, grain: day}]
  time_spines:
    - {node_relation: {schema_name: w, alias: days}, primary_column: {name: day, time_granularity: day}}
$$) AS standalone \gset
SELECT metric_query('{"metrics": ["northern", "takings"]}') -> 'rows';

SELECT :'standalone' = load($$
version: 2
exposures: [{name: ignored}]
models:
  - name: calendar
    config: {alias: days}
    time_spine: {standard_granularity_column: day}
    columns: [{name: day, granularity: day, data_tests: [unique]}]
metrics:
  - {name: change, type: derived, type_params: {expr: takings - earlier, metrics: [takings, {name: takings, alias: earlier, offset_window: 7 day}]}}
  - {name: share, type: ratio, type_params: {numerator: northern, denominator: takings}}
  - {name: retired, type: simple, config: {enabled: false}}
  - name: northern
    type: simple
    filter: |
      {{ Dimension('store__country') }} = 'NO'
    type_params: {measure: {name: takings, fill_nulls_with: "0"}}
semantic_models:
  - name: sales
    model: ref('sales')
    defaults: {agg_time_dimension: sold_on}
    entities: [{name: sale, type: primary, expr: id}, {name: store, type: foreign, expr: store_id}]
    dimensions: [{name: sold_on, type: time, type_params: {time_granularity: day}}]
    measures: [{name: takings, agg: sum, expr: amount, create_metric: yes}]
  - name: stores
    model: "{{ ref('a_package', 'stores') }}"
    entities: [{name: store, type: primary, expr: id}]
    dimensions: [{name: country, type: categorical, config: {meta: {owner: someone}}}]
$$, '{"schema": "w"}') AS classic;

SELECT :'standalone' = load($$
models:
  - {name: days, time_spine: {standard_granularity_column: day}, columns: [{name: day, granularity: day}]}
  - name: stores
    semantic_model: true
    columns: [{name: id, entity: {name: store, type: primary}}, {name: country, dimension: categorical}]
  - name: sales
    semantic_model: {enabled: true}
    agg_time_dimension: sold_on
    columns:
      - {name: id, entity: {name: sale, type: primary}}
      - {name: sold_on, granularity: day, dimension: {type: time}}
    derived_semantics: {entities: [{name: store, type: foreign, expr: store_id}]}
    metrics:
      - &sum {name: takings, type: simple, agg: sum, expr: amount}
      - {<<: *sum, name: northern, filter: "{{ Dimension('store__country') }} = 'NO'", fill_nulls_with: 0}
metrics:
  - {name: share, type: ratio, numerator: northern, denominator: takings}
  - {name: change, type: derived, expr: takings - earlier, input_metrics: [takings, {name: takings, alias: earlier, offset_window: 7 days}]}
$$, '{"schema": "w"}') AS newest;

SELECT :'standalone' = load($$
{"semantic_models": [
  {"name": "stores", "defaults": null, "description": null, "metadata": null, "measures": [],
   "node_relation": {"alias": "stores", "schema_name": "prod", "database": "db", "relation_name": "\"db\".\"prod\".\"stores\""},
   "entities": [{"name": "store", "type": "primary", "role": null, "expr": "id"}],
   "dimensions": [{"name": "country", "type": "categorical", "is_partition": false, "type_params": null, "expr": null}]},
  {"name": "sales", "defaults": {"agg_time_dimension": "sold_on"}, "config": {"meta": {}},
   "node_relation": {"alias": "sales", "schema_name": "prod"},
   "entities": [{"name": "sale", "type": "primary", "expr": "id"}, {"name": "store", "type": "foreign", "expr": "store_id"}],
   "dimensions": [{"name": "sold_on", "type": "time", "type_params": {"time_granularity": "day", "validity_params": null}}],
   "measures": [{"name": "amount", "agg": "sum", "create_metric": false, "agg_params": null}]}],
 "metrics": [
  {"name": "takings", "description": "", "type": "simple", "filter": null,
   "type_params": {"measure": {"name": "amount", "join_to_timespine": false}, "input_measures": [{"name": "amount"}], "metrics": [], "window": null,
                   "metric_aggregation_params": {"semantic_model": "sales", "agg": "sum"}, "expr": "amount"}},
  {"name": "northern", "type": "simple", "filter": {"where_filters": [{"where_sql_template": "{{ Dimension('store__country') }} = 'NO'"}]},
   "type_params": {"metric_aggregation_params": {"semantic_model": "sales", "agg": "sum"}, "expr": "amount", "fill_nulls_with": 0}},
  {"name": "share", "type": "ratio", "type_params": {"measure": null, "numerator": {"name": "northern"}, "denominator": {"name": "takings"}, "join_to_timespine": false}},
  {"name": "change", "type": "derived", "type_params": {"expr": "takings - earlier", "is_private": false,
   "metrics": [{"name": "takings"}, {"name": "takings", "alias": "earlier", "offset_window": {"count": 7, "granularity": "day"}}]}}],
 "project_configuration": {"dsi_package_version": {"major_version": "0"}, "time_spines": [
  {"node_relation": {"alias": "days", "schema_name": "prod"}, "primary_column": {"name": "day", "time_granularity": "day"}, "custom_granularities": []}]},
 "saved_queries": []}
$$, '{"schema_map": {"prod": "w"}}') AS manifest;

-- Files as editors save them: byte order marks, CRLF, empty documents, other tools' files.
SELECT load(:'small') = load(U&'\FEFF' || replace(replace(:'small', E'---\n', E'---\n# empty\n---\n' || U&'\FEFF'), E'\n', E'\r\n')
    || E'name: project\nconfig-version: 2\nmetrics: {project: {+enabled: true}}\n---\n[a, list]\n---\nsource: a\nmetrics: {enabled: true}\n--- # file: chart.yml\nx: {{ a }}: b\n');

-- A table's name is text, even if YAML takes it for something else.
SELECT load(:'small' || 'metric_agent: {tables: [{table: false}]}', '{"schema": "w"}') AS odd \gset
SELECT :'odd' = load(metric_export());

-- Everything else that a layer can hold, and its way back out.
\set text `cat sql_tests/include/every_key.yaml`
SELECT load(:'text') AS everything \gset
SELECT metric_export() AS exported \gset
\echo :exported
SELECT :'everything' = load(:'exported'), metric_export() = :'exported';
SELECT name, definition FROM metric_list();
