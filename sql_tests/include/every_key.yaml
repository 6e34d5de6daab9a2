# The keys that the example layers lack: exported by layer_shapes.sql, and damaged by fuzz.py.
semantic_model:
  name: stores
  node_relation: {schema_name: w, alias: stores}
  entities: [{name: store, type: primary, expr: id}]
  dimensions: [{name: country, type: categorical}]
---
semantic_model:
  name: sales
  node_relation: {schema_name: w, alias: sales}
  defaults: {agg_time_dimension: sold_on}
  entities: [{name: sale, type: primary, expr: id}, {name: store, type: foreign, expr: store_id}]
  dimensions: [{name: sold_on, type: time, type_params: {time_granularity: day}}]
  measures: [{name: amount, agg: sum}]
---
metric: {name: takings, type: simple, type_params: {measure: amount}}
---
sources:
  - {name: till, schema: w, loaded_at_field: loaded, tables: [{name: receipts, identifier: sales}]}
  - name: crm
    tables: [{name: syncs, config: {loaded_at_query: "SELECT max(at) FROM {{ this }}"}}]
semantic_models:
  - name: prices
    description: "Café \ud83d\udcb6"
    model: '"W"."Price List"'
    defaults: {agg_time_dimension: starts}
    entities: [{name: store, type: natural}]
    dimensions:
      - {name: starts, type: time, type_params: {time_granularity: day, validity_params: {is_start: true}}}
      - {name: ends, type: time, type_params: {time_granularity: day, validity_params: {is_end: true}}}
      - {name: zone, type: categorical, config: {meta: {private_values: true, value_synonyms: {NO: Norway, 007: [1.50], true: [yes]}}}}
    measures:
      - {name: top, agg: percentile, expr: price, agg_params: {percentile: "0.90", use_approximate_percentile: true}, create_metric: true}
      - {name: closing, agg: sum, non_additive_dimension: {name: starts, window_choice: max, window_groupings: [store]}, create_metric: true}
metrics:
  - {name: running, type: cumulative, type_params: {measure: amount, window: 2 Months}, config: {meta: {unit: EUR, settling_days: 3}}}
  - name: repeats
    type: conversion
    type_params:
      conversion_type_params: {entity: store, base_measure: amount, conversion_metric: takings, window: 1 week,
                               constant_properties: [{base_property: sold_on, conversion_property: sold_on}]}
saved_queries:
  - name: monthly
    query_params:
      metrics: [takings]
      group_by: ["TimeDimension('metric_time', 'month')"]
      order_by: ["Metric('takings').descending(True)"]
      where: "{{ Dimension('store__country') }} = 'NO'"
metric_agent:
  time_zones: [europe/oslo]
  feeds: [{name: crm, loaded_at: "source('crm', 'syncs')", models: [stores]}]
  terms: [{phrases: north, means: {filters: {store__country: [NO]}}}]
  roles:
    - {role: pg_monitor, rows: {}, generated_sql: off}
    - {role: pg_read_all_stats, rows: {sales: {store__country: [NO]}}, deny: [top], mask: [w.sales.id], min_group: {entity: store, size: "2"}}
  golden: [{id: 1, question: "Takings?", expect: answer, now: 2026-02-03 10:00+01, loads: {crm: 2026-02-01}}]
---
project_configuration:
  time_spines:
    - node_relation: {schema_name: w, alias: days}
      primary_column: {name: day, time_granularity: day}
      custom_granularities: [{name: term, column_name: school_term}]
metrics:
  - name: last_term
    type: derived
    filter: ["{{ Metric('takings', group_by=['store']) }} > 0"]
    type_params: {expr: earlier, metrics: [{name: takings, alias: earlier, offset_window: 2 terms}]}
