# The layer of property.py. naive.py states each metric again, in Python.
semantic_model:
  name: sales
  node_relation: {schema_name: data, alias: sales}
  defaults: {agg_time_dimension: sold_at}
  entities:
    - {name: sale, type: primary, expr: id}
    - {name: store, type: foreign}
    - {name: buyer, type: foreign}
  dimensions:
    - {name: sold_at, type: time, expr: at, type_params: {time_granularity: day}}
    - {name: kind, type: categorical}
  measures:
    - {name: total, agg: sum, expr: amount, create_metric: true}
    - {name: sale_count, agg: sum, expr: 1, create_metric: true}
    - {name: priced, agg: count, expr: amount, create_metric: true}
    - {name: large, agg: sum_boolean, expr: amount > 5, create_metric: true}
    - {name: buyers, agg: count_distinct, expr: buyer, create_metric: true}
    - {name: amounts, agg: count_distinct, expr: amount, create_metric: true}
    - {name: mean, agg: average, expr: amount, create_metric: true}
    - {name: middle, agg: median, expr: amount, create_metric: true}
    - {name: largest, agg: max, expr: amount, create_metric: true}
---
semantic_model:
  name: returns
  node_relation: {schema_name: data, alias: returns}
  defaults: {agg_time_dimension: day}
  primary_entity: return
  entities:
    - {name: store, type: foreign}
    - {name: buyer, type: foreign}
  dimensions:
    - {name: day, type: time, type_params: {time_granularity: day}}
  measures:
    - {name: returned, agg: sum, expr: amount, create_metric: true}
    - {name: return_count, agg: sum, expr: 1}
    - name: stock
      agg: sum
      expr: amount
      create_metric: true
      non_additive_dimension: {name: day, window_choice: max}
---
semantic_model:
  name: stores
  node_relation: {schema_name: data, alias: stores}
  entities:
    - {name: store, type: primary, expr: id}
    - {name: region, type: foreign}
  dimensions:
    - {name: band, type: categorical, expr: "CASE WHEN size > 1 THEN 'big' ELSE 'small' END"}
---
semantic_model:
  name: regions
  node_relation: {schema_name: data, alias: regions}
  entities:
    - {name: region, type: primary, expr: id}
  dimensions:
    - {name: title, type: categorical}
---
semantic_model:
  name: tags
  node_relation: {schema_name: data, alias: tags}
  primary_entity: tag
  entities:
    - {name: sale, type: foreign}
  dimensions:
    - {name: word, type: categorical}
---
metrics:
  - name: total_a
    type: simple
    type_params: {measure: total}
    filter: "{{ Dimension('sale__kind') }} = 'a'"
  - name: buyers_big
    type: simple
    type_params: {measure: buyers}
    filter: "{{ Dimension('store__band') }} = 'big'"
  - name: returned_or_0
    type: simple
    type_params: {measure: {name: returned, fill_nulls_with: 0}}
  - name: return_rate
    type: ratio
    type_params: {numerator: {name: returned}, denominator: {name: total}}
  - name: net
    type: derived
    type_params: {expr: total - returned_or_0, metrics: [{name: total}, {name: returned_or_0}]}
  - name: net_each
    type: derived
    type_params: {expr: net / large, metrics: [{name: net}, {name: large}]}
  - name: weekly_change
    type: derived
    type_params:
      expr: total - before
      metrics: [{name: total}, {name: total, alias: before, offset_window: 7 days}]
  - name: returned_change
    type: derived
    type_params:
      expr: returned - before
      metrics: [{name: returned}, {name: returned, alias: before, offset_window: 7 days}]
  - name: trailing_total
    type: cumulative
    type_params: {measure: total, cumulative_type_params: {window: 5 days, period_agg: last}}
  - name: month_buyers
    type: cumulative
    type_params: {measure: buyers, cumulative_type_params: {grain_to_date: month}}
  - name: came_back
    type: conversion
    type_params:
      conversion_type_params:
        {entity: buyer, base_measure: sale_count, conversion_measure: return_count, window: 10 days}
---
project_configuration:
  time_spines:
    - node_relation: {schema_name: data, alias: days}
      primary_column: {name: day, time_granularity: day}
      custom_granularities: [{name: sprint}]
---
metric_agent:
  time_zones: [America/New_York]
  week_start: wednesday
  feeds:
    - {name: reference, static: true, models: [stores, regions]} # so they may be joined last
